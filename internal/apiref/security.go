package apiref

import (
	"cmp"
	"slices"
	"strings"

	"sitegen/internal/apiref/call"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

func (g *generator) schemes() *spec.Node { return g.spec.Root.Get("components").Get("securitySchemes") }

func allowsAnonymous(op *spec.Operation) bool {
	return slices.ContainsFunc(op.Security.All(), func(e spec.Entry) bool { return len(e.Value.Entries) == 0 })
}

// authorization says how to sign in to an operation, in full, since a twin has to stand alone.
func (w *writer) authorization(op *spec.Operation) {
	var ways []string
	for _, requirement := range op.Security.All() {
		var all []string
		for _, e := range requirement.Value.Entries {
			scopes := e.Value.Strings()
			all = append(all, words(w.link(e.Key, w.Overview+"#authentication")+":", w.usage(e.Key),
				when(scopes != nil, "Scopes: "+codeList(scopes, ", ")+"."), tokenSource(w.schemes().Get(e.Key))))
			if w.schemes().Get(e.Key) == nil {
				all[len(all)-1] = mdtext.Code(e.Key) + ", which the spec does not describe."
			}
		}
		if all != nil {
			ways = append(ways, strings.Join(all, " Together with "))
		}
	}
	switch optional := when(allowsAnonymous(op), "Optional."); {
	case len(ways) == 1:
		w.block("## Authorization", words(optional, ways[0]))
	case len(ways) > 1:
		w.block("## Authorization", words(optional, "Any one of these:"), "- "+strings.Join(ways, "\n- "))
	case w.schemes().First() != nil && !op.Webhook:
		w.block("## Authorization", "None is needed.")
	}
}

// usage says what a security scheme adds to a request.
func (w *writer) usage(name string) string {
	credentials := call.Credentials(&spec.Node{Entries: []spec.Entry{{Key: name}}}, w.schemes())
	if credentials == nil {
		return "a client certificate."
	}
	c, format := credentials[0], w.schemes().Get(name).Str("bearerFormat")
	switch c.In {
	case "basic":
		return "HTTP Basic, with a user name and a password."
	case "query", "cookie":
		return "the " + cmp.Or(when(c.In == "query", "query parameter"), "cookie") + " " + mdtext.Code(c.Name+"="+c.Variable) + "."
	}
	return "the header " + mdtext.Code(c.Name+": "+c.Prefix+c.Variable) + when(format != "", " ("+mdtext.Escape(format)+")") + "."
}

func tokenSource(scheme *spec.Node) string {
	if address := scheme.Str("openIdConnectUrl"); address != "" {
		return "OpenID Connect: " + mdtext.Code(address) + "."
	}
	if flow := scheme.Get("flows").First(); flow != nil {
		return "OAuth 2 tokens come from " + mdtext.Code(cmp.Or(flow.Str("tokenUrl"), flow.Str("authorizationUrl"))) + "."
	}
	return ""
}

// authentication describes every security scheme.
func (w *writer) authentication() {
	for i, e := range w.schemes().All() {
		w.block(when(i == 0, "## Authentication"), "### "+mdtext.Escape(e.Key), w.describe(e.Value.Get("description"), 4), "Use "+w.usage(e.Key))
		if e.Value.Get("flows") == nil {
			w.block(tokenSource(e.Value))
		}
		var flows, scopes [][]string
		listed := map[string]bool{}
		for _, flow := range e.Value.Get("flows").All() {
			flows = append(flows, []string{mdtext.Escape(sentence(flow.Key)), mdtext.CellCode(flow.Value.Str("authorizationUrl")),
				mdtext.CellCode(flow.Value.Str("tokenUrl")), mdtext.CellCode(flow.Value.Str("refreshUrl"))})
			for _, scope := range flow.Value.Get("scopes").All() {
				if !listed[scope.Key] {
					listed[scope.Key] = true
					scopes = append(scopes, []string{mdtext.CellCode(scope.Key), mdtext.Escape(scope.Value.String())})
				}
			}
		}
		w.table([]string{"OAuth 2 flow", "Authorization", "Token", "Refresh"}, flows)
		w.table([]string{"Scope", "Allows"}, scopes)
	}
}
