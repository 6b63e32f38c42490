package apiref

import (
	_ "embed" // for the assets
	"encoding/json"
	"fmt"
	"html"
	"strings"

	"github.com/zeebo/xxh3"

	"sitegen/internal/apiref/call"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

// A Slot is a part of a page that differs between its HTML and its twin.
type Slot struct {
	Kind       SlotKind
	HTML, Twin string
}

// A SlotKind says what the site has to add to a slot.
type SlotKind int

// The kinds of slot.
const (
	Fixed     SlotKind = iota
	Opening            // the first of a page, which loads the stylesheet
	TryIt              // HTML is what the form is made from
	Exchanges          // a heading for the operation's measurements, shown only with some
)

var (
	//go:embed assets/reference.css
	stylesheet string
	//go:embed assets/tryit.js
	script string
)

// An Asset is a file that only reference pages load.
type Asset struct{ Path, Content string }

// Assets returns the stylesheet and the script, each named by its content.
func Assets() (css, js Asset) {
	asset := func(name, content string) Asset {
		return Asset{fmt.Sprintf(name, uint32(xxh3.HashString(content))), content}
	}
	return asset("_theme/reference.%08x.css", stylesheet), asset("_theme/tryit.%08x.js", script)
}

// Markup returns the slot's HTML, given the addresses of the assets.
func (s Slot) Markup(css, js string) string {
	switch s.Kind {
	case Opening:
		return `<link rel="stylesheet" href="` + html.EscapeString(css) + `">` + s.HTML
	case TryIt:
		return `<details class="api-try" data-script="` + html.EscapeString(js) + `" data-call='` + s.HTML +
			`' ontoggle="import(this.dataset.script).then(form=>form.open(this))"><summary>Try it</summary></details>`
	}
	return s.HTML
}

// fold opens a part of a page that the HTML shows on request.
func fold(class, summary, twin string) Slot {
	return Slot{HTML: `<details class="` + class + `"><summary>` + html.EscapeString(summary) + "</summary>", Twin: twin}
}

func endpoint(op *spec.Operation, server string) Slot {
	path := html.EscapeString(op.Path)
	if op.Webhook {
		server = ""
	} else {
		path = spec.ExpandPath(path, func(name string) string { return "<var>{" + name + "}</var>" })
	}
	return Slot{
		Kind: Opening, Twin: mdtext.Code(op.Method + " " + server + op.Path),
		HTML: fmt.Sprintf(`<p class="api-endpoint"><span class="badge %s">%s</span> <code><span>%s</span>%s</code></p>`,
			html.EscapeString(strings.ToLower(op.Method)), html.EscapeString(op.Method), html.EscapeString(server), strings.ReplaceAll(path, "/<", "<wbr>/<")),
	}
}

// A form is what tryit.js makes the "try it" form of.
type form struct {
	Method      string            `json:"method"`
	Path        string            `json:"path"`
	Servers     []string          `json:"servers"`
	Accept      string            `json:"accept,omitempty"`
	Credentials []call.Credential `json:"credentials,omitempty"`
	Inputs      []input           `json:"inputs,omitempty"`
	Type        string            `json:"type,omitempty"` // of the body
	Body        *string           `json:"body,omitempty"` // if it is typed as one text
}

// An input is a parameter, a field of a form body (in "form"), or a file that is the body (in "body").
type input struct {
	Name      string   `json:"name"`
	In        string   `json:"in"`
	Value     string   `json:"value,omitempty"`
	Hint      string   `json:"hint,omitempty"`
	Options   []string `json:"options,omitempty"`
	Required  bool     `json:"required,omitempty"`
	File      bool     `json:"file,omitempty"`
	Type      string   `json:"type,omitempty"` // of a part of a multipart form
	Style     string   `json:"style,omitempty"`
	Explode   bool     `json:"explode,omitempty"`
	Separator string   `json:"separator,omitempty"` // only of an array or object, which is typed as JSON
}

// tryForm returns an operation's form as JSON for an attribute in single quotes.
func (w *writer) tryForm(op *spec.Operation, c *call.Call) string {
	f := form{Method: op.Method, Path: strings.Split(op.Path, "#")[0], Accept: call.Accept(op), Credentials: w.credentials(op), Type: c.Body.Type}
	for _, server := range op.Servers {
		f.Servers = append(f.Servers, w.address(server))
	}
	for _, n := range op.Parameters {
		p, view := call.ReadParameter(w.schemas, n), w.schemas.View(spec.SchemaOf(n))
		in := input{Name: p.Name, In: p.In, Required: p.Required, Hint: call.Plain(p.Value), Style: when(p.Style != "form", p.Style)}
		if in.Value = when(p.Required && !p.Invented, in.Hint); p.Value.Kind >= spec.Array {
			in.Explode, in.Separator = p.Explode, p.Separator
		}
		for _, value := range view.Enum() {
			in.Options = append(in.Options, call.Plain(value))
		}
		f.Inputs = append(f.Inputs, in)
	}
	for _, field := range c.Body.Form {
		f.Inputs = append(f.Inputs, input{Name: field.Name, In: "form", Value: when(!field.File, field.Value), File: field.File, Type: field.Type})
	}
	for _, field := range c.Body.Optional {
		f.Inputs = append(f.Inputs, input{Name: field.Name, In: "form", File: field.File, Type: field.Type})
	}
	switch {
	case c.Body.File != "":
		f.Inputs = append(f.Inputs, input{Name: "Body", In: "body", File: true})
	case c.Body.JSON != nil:
		f.Body = new(c.Body.JSON.Indented())
	case c.Body.Text != "":
		f.Body = &c.Body.Text
	}
	data, _ := json.Marshal(f) // which leaves no <, > or & as it is
	return strings.ReplaceAll(string(data), "'", `\u0027`)
}
