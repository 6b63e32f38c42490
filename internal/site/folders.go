package site

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"sitegen/internal/markdown"
	"sitegen/internal/site/foreign"
	"sitegen/internal/site/naming"
)

// A node is a folder or a page in the tree of one locale's sources.
type node struct {
	name     string // within the locale
	page     *Page  // a folder's is nil where something else has its address
	category foreign.Category
	children []*node
	order    float64
	sortKey  string
}

// A folderTree holds a locale's folders by name; "" is the top.
type folderTree map[string]*node

// folder returns the node of a folder, which it adds with those above it if need be.
func (t folderTree) folder(name string) *node {
	if t[name] == nil {
		t[name] = &node{name: name}
		if name != "" {
			above := t.folder(parent(name))
			above.children = append(above.children, t[name])
		}
	}
	return t[name]
}

// folders returns a locale's pages as a sorted tree, and adds a page for each folder that has none.
func (a *assembler) folders(locale *Locale) folderTree {
	tree := folderTree{}
	top := tree.folder("")
	for _, page := range locale.Pages {
		if !page.hidden() {
			tree.folder(parent(page.stem))
		}
	}
	leads := map[*Page]bool{}
	for name, folder := range tree {
		var own bool
		if folder.category, own = a.Layout.categories[within(locale.folder, name)]; !own {
			folder.category = a.Layout.categories[within(a.site.Locales[0].folder, name)]
		}
		folder.page = a.folderPage(locale, folder)
		leads[folder.page] = true
	}
	for _, page := range locale.Pages {
		if !leads[page] && !page.hidden() {
			folder := tree[parent(page.stem)]
			folder.children = append(folder.children, &node{name: page.stem, page: page})
		}
	}
	a.complete(locale, top)
	locale.Home = top.page
	return tree
}

// folderPage returns the page that the owner wrote for a folder, if any.
func (a *assembler) folderPage(locale *Locale, folder *node) *Page {
	name := strings.TrimSuffix(locale.Prefix+folder.name, "/")
	atAddress := a.byPath[strings.TrimSuffix(locale.Prefix+a.folderAddress(folder.name), "/")]
	if atAddress != nil && atAddress.Locale != locale {
		return nil
	}
	if folder.name == "" {
		return atAddress
	}
	if id := folder.category.Page; id != "" {
		if page := cmp.Or(a.page(locale.Prefix+id), a.page(within(locale.Prefix+a.folderAddress(folder.name), id))); page != nil {
			return page
		}
	}
	if index := a.byAlias[name]; index != nil && index.index {
		return index
	}
	return atAddress
}

// complete sorts what is in a folder and gives it a page, from the bottom up.
func (a *assembler) complete(locale *Locale, folder *node) {
	folder.children = slices.DeleteFunc(folder.children, func(child *node) bool {
		if named, ok := folder.category.Children[path.Base(child.name)]; ok {
			child.category.Label, child.category.Order = cmp.Or(named.Label, child.category.Label), named.Order
		}
		a.complete(locale, child)
		child.order, child.sortKey = a.order(child), naming.SortKey(path.Base(child.name))
		return child.page == nil && len(child.children) == 0
	})
	slices.SortStableFunc(folder.children, func(m, n *node) int {
		return cmp.Or(cmp.Compare(m.order, n.order), cmp.Compare(m.sortKey, n.sortKey))
	})
	if folder.page != nil || folder.name != "" && len(folder.children) == 0 {
		return
	}
	address := locale.Prefix + asFolder(a.folderAddress(folder.name))
	_, static := a.Layout.static[address+"index.html"]
	if name := strings.TrimSuffix(address, "/"); folder.name != "" && (static || a.byPath[name] != nil || a.redirects.byFrom[name] != nil) {
		return
	}
	name := within(folder.name, "index")
	folder.page = &Page{
		Name: locale.Prefix + name + ".md", Path: address, Doc: &markdown.Document{}, Locale: locale,
		Title: folder.category.Label, Description: folder.category.Description, stem: name, index: true, Listing: true,
	}
	a.add(folder.page)
	if slug := folder.category.Slug; slug != "" {
		a.addRule(rule{Redirect: foreign.Redirect{From: locale.Prefix + slug}, to: destination{page: folder.page}})
	}
}

// order returns a node's place among its siblings. A translation that names none takes the original's.
func (a *assembler) order(n *node) float64 {
	order := n.category.Order
	if order == nil && n.page != nil {
		order = n.page.Doc.Meta.Order
		if original := a.translation(n.page, a.site.Locales[0]); order == nil && original != nil {
			order = original.Doc.Meta.Order
		}
	}
	name := path.Base(n.name)
	switch flavor := a.Layout.Flavor; {
	case order != nil:
		return *order
	case flavor == markdown.Starlight && len(n.children) > 0:
		return n.children[0].order
	case flavor == markdown.Docusaurus && naming.Unnumbered(name) != name:
		number, _ := strconv.ParseFloat(name[:len(name)-len(strings.TrimLeft(name, "0123456789"))], 64)
		return number
	}
	return foreign.Unordered
}

// hidden reports whether the folders' navigation leaves the page out.
func (p *Page) hidden() bool { return p.Doc.Meta.Hidden || p.stem == "404" }

// label returns a node's text in the navigation.
func (a *assembler) label(n *node) string {
	if n.page == nil {
		return cmp.Or(n.category.Label, naming.Title(path.Base(n.name)))
	}
	if label := cmp.Or(n.category.Label, n.page.Doc.Meta.NavTitle, n.page.Title); label != "" {
		return label
	}
	return a.defaultTitle(n.page)
}

// items returns the navigation of what is in a folder.
func (a *assembler) items(folder *node) (items []*NavItem) {
	uses := make(map[string]int, len(folder.children))
	for _, child := range folder.children {
		item := a.item(child)
		items = append(items, item)
		uses[item.Title]++
	}
	// Pages that all open with the project's name are told apart by their files'.
	for i, item := range items {
		if uses[item.Title] > 2 {
			item.Title = naming.Title(path.Base(folder.children[i].name))
		}
	}
	return items
}

func (a *assembler) item(n *node) *NavItem {
	item := &NavItem{Title: a.label(n), Children: a.items(n)}
	if n.page != nil && !n.page.hidden() {
		item.Page = n.page
	}
	return item
}
