package apiref

import (
	"cmp"
	"slices"
	"strings"

	"sitegen/internal/apiref/call"
	"sitegen/internal/apiref/conform"
	"sitegen/internal/apiref/prose"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

// unknownOrigin stands in examples for the host of a spec that names none.
const unknownOrigin = "https://api.example.com"

// server returns the address that an operation's examples call.
func (g *generator) server(op *spec.Operation) string { return g.absolute(op.Servers[0]) }

func (g *generator) absolute(server string) string {
	origin, base := conform.SplitServer(g.address(server))
	return cmp.Or(origin, unknownOrigin) + base
}

// address gives a relative server the origin of the site's only target, if there is one.
func (g *generator) address(server string) string {
	origin, base := conform.SplitServer(server)
	if origin == "" && len(g.Targets) == 1 {
		origin = g.Targets[0]
	}
	return origin + base
}

// credentials returns those of the first way to sign in to an operation.
func (g *generator) credentials(op *spec.Operation) []call.Credential {
	for _, e := range op.Security.All() {
		if len(e.Value.Entries) > 0 {
			return call.Credentials(e.Value, g.schemes())
		}
	}
	return nil
}

func (w *writer) exampleRequest(op *spec.Operation) {
	c := call.New(w.schemas, op, w.server(op), w.credentials(op))
	samples := []sample{{"curl", "sh", c.Curl()}, {"JavaScript", "js", c.JavaScript()}, {"Python", "python", c.Python()}}
	for _, e := range cmp.Or(op.Get("x-codeSamples"), op.Get("x-code-samples")).All() {
		label := cmp.Or(e.Value.Str("label"), e.Value.Str("lang"), "Code")
		if slices.ContainsFunc(samples[:3], func(s sample) bool { return strings.EqualFold(s.label, label) }) {
			label += " (from the spec)"
		}
		if code := e.Value.Str("source"); code != "" {
			samples = append(samples, sample{label, prose.Language(e.Value.Str("lang")), code})
		}
	}
	if c.Body.Type != "" {
		w.called = op.Get("requestBody")
	}
	w.block("## Example request")
	w.samples(samples)
	hostless := w.address(op.Servers[0]) != w.server(op)
	w.block(words(when(c.Invented, "Values without an example in the spec are made from their schemas."),
		when(hostless, "The spec names no host: put yours in place of `api.example.com`.")))
	w.block(w.slot(Slot{Kind: TryIt, HTML: w.tryForm(op, c)}))
}

// measured leaves room for the exchanges of other pages, after a probe of the page's own if one is wanted.
func (w *writer) measured(op *spec.Operation) {
	if op.Webhook {
		return
	}
	slot := Slot{Kind: Exchanges, HTML: `<h2 id="measured-exchanges">Measured exchanges</h2>`, Twin: "## Measured exchanges"}
	if probe := w.probe(op); probe != "" {
		w.block("## Measured exchanges", mdtext.Fence("sh measure view=exchange", probe))
		slot = Slot{Kind: Exchanges}
	}
	w.block(w.slot(slot))
}

// probe returns the command that measures an operation, or "" if it needs a value that the spec does not give.
func (w *writer) probe(op *spec.Operation) string {
	if !w.Measure || op.Method != "GET" || op.Str("x-measure") == "false" {
		return ""
	}
	server := w.server(op)
	if i := slices.IndexFunc(op.Servers, w.isTarget); i >= 0 {
		server = w.absolute(op.Servers[i])
	} else if _, base := conform.SplitServer(server); len(w.Targets) == 1 {
		server = w.Targets[0] + base
	}
	credentials := w.credentials(op)
	if allowsAnonymous(op) {
		credentials = nil
	}
	c := call.New(w.schemas, op, server, credentials)
	if c.Invented || c.Body.Type != "" {
		return ""
	}
	return c.Curl()
}

func (g *generator) isTarget(server string) bool {
	origin, _ := conform.SplitServer(server)
	return conform.IsTarget(origin, g.Targets)
}
