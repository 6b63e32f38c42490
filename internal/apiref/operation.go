package apiref

import (
	"cmp"
	"slices"
	"strings"

	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

const maxTitle = 90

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
	description := cmp.Or(op.Get("description"), op.Item.Get("description"), op.Item.Get("summary"))
	about := g.prose.Summary(cmp.Or(summary.String(), description.String()))
	w := g.newPage(g.operations[op], op.Node, frontMatter{
		title: title, method: op.Method, order: order + 1,
		description: when(op.Get("deprecated").True(), "Deprecated. ") + cmp.Or(when(op.Webhook, "Webhook "+op.Path), op.Label()) + when(about != "", ": "+about),
	})
	w.page.Operation = op
	w.block(w.slot(endpoint(op, w.address(op.Servers[0]))))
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
	w.servers(op.OwnServers)
	w.authorization(op)
	left := w.parameters(op, "## ")
	w.requestBody(op, "## ", left)
	w.responses(op, "## ")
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
	f := &field{subject: subject{
		name: code(name), view: w.schemas.View(spec.SchemaOf(n)), holder: n,
		required: n.Get("required").True() || n.Str("in") == "path",
	}}
	f.text = w.fieldText(f)
	return f
}

// directions returns the ways that an operation's request and responses travel. What the API sends
// in a webhook is read like a response: it has the read-only properties.
func directions(op *spec.Operation) (request, response schema.Direction) {
	if op.Webhook {
		return schema.Response, schema.Request
	}
	return schema.Request, schema.Response
}

func (w *writer) requestBody(op *spec.Operation, heading string, budget int) {
	body := op.Get("requestBody")
	if body == nil {
		return
	}
	direction, _ := directions(op)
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
		given, isRequest := len(spec.Examples(media.Value)), holder == w.called
		// The example request has a request's only example already.
		isCalled := isRequest && given == 1 && media == spec.Preferred(holder.Get("content"))
		if given > 0 && !isCalled || given == 0 && !isRequest && !again && view.Core != nil {
			w.examples(media, view, direction, "")
		}
		w.block(w.exampleNotes(media.Value))
		for i, e := range same.Entries {
			w.block(partTypes(e.Value.Get("encoding")))
			repeats := func(other spec.Entry) bool { return other.Value.JSON() == e.Value.JSON() }
			if spec.Examples(e.Value) != nil && !repeats(media) && !slices.ContainsFunc(same.Entries[:i], repeats) {
				w.examples(e, view, direction, " as "+code(e.Key))
				w.block(w.exampleNotes(e.Value))
			}
		}
	}
	return budget
}

// partTypes says which media types the fields of a form are sent as.
func partTypes(encoding *spec.Node) string {
	var parts []string
	for _, e := range encoding.All() {
		if types := e.Value.Str("contentType"); types != "" {
			parts = append(parts, code(e.Key)+" is sent as "+code(types)+".")
		}
	}
	return words(parts...)
}

func (w *writer) isShown(v *schema.View, direction schema.Direction) bool {
	_, shown := w.shown[expansion{v.Core, direction}]
	return shown
}

func (w *writer) callbacks(op *spec.Operation) {
	for i, e := range op.Get("callbacks").All() {
		w.block(when(i == 0, "## Callbacks"))
		for _, callback := range spec.OperationsIn(e.Value.Resolved(), nil) {
			callback.Webhook = true
			w.block("### "+mdtext.Escape(sentence(e.Key)), "The API sends "+mdtext.Code(callback.Label())+".",
				w.describe(cmp.Or(callback.Get("description"), callback.Get("summary")), 0))
			w.requestBody(callback, "#### ", min(responseBudget, w.parameters(callback, "#### ")))
			w.responses(callback, "#### ")
		}
	}
}
