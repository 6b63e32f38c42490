package build

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"sitegen/internal/agent"
	"sitegen/internal/config"
	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/search"
	"sitegen/internal/site"
	"sitegen/twins"
)

func searchIndex(s *site.Site, pages []twins.Page) output.Batch {
	parser := markdown.NewParser(markdown.Options{})
	locales := make([]search.Locale, len(s.Locales))
	for i, locale := range s.Locales {
		locales[i].Lang = locale.Lang
		for _, p := range pages {
			if p.Locale == locale && !p.Unlisted() {
				locales[i].Pages = append(locales[i].Pages, searched(s, p, parser))
			}
		}
	}
	return search.Batch(locales)
}

// doorsSpec returns openapi.json, with the tools where the host has them.
func doorsSpec(s *site.Site) output.File {
	var live []twins.Operation
	if s.Config.Host == config.Sitegen {
		live = agent.Operations(s.Config.MCP.Enabled)
	}
	return twins.OpenAPI(s, live)
}

// searched leaves out what only repeats other text, and would be found in its place.
func searched(s *site.Site, p twins.Page, parser *markdown.Parser) search.Page {
	page := search.Page{Path: strings.TrimPrefix(s.Href(p.Path), s.Base+"/"), Title: p.Title, Sections: p.Doc.Sections, Hash: p.Doc.Hash}
	if p.Listing {
		page.Sections, page.Description = nil, p.Description
	} else if p.Doc.Meta.Lines["description"] > 0 || p.Doc.Meta.Lines["summary"] > 0 {
		page.Description = p.Description
	}
	if len(p.Doc.Probes)+len(p.Doc.Values) > 0 {
		twin := p.Body().Text
		page.Hash += strconv.FormatUint(xxh3.HashString(twin), 36)
		page.Complete = func() []markdown.Section { return measuredSections(p.Doc, twin, parser) }
	}
	return page
}

// measuredSections reads a page's text back from its twin, since the page was parsed before anything was measured.
func measuredSections(doc *markdown.Document, twin string, parser *markdown.Parser) []markdown.Section {
	read, _ := parser.Parse(markdown.Input{Text: []byte("# Title\n\n" + twin), Generated: true})
	sections, next := slices.Clone(doc.Sections), 0
	for i, section := range read.Sections {
		// A heading that only the twin has stays within the section before it.
		spare := len(read.Sections)-i > len(sections)-next
		if next < len(sections) && (!spare || section.Text == sections[next].Text) {
			sections[next].Body = section.Body
			next++
		} else {
			sections[next-1].Body += section.Text + "\n" + section.Body
		}
	}
	return sections
}
