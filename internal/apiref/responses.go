package apiref

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

func (w *writer) responses(op *spec.Operation, heading string) {
	_, direction := directions(op)
	budget, first := responseBudget, true
	listedUnder := map[string]string{} // each set of headers, with the first status that has it
	for _, e := range op.Get("responses").All() {
		if strings.HasPrefix(e.Key, "x-") {
			continue
		}
		status, _ := strconv.Atoi(e.Key)
		reason := http.StatusText(status)
		w.block(when(first, heading+"Responses"), "#"+heading+mdtext.Escape(words(cmp.Or(when(e.Key == "default", "Any other status"), e.Key), reason)))
		if !strings.EqualFold(strings.TrimSuffix(oneLine(e.Value.Str("description")), "."), reason) {
			w.block(w.describe(e.Value.Get("description"), 0))
		}
		var headers []*field
		if set := e.Value.Get("headers"); listedUnder[set.JSON()] != "" {
			w.block("With the same headers as " + code(listedUnder[set.JSON()]) + ".")
		} else {
			for _, h := range set.All() {
				headers = append(headers, w.parameter(h.Key, h.Value))
			}
			listedUnder[set.JSON()] = when(headers != nil, e.Key)
		}
		folded := !first && !strings.HasPrefix(e.Key, "2") && (headers != nil || w.hasNews(e.Value.Get("content").First(), direction))
		if first = false; folded {
			w.block(w.slot(fold("api-response", cmp.Or(when(headers != nil, "Headers and body"), "Body"), "")))
		}
		if headers != nil {
			w.expand(headers, direction, 0)
			w.block("Headers:")
			w.fields(headers)
		}
		budget = w.content(e.Value, "", direction, budget)
		if folded {
			w.block(w.slot(Slot{HTML: "</details>"}))
		}
		w.links(e.Value)
	}
}

// hasNews reports whether a response's media type takes more than a line, given what the page already has.
func (w *writer) hasNews(media *spec.Node, direction schema.Direction) bool {
	return spec.Examples(media) != nil || media.Get("schema") != nil && !w.isShown(w.schemas.View(media.Get("schema")), direction)
}

// links writes the operations that a response leads on to, and where their values come from.
func (w *writer) links(response *spec.Node) {
	var lines []string
	for _, e := range response.Get("links").All() {
		line := mdtext.Escape(e.Key)
		if op := w.byID[cmp.Or(e.Value.Str("operationId"), spec.LabelAt(e.Value.Str("operationRef")))]; op != nil {
			line = w.link(e.Key, w.operations[op])
		}
		var values []string
		for _, p := range e.Value.Get("parameters").All() {
			values = append(values, code(p.Key)+" set to "+literal(p.Value))
		}
		if body := e.Value.Get("requestBody"); body != nil {
			values = append(values, "the body "+literal(body))
		}
		line += when(values != nil, ", with ") + strings.Join(values, ", ")
		lines = append(lines, w.item("", line+".", e.Value.Get("description")))
	}
	w.block(when(lines != nil, "Leads on to:"), strings.Join(lines, "\n"))
}
