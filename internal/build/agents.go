package build

import (
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/twins"
)

// addAgentFiles adds the search index and openapi.json.
func addAgentFiles(plan *output.Plan, s *site.Site, pages []twins.Page) {}
