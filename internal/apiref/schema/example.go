package schema

import (
	"cmp"
	"slices"
	"strings"

	"sitegen/internal/apiref/spec"
)

const (
	exampleValues = 60   // past this many, an example gets only what is required
	exampleLimit  = 1000 // and past this many, nothing
	exampleDepth  = 12
)

// Example returns the first of the examples, or nil.
func (v *View) Example() *spec.Node { return (&spec.Node{Entries: v.Examples()}).First() }

// Examples returns those that the spec gives for the whole schema.
// Those of a schema which this one extends would lack what was added.
func (v *View) Examples() []spec.Entry {
	for _, part := range v.parts {
		if example := part.Own("example"); example != nil {
			return []spec.Entry{{Value: example}}
		}
		if examples := part.Own("examples"); examples.Is(spec.Array) && examples.First() != nil {
			return examples.Entries
		}
		if part == v.Core && len(v.sources) > 0 {
			break
		}
	}
	return nil
}

// Make returns a value that fits the schema, from the examples of its parts where they have them.
// A request gets only its required properties, if it has any.
func (v *View) Make(name string, direction Direction) *spec.Node {
	m := maker{direction: direction}
	return m.value(v, name)
}

type maker struct {
	direction Direction
	around    []*spec.Node
	depth     int // of objects
	made      int
}

func (m *maker) value(v *View, name string) *spec.Node {
	m.made++
	enum := slices.DeleteFunc(v.Enum(), func(n *spec.Node) bool { return n.Kind == spec.Null })
	for _, given := range append([]*spec.Node{v.Example(), v.Get("default")}, enum...) {
		if given != nil && given.Kind != spec.Null {
			return v.sent(given, m.direction)
		}
	}
	if m.made > exampleLimit || m.depth > exampleDepth || m.isAround(v) {
		if v.Nullable {
			return &spec.Node{Text: "null"}
		}
		return &spec.Node{Kind: spec.Object}
	}
	m.around = append(m.around, v.Core)
	defer func() { m.around = m.around[:len(m.around)-1] }()

	value := m.ofType(v, name)
	if key, tag := v.tag(); tag != "" && value.Own(key) != nil && v.Core.Own("discriminator") == nil {
		value.Set(key, spec.Text(tag))
	}
	for _, choice := range v.Choices() {
		variant := choice.Variants[max(0, slices.IndexFunc(choice.Variants, func(c Variant) bool { return !m.isAround(c.View) }))]
		chosen := m.value(variant.View, name)
		switch {
		case value.Kind == spec.Object && (chosen.Kind == spec.Object || len(value.Entries) > 0):
			for _, p := range v.Properties(m.direction) {
				if slices.Contains(variant.Required(), p.Key) && value.Own(p.Key) == nil {
					value.Set(p.Key, m.value(p.View, p.Key))
				}
			}
			for _, e := range chosen.Entries {
				value.Set(e.Key, e.Value)
			}
			if len(variant.Tags) > 0 && !slices.Contains(variant.Tags, value.Str(choice.Discriminator)) {
				value.Set(choice.Discriminator, spec.Text(variant.Tags[0]))
			}
		case chosen.Kind != spec.Object || len(chosen.Entries) > 0:
			return chosen
		}
	}
	return value
}

func (m *maker) isAround(v *View) bool { return slices.Contains(m.around, v.Core) }

func (m *maker) ofType(v *View, name string) *spec.Node {
	switch cmp.Or(append(v.Types(), v.Get("type").String())...) {
	case "string":
		return spec.Text(makeText(v, name))
	case "integer", "number":
		return &spec.Node{Kind: spec.Number, Text: makeNumber(v)}
	case "boolean":
		return &spec.Node{Kind: spec.Bool, Text: "true"}
	case "null":
		return &spec.Node{Text: "null"}
	case "array":
		return m.array(v, name)
	}
	return m.object(v)
}

func (m *maker) array(v *View, name string) *spec.Node {
	list := &spec.Node{Kind: spec.Array}
	for _, e := range v.Get("prefixItems").All() {
		list.Append(m.value(v.reader.View(e.Value), name))
	}
	low, high := v.Range("Items")
	if items := v.Items(); items != nil && !m.isAround(items) && high.Text != "0" {
		for len(list.Entries) < int(min(max(low.Value, 1), 10)) {
			list.Append(m.value(items, name))
		}
	}
	return list
}

func (m *maker) object(v *View) *spec.Node {
	value, properties := &spec.Node{Kind: spec.Object}, v.Properties(m.direction)
	brief := m.direction == Request && slices.ContainsFunc(properties, func(p Property) bool { return p.Required })
	// The optional parts of a request are kept shallow, since it is there to be sent.
	brief = brief || m.depth >= [...]int{Either: 4, Request: 2, Response: 4}[m.direction]
	m.depth++
	defer func() { m.depth-- }()
	for _, p := range properties {
		optional := !brief && m.made < exampleValues && !m.isAround(p.View) && !p.Get("deprecated").True() && !p.Never()
		if p.Required || optional {
			value.Entries = append(value.Entries, spec.Entry{Key: p.Key, Value: m.value(p.View, p.Key)})
		}
	}
	if other := v.Get("additionalProperties"); len(properties) == 0 && len(other.All()) > 0 {
		value.Set("key", m.value(v.reader.View(other), "value"))
	}
	return value
}

func makeText(v *View, name string) string {
	switch v.Get("format").String() {
	case "date-time":
		return "2025-01-31T09:30:00Z"
	case "date":
		return "2025-01-31"
	case "time":
		return "09:30:00Z"
	case "duration":
		return "PT1H"
	case "email":
		return "user@example.com"
	case "uri", "url", "uri-reference", "iri":
		return "https://example.com"
	case "hostname":
		return "example.com"
	case "uuid":
		return "3fa85f64-5717-4562-b3fc-2c963f66afa6"
	case "ipv4":
		return "192.0.2.1"
	case "ipv6":
		return "2001:db8::1"
	case "byte", "base64":
		return "ZXhhbXBsZQ=="
	case "int64", "uint64", "decimal":
		return "1"
	}
	text := cmp.Or(name, "string")
	low, high := v.Range("Length")
	letters := []rune(text + strings.Repeat("x", max(0, int(min(low.Value, 200))-len([]rune(text)))))
	if high.Text != "" {
		letters = letters[:int(max(0, min(high.Value, float64(len(letters)))))]
	}
	return matching(v.Get("pattern").String(), string(letters))
}
