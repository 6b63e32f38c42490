package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWord is the size in bytes past which a word is taken for data, and not indexed.
const maxWord = 100

// words yields the words of text, which must be in NFC, with their offsets. A word runs on through
// "-", "_" and a dot between digits. Scripts without spaces give each pair of neighbours.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			if text[at] <= ' ' {
				at++
				continue
			}
			end, next := wordAt(text, at)
			if end > at && end-at <= maxWord && !yield(at, text[at:end]) {
				return
			}
			at = next
		}
	}
}

// wordAt returns where the word at start ends, and where to look for the next.
func wordAt(text string, start int) (end, next int) {
	for end = start; end < len(text); {
		c := text[end]
		if isLetter(c) || isDigit(c) || c == '-' || c == '_' ||
			c == '.' && end > start && isDigit(text[end-1]) && end+1 < len(text) && isDigit(text[end+1]) {
			end++
			continue
		}
		if c < utf8.RuneSelf {
			return end, end + 1
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		switch {
		case isUnspaced(r) && end > start:
			return end, end
		case isUnspaced(r):
			if second, more := utf8.DecodeRuneInString(text[end+size:]); isUnspaced(second) {
				return end + size + more, end + size
			}
			return end + size, end + size
		case !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r):
			return end, end + size
		}
		end += size
	}
	return end, end
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }

// isUnspaced covers Thai, Lao, Burmese, Khmer, kana, Han and Hangul.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r <= 0x0EFF || 0x1000 <= r && r <= 0x109F || 0x1780 <= r && r <= 0x17FF ||
		0x3040 <= r && r <= 0x9FFF && r != '・' || 0xAC00 <= r && r <= 0xD7AF || 0x20000 <= r && r <= 0x3FFFF)
}

// appendTerms appends what a word is indexed under: the whole of it, folded and without joiners,
// then its parts if it has several. So "--dry-run", "dry_run" and "dryRun" find each other.
func appendTerms(terms []string, word string) []string {
	if isFolded(word) {
		return append(terms, word)
	}
	if isLetter(word[0]) && isFolded(word[1:]) {
		return append(terms, strings.ToLower(word))
	}
	var letterRoom [maxWord]rune
	var wholeRoom [maxWord]byte
	var endRoom [8]int
	letters, whole, ends := appendUnaccented(letterRoom[:0], word), wholeRoom[:0], endRoom[:0]
	for i, r := range letters {
		if isJoiner(r) {
			continue
		}
		if len(whole) > 0 && startsPart(letters[i-1], letters[i:]) {
			ends = append(ends, len(whole))
		}
		whole = appendFolded(whole, r)
	}
	if len(whole) == 0 {
		return terms
	}
	term, start := string(whole), 0
	terms = append(terms, term)
	if len(ends) > 0 {
		for _, end := range append(ends, len(term)) {
			terms, start = append(terms, term[start:end]), end
		}
	}
	return terms
}

func isFolded(word string) bool {
	for i := range len(word) {
		if word[i]-'a' >= 26 && !isDigit(word[i]) {
			first, _ := utf8.DecodeRuneInString(word)
			return isUnspaced(first)
		}
	}
	return true
}

func isJoiner(r rune) bool { return r == '-' || r == '_' || r == '.' }

// startsPart finds the seams of snake_case, camelCase and HTTPServer, but none in URLs.
func startsPart(before rune, rest []rune) bool {
	return isJoiner(before) || unicode.IsUpper(rest[0]) &&
		(!unicode.IsUpper(before) || len(rest) > 2 && unicode.IsLower(rest[1]) && unicode.IsLower(rest[2]))
}

// appendUnaccented drops accents, Hebrew and Arabic vowel points, and variation selectors.
func appendUnaccented(letters []rune, word string) []rune {
	for _, r := range norm.NFKD.String(word) {
		isMark := 0x0300 <= r && r <= 0x036F || 0x0591 <= r && r <= 0x05C7 || 0x064B <= r && r <= 0x065F || 0xFE00 <= r && r <= 0xFE0F
		if r > ' ' && !isMark {
			letters = append(letters, r)
		}
	}
	return letters
}

// appendFolded lowers a letter, and spells out those that have no accent to drop.
func appendFolded(out []byte, r rune) []byte {
	if r = unicode.ToLower(r); r >= utf8.RuneSelf {
		for _, pair := range [...]string{"ßss", "æae", "œoe", "øo", "łl", "đd", "ıi", "ςσ"} {
			if from, size := utf8.DecodeRuneInString(pair); from == r {
				return append(out, pair[size:]...)
			}
		}
	}
	return utf8.AppendRune(out, r)
}

// phraseKey returns the key of a whole title or heading. It is the same for any case and punctuation.
func phraseKey(text string) string {
	key := append(make([]byte, 0, maxWord), phraseMark...)
	var room [8]string
	for _, word := range words(norm.NFC.String(text)) {
		if terms := appendTerms(room[:0], word); len(terms) > 0 && len(key) < maxWord {
			key = append(key, terms[0]...)
		}
	}
	if len(key) == len(phraseMark) && len(text) <= maxWord {
		key = append(key, strings.TrimSpace(text)...)
	}
	return string(key)
}
