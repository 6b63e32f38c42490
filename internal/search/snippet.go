package search

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A snippet's length, and how much of it comes before the word that was found, in characters.
const snippetLength, snippetLead = 180, 50

// rarities says how telling each term that a search matched is.
type rarities struct {
	of      map[string]int
	highest int
}

func raritiesOf(matches []match) rarities {
	r := rarities{of: map[string]int{}}
	for _, m := range matches {
		r.highest = max(r.highest, m.rarity)
		for _, v := range m.variants {
			r.of[v.term] = max(r.of[v.term], m.rarity)
		}
	}
	return r
}

// snippet returns the text round the first use of the rarest term in it, on one line.
func snippet(text string, rarities rarities) string {
	text = norm.NFC.String(text)
	found, best := 0, 0
	var room [8]string
	for at, word := range words(text) {
		for _, term := range appendTerms(room[:0], word) {
			if rarity := rarities.of[term]; rarity > best {
				found, best = at, rarity
			}
		}
		if best == rarities.highest {
			break
		}
	}
	start := back(text, found, snippetLead)
	end := forward(text, start, snippetLength)
	before, after := "", ""
	if start > 0 {
		before = "…"
		start += strings.IndexAny(text[start:found], " \n") + 1
	}
	if end < len(text) {
		after = "…"
		if space := strings.LastIndexAny(text[found:end], " \n"); space > 0 {
			end = found + space
		}
	}
	return before + strings.Join(strings.Fields(text[start:end]), " ") + after
}

// forward returns the offset n characters after at, or the end of text.
func forward(text string, at, n int) int {
	for ; n > 0 && at < len(text); n-- {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

// back returns the offset n characters before at, or 0.
func back(text string, at, n int) int {
	for ; n > 0 && at > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	return at
}
