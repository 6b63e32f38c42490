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
	return slices.DeleteFunc(slices.Clone(v.properties()), func(p Property) bool { return !p.travels(direction) })
}

func (v *View) travels(direction Direction) bool {
	return direction == Either || !v.Get([...]string{Request: "readOnly", Response: "writeOnly"}[direction]).True()
}

// sent returns a value of the schema without the properties that do not travel that way.
func (v *View) sent(value *spec.Node, direction Direction) *spec.Node {
	if v == nil || value.Kind < spec.Array || direction == Either {
		return value
	}
	kept, properties := &spec.Node{Kind: value.Kind}, map[string]*View{"": v.Items()}
	for _, p := range v.properties() {
		properties[p.Key] = p.View
	}
	for _, e := range value.Entries {
		if inner := properties[e.Key]; inner == nil || value.Kind == spec.Array || inner.travels(direction) {
			kept.Entries = append(kept.Entries, spec.Entry{Key: e.Key, Value: inner.sent(e.Value, direction)})
		}
	}
	return kept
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
