// Package redact replaces known values in text, however a service has encoded them.
//
// A value is found in any letter case; with any of its punctuation escaped for an address, JSON or
// HTML, once or more; escaped whole; in hexadecimal; and at any offset inside base64.
// Of a secret, a long part counts too: services cut a key short in an error, and wrap base64.
package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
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
	// partLength is the shortest part of a secret that counts. A prefix such as sk-ant-api03- is shorter.
	partLength = 16
)

// A Set is some values with what stands for each. It is never changed, so it can be shared.
type Set []*form

// A form is one spelling of a value.
type form struct {
	placeholder string
	needle      string // in every match, and quick to look for
	pattern     func() *regexp.Regexp
	parts       map[string]bool // in place of a needle: every stretch of partLength
	word        bool            // it counts only between other than letters and digits
	inBase64    bool            // the characters around it hold some of its bits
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
	var percent, unicode, decimal, hexadecimal strings.Builder
	for _, c := range []byte(value) {
		fmt.Fprintf(&percent, "%%%02x", c)
	}
	for _, unit := range utf16.Encode([]rune(value)) {
		fmt.Fprintf(&unicode, `\u%04x`, unit)
	}
	for _, r := range value {
		fmt.Fprintf(&decimal, "&#%d;", r)
		fmt.Fprintf(&hexadecimal, "&#x%x;", r)
	}
	for _, whole := range []string{fmt.Sprintf("%x", value), percent.String(), unicode.String(), decimal.String(), hexadecimal.String()} {
		s = append(s, &form{placeholder: placeholder, needle: whole})
	}
	for _, encoded := range inBase64(value) {
		s = append(s, newForm(form{placeholder: placeholder, inBase64: true}, encoded))
	}
	return s
}

// WithSecret is With for a value of which no long part may be shown either.
func (s Set) WithSecret(placeholder, value string) Set {
	spellings := []string{value, url.QueryEscape(value)}
	for _, spelling := range spellings {
		spellings = append(spellings, inBase64(spelling)...)
	}
	parts := map[string]bool{}
	for _, spelling := range slices.Concat(spellings, inBase64(base64.StdEncoding.EncodeToString([]byte(value)))) {
		for spelling = lower(spelling); len(spelling) >= partLength; spelling = spelling[1:] {
			parts[spelling[:partLength]] = true
		}
	}
	return append(slices.Clip(s.With(placeholder, value)), &form{placeholder: placeholder, parts: parts})
}

// inBase64 returns the spellings that a value has at each offset, in both alphabets.
func inBase64(value string) (spellings []string) {
	for offset := range 3 {
		padded := slices.Concat(make([]byte, offset), []byte(value))
		// Only the characters that no neighbour has a share in are the same wherever the value stands.
		own := base64.RawStdEncoding.EncodeToString(padded)[(offset*8+5)/6 : len(padded)*8/6]
		if len(own) >= wordBelow {
			spellings = append(spellings, own, strings.NewReplacer("+", "-", "/", "_").Replace(own))
		}
	}
	return slices.Compact(spellings)
}

// WithID is With for a value so short that it counts only where it is named: under the key in JSON,
// or after one of the collections, as in /orders/7 and "order_id": 7.
func (s Set) WithID(placeholder, value, key string, collections ...string) Set {
	value = lower(value)
	return append(slices.Clip(s), &form{placeholder: placeholder, needle: value, word: true, pattern: sync.OnceValue(func() *regexp.Regexp {
		stems := make([]string, len(collections))
		for i, collection := range collections {
			stems[i] = regexp.QuoteMeta(strings.TrimRight(lower(collection), "ies"))
		}
		noun := `(?:` + strings.Join(stems, "|") + `)[a-z]{0,3}`
		return regexp.MustCompile(`(?:/` + noun + `\\*/|"(?:` + noun + `[_-]?)?` + regexp.QuoteMeta(lower(key)) + `"\s*:\s*"?)(` + regexp.QuoteMeta(value) + `)`)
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
		} else {
			out.WriteString("(?:" + escapes(r) + ")")
		}
	}
	return out.String()
}

// escapes returns the alternatives for a character. The punctuation of one escape may be in another.
func escapes(r rune) string {
	const backslash = `(?:\\|%5c)`
	var percent, unicode string
	for _, c := range []byte(string(r)) {
		percent += fmt.Sprintf(`%%(?:25)*%02x`, c)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		unicode += fmt.Sprintf(`%s+u%04x`, backslash, unit)
	}
	entity := fmt.Sprintf(`(?:&|%%26|\\+u0026)(?:amp;)*(?:(?:#|%%23)(?:0*%d|x0*%x)|[a-z]+)(?:;|%%3b)`, r, r)
	all := fmt.Sprintf(`%s*(?:%s|%s|%s)|%s|\\+x%02x`, backslash, entity, percent, regexp.QuoteMeta(string(r)), unicode, r)
	if r <= ' ' {
		all += `|\\+[nrt]|` + escapes('+')
	}
	return all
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

func isAlphanumeric(c byte) bool { return 'a' <= c && c <= 'z' || isDigit(c) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

type match struct {
	start, end  int
	placeholder string
}

var endsInEscape = regexp.MustCompile(`(%[0-9a-f]{2}|\\[nrt]|\\u[0-9a-f]{4})$`)

func (f *form) find(text string, matches []match) []match {
	var spans [][]int
	switch {
	case f.parts != nil:
		for end := partLength; end <= len(text); end++ {
			switch last := len(spans) - 1; {
			case !f.parts[text[end-partLength:end]]:
			case last >= 0 && spans[last][1] == end-1:
				spans[last][1] = end
			default:
				spans = append(spans, []int{end - partLength, end})
			}
		}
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
		if f.word && (joined || followed || inLongerNumber(text, start, end)) {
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

// inLongerNumber reports whether a stretch of text is a part of a fraction or of a version.
func inLongerNumber(text string, start, end int) bool {
	pointAt := func(i int) bool {
		return i > 0 && i+1 < len(text) && text[i] == '.' && isDigit(text[i-1]) && isDigit(text[i+1])
	}
	return pointAt(start-1) || pointAt(end)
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
			switch text[scanned] {
			case '\\':
				scanned++
			case '"':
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
