package spec

import (
	"cmp"
	"strings"
)

// Essence returns a media type in lower case and without its parameters.
func Essence(mediaType string) string {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(essence))
}

// IsJSON reports whether a media type is one JSON value.
func IsJSON(mediaType string) bool {
	essence := Essence(mediaType)
	return strings.HasSuffix(essence, "/json") || strings.HasSuffix(essence, "+json")
}

// Preferred returns the entry of a content map that examples use: JSON, or else the first.
func Preferred(content *Node) (preferred Entry) {
	for i, e := range content.All() {
		if IsJSON(e.Key) {
			return e
		}
		if i == 0 {
			preferred = e
		}
	}
	return preferred
}

// SchemaOf returns the schema of a parameter or a header, which may be under its media type.
func SchemaOf(n *Node) *Node {
	if schema := n.Get("schema"); schema != nil {
		return schema
	}
	return n.Get("content").First().Get("schema")
}

// ExampleTitle returns the summary of a named example if that is short, and else its name.
func ExampleTitle(e Entry) string {
	if summary := e.Value.Str("summary"); summary != "" && len(summary) <= 40 {
		return summary
	}
	return e.Key
}

func exampleValue(n *Node) *Node {
	return cmp.Or(n.Get("value"), n.Get("dataValue"), n.Get("serializedValue"))
}

// Examples returns the example values of a parameter or a media type, each under its title if it has one.
func Examples(n *Node) (examples []Entry) {
	for _, e := range n.Get("examples").All() {
		if value := exampleValue(e.Value); value != nil {
			examples = append(examples, Entry{ExampleTitle(e), value})
		}
	}
	if value := n.Get("example"); value != nil && examples == nil {
		return []Entry{{Value: value}}
	}
	return examples
}
