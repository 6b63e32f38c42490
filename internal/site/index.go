package site

import (
	"cmp"
	"path"
	"strings"

	"sitegen/internal/markdown"
	"sitegen/internal/site/naming"
)

// A pageIndex finds a page by any name that a link or the navigation may give it.
type pageIndex struct {
	byPath  map[string]*Page // without the trailing slash
	byKey   map[string]*Page
	byFile  map[string]*Page // without the extension
	byAlias map[string]*Page // the other names, each kept by the first page to have it
}

func newPageIndex(size int) pageIndex {
	return pageIndex{make(map[string]*Page, size), make(map[string]*Page, size), make(map[string]*Page, size), map[string]*Page{}}
}

func (a *assembler) register(page *Page) {
	key, address := page.key(), strings.TrimSuffix(page.Path, "/")
	a.byPath[address], a.byKey[key] = page, cmp.Or(a.byKey[key], page)
	alias := func(name string) {
		if name != key && name != address && a.byAlias[name] == nil {
			a.byAlias[name] = page
		}
	}
	if page.File != "" && page.Fallback == nil {
		a.byFile[stem(normal(page.File))] = page
		alias(stem(normal(page.Name)))
	}
	if page.index {
		alias(parent(key))
	}
	switch a.Layout.Flavor {
	case markdown.Docusaurus:
		alias(page.Locale.Prefix + a.id(page))
	case markdown.Hugo, markdown.Starlight:
		alias(strings.ToLower(strings.ReplaceAll(address, " ", "-")))
		alias(markdown.PathSlug(address))
	}
}

// page returns the page that a clean name from the top of the site stands for, or nil.
// With a page's extension the name is first a source's, and without one it is first an address.
func (x *pageIndex) page(name string) *Page {
	bare := stem(name)
	if naming.IsPage(name) {
		if page := x.byKey[bare]; page != nil {
			return page
		}
	} else if page := x.byPath[name]; page != nil {
		return page
	}
	page := cmp.Or(x.byPath[bare], x.byKey[bare], x.byAlias[bare], x.byPath[name])
	if page == nil && path.Base(bare) == "index" {
		return cmp.Or(x.byPath[parent(bare)], x.byAlias[parent(bare)])
	}
	return page
}

// pageInFile returns the page whose source is a file or a folder, named from the site's folder.
func (x *pageIndex) pageInFile(file string) *Page {
	return cmp.Or(x.byFile[stem(file)], x.byFile[path.Join(file, "index")], x.byFile[path.Join(file, "README")])
}

// within joins a name to a folder. The result is clean, "" for the top, and starts with ".." above it.
func within(dir, name string) string {
	if name = path.Join(dir, strings.TrimLeft(name, "/")); name == "." {
		return ""
	}
	return name
}
