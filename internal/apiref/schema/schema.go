// Package schema reads a JSON Schema as people think of it, with references and allOf merged,
// and makes examples from it.
package schema

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"sitegen/internal/apiref/spec"
)

// A Reader makes the views of one spec's schemas. It is safe for concurrent use.
type Reader struct {
	spec    *spec.Spec
	views   sync.Map // *spec.Node → *View
	choices sync.Map // a schema, its list and a discriminator → Choice
	heirs   func() map[*spec.Node][]*spec.Node
}

// NewReader returns a reader.
func NewReader(s *spec.Spec) *Reader {
	r := &Reader{spec: s}
	r.heirs = sync.OnceValue(r.findHeirs)
	return r
}

// A View is a schema merged with all that it refers to or inherits.
type View struct {
	Name     string     // of the named schema that this one is, or only annotates
	Core     *spec.Node // the same for all the views that have the same fields
	Nullable bool

	reader     *Reader
	parts      []*spec.Node // the first to have a key decides
	sources    []*spec.Node // their "properties", in the spec's order
	properties func() []Property
}

// View returns the view of a schema, or of several that describe one value. Nil allows anything.
func (r *Reader) View(nodes ...*spec.Node) *View {
	if view, ok := r.views.Load(nodes[0]); ok && len(nodes) == 1 {
		return view.(*View)
	}
	v, seen := &View{reader: r}, map[*spec.Node]bool{nil: true}
	v.properties = sync.OnceValue(v.mergeProperties)
	for _, n := range nodes {
		v.gather(n, seen)
		if v.Core == nil || isShaped(n) {
			v.Core = n
		}
	}
	slices.Reverse(v.parts)
	v.Nullable = v.Nullable || v.Get("nullable").True() || slices.Contains(v.Get("type").Strings(), "null")
	for n, steps := v.Core, 0; n != nil && steps < len(v.parts); n, steps = wrapped(n), steps+1 {
		v.Name, v.Core = cmp.Or(v.Name, r.spec.Name(n)), n
	}
	if len(nodes) == 1 {
		r.views.Store(nodes[0], v)
	}
	return v
}

// gather adds the schemas merged into n, and then n.
func (v *View) gather(n *spec.Node, seen map[*spec.Node]bool) {
	if !seen[n] {
		v.gatherInside(n, seen)
		v.parts = append(v.parts, n)
	}
}

func (v *View) gatherInside(n *spec.Node, seen map[*spec.Node]bool) {
	seen[n] = true
	v.gather(n.Target, seen)
	var inline []*spec.Node // these speak before the schemas that n extends, wherever they stand
	for _, e := range n.Entries {
		var members []*spec.Node
		switch e.Key {
		case "properties":
			v.sources = append(v.sources, e.Value)
		case "allOf":
			members = alternatives(e.Value)
		case "oneOf", "anyOf":
			members = alternatives(e.Value)
			if v.Nullable = v.Nullable || len(members) < len(e.Value.Entries); len(members) > 1 {
				members = nil
			}
		}
		for _, member := range members {
			if member.Target != nil {
				v.gather(member, seen)
			} else if !seen[member] {
				v.gatherInside(member, seen)
				inline = append(inline, member)
			}
		}
	}
	v.parts = append(v.parts, inline...)
}

// alternatives returns the members of a list but for {type: null}.
func alternatives(list *spec.Node) (members []*spec.Node) {
	for _, e := range list.All() {
		if kind := e.Value.Get("type"); kind == nil || kind.Text != "null" {
			members = append(members, e.Value)
		}
	}
	return members
}

func hasOwnShape(n *spec.Node) bool {
	return slices.ContainsFunc(n.All(), func(e spec.Entry) bool {
		return e.Key == "properties" || e.Key == "items" || e.Key == "required" && e.Value.Kind == spec.Array
	})
}

func isShaped(n *spec.Node) bool {
	return hasOwnShape(n) || n != nil && cmp.Or(n.Target, n.Own("allOf"), n.Own("oneOf"), n.Own("anyOf")) != nil
}

// wrapped returns the one schema that n only annotates, or nil.
func wrapped(n *spec.Node) *spec.Node {
	inner := slices.Concat(
		slices.DeleteFunc(alternatives(n.Own("allOf")), func(member *spec.Node) bool { return !isShaped(member) }),
		alternatives(n.Own("oneOf")), alternatives(n.Own("anyOf")))
	if n.Target != nil {
		inner = append(inner, n.Target)
	}
	if len(inner) != 1 || hasOwnShape(n) {
		return nil
	}
	return inner[0]
}

// Get returns the value of a keyword.
func (v *View) Get(key string) *spec.Node {
	for _, part := range v.parts {
		if value := part.Own(key); value != nil {
			return value
		}
	}
	return nil
}

// Every returns the values that the parts give a keyword, for one whose values all apply.
func (v *View) Every(key string) (values []*spec.Node) {
	for _, part := range slices.Backward(v.parts) {
		if value := part.Own(key); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// Never reports whether this is the schema false, which nothing fits.
func (v *View) Never() bool { return v.Core.Is(spec.Bool) && !v.Core.True() }

// Types returns the types but null: those that every part allows, or else those that the keywords imply.
func (v *View) Types() (types []string) {
	for _, named := range v.Every("type") {
		types = narrowed(types, slices.DeleteFunc(named.Strings(), func(t string) bool { return t == "null" }))
	}
	switch {
	case len(types) > 0:
		return types
	case len(v.sources) > 0 || v.Get("additionalProperties") != nil:
		return []string{"object"}
	case v.Get("items") != nil || v.Get("prefixItems") != nil:
		return []string{"array"}
	}
	types, values := nil, v.Enum()
	for _, kind := range []spec.Kind{spec.String, spec.Number, spec.Bool, spec.Array, spec.Object, spec.Null} {
		if slices.ContainsFunc(values, func(value *spec.Node) bool { return value.Kind == kind }) {
			types = append(types, [...]string{"null", "boolean", "number", "string", "array", "object"}[kind])
		}
	}
	return types
}

// narrowed returns the types that two lists share. Where they share none, the later list overrides.
func narrowed(earlier, later []string) (shared []string) {
	for _, name := range later {
		if slices.Contains(earlier, name) {
			shared = append(shared, name)
		} else if name == "number" && slices.Contains(earlier, "integer") {
			shared = append(shared, "integer")
		}
	}
	if shared == nil {
		return later
	}
	return shared
}

// Is reports whether the schema allows that type by name.
func (v *View) Is(name string) bool { return slices.Contains(v.Types(), name) }

// IsBinary reports whether the value is a file's bytes.
func (v *View) IsBinary() bool {
	content := v.Get("contentMediaType").String()
	return v.Get("format").String() == "binary" || content != "" && !spec.IsJSON(content) && v.Get("contentEncoding") == nil
}

// Enum returns the values that every part allows, or nil for any.
func (v *View) Enum() (values []*spec.Node) {
	if value := v.Get("const"); value != nil {
		return []*spec.Node{value}
	}
	for _, part := range v.parts {
		list := part.Own("enum").All()
		if values == nil {
			for _, e := range list {
				values = append(values, e.Value)
			}
		} else if len(list) > 0 {
			allowed := map[string]bool{}
			for _, e := range list {
				allowed[e.Value.JSON()] = true
			}
			values = slices.DeleteFunc(values, func(value *spec.Node) bool { return !allowed[value.JSON()] })
		}
	}
	return values
}

// A Bound is one end of a range.
type Bound struct {
	Text      string // as typed; "" if there is no bound
	Value     float64
	Exclusive bool
}

// Range returns the tightest bounds on "imum" (the value), "Length", "Items", "Contains" or "Properties".
func (v *View) Range(of string) (low, high Bound) {
	return v.bound("min"+of, "exclusiveMinimum", 1), v.bound("max"+of, "exclusiveMaximum", -1)
}

func (v *View) bound(key, exclusiveKey string, sign float64) (tightest Bound) {
	consider := func(n *spec.Node, exclusive bool) {
		if !n.Is(spec.Number) {
			return
		}
		if value, _ := strconv.ParseFloat(n.Text, 64); tightest.Text == "" || value*sign > tightest.Value*sign || value == tightest.Value && exclusive {
			tightest = Bound{n.Text, value, exclusive}
		}
	}
	for _, part := range v.parts {
		var exclusive *spec.Node
		if key == "minimum" || key == "maximum" {
			exclusive = part.Own(exclusiveKey) // a flag in OpenAPI 3.0, a bound in 3.1
		}
		consider(part.Own(key), exclusive.True())
		consider(exclusive, true)
	}
	return tightest
}

// Items returns the view of an array's items, or nil.
func (v *View) Items() *View {
	items := slices.DeleteFunc(v.Every("items"), func(n *spec.Node) bool { return n.Kind != spec.Object })
	if len(items) == 0 {
		return nil
	}
	// A named schema takes the place of what a base, such as a page of results, says of its items.
	if last := items[len(items)-1:]; last[0].Target != nil {
		items = last
	}
	return v.reader.View(items...)
}
