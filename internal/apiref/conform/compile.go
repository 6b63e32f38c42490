package conform

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
)

// A Checker validates answers against one spec. It is safe for concurrent use.
type Checker struct {
	mu       sync.Mutex
	compiler *jsonschema.Compiler
	dialect  *dialect
}

// NewChecker returns a checker, which compiles each schema when an answer first needs it.
func NewChecker(s *spec.Spec) *Checker {
	c := &Checker{compiler: jsonschema.NewCompiler()}
	c.dialect = &dialect{spec: s, schemas: schema.NewReader(s), numbers: map[*spec.Node]int{}, wholes: map[*spec.Node]*spec.Node{}}
	c.compiler.DefaultDraft(jsonschema.Draft2020)
	c.compiler.AssertFormat()
	c.compiler.UseLoader(c.dialect)
	return c
}

func (c *Checker) compile(n *spec.Node) (*jsonschema.Schema, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.compiler.Compile(c.dialect.address(n))
}

// A dialect turns OpenAPI's schemas into JSON Schema 2020-12 for responses. The compiler loads from nothing else.
type dialect struct {
	spec    *spec.Spec
	schemas *schema.Reader
	nodes   []*spec.Node
	numbers map[*spec.Node]int
	wholes  map[*spec.Node]*spec.Node // the schema that a member of an allOf is part of
}

func (d *dialect) address(n *spec.Node) string {
	if _, ok := d.numbers[n]; !ok {
		d.numbers[n], d.nodes = len(d.nodes), append(d.nodes, n)
	}
	return "spec:///" + strconv.Itoa(d.numbers[n])
}

// Load returns the schema at an address.
func (d *dialect) Load(address string) (any, error) {
	number, err := strconv.Atoi(path.Base(address))
	if err != nil {
		return nil, err
	}
	return d.convert(d.nodes[number]), nil
}

// convert keeps the keywords that constrain a value, where they are well formed.
func (d *dialect) convert(n *spec.Node) any {
	if n.Kind != spec.Object {
		return n.String() != "false"
	}
	out := map[string]any{}
	for _, e := range n.Entries {
		if value := d.keyword(n, e.Key, e.Value); value != nil {
			out[e.Key] = value
		}
	}
	if n.Target != nil {
		out["$ref"] = d.address(n.Target)
	}
	for flag, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if n.Own(flag).True() && out[bound] != nil {
			out[flag] = out[bound]
		}
	}
	// Variants that a discriminator tells apart often overlap.
	if variants := out["oneOf"]; variants != nil && out["anyOf"] == nil && n.Own("discriminator") != nil {
		out["anyOf"] = variants
		delete(out, "oneOf")
	}
	onlyNullable := func(e spec.Entry) bool { return e.Value.Own("nullable").True() && e.Value.Own("type") == nil }
	if n.Own("nullable").True() || slices.ContainsFunc(n.Own("allOf").All(), onlyNullable) {
		return map[string]any{"if": map[string]any{"type": "null"}, "else": out}
	}
	return out
}

func (d *dialect) keyword(n *spec.Node, key string, value *spec.Node) any {
	switch key {
	case "type":
		known := []string{"string", "number", "integer", "boolean", "array", "object", "null"}
		return list(slices.DeleteFunc(known, func(name string) bool { return !slices.Contains(value.Strings(), name) }))
	case "required":
		return d.required(n, value)
	case "properties", "patternProperties", "dependentSchemas":
		return d.members(n, key, value)
	case "allOf", "anyOf", "oneOf", "prefixItems":
		var members []any
		for _, e := range value.Entries {
			if key == "allOf" {
				d.wholes[e.Value] = cmp.Or(d.wholes[n], n)
			}
			members = append(members, d.convert(e.Value))
		}
		return list(members)
	case "items", "additionalProperties", "unevaluatedProperties", "unevaluatedItems", "propertyNames", "contains", "not", "if", "then", "else":
		return d.convert(value)
	}
	if isWellFormed(key, value) {
		return value.Value()
	}
	return nil
}

func isWellFormed(key string, value *spec.Node) bool {
	switch key {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return value.Kind == spec.Number
	case "multipleOf":
		step, _ := strconv.ParseFloat(value.Text, 64)
		return value.Kind == spec.Number && step > 0
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		_, err := strconv.ParseUint(strings.TrimSuffix(value.Text, ".0"), 10, 31)
		return value.Kind == spec.Number && err == nil
	case "pattern":
		return value.Kind == spec.String && isPattern(value.Text)
	case "format":
		return slices.Contains([]string{"date-time", "date", "uuid", "email", "ipv4", "ipv6"}, value.Text)
	case "enum":
		return value.Kind == spec.Array
	case "uniqueItems":
		return value.Kind == spec.Bool
	case "dependentRequired":
		return value.Kind == spec.Object
	}
	return key == "const"
}

func isPattern(text string) bool {
	_, err := regexp.Compile(text)
	return err == nil
}

// required leaves out write-only properties, which only requests have.
func (d *dialect) required(n, names *spec.Node) any {
	if names.Kind != spec.Array {
		return nil
	}
	writeOnly := map[string]bool{}
	for _, p := range d.schemas.View(cmp.Or(d.wholes[n], n)).Properties(schema.Either) {
		writeOnly[p.Key] = p.Get("writeOnly").True()
	}
	return list(slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names.Strings()))), func(name string) bool { return writeOnly[name] }))
}

func (d *dialect) members(n *spec.Node, key string, value *spec.Node) any {
	members := map[string]any{}
	for _, e := range value.Entries {
		switch {
		case key == "patternProperties" && !isPattern(e.Key):
			members[""] = true // whichever names it meant are not additional
		case d.schemas.View(e.Value).Get("writeOnly").True():
			members[e.Key] = false
		default:
			members[e.Key] = d.convert(e.Value)
		}
	}
	if key == "properties" {
		for _, name := range d.spec.Hidden(n) {
			members[name] = true
		}
	}
	return members
}

// list returns items as a JSON array, or nil for none.
func list[T any](items []T) any {
	if len(items) == 0 {
		return nil
	}
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}
