package apiref

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sitegen/internal/apiref/call"
	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

const (
	namedVariants = 3  // a choice of more is only counted in a type's name
	repeatedEnum  = 60 // values of a named enum that are repeated where it is used
)

// typeName returns a schema's type as inline Markdown, with named schemas linked.
func (w *writer) typeName(v *schema.View, depth int) string {
	if v.Name == "" {
		return w.shape(v, depth)
	}
	link := w.link(v.Name, w.schemaPages[v.Name])
	if depth > 0 {
		return link
	}
	// What is more than an object or a choice among schemas says so.
	shape := w.shape(v, 1)
	isChoice := v.Choices() != nil && (strings.Contains(shape, "](") || strings.HasSuffix(shape, "variants"))
	return link + when(shape != "object" && !isChoice, ", "+shape)
}

// shape is typeName without the schema's own name.
func (w *writer) shape(v *schema.View, depth int) string {
	types, choices := v.Types(), v.Choices()
	switch {
	case v.Never():
		return "not allowed"
	case v.Get(spec.Unresolved) != nil:
		return "unknown"
	case len(choices) > 0 && (types == nil || w.isPlainChoice(choices[0])):
		return w.choiceName(choices[0], depth)
	case types == nil:
		return cmp.Or(when(v.Get("type") != nil, "null"), when(v.Required() != nil, "object"), "any")
	}
	for i, name := range types {
		items, other := v.Items(), v.Get("additionalProperties")
		switch {
		case name == "array" && items != nil && depth < 4:
			types[i] = "array of " + w.innerName(items, depth)
		case name == "object" && len(other.All()) > 0 && depth < 4 && v.Properties(schema.Either) == nil:
			types[i] = "map of " + w.innerName(w.schemas.View(other), depth)
		default:
			types[i] = mdtext.Escape(name)
		}
	}
	format := mdtext.Escape(v.Get("format").String())
	return strings.Join(types, " or ") + when(format != "", " ("+format+")")
}

func (w *writer) innerName(v *schema.View, depth int) string {
	name := w.typeName(v, depth+1) + when(v.Nullable, " or null")
	if strings.Contains(name, " or ") {
		return "(" + name + ")"
	}
	return name
}

func (w *writer) choiceName(choice schema.Choice, depth int) string {
	if len(choice.Variants) > namedVariants || depth > 2 {
		return strconv.Itoa(len(choice.Variants)) + " variants"
	}
	var names []string
	for _, v := range choice.Variants {
		if name := w.typeName(v.View, depth+1); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// facts returns a line on the values that a schema allows. holder is its parameter, or nil.
// Of a named enum it lists no more values than most.
func facts(v *schema.View, holder *spec.Node, most int) string {
	line := limits(v, most)
	if inner, _ := element(v); inner != v {
		if each := limits(inner, most); each != "" {
			line = words(line, "Each item:", strings.ToLower(each[:1])+each[1:])
		}
	}
	return words(line, shortExamples(v, holder), sentAs(v, holder))
}

// shortExamples returns a sentence of the examples that fit in one. An object with fields shows its own elsewhere.
func shortExamples(v *schema.View, holder *spec.Node) string {
	examples := spec.Examples(holder)
	if examples == nil {
		examples = v.Examples()
	}
	var texts []string
	for _, e := range examples {
		if e.Value.Kind != spec.Null && (holder != nil || e.Value.Kind != spec.Object || breadth(v) == 0) && len(e.Value.JSON()) <= 200 {
			texts = append(texts, literal(e.Value)+when(e.Key != "" && len(examples) > 1, " ("+mdtext.Escape(e.Key)+")"))
		}
	}
	return when(texts != nil, "Example"+when(len(texts) > 1, "s")+": "+strings.Join(texts, ", ")+".")
}

func limits(v *schema.View, most int) string {
	var sentences []string
	add := func(name, value string) {
		if value != "" {
			sentences = append(sentences, name+" "+value+".")
		}
	}
	if values := v.Enum(); len(values) == 1 {
		add("Always", enum(v, values, most))
	} else {
		add("One of", enum(v, values, most))
	}
	if value := v.Get("default"); value != nil && len(v.Enum()) != 1 {
		add("Default:", literal(value))
	}
	add("Range:", span(v.Range("imum")))
	add("Multiple of", mdtext.Escape(v.Get("multipleOf").String()))
	add("Length:", span(v.Range("Length")))
	add("Pattern:", patterns(v))
	add("Items:", span(v.Range("Items")))
	add("Items are", when(v.Get("uniqueItems").True(), "unique"))
	add("Keys:", span(v.Range("Properties")))
	add("Keys match", mdtext.Code(v.Get("propertyNames").Str("pattern")))
	add("Keys are among", codeList(v.Get("propertyNames").Get("enum").Strings(), ", "))
	add("Encoding:", mdtext.Code(v.Get("contentEncoding").String()))
	add("Content:", mdtext.Code(v.Get("contentMediaType").String()))
	add("Requires", codeList(undescribed(v), ", "))
	add("Matching items:", span(v.Range("Contains")))
	for _, e := range v.Get("dependentRequired").All() {
		add(mdtext.Code(e.Key)+" needs", codeList(e.Value.Strings(), ", "))
	}
	add("No other", when(cmp.Or(v.Get("additionalProperties"), v.Get("unevaluatedProperties")).String() == "false", "properties"))
	add("Not found:", mdtext.Code(v.Get(spec.Unresolved).String()))
	return strings.Join(sentences, " ")
}

func patterns(v *schema.View) string {
	var texts []string
	for _, pattern := range v.Every("pattern") {
		if text := spaced(pattern.String(), `\x20`); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, " and ")
}

// spaced returns text as code, with an escape for each space that code would lose.
func spaced(text, space string) string {
	text = strings.ReplaceAll(text, "  ", " "+space)
	if rest, ok := strings.CutPrefix(text, " "); ok {
		text = space + rest
	}
	if rest, ok := strings.CutSuffix(text, " "); ok {
		text = rest + space
	}
	return mdtext.Code(text)
}

// undescribed returns the required names that are not among a schema's properties.
func undescribed(v *schema.View) []string {
	names := v.Required()
	if names == nil {
		return nil
	}
	described := map[string]bool{v.Get("discriminator").Str("propertyName"): true}
	for _, p := range v.Properties(schema.Either) {
		described[p.Key] = true
	}
	return slices.DeleteFunc(names, func(name string) bool { return described[name] })
}

func enum(v *schema.View, values []*spec.Node, most int) string {
	var texts []string
	meanings := cmp.Or(v.Get("x-enumDescriptions"), v.Get("x-enum-descriptions"))
	for i, value := range values {
		if i == most && v.Name != "" {
			texts = append(texts, "and "+strconv.Itoa(len(values)-i)+" more")
			break
		}
		meaning := meanings.Own(value.Text)
		if meanings.Is(spec.Array) && len(meanings.Entries) == len(values) {
			meaning = meanings.Entries[i].Value
		}
		texts = append(texts, literal(value)+when(meaning.String() != "", " ("+mdtext.Escape(strings.TrimRight(meaning.String(), ".\n"))+")"))
	}
	return strings.Join(texts, ", ")
}

// literal returns a value as code. Text is bare, unless it could then be taken for something else.
func literal(n *spec.Node) string {
	if n.Kind == spec.String && n.Text != "" && n.Text == oneLine(n.Text) && spec.DecodeJSON("", []byte(n.Text)) == nil {
		return mdtext.Code(n.Text)
	}
	if text := n.JSON(); !strings.Contains(text, `\n`) { // in several lines, spaces are only layout
		return spaced(text, `\u0020`)
	}
	return mdtext.Code(n.JSON())
}

func span(low, high schema.Bound) string {
	if low.Text == "" && high.Text == "" {
		return ""
	}
	from := cmp.Or(when(low.Exclusive, "above "), "at least ") + low.Text
	to := cmp.Or(when(high.Exclusive, "below "), "at most ") + high.Text
	switch {
	case high.Text == "":
		return from
	case low.Text == "":
		return to
	case low.Exclusive || high.Exclusive:
		return from + " and " + to
	case low.Text == high.Text:
		return low.Text
	}
	return low.Text + " to " + high.Text
}

// sentAs shows how a parameter that is not a single value is written.
func sentAs(v *schema.View, parameter *spec.Node) string {
	if content := parameter.Get("content").All(); len(content) > 0 {
		return "Sent as " + mdtext.Code(content[0].Key) + "."
	}
	if parameter.Str("in") == "" || !v.Is("array") && !v.Is("object") {
		return ""
	}
	return "Sent as " + mdtext.Code(call.Spelling(parameter, v.Is("object"))) + "."
}
