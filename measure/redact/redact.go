// Package redact replaces known values in text, however a service has encoded them.
//
// A value is found in any letter case; with any of its punctuation escaped for an address, JSON or
// HTML, once or more; escaped whole; in hexadecimal; and at any offset inside base64.
package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

const (
	// wordBelow is the length under which a value counts only as a whole word, since it may be part of any other.
	wordBelow = 8
	// maxPattern is the length above which a value is found only as it stands.
	maxPattern = 4096
)

// A Set is some values with what stands for each. It is never changed, so it can be shared.
type Set []*form

// A form is one spelling of a value.
type form struct {
	placeholder string
	needle      string // in every match, and quick to look for
	pattern     func() *regexp.Regexp
	word        bool // it counts only between other than letters and digits
	inBase64    bool // the characters around it hold some of its bits
}

// With returns the set with one more value.
func (s Set) With(placeholder, value string) Set {
	if value = strings.TrimSpace(value); value == "" {
		return s
	}
	s = append(slices.Clip(s), newForm(form{placeholder: placeholder, word: len(value) < wordBelow}, value))
	if len(value) < 4 {
		return s
	}
	var percent, unicode strings.Builder
	for _, c := range []byte(value) {
		fmt.Fprintf(&percent, "%%%02x", c)
	}
	for _, unit := range utf16.Encode([]rune(value)) {
		fmt.Fprintf(&unicode, `\u%04x`, unit)
	}
	for _, whole := range []string{fmt.Sprintf("%x", value), percent.String(), unicode.String()} {
		s = append(s, &form{placeholder: placeholder, needle: whole})
	}
	for offset := range 3 {
		padded := make([]byte, offset, offset+len(value))
		padded = append(padded, value...)
		// Only the characters that no neighbour has a share in are the same wherever the value stands.
		own := base64.RawStdEncoding.EncodeToString(padded)[(offset*8+5)/6 : len(padded)*8/6]
		for _, encoded := range slices.Compact([]string{own, strings.NewReplacer("+", "-", "/", "_").Replace(own)}) {
			if len(encoded) >= wordBelow {
				s = append(s, newForm(form{placeholder: placeholder, inBase64: true}, encoded))
			}
		}
	}
	return s
}

// WithID is With for a value so short that it counts only in a path, or in JSON under a key that ends in key.
func (s Set) WithID(placeholder, value, key string) Set {
	value = lower(value)
	return append(slices.Clip(s), &form{placeholder: placeholder, needle: value, word: true, pattern: sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:/|` + regexp.QuoteMeta(lower(key)) + `"\s*:\s*"?)(` + regexp.QuoteMeta(value) + `)(?:[^.]|$)`)
	})})
}

func newForm(f form, value string) *form {
	if f.needle = lower(value); len(value) > maxPattern {
		return &f
	}
	runs := strings.FieldsFunc(f.needle, func(r rune) bool { return r > 0x7f || !isAlphanumeric(byte(r)) })
	longest := slices.MaxFunc(append(runs, ""), func(a, b string) int { return len(a) - len(b) })
	if longest != f.needle {
		f.needle, f.pattern = longest, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(" + escapable(lower(value)) + ")") })
	}
	return &f
}

// escapable returns a pattern for text in which anything but a letter or a digit may be escaped.
func escapable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r <= 0x7f && isAlphanumeric(byte(r)) {
			out.WriteRune(r)
			continue
		}
		fmt.Fprintf(&out, `(?:\\*%s|&(?:amp;)*(?:#0*%d|#x0*%x|[a-z]+);|\\+x%02[3]x|`, regexp.QuoteMeta(string(r)), r, r)
		for _, c := range []byte(string(r)) {
			fmt.Fprintf(&out, `%%(?:25)*%02x`, c)
		}
		out.WriteByte('|')
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&out, `\\+u%04x`, unit)
		}
		if r <= ' ' {
			out.WriteString(`|\+|\\+[nrt]`)
		}
		out.WriteByte(')')
	}
	return out.String()
}

// lower folds ASCII only, which keeps every offset.
func lower(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

func isAlphanumeric(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }

type match struct {
	start, end  int
	placeholder string
}

var endsInEscape = regexp.MustCompile(`(%[0-9a-f]{2}|\\[nrt]|\\u[0-9a-f]{4})$`)

func (f *form) find(text string, matches []match) []match {
	var spans [][]int
	switch {
	case !strings.Contains(text, f.needle):
	case f.pattern != nil:
		for _, found := range f.pattern().FindAllStringSubmatchIndex(text, -1) {
			spans = append(spans, found[2:])
		}
	default:
		at := 0
		for before := range strings.SplitSeq(text, f.needle) {
			if at += len(before) + len(f.needle); at <= len(text) {
				spans = append(spans, []int{at - len(f.needle), at})
			}
		}
	}
	for _, span := range spans {
		start, end := span[0], span[1]
		joined := start > 0 && isAlphanumeric(text[start-1]) && !endsInEscape.MatchString(text[max(0, start-6):start])
		followed := end < len(text) && isAlphanumeric(text[end])
		if f.word && (joined || followed) {
			continue
		}
		if f.inBase64 && joined {
			start--
		}
		if f.inBase64 && followed {
			end++
		}
		matches = append(matches, match{start, end, f.placeholder})
	}
	return matches
}

// matches returns where the values are, in order, with overlapping places joined.
func (s Set) matches(text string) (joined []match) {
	if len(s) == 0 {
		return nil
	}
	var all []match
	text = lower(text)
	for _, f := range s {
		all = f.find(text, all)
	}
	slices.SortStableFunc(all, func(a, b match) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for _, m := range all {
		if last := len(joined) - 1; last >= 0 && m.start < joined[last].end {
			joined[last].end = max(joined[last].end, m.end)
		} else {
			joined = append(joined, m)
		}
	}
	return joined
}

// In reports whether text holds one of the values.
func (s Set) In(text string) bool { return s.matches(text) != nil }

// Text returns text with a placeholder for each value. JSON stays JSON where a value was a number.
func (s Set) Text(text string) string {
	matches := s.matches(text)
	if matches == nil {
		return text
	}
	isJSON := strings.ContainsAny(text, "[{") && json.Valid([]byte(text))
	var out strings.Builder
	from, scanned, quoted := 0, 0, false
	for _, m := range matches {
		for ; isJSON && scanned < m.start; scanned++ {
			if text[scanned] == '\\' {
				scanned++
			} else if text[scanned] == '"' {
				quoted = !quoted
			}
		}
		if isJSON && !quoted {
			const number = "0123456789.+-"
			m.start = len(strings.TrimRight(text[:m.start], number))
			m.end, m.placeholder = len(text)-len(strings.TrimLeft(text[m.end:], number)), `"`+m.placeholder+`"`
		}
		if m.start >= from {
			out.WriteString(text[from:m.start] + m.placeholder)
		}
		from = max(from, m.end)
	}
	return out.String() + text[from:]
}
