package apiref

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sitegen/internal/apiref/call"
	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

const (
	maxTitle       = 90
	maxMadeExample = 6000 // a longer one says less than the list of fields
)

// titleOf returns an operation's title, and its summary where that is too long to be one.
func (g *generator) titleOf(op *spec.Operation) (title string, summary *spec.Node) {
	title = strings.TrimSuffix(g.prose.Summary(op.Str("summary")), ".")
	if title != "" && len(op.Str("summary")) <= maxTitle && !strings.Contains(strings.TrimSpace(op.Str("summary")), ". ") {
		return title, nil
	}
	if title == "" || len(title) > maxTitle {
		title = cmp.Or(sentence(op.Str("operationId")), when(op.Webhook, op.Path), op.Label())
	}
	return title, op.Get("summary")
}

func (g *generator) operationPage(op *spec.Operation, order int) Page {
	title, summary := g.titleOf(op)
	description := cmp.Or(op.Get("description"), op.Item.Get("description"))
	about := g.prose.Summary(cmp.Or(summary.String(), description.String()))
	w := g.newPage(g.operations[op], op.Node, frontMatter{
		title: title, method: op.Method, order: order + 1,
		description: when(op.Get("deprecated").True(), "Deprecated. ") + cmp.Or(when(op.Webhook, "Webhook "+op.Path), op.Label()) + when(about != "", ": "+about),
	})
	w.page.Operation = op
	w.block(w.slot(endpoint(op, w.server(op))))
	if op.Get("deprecated").True() {
		w.block("> [!WARNING]\n> This operation is deprecated.")
	}
	w.block(w.describe(summary, 2))
	if strings.TrimSuffix(oneLine(description.String()), ".") != title {
		w.block(w.describe(description, 2))
	}
	w.externalDocs(op.Node)
	if op.Webhook {
		w.block("The API sends this request to you.")
	} else {
		w.exampleRequest(op)
	}
	w.authorization(op)
	left := w.parameters(op, "## ")
	w.requestBody(op, "## ", left)
	w.responses(op)
	w.callbacks(op)
	w.measured(op)
	return w.done()
}

// parameters writes a section for each place that parameters go, and returns what is left of the budget.
func (w *writer) parameters(op *spec.Operation, heading string) int {
	budget := requestBudget
	for _, section := range [][2]string{
		{"path", "Path parameters"}, {"query", "Query parameters"}, {"querystring", "Query string"}, {"header", "Headers"}, {"cookie", "Cookies"},
	} {
		var fields []*field
		for _, p := range op.Parameters {
			if p.Str("in") == section[0] {
				fields = append(fields, w.parameter(p.Str("name"), p))
			}
		}
		if fields != nil {
			budget = w.expand(fields, schema.Request, budget)
			w.block(heading + section[1])
			w.fields(fields)
		}
	}
	return budget
}

// parameter returns the field of a parameter or a header.
func (w *writer) parameter(name string, n *spec.Node) *field {
	return &field{subject: subject{
		name: code(name), view: w.schemas.View(spec.SchemaOf(n)), holder: n,
		required: n.Get("required").True() || n.Str("in") == "path",
	}}
}

func (w *writer) requestBody(op *spec.Operation, heading string, budget int) {
	body := op.Get("requestBody")
	if body == nil {
		return
	}
	// What the API sends is read like a response: it has the read-only properties.
	direction := schema.Request
	if op.Webhook {
		direction = schema.Response
	}
	w.block(heading+"Request body", w.describe(body.Get("description"), 0))
	w.content(body, cmp.Or(when(body.Get("required").True(), "Required."), "Optional."), direction, budget)
}

// content writes the media types of a request body or a response, those with one schema together.
func (w *writer) content(holder *spec.Node, remark string, direction schema.Direction, budget int) (left int) {
	var order []string
	bySchema := map[string][]spec.Entry{}
	for _, e := range holder.Get("content").All() {
		id := e.Value.Get("schema").JSON()
		if bySchema[id] == nil {
			order = append(order, id)
		}
		bySchema[id] = append(bySchema[id], e)
	}
	for _, id := range order {
		same := &spec.Node{Entries: bySchema[id]}
		var types []string
		for _, e := range same.Entries {
			types = append(types, e.Key)
		}
		media := spec.Preferred(same)
		view := w.schemas.View(cmp.Or(media.Value.Get("schema"), media.Value.Get("itemSchema")))
		w.block(words(codeList(types, ", ")+when(view.Core != nil, ": "+w.typeName(view, 0)+when(view.Nullable, " or null"))+".", remark))
		if text := view.Get("description"); text.String() != holder.Str("description") && !w.isShown(view, direction) {
			w.block(w.describe(text, 0))
		}
		again := w.isShown(view, direction)
		budget = w.value(view, direction, budget)
		w.examples(media, view, direction, !again && direction != schema.Request)
	}
	return budget
}

func (w *writer) isShown(v *schema.View, direction schema.Direction) bool {
	_, shown := w.shown[expansion{v.Core, direction}]
	return shown
}

// examples writes the examples of a media type. Without any, it may make one from the schema.
func (w *writer) examples(media spec.Entry, view *schema.View, direction schema.Direction, orMake bool) {
	// The example request has a request's only example already.
	if given := len(spec.Examples(media.Value)); given == 0 && (!orMake || view.Core == nil) || given == 1 && direction == schema.Request {
		return
	}
	examples, invented := call.Examples(view, media.Value, direction)
	var samples []sample
	for _, e := range examples {
		text, language := call.Text(media.Key, view, e.Value)
		if text != "" && (!invented || e.Value.Entries != nil && len(text) <= maxMadeExample) && !slices.ContainsFunc(samples, func(s sample) bool { return s.code == text }) {
			samples = append(samples, sample{e.Key, language, text})
		}
	}
	if samples != nil {
		w.block("Example" + when(len(samples) > 1, "s") + when(invented, ", made from the schema") + ":")
		w.samples(samples)
	}
}

func (w *writer) responses(op *spec.Operation) {
	budget, first := responseBudget, true
	for _, e := range op.Get("responses").All() {
		if strings.HasPrefix(e.Key, "x-") {
			continue
		}
		status, _ := strconv.Atoi(e.Key)
		reason := http.StatusText(status)
		w.block(when(first, "## Responses"), "### "+mdtext.Escape(words(cmp.Or(when(e.Key == "default", "Any other status"), e.Key), reason)))
		if !strings.EqualFold(strings.TrimSuffix(oneLine(e.Value.Str("description")), "."), reason) {
			w.block(w.describe(e.Value.Get("description"), 0))
		}
		var headers []*field
		for _, h := range e.Value.Get("headers").All() {
			headers = append(headers, w.parameter(h.Key, h.Value))
		}
		folded := !first && !strings.HasPrefix(e.Key, "2") && (headers != nil || w.hasNews(e.Value.Get("content").First()))
		if first = false; folded {
			w.block(w.slot(fold("api-response", cmp.Or(when(headers != nil, "Headers and body"), "Body"), "")))
		}
		if headers != nil {
			w.expand(headers, schema.Response, 0)
			w.block("Headers:")
			w.fields(headers)
		}
		budget = w.content(e.Value, "", schema.Response, budget)
		if folded {
			w.block(w.slot(Slot{HTML: "</details>"}))
		}
	}
}

// hasNews reports whether a response's media type takes more than a line, given what the page already has.
func (w *writer) hasNews(media *spec.Node) bool {
	return spec.Examples(media) != nil || media.Get("schema") != nil && !w.isShown(w.schemas.View(media.Get("schema")), schema.Response)
}

func (w *writer) callbacks(op *spec.Operation) {
	for i, e := range op.Get("callbacks").All() {
		w.block(when(i == 0, "## Callbacks"))
		for _, callback := range spec.OperationsIn(e.Value.Resolved(), nil) {
			callback.Webhook = true
			w.block("### "+mdtext.Escape(sentence(e.Key)), "The API sends "+mdtext.Code(callback.Label())+".",
				w.describe(cmp.Or(callback.Get("description"), callback.Get("summary")), 0))
			w.requestBody(callback, "#### ", min(responseBudget, w.parameters(callback, "#### ")))
			var answers []string
			for _, response := range callback.Get("responses").All() {
				answers = append(answers, "- "+words(mdtext.Code(response.Key), mdtext.Escape(w.prose.Summary(response.Value.Str("description")))))
			}
			w.block(when(answers != nil, "Answer with:"), strings.Join(answers, "\n"))
		}
	}
}
