package spec

import (
	"encoding/json"
	"fmt"
	"strings"
)

// JSON returns the node on one line.
func (n *Node) JSON() string { return string(n.appendJSON(nil, "", "")) }

// Indented returns the node with an entry a line.
func (n *Node) Indented() string { return string(n.appendJSON(nil, "\n", "  ")) }

func (n *Node) appendJSON(out []byte, newline, step string) []byte {
	switch {
	case n == nil:
		return append(out, "null"...)
	case n.Kind == String:
		return appendQuoted(out, n.Text)
	case n.Kind < Array:
		return append(out, n.Text...)
	}
	brackets, inner := "[]", newline+step
	if n.Kind == Object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, e := range n.Entries {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, inner...)
		if n.Kind == Object {
			out = append(appendQuoted(out, e.Key), ": "[:1+min(1, len(step))]...)
		}
		out = e.Value.appendJSON(out, inner, step)
	}
	if len(n.Entries) > 0 {
		out = append(out, newline...)
	}
	return append(out, brackets[1])
}

// appendQuoted leaves <, > and & as they are, which encoding/json does only through an Encoder.
func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for _, c := range []byte(text) {
		if c >= ' ' && c != '"' && c != '\\' {
			out = append(out, c)
		} else if i := strings.IndexByte("\"\\\n\r\t", c); i >= 0 {
			out = append(out, '\\', `"\nrt`[i])
		} else {
			out = fmt.Appendf(out, `\u%04x`, c)
		}
	}
	return append(out, '"')
}

// Value returns the node as encoding/json would decode it, with numbers kept exact.
func (n *Node) Value() any {
	switch n.Kind {
	case Bool:
		return n.True()
	case Number:
		return json.Number(n.Text)
	case String:
		return n.Text
	case Array:
		items := make([]any, len(n.Entries))
		for i, e := range n.Entries {
			items[i] = e.Value.Value()
		}
		return items
	case Object:
		members := make(map[string]any, len(n.Entries))
		for _, e := range n.Entries {
			members[e.Key] = e.Value.Value()
		}
		return members
	}
	return nil
}
