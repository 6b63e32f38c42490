package search

import (
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A term's weight in a section is the sum of what it has in each field.
const (
	textWeight    = 32 // approached as the term repeats
	headingWeight = 32
	titleWeight   = 44 // in the page's first section
	contextWeight = 5  // of the title, in the page's other sections

	// A query that is a whole title outranks a whole heading, which outranks any sum of the above.
	wholeTitleWeight   = 255
	wholeHeadingWeight = 128
)

// A weigher collects the postings of a run of pages. It splits and folds each distinct word only
// once, so that a word it has seen costs one look-up and no allocation.
type weigher struct {
	keys    map[string]int32
	lists   []postingList // by the number in keys
	tallies []tally       // likewise; zero between sections

	words   map[string]span
	terms   []int32 // the numbers of each word's terms
	touched []int32 // the terms of the current section
}

type span struct{ start, end int32 }

// A tally is what the current section has of one term.
type tally struct {
	count          int32 // in the text
	heading, title byte  // weights
}

func weigh(pages []Page, section int32) *weigher {
	vocabulary := int(700 * math.Sqrt(float64(len(pages)))) // Heaps' law, to spare the tables most of their growing
	w := &weigher{
		keys: make(map[string]int32, vocabulary), words: make(map[string]span, vocabulary),
		lists: make([]postingList, 0, vocabulary), tallies: make([]tally, 0, vocabulary),
	}
	for _, page := range pages {
		for i := range page.sectionCount() {
			w.addSection(section, page.section(i), i == 0)
			section++
		}
	}
	w.words, w.terms, w.tallies = nil, nil, nil
	return w
}

func (w *weigher) addSection(section int32, fields [fieldCount]string, first bool) {
	length := 0
	for _, word := range words(norm.NFC.String(fields[textField])) {
		length++
		for _, term := range w.termsOf(word) {
			w.touch(term).count++
		}
	}
	title, heading := fields[titleField], fields[headingField]
	if first {
		w.addName(title, titleWeight, func(t *tally, weight byte) { t.title = weight })
		w.lists[w.number(phraseKey(title))].add(section, wholeTitleWeight)
	} else {
		w.addName(title, contextWeight, func(t *tally, weight byte) { t.title = weight })
		w.addName(heading, headingWeight, func(t *tally, weight byte) { t.heading = weight })
		w.lists[w.number(phraseKey(heading))].add(section, wholeHeadingWeight)
	}
	// BM25 with k1 = 1.2 and b = 0.75, in thousandths. The usual length is fixed at 100 words,
	// so that a weight depends on its own section alone.
	damping := 300 + 9*length
	for _, term := range w.touched {
		t := w.tallies[term]
		count := 1000 * min(int(t.count), 1000)
		w.lists[term].add(section, max(1, byte(textWeight*count/(count+damping))+t.heading+t.title))
		w.tallies[term] = tally{}
	}
	w.touched = w.touched[:0]
}

// addName weighs the terms of a title or heading: the longer it is, the less each counts.
func (w *weigher) addName(name string, weight int, set func(*tally, byte)) {
	weight = max(1, weight*8/(8+min(strings.Count(name, " "), 8)))
	for _, word := range words(norm.NFC.String(name)) {
		for _, term := range w.termsOf(word) {
			set(w.touch(term), byte(weight))
		}
	}
}

func (w *weigher) touch(term int32) *tally {
	t := &w.tallies[term]
	if *t == (tally{}) {
		w.touched = append(w.touched, term)
	}
	return t
}

func (w *weigher) termsOf(word string) []int32 {
	s, ok := w.words[word]
	if !ok {
		word = strings.Clone(word) // keys that lie together compare faster than those strewn over the pages
		s.start = int32(len(w.terms))
		var room [8]string
		for _, term := range appendTerms(room[:0], word) {
			w.terms = append(w.terms, w.number(term))
		}
		s.end = int32(len(w.terms))
		w.words[word] = s
	}
	return w.terms[s.start:s.end]
}

func (w *weigher) number(key string) int32 {
	n, ok := w.keys[key]
	if !ok {
		n = int32(len(w.lists))
		w.keys[key] = n
		w.lists, w.tallies = append(w.lists, postingList{}), append(w.tallies, tally{})
	}
	return n
}
