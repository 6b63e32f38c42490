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
				locales[i].Pages = append(locales[i].Pages, search.Page{
					Path: strings.TrimPrefix(s.Href(p.Path), s.Base+"/"), Title: p.Title, Description: p.Description,
					Sections: p.Doc.Sections, Hash: p.Doc.Hash,
				})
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
