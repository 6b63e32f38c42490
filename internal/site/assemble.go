package site

import (
	"context"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/source"
)

// A Layout is what a look at the site's folder finds, before any page is read.
type Layout struct {
	Content string // the folder of the pages, relative to the site's
	Flavor  markdown.Flavor
	Sources []Source
}

// A Source is a page on its way into the site.
type Source struct {
	File, Name string // as in Page
	Doc        *markdown.Document
}

// Discover finds the pages. The absolute folder out, and any that built reports, is never entered.
func Discover(tree *source.Tree, cfg *config.Config, out string, built func(dir string) bool) (*Layout, diag.List) {
	return &Layout{Content: "."}, nil
}

// A History is what git knows of the pages.
type History struct{}

// ReadHistory asks git once. Without git or a repository the history is empty.
func ReadHistory(ctx context.Context, tree *source.Tree, layout *Layout) *History { return &History{} }

// Input is all that a site is assembled from.
type Input struct {
	Tree    *source.Tree
	Config  *config.Config
	Layout  *Layout
	Sources []Source // parsed; generated pages too
	Files   []string // paths of generated files that pages may link to, such as "reference/openapi.json"
	History *History // nil fixes every date
	Parser  *markdown.Parser
}

// Assemble gives the pages their addresses and order, and resolves their links.
func Assemble(in Input) (*Site, diag.List) { return &Site{Config: in.Config}, nil }
