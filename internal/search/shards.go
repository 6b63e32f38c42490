package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	shardSize    = 8 << 10
	maxPostings  = 2000 // a commoner term keeps the sections where it weighs most
	maxSpellings = 1000 // under one key; the commonest terms are kept
)

type shard struct {
	firstKey string
	data     []byte
}

// An entry is a key with the postings that one weigher found.
type entry struct {
	key  string
	list *postingList
}

// shards merges what the weighers found. How the pages were shared among them leaves no trace.
func shards(weighers []*weigher, sections int32) []shard {
	var entries []entry
	for _, w := range weighers {
		entries = slices.Grow(entries, len(w.keys))
		for key, n := range w.keys {
			entries = append(entries, entry{key: key, list: &w.lists[n]})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if order := strings.Compare(a.key, b.key); order != 0 {
			return order
		}
		return cmp.Compare(a.list.last, b.list.last)
	})

	values := make([]keyed, 0, len(entries))
	spelled := map[string][]termCount{}
	for len(entries) > 0 {
		key, count, n := entries[0].key, int32(0), 0
		for ; n < len(entries) && entries[n].key == key; n++ {
			count += entries[n].list.count
		}
		values = append(values, keyed{key, merge(entries[:n], count, sections)})
		entries = entries[n:]
		if isSpellable(key) {
			for _, under := range [...]string{headKey(key), tailKey(key)} {
				spelled[under] = append(spelled[under], termCount{key, count})
			}
		}
	}
	return split(append(spellingLists(spelled), values...))
}

type keyed struct {
	key   string
	value []byte
}

type termCount struct {
	term  string
	count int32
}

// merge returns a key's value from its postings, of which there are count.
func merge(entries []entry, count, sections int32) []byte {
	rarity := math.Log1p((float64(sections-count) + 0.5) / (float64(count) + 0.5))
	size := 1
	for _, e := range entries {
		size += len(e.list.data)
	}
	merged := postingList{data: append(make([]byte, 0, min(size, 3*maxPostings)), byte(max(1, math.Round(8*rarity))))}
	floor, atFloor := cutoff(entries, count)
	for _, e := range entries {
		for section, weight := range postings(e.list.data) {
			if weight == floor {
				atFloor--
			}
			if weight > floor || weight == floor && atFloor >= 0 {
				merged.add(section, weight)
			}
		}
		e.list.data = nil
	}
	return merged.data
}

// cutoff returns the least weight that is kept, and how many postings of that weight are.
func cutoff(entries []entry, count int32) (floor byte, atFloor int) {
	if count <= maxPostings {
		return 0, 0
	}
	var counts [256]int
	for _, e := range entries {
		for _, weight := range postings(e.list.data) {
			counts[weight]++
		}
	}
	for floor, atFloor = 255, maxPostings; counts[floor] < atFloor; floor-- {
		atFloor -= counts[floor]
	}
	return floor, atFloor
}

// isSpellable reports whether a term is worth finding by a typo. A code or a version with
// another digit is another thing.
func isSpellable(term string) bool {
	first, _ := utf8.DecodeRuneInString(term)
	return unicode.IsLetter(first) && len(term) <= 40 && utf8.RuneCountInString(term) >= 3 && !strings.ContainsAny(term, "0123456789")
}

// One typo leaves a term's first two letters or its last two as they are.
func headKey(term string) string { return headMark + term[:forward(term, 0, 2)] }
func tailKey(term string) string { return tailMark + term[back(term, len(term), 2):] }

func spellingLists(spelled map[string][]termCount) (values []keyed) {
	for _, key := range slices.Sorted(maps.Keys(spelled)) {
		terms := spelled[key]
		if len(terms) > maxSpellings {
			slices.SortStableFunc(terms, func(a, b termCount) int { return cmp.Compare(b.count, a.count) })
			terms = terms[:maxSpellings]
		}
		var list []byte
		for _, t := range terms {
			list = append(append(list, t.term...), ' ')
		}
		values = append(values, keyed{key, list})
	}
	return values
}

func split(values []keyed) []shard {
	all := []shard{{}}
	for _, v := range values {
		last := &all[len(all)-1]
		if len(last.data) > shardSize/2 && len(last.data)+len(v.value) > shardSize {
			all = append(all, shard{v.key, make([]byte, 0, shardSize+2*maxWord)})
			last = &all[len(all)-1]
		}
		last.data = appendSized(appendSized(last.data, v.key), v.value)
	}
	return all
}
