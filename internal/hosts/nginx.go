package hosts

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed nginx.conf
var nginxTemplate string

// nginxHTTP returns the lookups, which nginx takes only in its http block.
func nginxHTTP(s *site) string {
	provided := map[string]string{"uri": "${uri}", "query": "${is_args}${args}", "accept": "${http_accept}", "agent": "${http_user_agent}"}
	text := func(text string) string {
		return `"` + expand(text, func(name string) string {
			if len(name) == 1 { // a group is used at once, so all sites can share its variable
				return "${sitegen_" + name + "}"
			}
			return cmp.Or(provided[name], "${"+s.prefix()+name+"}")
		}) + `"`
	}
	var out strings.Builder
	out.WriteString("# Written by sitegen. Include this in the http block, and nginx-server.conf in a server.\n")
	found := lookup{name: "found", about: "Set by nginx-server.conf, and declared here so that this file stands alone."}
	for _, l := range slices.Concat(s.requestLookups(), []lookup{found}, s.answerLookups()) {
		fmt.Fprintf(&out, "\n%smap %s $%s%s {\n", l.comment(""), text(l.source), s.prefix(), l.name)
		for _, r := range l.rules {
			if r.pattern != "" {
				r.exact = "~" + strings.ReplaceAll(r.pattern, "(?P<", "(?P<sitegen_")
			}
			fmt.Fprintf(&out, "\t\"%s\" %s;\n", r.exact, text(r.value))
		}
		fmt.Fprintf(&out, "\tdefault %s;\n}\n", text(l.otherwise))
	}
	return out.String()
}

func nginxServer(s *site) string { return fill(nginxTemplate, s.settings()) }
