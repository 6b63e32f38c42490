package spec

import (
	"slices"
	"strconv"

	"sitegen/internal/diag"
)

// A Kind is the JSON type of a node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Node is a JSON value that remembers its order, its spelling and its place in a file.
// The methods that read one accept nil, which stands for a missing value.
type Node struct {
	diag.Pos
	Kind    Kind
	Text    string  // of a scalar
	Entries []Entry // of an object, or without keys of an array
	Target  *Node   // where a reference leads

	role role
}

// An Entry is a member of an object or an item of an array.
type Entry struct {
	Key   string
	Value *Node
}

// Text returns a string node.
func Text(text string) *Node { return &Node{Kind: String, Text: text} }

func object(entries ...Entry) *Node { return &Node{Kind: Object, Entries: entries} }

func boolean(value bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(value)} }

// Own returns the value of a key, without following a reference.
func (n *Node) Own(key string) *Node {
	for _, e := range n.All() {
		if e.Key == key {
			return e.Value
		}
	}
	return nil
}

// Get returns the value of a key, from the reference's target if the node has none of its own.
func (n *Node) Get(key string) *Node {
	for ; n != nil; n = n.Target {
		if value := n.Own(key); value != nil {
			return value
		}
	}
	return nil
}

// Resolved returns the node at the end of a chain of references.
func (n *Node) Resolved() *Node {
	for n != nil && n.Target != nil {
		n = n.Target
	}
	return n
}

// All returns the entries.
func (n *Node) All() []Entry {
	if n == nil {
		return nil
	}
	return n.Entries
}

// First returns the value of the first entry.
func (n *Node) First() *Node {
	if len(n.All()) == 0 {
		return nil
	}
	return n.Entries[0].Value
}

// Is reports whether the node is there and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// String returns a scalar as typed, and "" for null and all else.
func (n *Node) String() string {
	if n == nil || n.Kind == Null {
		return ""
	}
	return n.Text
}

// Strings returns the items of an array as text, or a lone scalar.
func (n *Node) Strings() (texts []string) {
	if n.String() != "" {
		return []string{n.Text}
	}
	for _, e := range n.All() {
		texts = append(texts, e.Value.Text)
	}
	return texts
}

// True reports whether the value is true, in quotes or not.
func (n *Node) True() bool { return n.String() == "true" }

// Str is short for Get(key).String().
func (n *Node) Str(key string) string { return n.Get(key).String() }

// Set gives a key its value, in place if the key is there. A nil value changes nothing.
func (n *Node) Set(key string, value *Node) {
	if value == nil {
		return
	}
	if i := slices.IndexFunc(n.Entries, func(e Entry) bool { return e.Key == key }); i >= 0 {
		n.Entries[i].Value = value
	} else {
		n.Entries = append(n.Entries, Entry{key, value})
	}
}

// Append adds an item to an array.
func (n *Node) Append(item *Node) { n.Entries = append(n.Entries, Entry{Value: item}) }

// take removes a key and returns its value.
func (n *Node) take(key string) *Node {
	value := n.Own(key)
	n.remove(func(e Entry) bool { return e.Key == key })
	return value
}

func (n *Node) remove(unwanted func(Entry) bool) {
	if n != nil {
		n.Entries = slices.DeleteFunc(n.Entries, unwanted)
	}
}

// ensure returns the object under a key, made if it is missing.
func (n *Node) ensure(key string) *Node {
	if !n.Own(key).Is(Object) {
		n.Set(key, object())
	}
	return n.Own(key)
}

// walk visits each node once, through references too. It goes below a node where visit returns true.
func walk(n *Node, seen map[*Node]bool, visit func(*Node) bool) {
	if n == nil || n.Kind < Array && n.Target == nil || seen[n] {
		return
	}
	seen[n] = true
	if visit(n) {
		for _, e := range n.Entries {
			walk(e.Value, seen, visit)
		}
		walk(n.Target, seen, visit)
	}
}
