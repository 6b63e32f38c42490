package hosts

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
)

//go:embed worker.js
var worker string

// mostRedirectRules leaves the owner half of what _redirects may hold. The Worker has every redirect.
const mostRedirectRules = 1000

func addCloudflare(plan *output.Plan, s *site) {
	add(plan, dir+"worker.js", func() string { return strings.Replace(worker, `JSON.parse("{}")`, workerTables(s), 1) })
	add(plan, dir+"wrangler.json", func() string { return wranglerFile(s) })
	prepend(plan, ".assetsignore", func() string { return "/.sitegen\n/.wrangler\n/.git\n/.gitignore\n" })
	prepend(plan, "_headers", headersFile)
	prepend(plan, "_redirects", func() string { return redirectsFile(s) })
}

// A workerSite is the Site of worker.js.
type workerSite struct {
	Aliases          [][2]string         `json:"aliases"`
	Base             string              `json:"base"`
	Cache            map[string]string   `json:"cache"`
	Fetchers         []string            `json:"fetchers"`
	Forms            [][2]string         `json:"forms"`
	ImmutableDir     string              `json:"immutableDir"`
	Pages            map[string][]string `json:"pages"`
	PlainTextFetcher string              `json:"plainTextFetcher"`
	Redirects        map[string][]string `json:"redirects"`
	Refusals         map[string]string   `json:"refusals"`
	Security         [][2]string         `json:"security"`
	Types            map[string]string   `json:"types"`
	Vary             map[string]string   `json:"vary"`
}

func workerTables(s *site) string {
	pages, redirects := map[string][]string{}, map[string][]string{}
	for _, p := range s.Pages {
		pages[stemOf(p.Path)] = []string{p.HTML, p.Markdown, p.JSON}
	}
	for _, r := range s.Redirects {
		redirects[stemOf(oldPath(r))] = []string{r.HTML, r.Markdown, r.JSON}
	}
	var aliases, mediaTypes, security [][2]string
	for _, alias := range negotiate.Aliases() {
		aliases = append(aliases, [2]string{alias.Suffix, alias.Form.String()})
	}
	for _, form := range forms() {
		mediaTypes = append(mediaTypes, [2]string{form.String(), form.MediaType()})
	}
	for _, header := range negotiate.SecurityHeaders() {
		security = append(security, [2]string{header.Name, header.Value})
	}
	types := map[string]string{negotiate.APICatalog[1:]: negotiate.APICatalogType} // by what follows the last dot
	for _, mediaType := range negotiate.MediaTypes() {
		for _, extension := range mediaType.Extensions {
			types[extension] = mediaType.ContentType
		}
	}
	text, _ := json.Marshal(workerSite{
		Base: s.Base, Pages: pages, Redirects: redirects, Refusals: s.refusals(),
		Aliases: aliases, Forms: mediaTypes, Security: security, Types: types,
		Fetchers: negotiate.Fetchers(), PlainTextFetcher: negotiate.PlainTextFetcher, ImmutableDir: negotiate.ImmutableDir,
		Vary:  map[string]string{"negotiated": negotiate.VaryNegotiated, "markdown": negotiate.VaryMarkdown, "other": negotiate.VaryCompressed},
		Cache: map[string]string{"shared": negotiate.CacheDefault, "private": negotiate.CachePrivate, "immutable": negotiate.CacheImmutable},
	})
	return string(text)
}

func wranglerFile(s *site) string {
	// A request that does not reach the Worker is free. Under a sub-path all must, to have it taken off.
	first := "true"
	if s.Base == "" {
		first = `["/*", "!/` + negotiate.ImmutableDir + `*", "!/_search/*", "!/*.png", "!/*.jpg", "!/*.gif", "!/*.webp", "!/*.svg", "!/*.woff2"]`
	}
	return fmt.Sprintf(`{
  "name": %q,
  "main": "worker.js",
  "compatibility_date": "2026-01-01",
  "assets": {
    "directory": "..",
    "binding": "ASSETS",
    "html_handling": "none",
    "not_found_handling": "none",
    "run_worker_first": %s
  }
}
`, workerName(s), first)
}

// workerName is made from the site's address, so that two sites of one account do not replace each other.
func workerName(s *site) string {
	_, place, _ := strings.Cut(s.URL, "://")
	words := strings.FieldsFunc(strings.ToLower("docs "+cmp.Or(place, s.Title)), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	return strings.TrimRight(name[:min(len(name), 54)], "-")
}

// headersFile returns _headers, for the files that do not pass through the Worker.
func headersFile() string {
	lines := []string{"/*"}
	for _, header := range negotiate.SecurityHeaders() {
		lines = append(lines, "  "+header.Name+": "+header.Value)
	}
	lines = append(lines, "/"+negotiate.ImmutableDir+"*", "  Cache-Control: "+negotiate.CacheImmutable,
		"/*.md", "  Content-Type: "+negotiate.Markdown.ContentType())
	return strings.Join(lines, "\n") + "\n"
}

// redirectsFile returns _redirects, which keeps old pages alive if the folder is published with no Worker.
func redirectsFile(s *site) string {
	var out strings.Builder
	for _, r := range s.Redirects[:min(len(s.Redirects), mostRedirectRules)] {
		from := escape(config.EscapePath(r.From), "%%%02X", "/_-.~%")
		fmt.Fprintf(&out, "%s %s 301\n", from, address(r.HTML))
	}
	return out.String()
}
