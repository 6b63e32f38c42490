package hosts

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"sitegen/internal/negotiate"
)

//go:embed Caddyfile
var caddyTemplate string

func caddyfile(s *site) string {
	// Caddy's own types come from the machine's table.
	types := lookup{name: "type", source: "{label}{file}", otherwise: "application/octet-stream", rules: []rule{
		like("^plain", negotiate.Text.ContentType()), like("^catalog", negotiate.APICatalogType),
	}}
	for _, mediaType := range negotiate.MediaTypes() {
		types.rules = append(types.rules, like(`(?i)\.`+anyOf(mediaType.Extensions...)+"$", mediaType.ContentType))
	}
	all := s.settings()
	all.Maps = [2]string{caddyMaps(s.requestLookups()), caddyMaps(append(s.answerLookups(), types))}
	return fill(caddyTemplate, all)
}

// caddyMaps writes lookups as map directives. Caddy works a map out at every use, so each that is
// not lazy is kept in a variable.
func caddyMaps(lookups []lookup) string {
	provided := map[string]string{
		"uri": "{http.request.uri.path}", "query": "{http.request.uri.prefixed_query}",
		"accept": "{http.request.header.Accept}", "agent": "{http.request.header.User-Agent}",
	}
	text := func(text string) string {
		return "`" + expand(text, func(name string) string {
			if len(name) == 1 {
				return "${" + name + "}"
			}
			if slices.ContainsFunc(lookups, func(l lookup) bool { return l.lazy && l.name == name }) {
				return "{sitegen_" + name + "}"
			}
			return cmp.Or(provided[name], "{http.vars.sitegen_"+name+"}")
		}) + "`"
	}
	var out strings.Builder
	for _, l := range lookups {
		fmt.Fprintf(&out, "\n%s\t\tmap %s {sitegen_%s} {\n", l.comment("\t\t"), text(l.source), l.name)
		for _, r := range l.rules {
			fmt.Fprintf(&out, "\t\t\t`%s` %s\n", cmp.Or(r.exact, "~"+r.pattern), text(r.value))
		}
		fmt.Fprintf(&out, "\t\t\tdefault %s\n\t\t}\n", text(l.otherwise))
		if !l.lazy {
			fmt.Fprintf(&out, "\t\tvars sitegen_%s {sitegen_%[1]s}\n", l.name)
		}
	}
	return out.String()
}
