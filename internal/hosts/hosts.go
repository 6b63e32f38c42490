// Package hosts writes what a web host needs to serve a site as sitegen does.
//
// Every rule is made from the tables in package negotiate. nginx and Caddy share one set of
// lookups, each in its own syntax; these name no page, so a new page needs no reload.
package hosts

import (
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
	"text/template"
	"unicode"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
)

// dir holds the configs. No host serves it.
const dir = output.OwnDir + "/"

// Prepare adds the files that the plan's host needs.
func Prepare(plan *output.Plan) diag.List {
	origin, escaped := config.SplitURL(plan.Index.URL)
	base, _ := url.PathUnescape(escaped)
	s := &site{Index: plan.Index, Base: base, EscapedBase: escaped, Root: origin + escaped + "/"}
	// Neither nginx nor Caddy has a way to quote all of these.
	writable := !strings.ContainsAny(base, "$\"'\\{}*?%[]`") && !strings.ContainsFunc(base, unicode.IsControl) && !strings.Contains(base, "/.")
	switch host := s.Host; {
	case host == config.Static:
		prepend(plan, ".nojekyll", func() string { return "" }) // or GitHub Pages turns the twins into HTML
	case host == config.Cloudflare:
		addCloudflare(plan, s)
	case writable:
		addServers(plan, s)
	case host != config.Sitegen:
		return diag.List{diag.Wrong("use letters, digits and dashes in the url's path",
			"the sub-path %q cannot be written in a config for %s", base, host)}
	}
	return nil
}

// A site is what the configs are made from.
type site struct {
	output.Index
	Base, EscapedBase string // the sub-path, with no trailing slash
	Root              string // the home page's address
}

// addServers adds the configs for nginx and Caddy. A site for sitegen serve gets both, to stand before it.
func addServers(plan *output.Plan, s *site) {
	if s.Host != config.Caddy {
		add(plan, dir+"nginx-http.conf", func() string { return nginxHTTP(s) })
		add(plan, dir+"nginx-server.conf", func() string { return nginxServer(s) })
	}
	if s.Host != config.Nginx {
		add(plan, dir+"Caddyfile", func() string { return caddyfile(s) })
	}
	refusals := s.refusals()
	for _, name := range slices.Sorted(maps.Keys(refusals)) {
		add(plan, dir+name, func() string { return refusals[name] })
	}
}

// refusals returns the bodies of a 404 in each form but HTML, and of a 406, by file name.
func (s *site) refusals() map[string]string {
	notFound := func(form negotiate.Form) string { return string(negotiate.NotFound(form, s.Root, nil)) }
	return map[string]string{
		"404.md": notFound(negotiate.Markdown), "404.txt": notFound(negotiate.Text), "404.json": notFound(negotiate.JSON),
		"406.txt": negotiate.NotAcceptable + "\n",
	}
}

func add(plan *output.Plan, path string, text func() string) {
	plan.Files = append(plan.Files, output.File{Path: path, Private: true, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, text())
		return err
	}})
}

// prepend is add for a file that the owner may have too: theirs is kept, after ours.
func prepend(plan *output.Plan, path string, text func() string) {
	i := slices.IndexFunc(plan.Files, func(file output.File) bool { return file.Path == path })
	add(plan, path, text)
	if i < 0 {
		return
	}
	ours, theirs := plan.Files[len(plan.Files)-1].Write, plan.Files[i].Write
	plan.Files[len(plan.Files)-1].Write = func(w io.Writer) error {
		if err := ours(w); err != nil {
			return err
		}
		return theirs(w)
	}
	plan.Files = slices.Delete(plan.Files, i, i+1)
}

// fill runs one of the package's own templates, whose marks are << and >>.
func fill(text string, data any) string {
	var out strings.Builder
	if err := template.Must(template.New("").Delims("<<", ">>").Parse(text)).Execute(&out, data); err != nil {
		panic(err)
	}
	return out.String()
}
