// Package twins writes every machine form of a page or of the site.
package twins

import (
	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/measure"
)

// A Page is a page with its holes filled.
type Page struct {
	*site.Page
	Key          string               // changes whenever anything of the page does
	Body         func() markdown.Twin // cheap, and not kept: call it where it is needed
	Measurements []measure.Measurement
}

// Files returns the twins of each page and the site's indexes. Pages are in the order of s.Pages.
func Files(s *site.Site, pages []Page) []output.File { return nil }
