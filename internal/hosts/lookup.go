package hosts

import (
	"fmt"
	"strings"
)

// A lookup is a map directive of nginx or Caddy: it sets a variable by the first rule that its
// source matches. Its texts name a variable as {name}, and a pattern's one-letter group as {x}.
// The host provides {uri}, {query}, {accept} and {agent}. nginx tries no pattern on an empty source.
type lookup struct {
	name, source, about string
	rules               []rule
	otherwise           string
	lazy                bool // few requests need it
}

// A rule matches the exact text, or else the pattern, which must suit both PCRE and RE2.
// The value of an exact rule may use variables, that of a pattern only its own groups.
type rule struct{ exact, pattern, value string }

func is(text, value string) rule      { return rule{exact: text, value: value} }
func like(pattern, value string) rule { return rule{pattern: pattern, value: value} }

// expand rewrites each {name} in text.
func expand(text string, rewrite func(name string) string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{")
		if out.WriteString(before); !found {
			return out.String()
		}
		var name string
		name, text, _ = strings.Cut(rest, "}")
		out.WriteString(rewrite(name))
	}
}

// literal returns a pattern for text, with nothing in it that a config's syntax could read.
func literal(text string) string { return escape(text, `\x%02X`, "/_-") }

// address returns an escaped address with nothing in it that a config's syntax could read.
func address(text string) string { return escape(text, "%%%02X", "/_-.~%:?#&=+@,!") }

// escape formats each ASCII character but letters, digits and those to keep.
func escape(text, format, keep string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r > 127, 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9', strings.ContainsRune(keep, r):
			out.WriteRune(r)
		case r == '.':
			out.WriteString(`\.`)
		default:
			fmt.Fprintf(&out, format, r)
		}
	}
	return out.String()
}

// anyOf returns a pattern for any one of the texts.
func anyOf(texts ...string) string {
	patterns := make([]string, len(texts))
	for i, text := range texts {
		patterns[i] = literal(text)
	}
	return "(?:" + strings.Join(patterns, "|") + ")"
}

func (l lookup) comment(indent string) string {
	if l.about == "" {
		return ""
	}
	return indent + "# " + l.about + "\n"
}
