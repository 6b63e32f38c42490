package search

import (
	"iter"
	"math"
	"slices"
)

const (
	maxPerPage = 3   // so that one long page does not fill the results
	maxHits    = 500 // of a query, over all offsets
)

// A Hit is a section that a search found.
type Hit struct {
	Path, Title string // of its page; the path is escaped
	ID, Heading string // "" for the start of the page
	Snippet     string
}

// Search returns the best sections for a query: up to limit of them, after the first offset.
func (x *Index) Search(query string, offset, limit int) (hits []Hit, more bool, err error) {
	if offset >= maxHits {
		return nil, false, nil
	}
	limit = min(limit, maxHits-offset)
	r := &reader{Index: x}
	var matches []match
	terms, last := queryTerms(query)
	for _, term := range terms {
		if m := r.match(term, term == last); m.rarity > 0 {
			matches = append(matches, m)
		}
	}
	b := x.boards.Get().(*board)
	defer x.boards.Put(b)
	b.fill(matches, r.get(phraseKey(query)))

	rarities := raritiesOf(matches)
	perPage, skipped := map[string]int{}, 0
	for number := range b.ranked() {
		fields := r.section(number)
		if perPage[fields[pathField]]++; perPage[fields[pathField]] > maxPerPage {
			continue
		}
		if len(hits) == limit || r.err != nil {
			return hits, offset+limit < maxHits, r.err
		}
		if skipped++; skipped > offset {
			hits = append(hits, Hit{fields[pathField], fields[titleField], fields[idField], fields[headingField], snippet(fields[textField], rarities)})
		}
	}
	return hits, false, r.err
}

// A board holds the scores of one search. It is kept between searches, being as long as the site.
type board struct {
	scores  []score
	touched []int32
	ranks   []uint64 // the final score, then the section's number inverted, so that earlier wins a tie
}

type score struct {
	sum     uint32
	covered uint16 // the rarities of the query's terms that the section has
	best    uint16 // of the variants of the match numbered by, so far
	by      uint8
}

// fill scores every section that has a match or the phrase.
func (b *board) fill(matches []match, phrase []byte) {
	total := 0
	for i, m := range matches {
		total += m.rarity
		for _, v := range m.variants {
			b.add(v.value[1:], uint8(i+1), v.share, m.rarity)
		}
	}
	if len(phrase) > 0 {
		b.add(phrase[1:], maxTerms+1, exactShare, max(total, 1))
	}
	limit, widest := uint16(max(total, 1)), uint16(0)
	for _, section := range b.touched {
		widest = max(widest, min(b.scores[section].covered, limit))
	}
	// A section counts by how much of the query it covers, and not at all far behind the widest.
	b.ranks = b.ranks[:0]
	for _, section := range b.touched {
		s := b.scores[section]
		if covered := min(s.covered, limit); 3*covered > widest {
			b.ranks = append(b.ranks, uint64(s.sum)*uint64(covered)<<32|uint64(^uint32(section)))
		}
		b.scores[section] = score{}
	}
	b.touched = b.touched[:0]
}

func (b *board) add(list []byte, by uint8, share, rarity int) {
	for section, weight := range postings(list) {
		if uint(section) >= uint(len(b.scores)) {
			return
		}
		s := &b.scores[section]
		if s.by == 0 {
			b.touched = append(b.touched, section)
		}
		if s.by != by {
			s.by, s.best, s.covered = by, 0, s.covered+uint16(rarity)
		}
		if gain := uint16(weight) * uint16(share); gain > s.best {
			s.sum += uint32(gain-s.best) * uint32(rarity)
			s.best = gain
		}
	}
}

// ranked yields the sections, best first. It sorts a few at a time, since few are ever asked for.
func (b *board) ranked() iter.Seq[int] {
	return func(yield func(int) bool) {
		for below, size := uint64(math.MaxUint64), 16; ; size *= 4 {
			best, floor := make([]uint64, 0, 2*size), uint64(0)
			trim := func() {
				slices.Sort(best)
				best = slices.Delete(best, 0, max(0, len(best)-size))
			}
			for _, rank := range b.ranks {
				if floor < rank && rank < below {
					if best = append(best, rank); len(best) == cap(best) {
						trim()
						floor = best[0]
					}
				}
			}
			trim()
			for _, below = range slices.Backward(best) {
				if !yield(int(^uint32(below))) {
					return
				}
			}
			if len(best) < size {
				return
			}
		}
	}
}
