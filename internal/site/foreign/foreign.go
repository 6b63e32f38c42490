// Package foreign reads what other documentation tools' own files say about a site.
//
// It evaluates nothing: of a config written in JavaScript it reads only the literals.
package foreign

import (
	"html"
	"path"
	"regexp"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
)

// A Project is a site as the tool it was written for sees it. Folders are relative to the site's.
type Project struct {
	Flavor   markdown.Flavor
	Home     string   // the folder of the tool's config
	Content  string   // the folder of the pages
	Mounts   []Mount  // further folders of pages
	Static   []string // folders that are published as they are
	Snippets []string // folders that the name of an include may start from
	Exclude  Patterns // what in Content is not published
	Bases    []string // what a link from the root may start with, such as "docs"

	Title, Description, Lang string
	Repo, Branch             string

	Nav       []config.NavEntry
	Locales   []Locale
	Redirects []Redirect
	Spec      diag.Pos // where the config names an OpenAPI spec, if it does
}

// A Mount is a folder of pages that count as the content folder's under Prefix.
type Mount struct{ Dir, Prefix string }

// A Locale is a language and its folder among the pages.
type Locale struct {
	Folder string
	config.Locale
}

// A Redirect is an old address and its new one, as written. Both may end in "*".
type Redirect struct {
	diag.Pos
	From, To string
}

// file returns the name of something beside the tool's config.
func (p *Project) file(name string) string { return path.Join(p.Home, name) }

// addBase notes the path of an address that the site was served under.
func (p *Project) addBase(address string) {
	if _, base := config.SplitURL(address); strings.Contains(address, "//") {
		address = base
	}
	if base := strings.Trim(path.Clean("/"+address), "/"); base != "" {
		p.Bases = append(p.Bases, base)
	}
}

// addRedirect notes an old address, without the base that it starts with.
func (p *Project) addRedirect(pos diag.Pos, from, to string) {
	for _, base := range p.Bases {
		if rest, ok := strings.CutPrefix(from, "/"+base+"/"); ok {
			from = rest
			break
		}
	}
	if from != "" && to != "" {
		p.Redirects = append(p.Redirects, Redirect{pos, from, to})
	}
}

// setRepo takes the repository, and its branch if there is one, from the address of an edit link.
func (p *Project) setRepo(address string) {
	parts := regexp.MustCompile(`^(https?://[^/]+/.+?)(?:\.git)?(?:(?:/-)?/(?:edit|blob|tree)/([^/]+).*|/*)$`).FindStringSubmatch(address)
	if parts != nil {
		p.Repo, p.Branch = parts[1], parts[2]
	}
}

var labelMarkup = regexp.MustCompile("\\\\([[:punct:]])|`(?:#!\\w+ )?([^`]*)`|\\*\\*|</[a-z]\\w*>|<(?:[a-z]\\w*\\s[^<>]*|a|b|br/?|code|em|i|small|span|strong|sub|sup)>")

// plainLabel returns the words of a label that holds Markdown or HTML.
func plainLabel(label string) string {
	return strings.TrimSpace(html.UnescapeString(labelMarkup.ReplaceAllString(label, "$1$2")))
}

// rest stands for the pages that a list does not name.
func rest(pos diag.Pos) config.NavEntry { return config.NavEntry{Pos: pos, Folder: "."} }

// withRest adds the rest of the pages to entries that were read from a partly computed list.
func withRest(entries []config.NavEntry, list *value) []config.NavEntry {
	if list.find(func(v *value) bool { return v.computed }) != nil {
		return append(entries, rest(list.pos))
	}
	return entries
}
