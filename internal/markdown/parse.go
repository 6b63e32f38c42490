package markdown

import (
	"bytes"

	"sitegen/internal/diag"
	"sitegen/internal/highlight"
	"sitegen/internal/source"
)

// Options say where includes come from and which tool the pages were written for.
type Options struct {
	Tree    *source.Tree // may be nil: then no include is found
	Content string       // the folder of the pages, relative to the site's
	Flavor  Flavor
}

// A Parser turns pages into documents. It is safe for concurrent use.
type Parser struct{ options Options }

// NewParser returns a parser for one site.
func NewParser(options Options) *Parser { return &Parser{options} }

// Parse reads one page. It returns a document even where it reports problems.
func (p *Parser) Parse(in Input) (*Document, diag.List) { return &Document{}, nil }

// HTML writes the page's body.
func (d *Document) HTML(out *bytes.Buffer, fill Fill, code *highlight.Highlighter) {}

// Twin returns the page's body as plain Markdown.
func (d *Document) Twin(fill Fill) Twin { return Twin{} }
