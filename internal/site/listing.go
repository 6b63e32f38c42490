package site

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
	"sitegen/internal/mdtext"
	"sitegen/internal/parallel"
)

// A parsedListing lets a folder's page be parsed again only when its text changes.
type parsedListing struct {
	text  string
	owned string // the hash of the owner's page that it fills
	doc   *markdown.Document
}

// wantsList reports whether a folder's page is generated, or is one that Hugo or Docusaurus would fill with a list.
func (a *assembler) wantsList(folder *node) bool {
	page, fills := folder.page, a.Layout.Flavor == markdown.Hugo || a.Layout.Flavor == markdown.Docusaurus
	return page != nil && (page.Listing || fills && len(folder.children) > 0 && page.Doc.IsEmpty() && page.Fallback == nil)
}

// writeListings gives a list of its pages to each folder that wants one. rank is each page's place in the navigation.
func (a *assembler) writeListings(locale *Locale, tree folderTree, rank map[*Page]int) {
	for _, page := range locale.Pages {
		if page.Fallback != nil {
			page.Doc, page.Description = page.Fallback.Doc, page.Fallback.Description // it may have got its list since
		}
	}
	var folders []*node
	listed := map[*Page]bool{} // two folders can name one page as theirs
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		if folder := tree[name]; a.wantsList(folder) && !listed[folder.page] {
			folders, listed[folder.page] = append(folders, folder), true
		}
	}
	texts := make([]string, len(folders))
	for i, folder := range folders {
		items := a.items(folder)
		slices.SortStableFunc(items, func(m, n *NavItem) int { return cmp.Compare(firstRank(m, rank), firstRank(n, rank)) })
		if folder.name == "" && len(locale.Nav) > 0 {
			items = locale.Nav
		}
		var text strings.Builder
		fmt.Fprintf(&text, "# %s\n\n", mdtext.Escape(folder.page.Title))
		if description := folder.category.Description; description != "" {
			fmt.Fprintf(&text, "%s\n\n", mdtext.Escape(description))
		}
		writeList(&text, items, folder.page, "")
		texts[i], folder.page.Description = text.String(), cmp.Or(folder.page.Description, summary(items, folder.page))
	}
	parallel.For(len(folders), func(i int) {
		page := folders[i].page
		own := page.Doc
		if last, ok := a.Memory.listings.Load(page.Name); ok && last.(parsedListing).text == texts[i] && last.(parsedListing).owned == own.Hash {
			page.Doc = last.(parsedListing).doc
			return
		}
		page.Doc, _ = a.Parser.Parse(markdown.Input{File: page.Name, Text: []byte(texts[i]), Generated: true})
		page.Doc.Meta, page.Doc.Hash = own.Meta, page.Doc.Hash+own.Hash
		a.Memory.listings.Store(page.Name, parsedListing{texts[i], own.Hash, page.Doc})
	})
}

// firstRank returns the place in the navigation of the first page at or under an item.
func firstRank(item *NavItem, rank map[*Page]int) int {
	first, listed := rank[item.Page]
	if !listed {
		first = math.MaxInt
	}
	for _, child := range item.Children {
		first = min(first, firstRank(child, rank))
	}
	return first
}

// writeList lists items. What is under one is left to its own page, where it has one.
func writeList(text *strings.Builder, items []*NavItem, self *Page, indent string) {
	for _, item := range items {
		switch page := item.Page; {
		case page == self:
		case page != nil:
			fmt.Fprintf(text, "%s- %s", indent, mdtext.Link(item.Title, config.EscapePath(page.Path)))
			if !page.Listing && page.Description != "" {
				fmt.Fprintf(text, ": %s", mdtext.Escape(page.Description))
			}
			text.WriteByte('\n')
		case len(item.Children) > 0:
			fmt.Fprintf(text, "%s- %s\n", indent, mdtext.Escape(item.Title))
			writeList(text, item.Children, self, indent+"  ")
		}
	}
}

// summary describes a list by its first titles, which suits any language.
func summary(items []*NavItem, self *Page) string {
	const enough = 120
	var titles []string
	size := 0
	for _, item := range items {
		if size > enough {
			return strings.Join(titles, ", ") + "…"
		}
		if item.Page != self {
			titles, size = append(titles, item.Title), size+len(item.Title)
		}
	}
	return strings.Join(titles, ", ")
}
