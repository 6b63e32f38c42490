package schema

import (
	"slices"

	"sitegen/internal/apiref/spec"
)

// A Direction is the way a value travels, which decides on read-only and write-only properties.
type Direction int

// The directions.
const (
	Either Direction = iota
	Request
	Response
)

// A Property is a named member of an object.
type Property struct {
	*View
	Key      string
	Required bool
}

// Required returns the names that an object must have.
func (v *View) Required() (names []string) {
	for _, part := range v.parts {
		if list := part.Own("required"); list.Is(spec.Array) {
			names = append(names, list.Strings()...)
		}
	}
	return names
}

// Properties returns an object's properties in the spec's order, without those that do not travel that way.
func (v *View) Properties(direction Direction) []Property {
	if direction == Either {
		return v.properties()
	}
	flag := [...]string{Request: "readOnly", Response: "writeOnly"}[direction]
	return slices.DeleteFunc(slices.Clone(v.properties()), func(p Property) bool { return p.Get(flag).True() })
}

func (v *View) mergeProperties() (properties []Property) {
	var keys []string
	nodes, required := map[string][]*spec.Node{}, map[string]bool{}
	for _, source := range v.sources {
		for _, e := range source.All() {
			if nodes[e.Key] == nil {
				keys = append(keys, e.Key)
			}
			nodes[e.Key] = append(nodes[e.Key], e.Value)
		}
	}
	for _, name := range v.Required() {
		required[name] = true
	}
	for _, key := range keys {
		properties = append(properties, Property{v.reader.View(nodes[key]...), key, required[key] || nodes[key][0].Own("required").True()})
	}
	return properties
}
