// Package site is the model that every output reads: pages, addresses, navigation and links.
//
// A path here is relative to the site's root, unescaped and without a leading slash: "" is the
// home page, "guide/setup/" a page and "guide/setup.md" a file. It knows no output.
package site

import (
	"time"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
)

// A Site is everything that is published.
type Site struct {
	Config      *config.Config
	Title       string
	Description string
	Origin      string    // of the site's url; "" without one
	Base        string    // its sub-path, escaped and with no trailing slash
	Locales     []*Locale // never empty; the default language is first
	Pages       []*Page   // locale by locale, in navigation order, then the pages outside it
	Assets      []Asset
	Redirects   []Redirect
	Doors       []Door   // the site's own that its host serves, then the owner's
	Changes     []Change // from git history, newest first
}

// Href returns the escaped, root-relative address of a path.
func (s *Site) Href(path string) string {
	return s.Base + config.EscapePath(path)
}

// URL returns the absolute address of a path, or Href where the site has no url.
func (s *Site) URL(path string) string { return s.Origin + s.Href(path) }

// A Locale is the part of a site in one language.
type Locale struct {
	Lang, Label string
	RTL         bool
	Prefix      string            // "" or a folder such as "fr/"
	Words       map[string]string // the owner's replacements for the theme's words
	Home        *Page
	Pages       []*Page // without the unlisted
	Nav         []*NavItem

	folder  string            // where its sources are; the default language may have one too
	written []config.NavEntry // its own navigation, if the owner wrote one
}

// A NavItem is an entry of the navigation: a page, a group, both, or a link elsewhere.
type NavItem struct {
	Title    string
	Page     *Page
	Link     string // an outside address
	Parent   *NavItem
	Children []*NavItem
}

// A Page is one published page.
type Page struct {
	File string // its source, relative to the site's folder; "" if it is generated
	Name string // its source within the content folder, such as "guide/setup.md", generated or not
	Path string
	Doc  *markdown.Document

	Listing bool // whether it is the generated list of a folder's pages

	HTMLFile, MarkdownFile, JSONFile string // the paths of its three forms

	Title, Description string
	Updated            time.Time // zero where no date is known
	Fields             []Field
	EditURL            string
	Links              []Target // where each of Doc.Links leads

	Locale       *Locale
	Fallback     *Page    // the default language's page that this one shows for want of a translation
	Translations []*Page  // this page in each locale where it is listed, and itself; nil with one locale
	Nav          *NavItem // nil outside the navigation
	Prev, Next   *Page

	stem       string // Name within its locale, without the extension
	index      bool   // whether it is its folder's page
	href, twin string // its escaped addresses
	anchors    func() *nearIndex
}

// A Field is a front matter value that the config publishes.
type Field struct {
	Name   string
	Values []string
	List   bool // it was typed as a list, even of one
}

// A Target is where a link leads, as escaped addresses.
type Target struct {
	Page *Page  // nil unless it is a page of this site
	Href string // for HTML
	Twin string // for twins: absolute, and a page's Markdown twin
}

// An Asset is a file that is published as it is.
type Asset struct {
	Path string
	File string // relative to the site's folder
}

// A Redirect keeps an old address alive, twins included.
type Redirect struct {
	From string // a page's path, such as "old/name/"
	To   Target
}

// A Door is an address for programs.
type Door struct {
	Name, URL, Description string
	Owner                  bool // from [[doors]], not served by this site
}

// A Change is one entry of the site's history.
type Change struct {
	Time    time.Time
	Page    *Page
	Kind    string // "added", "updated" or "measured"
	Summary string
}
