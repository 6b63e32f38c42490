package search

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	maxTerms        = 8    // of a query; the longest are kept
	maxVariants     = 24   // of a term
	maxVariantBytes = 6000 // of postings for a term, past which no further variant is taken

	// A variant's share of the weight, in eighths.
	exactShare   = 8
	variantShare = 6
)

// A match is one term of a query, with the terms of the index that stand for it.
type match struct {
	rarity   int
	variants []variant
}

type variant struct {
	term  string
	value []byte
	share int
}

// fillers are the words of an English question that say nothing of its subject. Some are rare in
// documentation, and would count for much. Two words, such as "where clause", are no question.
const fillers = " a about an and are be can could did do does for from how i if in is it know like me mean my need of on or our" +
	" s should t that the there to want way we what when where which why will with would you "

func queryTerms(query string) (terms []string, last string) {
	for _, word := range words(norm.NFC.String(query)) {
		for _, term := range appendTerms(nil, word) {
			if last = term; !slices.Contains(terms, term) {
				terms = append(terms, term)
			}
		}
	}
	isFiller := func(term string) bool { return strings.Contains(fillers, " "+term+" ") }
	if telling := slices.DeleteFunc(slices.Clone(terms), isFiller); len(telling) > 0 && len(terms) > 2 {
		terms = telling
	}
	slices.SortStableFunc(terms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return terms[:min(len(terms), maxTerms)], last
}

// match finds a term as typed, with other endings, or failing both with one typo mended.
// The word that is still being typed is completed from its second letter.
func (r *reader) match(term string, typing bool) match {
	var variants []variant
	take := func(key, value []byte) { variants = append(variants, variant{string(key), value, variantShare}) }
	if completes := len(term) >= 4 || typing && len(term) >= 2 || isUnspaced([]rune(term)[0]); completes || len(term) == 3 {
		prefix, n := stem(term), r.shardOf(term)
		// A short stem starts too many other words: "logs" is to find "logging", and not "login".
		takeForm := func(key, value []byte) {
			if len(prefix) >= 4 || completes && bytes.HasPrefix(key, []byte(term)) || stem(string(key)) == prefix {
				take(key, value)
			}
		}
		// The two shards nearest the term bound the cost of a prefix that half the words have.
		r.scan(n, prefix, takeForm)
		if before := r.shardOf(prefix); before < n {
			r.scan(before, prefix, takeForm)
		} else if n+1 < len(r.Shards) && strings.HasPrefix(r.Shards[n+1], prefix) {
			r.scan(n+1, prefix, takeForm)
		}
	} else if value := r.get(term); value != nil {
		take([]byte(term), value)
	}
	if len(variants) == 0 && isSpellable(term) && utf8.RuneCountInString(term) >= 4 {
		for _, mended := range r.spellings(term) {
			if value := r.get(mended); value != nil {
				take([]byte(mended), value)
			}
		}
	}
	if len(variants) == 0 {
		return match{}
	}
	if i := slices.IndexFunc(variants, func(v variant) bool { return v.term == term }); i >= 0 {
		variants[i].share = exactShare
	}
	slices.SortStableFunc(variants, func(a, b variant) int {
		return cmp.Or(cmp.Compare(b.share, a.share), cmp.Compare(a.value[0], b.value[0]))
	})
	kept, size := 0, 0
	for ; kept < min(len(variants), maxVariants) && size < maxVariantBytes; kept++ {
		size += len(variants[kept].value)
	}
	return match{int(variants[0].value[0]), variants[:kept]}
}

// stem drops a common English ending. As a prefix, what is left finds the word's other forms.
func stem(term string) string {
	for _, ending := range [...]string{"ation", "ing", "ies", "es", "ed", "s", "e", "y"} {
		rest, ok := strings.CutSuffix(term, ending)
		last, ofVerb := len(rest)-1, ending == "ing" || ending == "ed"
		switch {
		case !ok:
		case ofVerb && len(rest) >= 4 && rest[last] == rest[last-1] && strings.ContainsAny(rest[last:], "bdgmnprt"):
			return rest[:last]
		case len(rest) >= 4, len(rest) == 3 && (ofVerb || ending == "s"):
			return rest
		}
	}
	return term
}

// spellings returns up to three terms that are one typo away.
func (r *reader) spellings(term string) (found []string) {
	typed := []rune(term)
	swapped := string([]rune{typed[0], typed[2]}) // a swap in the middle of four letters changes both ends
	for _, key := range [...]string{headKey(term), headKey(swapped), tailKey(term)} {
		for known := range bytes.SplitSeq(r.get(key), []byte(" ")) {
			if gap := utf8.RuneCount(known) - len(typed); len(found) < 3 && -1 <= gap && gap <= 1 &&
				oneTypo(typed, []rune(string(known))) && !slices.Contains(found, string(known)) {
				found = append(found, string(known))
			}
		}
	}
	return found
}

// oneTypo reports whether a letter added, dropped, changed or swapped with the next makes a into b.
func oneTypo(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
