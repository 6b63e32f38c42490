package call

import (
	"cmp"
	"strconv"
	"strings"

	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
)

// A Parameter is a parameter with an example value and the way to send it.
type Parameter struct {
	Name, In, Style   string
	Required, Explode bool
	Separator         string // between the items of a value that is not exploded
	Reserved          bool   // characters such as "/" and ":" are sent as they are
	Value             *spec.Node
	Invented          bool // the spec gives no value
}

// ReadParameter reads a parameter of an operation.
func ReadParameter(schemas *schema.Reader, n *spec.Node) Parameter {
	p := styled(n.Str("name"), n.Str("in"), n)
	p.Required = n.Get("required").True() || p.In == "path"
	view := schemas.View(spec.SchemaOf(n))
	if examples := append(spec.Examples(n), spec.Examples(n.Get("content").First())...); len(examples) > 0 {
		p.Value = examples[0].Value
	} else {
		p.Value = view.Make(placeholder(p.Name), schema.Request)
		p.Invented = view.Example() == nil && view.Get("default") == nil && len(view.Enum()) != 1
		if p.Invented && len(view.Types()) == 0 && len(p.Value.Entries) == 0 && p.Value.Kind == spec.Object {
			p.Value = spec.Text(placeholder(p.Name))
		}
	}
	if n.Get("content") != nil {
		p.Value = spec.Text(Plain(p.Value))
	}
	return p
}

// styled reads how a parameter, or a form's field, is written.
func styled(name, in string, n *spec.Node) Parameter {
	p := Parameter{Name: name, In: in, Style: n.Str("style")}
	if in == "query" || in == "cookie" {
		p.Style = cmp.Or(p.Style, "form")
	}
	p.Explode = n.Get("explode").True() || n.Get("explode") == nil && p.Style == "form"
	p.Separator, p.Reserved = ",", in == "query" && n.Get("allowReserved").True()
	switch cmp.Or(n.Str(spec.CollectionFormat), p.Style) {
	case "spaceDelimited", "ssv":
		p.Separator = " "
	case "pipeDelimited", "pipes":
		p.Separator = "|"
	case "tsv":
		p.Separator = "\t"
	}
	return p
}

// Plain returns a scalar as text, and anything else as JSON.
func Plain(n *spec.Node) string {
	if n.Kind >= spec.Array {
		return n.JSON()
	}
	return n.String()
}

func verbatim(text string) string { return text }

// encoded returns the value as the parts of a query.
func (p Parameter) encoded() (parts []string) {
	escapeValue := escape
	if p.Reserved {
		// The others would end the value, or change it.
		escapeValue = func(text string) string {
			return strings.NewReplacer("&", "%26", "+", "%2B").Replace(escapeTyped(text))
		}
	} else if p.Value.Kind < spec.Array {
		// Authors give a list as one text, too.
		escapeValue = func(text string) string { return strings.ReplaceAll(escape(text), "%2C", ",") }
	}
	for _, pair := range p.pairs(escapeValue) {
		parts = append(parts, escape(pair.Name)+"="+escapeTyped(pair.Value))
	}
	return parts
}

// pairs returns the value as the parts of a query or a form, with each item escaped.
func (p Parameter) pairs(escape func(string) string) (pairs []Pair) {
	if p.Value.Kind < spec.Array || !p.Explode && p.Style != "deepObject" {
		return []Pair{{Name: p.Name, Value: p.joined(escape)}}
	}
	for i, e := range p.Value.Entries {
		if p.Style == "deepObject" {
			inner := p
			if p.Value.Kind == spec.Array && e.Value.Kind >= spec.Array {
				e.Key = strconv.Itoa(i) // without it, the keys of two items could not be told apart
			}
			inner.Name, inner.Value = p.Name+"["+e.Key+"]", e.Value
			pairs = append(pairs, inner.pairs(escape)...)
		} else {
			pairs = append(pairs, Pair{Name: cmp.Or(e.Key, p.Name), Value: escape(Plain(e.Value))})
		}
	}
	return pairs
}

// joined returns the value as one text.
func (p Parameter) joined(escape func(string) string) string {
	if p.Value.Kind < spec.Array {
		return escape(p.Value.String())
	}
	var items []string
	for _, e := range p.Value.Entries {
		switch item := escape(Plain(e.Value)); {
		case p.Value.Kind == spec.Array:
			items = append(items, item)
		case p.Explode:
			items = append(items, escape(e.Key)+"="+item)
		default:
			items = append(items, escape(e.Key), item)
		}
	}
	if p.Style == "label" && p.Explode {
		return strings.Join(items, ".")
	}
	return strings.Join(items, p.Separator)
}

func (p Parameter) pathText() string {
	switch p.Style {
	case "label":
		return "." + p.joined(escape)
	case "matrix":
		return ";" + strings.Join(p.encoded(), ";")
	}
	return p.joined(escape)
}

// Spelling shows how a parameter is written when it is an array, or an object.
func Spelling(n *spec.Node, isObject bool) string {
	p := styled(n.Str("name"), n.Str("in"), n)
	p.Value = spec.DecodeJSON("", []byte(`["a","b"]`))
	if isObject {
		p.Value = spec.DecodeJSON("", []byte(`{"key1":"a","key2":"b"}`))
	}
	if p.In == "path" || p.In == "header" {
		return strings.ReplaceAll(p.pathText(), "\t", "%09")
	}
	var parts []string
	for _, pair := range p.pairs(verbatim) {
		parts = append(parts, pair.Name+"="+pair.Value)
	}
	return strings.ReplaceAll(strings.Join(parts, "&"), "\t", "%09")
}
