package apiref

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"sitegen/internal/apiref/call"
	"sitegen/internal/apiref/prose"
	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

// A named schema's fields are repeated where it is used until a part of a page has this many
// characters, so that a twin is enough to make the call and still fits in one fetch.
const (
	requestBudget  = 30_000
	neededBudget   = 12_000
	responseBudget = 9_000
	fieldSize      = 40 // about the least that a field takes
	linkSize       = 40 // what a link gains in a twin, where it is absolute
)

const (
	maxOptional   = 2 // the next named schema in a chain of optional ones is only linked
	maxFieldDepth = 20
)

// A field is an entry in a list of parameters, properties or variants.
type field struct {
	subject
	choice *schema.Choice // makes it a heading over variants, beside the properties of their object

	depth    int
	optional int // how many optional named schemas lead here, itself included
	text     string
	label    string // of the children
	children []*field
}

func (f *field) isOptional() bool { return !f.required && f.name != "" && f.choice == nil }

// A subject is all that a field's own text depends on.
type subject struct {
	name     string // as Markdown; "" for a variant
	view     *schema.View
	holder   *spec.Node // the parameter or header, which speaks before its schema
	required bool
	note     string
}

// expand finds the children of fields, the nearest first, and returns what is left of the budget.
// What a request cannot do without comes before all else, on a budget of its own.
func (w *writer) expand(roots []*field, direction schema.Direction, budget int) int {
	var needed, optional []*field
	enqueue := func(f *field, isNeeded bool) {
		if isNeeded && direction == schema.Request && !f.isOptional() {
			needed = append(needed, f)
		} else {
			optional = append(optional, f)
		}
	}
	open := func(f *field, isNeeded bool, room int) (size int) {
		w.findChildren(f, direction, room)
		for _, child := range f.children {
			child.depth, child.optional, child.text = f.depth+1, f.optional, w.fieldText(child)
			if child.isOptional() && isNamed(child.view) {
				child.optional++
			}
			enqueue(child, isNeeded)
			size += len(child.text) + 2*child.depth*strings.Count(child.text, "\n") + linkSize*strings.Count(child.text, "](")
		}
		return size
	}
	for _, f := range roots {
		enqueue(f, true)
	}
	for i, nested := 0, 0; i < len(needed); i++ {
		size := open(needed[i], true, neededBudget-nested)
		if budget -= size; needed[i].depth > 0 {
			nested += size
		}
	}
	slices.SortStableFunc(optional, func(a, b *field) int { return a.depth - b.depth })
	for i := 0; i < len(optional); i++ {
		budget -= open(optional[i], false, budget)
	}
	return budget
}

// element returns what is in an array, or in an array of arrays, and whether a named schema leads there.
func element(v *schema.View) (inner *schema.View, named bool) {
	for range maxFieldDepth {
		if named = named || v.Name != ""; v.Items() == nil {
			break
		}
		v = v.Items()
	}
	return v, named
}

func isNamed(v *schema.View) bool {
	_, named := element(v)
	return named
}

// breadth counts a schema's properties and variants.
func breadth(v *schema.View) int {
	count := len(v.Properties(schema.Either))
	for _, choice := range v.Choices() {
		count += len(choice.Variants)
	}
	return count
}

func (w *writer) findChildren(f *field, direction schema.Direction, room int) {
	if f.choice != nil {
		f.label, f.children = choiceLabel(*f.choice), variants(*f.choice)
		return
	}
	v, named := element(f.view)
	key := expansion{v.Core, direction}
	under, shown := w.shown[key]
	// A name that is only another's alias does not say which fields above are meant.
	if named && shown && (v.Name == "" || v.Name == w.spec.Name(v.Core)) {
		return
	}
	if named && !shown && f.depth > 0 && (f.optional > maxOptional || room <= fieldSize*breadth(v)) {
		return
	}
	label, children := w.members(v, direction)
	switch {
	case children == nil:
	case shown:
		f.text += "\n\nWith the same fields as " + under + "."
	case f.depth >= maxFieldDepth:
		f.text += "\n\nIts fields are in " + w.link("the spec", SpecFile) + "."
	default:
		f.label, f.children, w.shown[key] = label, children, cmp.Or(f.name, w.typeName(v, 0))
		if v != f.view {
			f.label += " (each item)"
		}
	}
}

// members returns the properties, tuple items and variants of a schema, with a label for them.
func (w *writer) members(v *schema.View, direction schema.Direction) (label string, fields []*field) {
	for _, p := range v.Properties(direction) {
		fields = append(fields, &field{subject: subject{name: code(p.Key), view: p.View, required: p.Required}})
	}
	add := func(name string, n *spec.Node) {
		if len(n.All()) > 0 {
			fields = append(fields, &field{subject: subject{name: name, view: w.schemas.View(n)}})
		}
	}
	for _, e := range v.Get("patternProperties").All() {
		add("Keys matching "+mdtext.Code(e.Key)+":", e.Value)
	}
	if other := v.Get("additionalProperties"); fields != nil || other != nil && !w.isPlain(w.schemas.View(other)) {
		add("Any "+when(fields != nil, "other ")+"key:", other)
	}
	for _, e := range v.Get("dependentSchemas").All() {
		add("With "+code(e.Key)+" it must be:", e.Value)
	}
	for i, e := range v.Get("prefixItems").All() {
		add("Item "+strconv.Itoa(i+1)+":", e.Value)
	}
	for _, rule := range [][2]string{
		{"unevaluatedProperties", "Any other key:"},
		{"contains", "Some item must be:"}, {"not", "Must not be:"}, {"if", "If it is:"}, {"then", "Then it must be:"}, {"else", "Otherwise it must be:"},
	} {
		add(rule[1], v.Get(rule[0]))
	}
	choices := slices.DeleteFunc(v.Choices(), w.isPlainChoice)
	if len(choices) == 1 && fields == nil {
		return choiceLabel(choices[0]), variants(choices[0])
	}
	for _, choice := range choices {
		fields = append(fields, &field{subject: subject{name: "Further fields"}, choice: &choice})
	}
	return "Properties", fields
}

// isPlain reports whether the name of a schema's type says all about it.
func (w *writer) isPlain(v *schema.View) bool {
	inner, _ := element(v)
	return v.Get("description") == nil && facts(v, nil, 1) == "" && inner.Choices() == nil && inner.Properties(schema.Either) == nil &&
		cmp.Or(inner.Get("additionalProperties").First(), inner.Get("patternProperties"), inner.Get("prefixItems")) == nil
}

func (w *writer) isPlainChoice(choice schema.Choice) bool {
	return len(choice.Variants) <= namedVariants && !slices.ContainsFunc(choice.Variants, func(v schema.Variant) bool { return !w.isPlain(v.View) })
}

func choiceLabel(choice schema.Choice) string {
	label := "One of"
	if choice.Any && choice.Discriminator == "" {
		label = "Any of"
	}
	return label + when(choice.Discriminator != "", ", chosen by "+choice.Discriminator)
}

func variants(choice schema.Choice) []*field {
	fields := make([]*field, len(choice.Variants))
	for i, v := range choice.Variants {
		fields[i] = &field{subject: subject{view: v.View}}
		if v.Tags != nil {
			fields[i].note = "when " + mdtext.Code(choice.Discriminator) + " is " + codeList(v.Tags, " or ")
		}
	}
	return fields
}

// fieldText returns a field's own blocks: name, type and flags; description; limits.
func (w *writer) fieldText(f *field) string {
	if f.choice != nil {
		return f.name
	}
	if text, ok := w.fieldTexts.Load(f.subject); ok {
		return text.(string)
	}
	title := f.view.Get("title").String()
	name := cmp.Or(f.name, when(f.view.Name == "" && title != "", mdtext.Escape(title)+":"))
	inner, _ := element(f.view)
	text := paragraphs(
		words(name, w.typeName(f.view, 0), f.note, when(f.required, "**required**"), flags(f.view, f.holder)),
		w.remark(f.view, name),
		w.describe(cmp.Or(f.holder.Get("description"), f.view.Get("description"), inner.Get("description")), 0),
		facts(f.view, f.holder, repeatedEnum), w.exampleNotes(f.holder),
	)
	w.fieldTexts.Store(f.subject, text)
	return text
}

// remark returns a schema's title where that says more than its names and its description do.
// Generators put a name there, or a whole comment.
func (w *writer) remark(v *schema.View, name string) string {
	title, description := v.Get("title"), v.Get("description").String()
	// A few words beside a description are only another name.
	if spaces := strings.Count(title.String(), " "); spaces == 0 || spaces < 4 && description != "" {
		return ""
	}
	letters := func(text string) string { return strings.ToLower(strings.Join(call.Words(text), "")) }
	if strings.Contains(letters(name+v.Name+description), letters(title.Text)) {
		return ""
	}
	return w.describe(title, 0)
}

func flags(v *schema.View, holder *spec.Node) string {
	return words(
		when(v.Get("deprecated").True() || holder.Get("deprecated").True(), "*deprecated*"), when(v.Nullable, "*nullable*"),
		when(v.Get("readOnly").True(), "*read-only*"), when(v.Get("writeOnly").True(), "*write-only*"))
}

// fields writes expanded fields as a list.
func (w *writer) fields(fields []*field) {
	if len(fields) > 0 {
		w.block(w.slot(Slot{HTML: `<div class="api-fields">`}))
		w.list(fields, "")
		w.block(w.slot(Slot{HTML: "</div>"}))
	}
}

func (w *writer) list(fields []*field, indent string) {
	inner := indent + "  "
	for _, f := range fields {
		w.block(prose.Indent(f.text, indent+"- ", inner))
		if f.children != nil {
			w.block(prose.Indent(w.slot(fold("api-fields", f.label, mdtext.Escape(f.label)+":")), inner, inner))
			w.list(f.children, inner)
			w.block(prose.Indent(w.slot(Slot{HTML: "</details>"}), inner, inner))
		}
	}
}

// value writes the description, the limits and the fields of a whole body or named schema.
func (w *writer) value(v *schema.View, direction schema.Direction, budget int) (left int) {
	w.block(facts(v, nil, math.MaxInt))
	root := &field{subject: subject{name: "the body above", view: v, required: true}}
	left = w.expand([]*field{root}, direction, budget)
	if root.children != nil && root.label != "Properties" {
		w.block(mdtext.Escape(root.label) + ":")
	}
	if inner, named := element(v); root.children == nil && !named && w.shown[expansion{inner.Core, direction}] != "" {
		w.block("With the same fields as " + w.shown[expansion{inner.Core, direction}] + ".")
	}
	w.fields(root.children)
	return left
}
