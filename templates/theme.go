// Package templates is the theme: HTML templates, CSS and scripts, and the Go that runs them.
package templates

import (
	"bytes"

	"sitegen/internal/diag"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/internal/source"
)

// A Page is a page with its holes filled.
type Page struct {
	*site.Page
	Key  string              // changes whenever the page's own content, fields, links or date do
	Body func(*bytes.Buffer) // appends the body's HTML; this is the costly part of a build
}

// Files returns each page's HTML, the 404 page, the pages of redirects and the theme's own files.
// Pages are in the order of s.Pages.
func Files(tree *source.Tree, s *site.Site, pages []Page) ([]output.File, diag.List) { return nil, nil }
