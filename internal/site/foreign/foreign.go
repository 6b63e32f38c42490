// Package foreign reads what other documentation tools' own files say about a site.
//
// It evaluates nothing: of a config written in JavaScript it reads only the literals.
package foreign

import (
	"cmp"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/source"
)

// A Project is a site as the tool it was written for sees it. Folders are relative to the site's.
type Project struct {
	Flavor  markdown.Flavor
	Home    string   // the folder of the tool's config
	Content string   // the folder of the pages
	Mounts  []Mount  // further folders of pages
	Static  []string // folders that are published as they are
	Exclude Patterns // what in Content is not published
	Bases   []string // what a link from the root may start with, such as "docs"

	Title, Description, Lang string
	Repo, Branch             string

	Nav       []config.NavEntry
	Locales   []Locale
	Redirects []Redirect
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

// Detect returns the project in a tree. content is the folder of the pages, if the owner named one.
func Detect(tree *source.Tree, content string) (*Project, diag.List) {
	for _, name := range []string{"content", "docs"} {
		if content == "" && tree.IsDir(name) {
			content = name
		}
	}
	return &Project{Home: ".", Content: cmp.Or(content, ".")}, nil
}

// A Category is what a file in a folder says about that folder.
type Category struct {
	Label, Description string
	Order              *float64
	Page, Slug         string // the id of the folder's page, or the address of its list of pages
}

// IsCategory reports whether a file of this name describes its folder.
func IsCategory(name string) bool { return false }

// ReadCategory reads a file that IsCategory.
func ReadCategory(tree *source.Tree, file string) (Category, diag.List) { return Category{}, nil }
