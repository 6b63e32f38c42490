package build

import (
	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/measure"
)

// reference is the API reference of a run.
type reference struct{}

// generateReference loads the specs and returns their pages, each with its name among the pages as File.
func (r *run) generateReference() []markdown.Input { return nil }

// paths names the files that the reference's pages may link to.
func (ref *reference) paths() []string { return nil }

// files returns the published specs and what else the reference's pages need.
func (ref *reference) files(s *site.Site) []output.File { return nil }

// slots fills a page's slots in both forms.
func (ref *reference) slots(s *site.Site, page *site.Page, shown map[*site.Page]measure.Shown) (html, twin []string) {
	return nil, nil
}

// referenceMemory keeps loaded specs and their pages between runs.
type referenceMemory struct{}

// doors returns the published specs, for llms.txt and the API catalog.
func (ref *reference) doors(s *site.Site) []site.Door { return nil }
