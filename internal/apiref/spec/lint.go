package spec

import (
	"slices"
	"strings"

	"sitegen/internal/diag"
)

const maxWarnings = 20

// lint warns of what breaks the standard in ways that show on the pages.
func (s *Spec) lint() diag.List {
	l := linter{schemes: s.Root.Get("components").Get("securitySchemes"), ids: map[string]*Operation{}, shapes: map[string]*Operation{}}
	for _, key := range []string{"title", "version"} {
		if s.Root.Get("info").Str(key) == "" {
			l.warn(s.Root, "", "the spec has no info.%s", key)
		}
	}
	for _, op := range s.Operations {
		l.operation(op)
	}
	walk(s.Root, map[*Node]bool{}, func(n *Node) bool {
		l.node(n)
		return n.role != literal && n.role != extension
	})
	problems := l.problems.Sorted()
	if more := len(problems) - maxWarnings; more > 1 {
		problems = append(problems[:maxWarnings], diag.New(diag.Warning, problems[maxWarnings].Pos, "and %d more warnings about the spec, from here on", more))
	}
	return problems
}

type linter struct {
	schemes     *Node
	ids, shapes map[string]*Operation
	problems    diag.List
}

func (l *linter) warn(at *Node, hint, format string, args ...any) {
	l.problems.Add(diag.New(diag.Warning, at.Pos, format, args...).WithHint(hint))
}

func (l *linter) operation(op *Operation) {
	if id := op.Str("operationId"); id != "" && l.ids[id] != nil {
		l.warn(op.Node, "", "the operationId %q is also that of %s", id, l.ids[id].Label())
	} else {
		l.ids[id] = op
	}
	for _, requirement := range op.Security.All() {
		for _, e := range requirement.Value.All() {
			if e.Key != "" && l.schemes.Get(e.Key) == nil {
				l.warn(e.Value, "", "there is no security scheme %q", e.Key)
			}
		}
	}
	if op.Webhook {
		return
	}
	if len(op.Get("responses").All()) == 0 {
		l.warn(op.Node, "", "%s has no responses", op.Label())
	}
	var names []string
	shape := op.Method + ExpandPath(op.Path, func(name string) string {
		names = append(names, name)
		return "{}"
	})
	if first := l.shapes[shape]; first != nil {
		l.warn(op.Node, "", "%s cannot be told from %s", op.Label(), first.Label())
	}
	l.shapes[shape] = op
	for _, p := range op.Parameters {
		if name := p.Str("name"); p.Str("in") == "path" {
			if !slices.Contains(names, name) {
				l.warn(p, "", "the path %s has no {%s}", op.Path, name)
			}
			names = slices.DeleteFunc(names, func(other string) bool { return other == name })
		}
	}
	for _, name := range names {
		l.warn(op.Node, "", "%s does not describe its path parameter %q", op.Label(), name)
	}
}

func (l *linter) node(n *Node) {
	if n.Target != nil || n.Own(Unresolved) != nil {
		return
	}
	switch n.role {
	case document:
		l.keys(n, "openapi $self info jsonSchemaDialect servers paths webhooks components security tags externalDocs")
	case pathItem:
		l.keys(n, "summary description servers parameters get put post delete options head patch trace query additionalOperations")
	case operation:
		l.keys(n, "tags summary description externalDocs operationId parameters requestBody responses callbacks deprecated security servers")
	case requestBody:
		l.keys(n, "description content required")
	case response:
		l.keys(n, "summary description headers content links")
	case media:
		l.keys(n, "description schema itemSchema example examples encoding prefixEncoding itemEncoding")
	case parameter:
		l.keys(n, "name in description required deprecated allowEmptyValue style explode allowReserved schema example examples content")
		if n.Str("name") == "" || !slices.Contains([]string{"path", "query", "querystring", "header", "cookie"}, n.Str("in")) {
			l.warn(n, "", `a parameter needs a "name", and an "in" of path, query, header or cookie`)
		}
	case schema:
		types := strings.Fields("string number integer boolean array object null")
		for _, name := range n.Own("type").Strings() {
			if !slices.Contains(types, name) {
				l.warn(n.Own("type"), diag.DidYouMean(name, types), "unknown type %q", name)
			}
		}
		if required := n.Own("required"); required.Is(Bool) {
			l.warn(required, `list the property in its object's "required"`, `"required" in a schema is a list of names`)
		}
	}
}

func (l *linter) keys(n *Node, list string) {
	known := strings.Fields(list)
	for _, e := range n.Entries {
		if !slices.Contains(known, e.Key) && !strings.HasPrefix(e.Key, "x-") {
			l.warn(e.Value, diag.DidYouMean(e.Key, known), "unknown key %q", e.Key)
		}
	}
}
