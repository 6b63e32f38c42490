package foreign

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/site/naming"
	"sitegen/internal/source"
)

// Unordered is the place of what has no order: after all that has one, but for what asks to be last.
const Unordered = 1e15

// A Category is what a file in a folder says about that folder.
type Category struct {
	Flavor             markdown.Flavor // the tool that has such files
	Label, Description string
	Order              *float64
	Page, Slug         string              // the id of the folder's page, or where Docusaurus lists its pages
	Children           map[string]Category // by name, without a page's extension
}

// IsCategory reports whether a file of this name describes its folder, for Docusaurus or for MkDocs's awesome-nav.
func IsCategory(name string) bool {
	return slices.Contains([]string{"_category_.json", "_category_.yml", "_category_.yaml", ".pages", ".nav.yml"}, name)
}

// ReadCategory reads a file that IsCategory.
func ReadCategory(tree *source.Tree, file string) (Category, diag.List) {
	r := &reader{tree: tree}
	v := r.read(file)
	if strings.HasPrefix(path.Base(file), "_category_") {
		return Category{
			Flavor: markdown.Docusaurus, Label: v.words("label"), Description: cmp.Or(v.words("link", "description"), v.words("description")),
			Order: v.number("position"), Page: v.str("link", "id"), Slug: indexSlug(v),
		}, r.problems
	}
	category, order := Category{Flavor: markdown.MkDocs, Label: v.words("title"), Children: map[string]Category{}}, 0.0
	for _, entry := range mkDocsNav(cmp.Or(v.get("nav"), v.get("arrange")), nil) {
		name := strings.TrimSuffix(entry.Link+entry.Folder, "/")
		if naming.IsPage(name) {
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		if order++; name == "." || name == "*" {
			order += Unordered
		}
		category.Children[name] = Category{Label: entry.Label, Order: new(order)}
	}
	return category, r.problems
}
