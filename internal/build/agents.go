package build

import (
	"strings"

	"sitegen/internal/agent"
	"sitegen/internal/config"
	"sitegen/internal/output"
	"sitegen/internal/search"
	"sitegen/internal/site"
	"sitegen/twins"
)

// addAgentFiles adds the search index and openapi.json.
func addAgentFiles(plan *output.Plan, s *site.Site, pages []twins.Page) {
	locales := make([]search.Locale, len(s.Locales))
	for i, locale := range s.Locales {
		locales[i].Lang = locale.Lang
		for _, p := range pages {
			if p.Locale == locale {
				locales[i].Pages = append(locales[i].Pages, searched(s, p.Page))
			}
		}
	}
	plan.Batches = append(plan.Batches, search.Batch(locales))

	var live []twins.Operation
	if s.Config.Host == config.Sitegen {
		live = agent.Operations(s.Config.MCP.Enabled)
	}
	plan.Files = append(plan.Files, twins.OpenAPI(s, live))
}

// searched leaves out what only repeats other text, and would be found in its place.
func searched(s *site.Site, p *site.Page) search.Page {
	page := search.Page{Path: strings.TrimPrefix(s.Href(p.Path), s.Base+"/"), Title: p.Title, Sections: p.Doc.Sections, Hash: p.Doc.Hash}
	if p.Listing {
		page.Sections, page.Description = nil, p.Description
	} else if p.Doc.Meta.Lines["description"] > 0 || p.Doc.Meta.Lines["summary"] > 0 {
		page.Description = p.Description
	}
	return page
}
