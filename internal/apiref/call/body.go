package call

import (
	"cmp"
	"html"
	"mime"
	"strings"

	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
)

// A Body is an example request body. At most one of JSON, Text, File and Form is set.
type Body struct {
	Type      string
	JSON      *spec.Node
	Text      string
	File      string // the name of a file to send whole
	Form      []Pair
	Optional  []Pair // the fields of the form that the example leaves out
	Multipart bool
	invented  bool
}

// readBody returns an example of a request body, which may be nil, in its preferred media type.
func readBody(schemas *schema.Reader, requestBody *spec.Node) Body {
	media := spec.Preferred(requestBody.Get("content"))
	if media.Value == nil {
		return Body{}
	}
	view, essence := schemas.View(media.Value.Get("schema")), spec.Essence(media.Key)
	b := Body{Type: printable(media.Key), Multipart: strings.HasPrefix(essence, "multipart/")}
	examples, invented := Examples(view, media.Value, schema.Request)
	value := examples[0].Value
	b.invented = invented
	if strings.Contains(essence, "*") {
		b.Type = "application/json"
		if view.IsBinary() || view.Core == nil {
			b.Type = "application/octet-stream"
		}
	}
	switch text, _ := Text(b.Type, view, value); {
	case view.IsBinary():
		b.File = "file.bin"
	case spec.IsJSON(b.Type):
		b.JSON = parsed(view, value)
	case value.Kind == spec.Object && (b.Multipart || essence == "application/x-www-form-urlencoded"):
		b.Form, b.Optional = form(view, value, media.Value.Get("encoding"), b.Multipart)
	case text == "":
		b.File, b.Multipart = "file.bin", false
	default:
		b.Text, b.Multipart = text, false
	}
	return b
}

// Examples returns the spec's examples of a media type, or else one made from its schema.
func Examples(view *schema.View, media *spec.Node, direction schema.Direction) (examples []spec.Entry, invented bool) {
	if examples = spec.Examples(media); examples != nil {
		return examples, false
	}
	return []spec.Entry{{Value: view.Make("", direction)}}, view.Example() == nil
}

// parsed reads an example that its author wrote as JSON in a string.
func parsed(view *schema.View, value *spec.Node) *spec.Node {
	if value.Kind == spec.String && !view.Is("string") {
		return cmp.Or(spec.DecodeJSON("", []byte(value.Text)), value)
	}
	return value
}

// Text returns a value as a body of a media type, and its language. It returns "" where that cannot be shown.
func Text(mediaType string, view *schema.View, value *spec.Node) (text, language string) {
	switch essence := spec.Essence(mediaType); {
	case view.IsBinary():
		return "", ""
	case spec.IsJSON(essence) || essence == "*/*":
		return parsed(view, value).Indented(), "json"
	case strings.HasSuffix(essence, "xml") && value.Kind < spec.Array:
		return strings.ReplaceAll(value.String(), mark, ""), "xml"
	case strings.HasSuffix(essence, "xml"):
		var out strings.Builder
		writeXML(&out, view, cmp.Or(view.Name, "root"), value, "")
		return strings.TrimSpace(out.String()), "xml"
	case strings.HasSuffix(essence, "json") && value.Kind >= spec.Array, strings.HasSuffix(essence, "jsonl"):
		return Plain(value), "json"
	}
	return strings.ReplaceAll(value.String(), mark, ""), "text"
}

func writeXML(out *strings.Builder, view *schema.View, name string, value *spec.Node, indent string) {
	name = cmp.Or(view.Get("xml").Str("name"), name)
	var attributes, children strings.Builder
	if items := view.Items(); items != nil && value.Kind == spec.Array {
		wrapped, inner := view.Get("xml").Get("wrapped").True() || indent == "", indent+"  "
		for _, e := range value.Entries {
			if wrapped {
				writeXML(&children, items, name, e.Value, inner)
			} else {
				writeXML(out, items, name, e.Value, indent)
			}
		}
		if !wrapped {
			return
		}
	}
	for _, p := range view.Properties(schema.Either) {
		if inner := value.Own(p.Key); inner != nil && p.Get("xml").Get("attribute").True() {
			attributes.WriteString(" " + cmp.Or(p.Get("xml").Str("name"), p.Key) + `="` + html.EscapeString(inner.String()) + `"`)
		} else if inner != nil {
			writeXML(&children, p.View, p.Key, inner, indent+"  ")
		}
	}
	content := html.EscapeString(value.String())
	if children.Len() > 0 {
		content = "\n" + children.String() + indent
	}
	out.WriteString(indent + "<" + name + attributes.String() + ">" + content + "</" + name + ">\n")
}

func form(view *schema.View, value, encoding *spec.Node, multipart bool) (fields, others []Pair) {
	files := map[string]bool{}
	partType := func(name string) string {
		first, _, _ := strings.Cut(encoding.Get(name).Str("contentType"), ",")
		if essence, _, _ := mime.ParseMediaType(first); multipart && essence != "text/plain" && !strings.Contains(essence, "*") {
			return essence
		}
		return ""
	}
	properties := view.Properties(schema.Request)
	for _, choice := range view.Choices() {
		for _, variant := range choice.Variants {
			properties = append(properties, variant.Properties(schema.Request)...)
		}
	}
	for _, p := range properties {
		_, again := files[p.Key]
		if files[p.Key] = multipart && isFile(p.View); !again && value.Own(p.Key) == nil {
			others = append(others, Pair{Name: p.Key, File: files[p.Key], Type: partType(p.Key)})
		}
	}
	for _, e := range value.Entries {
		field := styled(e.Key, "query", encoding.Get(e.Key))
		switch field.Value = e.Value; {
		case files[e.Key]:
			fields = append(fields, Pair{Name: e.Key, Value: "file.bin", File: true, Type: partType(e.Key)})
		case multipart && e.Value.Kind == spec.Object || partType(e.Key) != "":
			fields = append(fields, Pair{Name: e.Key, Value: Plain(e.Value), Type: partType(e.Key)})
		default:
			fields = append(fields, field.pairs(verbatim)...)
		}
	}
	return fields, others
}

// isFile reports whether a field of a multipart form takes files.
func isFile(view *schema.View) bool {
	for _, choice := range view.Choices() {
		view = choice.Variants[0].View
	}
	return view.IsBinary() || view.Items() != nil && view.Items().IsBinary()
}
