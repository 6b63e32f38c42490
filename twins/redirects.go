package twins

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"sitegen/internal/mdtext"
	"sitegen/internal/output"
	"sitegen/internal/site"
)

// redirectFiles keeps the twins of old addresses alive on a host that cannot redirect. A program
// follows no meta refresh, so it gets a copy of the new page's twin, which names the new address.
func redirectFiles(s *site.Site, pages []Page, planned []output.File) []output.File {
	if s.Config.Host.Negotiates() || len(s.Redirects) == 0 {
		return nil
	}
	filled := make(map[*site.Page]Page, len(pages))
	for _, p := range pages {
		filled[p.Page] = p
	}
	var files []output.File
	for _, redirect := range s.Redirects {
		stem := cmp.Or(strings.TrimSuffix(strings.TrimSuffix(redirect.From, ".html"), "/"), "index")
		if p, ok := filled[redirect.To.Page]; ok {
			files = append(files, twinFiles(s, p, stem+".md", stem+".json")...)
		} else {
			files = append(files, noticeFiles(s, stem, redirect.To.Twin)...)
		}
	}
	taken := map[string]bool{"openapi.json": true}
	for _, file := range planned {
		taken[strings.ToLower(file.Path)] = true
	}
	for _, asset := range s.Assets {
		taken[strings.ToLower(asset.Path)] = true
	}
	return slices.DeleteFunc(files, func(file output.File) bool {
		name := strings.ToLower(file.Path)
		was := taken[name]
		taken[name] = true
		return was
	})
}

// noticeFiles returns the twins of a page that has moved out of the site.
func noticeFiles(s *site.Site, stem, to string) []output.File {
	text := "---\ntitle: Moved\ncanonical_url: " + scalar(to) + "\n---\n\n# Moved\n\nThis page is now at " + mdtext.Link(to, to) + ".\n"
	about := Summary{URL: to, Title: "Moved", Twins: Addresses{HTML: to, Markdown: s.URL(stem + ".md"), JSON: s.URL(stem + ".json")}}
	return []output.File{
		textFile(stem+".md", func() string { return text }),
		{Path: stem + ".json", Write: func(w io.Writer) error { return writeJSON(w, blank(about, s.Config.Lang, text)) }},
	}
}
