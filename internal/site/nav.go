package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/site/naming"
)

// arrange gives a locale its navigation, and puts its pages in that order.
func (a *assembler) arrange(locale *Locale) {
	tree := a.folders(locale)
	n := &navigator{assembler: a, locale: locale, tree: tree, listed: map[*Page]bool{}}
	locale.Nav = n.navigation()

	ordered, rank := make([]*Page, 0, len(locale.Pages)), make(map[*Page]int, len(locale.Pages))
	add := func(page *Page) bool {
		_, seen := rank[page]
		if page != nil && !seen {
			rank[page], ordered = len(ordered), append(ordered, page)
		}
		return page != nil && !seen
	}
	add(locale.Home)
	var previous *Page
	eachItem(locale.Nav, nil, func(item, parent *NavItem) {
		item.Parent = parent
		if page := item.Page; add(page) || page != nil && page.Nav == nil {
			page.Nav, page.Prev = item, previous
			if previous != nil {
				previous.Next = page
			}
			previous = page
		}
	})
	if len(ordered) < len(locale.Pages) {
		eachItem(a.items(tree[""]), nil, func(item, _ *NavItem) { add(item.Page) })
	}
	for _, page := range locale.Pages {
		add(page)
		if page.Title == "" {
			page.Title = a.defaultTitle(page)
		}
	}
	locale.Pages = ordered
	a.writeListings(locale, tree, rank)
}

func eachItem(items []*NavItem, parent *NavItem, visit func(item, parent *NavItem)) {
	for _, item := range items {
		visit(item, parent)
		eachItem(item.Children, item, visit)
	}
}

// A navigator turns the navigation that the owner wrote into one locale's.
type navigator struct {
	*assembler
	locale *Locale
	tree   folderTree
	shared bool // the entries were written for another language
	listed map[*Page]bool
}

// navigation follows the first list that there is: the locale's, the config's, another tool's, or the folders.
func (n *navigator) navigation() []*NavItem {
	main := n.site.Locales[0]
	for i, entries := range [][]config.NavEntry{n.locale.written, main.written, n.Config.Nav, n.Layout.project.Nav} {
		if len(entries) == 0 {
			continue
		}
		n.shared = i > 0 && n.locale != main
		n.markListed(entries)
		if items := n.entries(entries); len(items) > 0 {
			// No other tool's list can name the pages that sitegen generates from a spec.
			return append(items, n.unlisted(n.items(n.tree[""]), func(p *Page) bool { return p.File == "" })...)
		}
	}
	return n.folder(config.NavEntry{Folder: "."})
}

func (n *navigator) markListed(entries []config.NavEntry) {
	for _, entry := range entries {
		if entry.Link != "" {
			n.listed[n.lookup(entry.Link)] = true
		}
		n.markListed(entry.Children)
	}
}

func (n *navigator) entries(entries []config.NavEntry) (items []*NavItem) {
	for _, entry := range entries {
		if entry.Folder != "" {
			items = append(items, n.folder(entry)...)
			continue
		}
		item := &NavItem{Title: n.labelOf(entry), Children: n.entries(entry.Children)}
		switch {
		case isOutside(entry.Link):
			item.Link, item.Title = entry.Link, cmp.Or(item.Title, entry.Link)
		case entry.Link != "":
			n.link(item, entry)
		case len(item.Children) > 0 && entry.Children[0].Label == "":
			// A group that opens with a folder's page is that page.
			if first := item.Children[0]; first.Page != nil && first.Page.index && (first.Children == nil || len(item.Children) == 1) {
				item.Page, item.Children = first.Page, append(first.Children, item.Children[1:]...)
			}
		}
		if item.Title == "" {
			items = append(items, item.Children...)
		} else if item.Page != nil || item.Link != "" || len(item.Children) > 0 {
			items = append(items, item)
		}
	}
	return items
}

func (n *navigator) labelOf(entry config.NavEntry) string {
	return cmp.Or(entry.Labels[n.locale.Lang], entry.Labels[n.locale.folder], entry.Label)
}

// link points an item at the page that its entry names.
func (n *navigator) link(item *NavItem, entry config.NavEntry) {
	page := n.lookup(entry.Link)
	if page == nil {
		name := navName(entry.Link)
		if n.drafts[stem(name)] || n.drafts[n.locale.Prefix+stem(name)] {
			item.Title = "" // a draft's label is as private as its title
		} else if static := n.staticPath(name); static != "" {
			item.Link = n.site.Href(static)
		} else if !n.shared {
			n.missing = append(n.missing, entry)
		}
		return
	}
	if page.Title == "" {
		page.Title = item.Title
	}
	if translated := n.shared && page.Fallback == nil && !page.Listing; item.Title == "" || translated && item.Title == entry.Label {
		item.Title = n.label(&node{page: page})
	}
	item.Page = page
}

func navName(link string) string {
	name, _, _ := strings.Cut(link, "#")
	return within("", cleanName(name))
}

func (n *navigator) lookup(link string) *Page {
	name := navName(link)
	if n.Layout.Flavor == markdown.Docusaurus {
		// An id outranks an address.
		if page := cmp.Or(n.byAlias[n.locale.Prefix+name], n.byKey[n.locale.Prefix+name]); page != nil && n.id(page) == name {
			return page
		}
	}
	for _, name := range n.fromRoot(name) {
		for _, page := range []*Page{n.page(within(n.locale.Prefix, name)), n.page(name)} {
			if page != nil && page.Locale == n.locale {
				return page
			}
		}
	}
	return nil
}

// folder returns the items of an entry that stands for a folder, without the pages that other entries name.
func (n *navigator) folder(entry config.NavEntry) []*NavItem {
	name := strings.TrimPrefix(within("", normal(entry.Folder)), n.locale.Prefix)
	folder := n.tree[name]
	if folder == nil {
		entry.Link, entry.Folder = name, ""
		return n.entries([]config.NavEntry{entry})
	}
	item := n.item(folder)
	item.Title = cmp.Or(n.labelOf(entry), item.Title)
	items := []*NavItem{item}
	if entry.Label == "" && (name == "" || entry.File != config.FileName) {
		items, item.Children = append(items, item.Children...), nil
		if item.Page == nil || item.Page.Listing {
			items = items[1:]
		}
	}
	return n.unlisted(items, func(*Page) bool { return true })
}

// unlisted prunes items to the wanted pages that are not in the navigation yet, and counts those in.
func (n *navigator) unlisted(items []*NavItem, wanted func(*Page) bool) []*NavItem {
	return slices.DeleteFunc(items, func(item *NavItem) bool {
		item.Children = n.unlisted(item.Children, wanted)
		if page := item.Page; page == nil || n.listed[page] || !wanted(page) || page.Listing && len(item.Children) == 0 {
			item.Page = nil
			return len(item.Children) == 0
		}
		n.listed[item.Page] = true
		return false
	})
}

// missingEntry words the problem of an entry that names no page.
func missingEntry(entry config.NavEntry, names *nearIndex) diag.Problem {
	name := navName(entry.Link)
	problem := diag.New(diag.Flaw, entry.Pos, "the navigation names no page %q", entry.Link)
	if near := names.nearest(stem(name)); near != "" && naming.IsPage(name) {
		return problem.WithHint(didYouMean(near + path.Ext(name)))
	} else if near != "" {
		return problem.WithHint(didYouMean(near))
	}
	return problem
}
