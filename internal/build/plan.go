package build

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"sitegen/internal/diag"
	"sitegen/internal/hosts"
	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/measure"
	"sitegen/templates"
	"sitegen/twins"
)

// plan lists every file of the site with the means to render it.
func (r *run) plan(s *site.Site, shown map[*site.Page]measure.Shown) (output.Plan, diag.List) {
	forPeople, forPrograms := make([]templates.Page, len(s.Pages)), make([]twins.Page, len(s.Pages))
	callouts := map[*site.Locale]map[string]string{}
	for _, locale := range s.Locales {
		callouts[locale] = templates.CalloutTitles(locale)
	}
	for i, page := range s.Pages {
		measured := shown[page]
		htmlSlots, twinSlots := r.reference.slots(s, page, shown)
		key := ""
		if r.options.Out != "" {
			key = pageKey(page, measured, htmlSlots, twinSlots)
		}
		forPeople[i] = templates.Page{Page: page, Key: key, Body: func(out *bytes.Buffer) {
			links := addresses(page, func(t site.Target) string { return t.Href })
			page.Doc.HTML(out, markdown.Fill{
				Links: links, Probes: measured.HTML, Slots: htmlSlots, Values: measured.Values, Callouts: callouts[page.Locale],
			}, r.code)
		}}
		forPrograms[i] = twins.Page{Page: page, Key: key, Measurements: measured.Measurements, Body: func() markdown.Twin {
			links := addresses(page, func(t site.Target) string { return t.Twin })
			return page.Doc.Twin(markdown.Fill{Links: links, Probes: measured.Markdown, Slots: twinSlots, Values: measured.Values})
		}}
	}
	// Side by side, since a preview waits for these after every save.
	var twinFiles []output.File
	var planning sync.WaitGroup
	planning.Go(func() { twinFiles = twins.Files(s, forPrograms) })
	pages, problems := templates.Files(r.Tree, s, forPeople)
	plan := output.Plan{Index: index(s), Batches: []output.Batch{searchIndex(s, forPrograms)}}
	planning.Wait()
	plan.Files = append(slices.Concat(pages, twinFiles), doorsSpec(s))
	plan.Files = replacing(plan.Files, r.reference.files(s), plan.Index)
	assets := make([]output.File, len(s.Assets))
	for i, asset := range s.Assets {
		assets[i] = output.File{Path: asset.Path, Write: func(w io.Writer) error { return r.Tree.Copy(w, asset.File) }}
	}
	plan.Files = replacing(plan.Files, assets, plan.Index)
	problems.Add(hosts.Prepare(&plan)...)
	return plan, problems
}

// replacing adds the owner's own files. One named like a generated index, such as robots.txt,
// takes its place; one named like a page stays beside it, for Plan.Check to report.
func replacing(generated, own []output.File, index output.Index) []output.File {
	if len(own) == 0 {
		return generated
	}
	replaced := make(map[string]bool, len(own))
	for _, file := range own {
		replaced[file.Path] = true
	}
	for _, page := range index.Pages {
		delete(replaced, page.HTML)
	}
	return append(own, slices.DeleteFunc(generated, func(file output.File) bool { return replaced[file.Path] })...)
}

func addresses(page *site.Page, form func(site.Target) string) []string {
	links := make([]string, len(page.Links))
	for i, target := range page.Links {
		links[i] = form(target)
	}
	return links
}

func index(s *site.Site) output.Index {
	index := output.Index{Title: s.Title, Description: s.Description, URL: s.Config.URL, Host: s.Config.Host, MCP: s.Config.MCP}
	for _, p := range s.Pages {
		index.Pages = append(index.Pages, output.Page{
			Path: p.Path, Title: p.Title, Description: p.Description, Lang: p.Locale.Lang,
			HTML: p.HTMLFile, Markdown: p.MarkdownFile, JSON: p.JSONFile, Unlisted: p.Unlisted(),
		})
	}
	for _, redirect := range s.Redirects {
		to := output.Redirect{From: redirect.From, HTML: redirect.To.Href, Markdown: redirect.To.Twin, JSON: redirect.To.Href}
		if page := redirect.To.Page; page != nil {
			to.Markdown, to.JSON = s.Href(page.MarkdownFile), s.Href(page.JSONFile)
		}
		index.Redirects = append(index.Redirects, to)
	}
	return index
}
