// Package markdown reads a page once and keeps it as two forms with holes: HTML and a twin.
//
// The holes are what only the whole site knows: where links lead and what probes answered.
// The twin is spliced from the author's own bytes, never printed back from the tree.
package markdown

import (
	"strings"
	"sync"
	"time"

	"sitegen/internal/diag"
)

// MaxSize is the size of the largest page or include.
const MaxSize = 16 << 20

// A Flavor is the tool that a site was written for, where a site's files show it.
// Every dialect is read in any flavor; the flavor settles only what would be ambiguous.
type Flavor string

// The flavors.
const (
	GitHub     Flavor = ""
	MkDocs     Flavor = "mkdocs"
	Docusaurus Flavor = "docusaurus"
	VitePress  Flavor = "vitepress"
	Starlight  Flavor = "starlight"
	Mintlify   Flavor = "mintlify"
	MdBook     Flavor = "mdbook"
	Hugo       Flavor = "hugo"
)

// An Input is one page to parse.
type Input struct {
	File string // relative to the site's folder
	Text []byte // UTF-8 with LF line ends

	// Generated marks Markdown that a program wrote. It has CommonMark, GFM, alerts, ":::" blocks,
	// raw HTML, measure fences and slots, but no other dialect, no include and no {{measure}}.
	// Its problems are all reported at Origin.
	Generated bool
	Origin    diag.Pos
}

// A Document is a parsed page. It is never changed after Parse, so builds can share it.
type Document struct {
	Meta        FrontMatter
	Title       string    // from front matter, else the first heading, else ""
	TitleID     string    // the anchor of the title's heading, which the body leaves to the theme
	TitleHTML   string    // the title with its inline markup
	Description string    // from front matter, else the first sentence
	Headings    []Heading // of the body, so without the title
	Anchors     []string  // every id on the page, sorted
	Links       []Link
	Probes      []Probe
	Values      []Value
	Slots       []string  // the NAME of each "```slot NAME" fence of a generated page
	Sections    []Section // the text before the first heading, then one a heading
	Math        bool      // whether the page needs the math script
	Diagrams    bool      // whether the page needs the diagram script
	Includes    []string  // every file that an include named or might have, found or not
	Hash        string    // of the text with its includes

	html, twin string      // the two forms, with holes
	code       []codeBlock // highlighted only when the HTML is asked for
	written    []string    // each link's own bytes
	labels     []label

	spelling  sync.Once
	spellings map[string]string // a heading's id by its anchor in another tool
}

// IsEmpty reports whether the page shows nothing under its title.
func (d *Document) IsEmpty() bool { return strings.TrimSpace(d.html) == "" }

// FrontMatter is what a page says about itself, under whichever name its dialect uses.
type FrontMatter struct {
	Draft       bool
	DraftsBelow bool   // Hugo's cascade keeps back the pages under this one
	Hidden      bool   // published, but left out of the navigation
	Unlisted    bool   // hidden, and left out of every index too
	ID, Slug    string // as written
	NavTitle    string // sidebar_label, sidebarTitle, sidebar.label, linkTitle
	Order       *float64
	Aliases     []string  // old addresses
	Updated     time.Time // last_updated, lastmod, lastUpdated, date; zero if none
	Home        bool      // a landing page: layout: home, template: splash; its hero is part of the body

	// Fields holds each top-level key whose value is text or a list of texts, as typed. Keys are in lower case.
	Fields map[string][]string
	// Lists holds the keys of Fields that were typed as lists.
	Lists map[string]bool
	// Lines holds the line of each top-level key.
	Lines map[string]int
}

// A Heading is one entry of a page's outline.
type Heading struct {
	Level int    `json:"level"`
	ID    string `json:"id"`
	Text  string `json:"text"`
}

// A Section is the plain text under a heading, code included, for search.
type Section struct {
	Heading
	Body string
}

// A Link is an address that the page names, in Markdown or in raw HTML.
type Link struct {
	diag.Pos        // in an include, the included file
	Dest     string // as written, with Markdown and HTML escapes undone
	Embedded bool   // shown in the page, as an image or video is
	Ref      bool   // from Hugo's ref or relref: it may also name a page from the top, or by file name alone
}

// A Probe is a fence marked measure. Pos is its opening line.
type Probe struct {
	diag.Pos
	Options string // the info string after "measure"
	Text    string
}

// A Value is a {{measure EXPR}} in prose.
type Value struct {
	diag.Pos
	Expr string
}

// A Fill is what goes in a document's holes, each slice in the order of the document's own.
// A hole past the end of its slice stays empty; a link keeps what was written.
type Fill struct {
	Links  []string // escaped addresses
	Probes []string // ready HTML or ready Markdown, by the form asked for
	Slots  []string // likewise
	Values []string // plain text, escaped here

	Callouts map[string]string // the title of a "note", "tip", … that has none, if not the English one
}

// A Twin is a page's body in plain Markdown, without front matter or title.
type Twin struct {
	Text   string
	Starts []int // the offset in Text of each heading's line

	labels []label
}
