package schema

import (
	"cmp"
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

// A Choice is a oneOf or an anyOf, or the subtypes that a discriminator names.
type Choice struct {
	Any           bool // several variants may fit at once
	Discriminator string
	Variants      []Variant
}

// A Variant is one alternative of a choice.
type Variant struct {
	*View
	Tags []string // the values of the discriminator that select it
}

// Choices returns the schema's choices, but not one that it is itself a variant of.
func (v *View) Choices() (choices []Choice) {
	for _, part := range v.parts {
		discriminator := part.Own("discriminator")
		list := cmp.Or(part.Own("oneOf"), part.Own("anyOf"))
		members := alternatives(list)
		if list == nil && part == v.Core {
			members = slices.DeleteFunc(subtypes(discriminator), func(n *spec.Node) bool { return n == part })
		} else if len(members) < 2 {
			continue
		}
		if len(members) == 0 || slices.ContainsFunc(members, func(n *spec.Node) bool { return slices.Contains(v.parts, n.Resolved()) }) {
			continue
		}
		discriminator = cmp.Or(discriminator, v.Get("discriminator"))
		choice := Choice{Any: list != nil && part.Own("oneOf") == nil, Discriminator: discriminator.Str("propertyName")}
		tags := map[*spec.Node][]string{}
		for _, e := range discriminator.Get("mapping").All() {
			tags[e.Value.Resolved()] = append(tags[e.Value.Resolved()], e.Key)
		}
		for _, member := range members {
			variant := Variant{v.reader.View(member), tags[member.Resolved()]}
			if choice.Discriminator != "" && variant.Tags == nil {
				variant.Tags = variant.impliedTags(choice.Discriminator)
			}
			choice.Variants = append(choice.Variants, variant)
		}
		choices = append(choices, choice)
	}
	return choices
}

func subtypes(discriminator *spec.Node) (nodes []*spec.Node) {
	for _, e := range discriminator.Get("mapping").All() {
		if target := e.Value.Target; target != nil && !slices.Contains(nodes, target) {
			nodes = append(nodes, target)
		}
	}
	return nodes
}

// impliedTags returns the values that the variant allows for a property, or else its name.
func (v *View) impliedTags(key string) (tags []string) {
	for _, source := range slices.Backward(v.sources) {
		if property := source.Own(key); property != nil {
			for _, value := range v.reader.View(property).Enum() {
				tags = append(tags, value.Text)
			}
			if tags == nil && v.Name != "" {
				tags = []string{v.Name}
			}
			break
		}
	}
	return tags
}
