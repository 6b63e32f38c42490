package hosts

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"sitegen/internal/config"
	"sitegen/internal/negotiate"
)

//go:embed nginx.conf
var nginxTemplate string

// prefix starts each of a site's variables. They are global in nginx, which may serve several sites.
func (s *site) prefix() string { return fmt.Sprintf("sg%06x_", xxh3.HashString(s.URL)>>40) }

// nginxHTTP returns the lookups, which nginx takes only in its http block.
func nginxHTTP(s *site) string {
	provided := map[string]string{"uri": "${uri}", "query": "${is_args}${args}", "accept": "${http_accept}", "agent": "${http_user_agent}"}
	text := func(text string) string {
		return `"` + expand(text, func(name string) string { return cmp.Or(provided[name], "${"+s.prefix()+name+"}") }) + `"`
	}
	var out strings.Builder
	out.WriteString("# Written by sitegen. Include this in the http block, and nginx-server.conf in a server.\n")
	found := lookup{name: "found", about: "Set by nginx-server.conf, and declared here so that this file stands alone."}
	for _, l := range slices.Concat(s.requestLookups(), []lookup{found}, s.answerLookups()) {
		fmt.Fprintf(&out, "\n%smap %s $%s%s {\n", l.comment(""), text(l.source), s.prefix(), l.name)
		for _, r := range l.rules {
			if r.pattern != "" {
				r.exact = "~" + strings.ReplaceAll(r.pattern, "(?P<", "(?P<"+s.prefix())
			}
			fmt.Fprintf(&out, "\t\"%s\" %s;\n", r.exact, text(r.value))
		}
		fmt.Fprintf(&out, "\tdefault %s;\n}\n", text(l.otherwise))
	}
	return out.String()
}

func nginxServer(s *site) string { return fill(nginxTemplate, s.settings()) }

// settings are what the templates of nginx and Caddy are filled with.
type settings struct {
	*site
	V          string // the variables' prefix
	Live       bool   // sitegen serve stands behind
	Security   []negotiate.Header
	Types      []negotiate.MediaType
	Compressed []string
	Plain      string
	Maps       [2]string // Caddy's lookups, before and after it looks for files
}

func (s *site) settings() settings {
	all := settings{
		site: s, V: s.prefix(), Live: s.Host == config.Sitegen,
		Security: negotiate.SecurityHeaders(), Types: negotiate.MediaTypes(), Plain: negotiate.Text.ContentType(),
	}
	for _, mediaType := range all.Types {
		if negotiate.Compressible(mediaType.ContentType) {
			all.Compressed = append(all.Compressed, mediaType.ContentType)
		}
	}
	return all
}
