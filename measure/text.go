package measure

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// shorten returns text on one line and within limit characters.
func shorten(text string, limit int) string {
	var out []rune
	for _, r := range text {
		if unicode.IsSpace(r) {
			if len(out) == 0 || out[len(out)-1] == ' ' {
				continue
			}
			r = ' '
		}
		if len(out) >= limit && r != ' ' {
			return strings.TrimSpace(visible(string(out))) + "…"
		}
		out = append(out, r)
	}
	return strings.TrimSpace(visible(string(out)))
}

// visible writes as pictures the characters that would steer a terminal or reorder a page.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r) || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func indented(lines []string) string { return strings.Join(append([]string{""}, lines...), "\n\t") }

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// lazy compiles a pattern on first use, so that a site without probes does not pay for it.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
