package site

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/site/naming"
	"sitegen/internal/source"
)

// Input is all that a site is assembled from.
type Input struct {
	Tree    *source.Tree
	Config  *config.Config
	Layout  *Layout
	Sources []Source // parsed; generated pages too
	Files   []string // paths of generated files that pages may link to, such as "reference/openapi.json"
	History *History // nil fixes every date
	Parser  *markdown.Parser
	Memory  *Memory // may be nil
}

// A Memory keeps what one assembly of a site can use from the one before. Its zero value is empty.
type Memory struct {
	listings sync.Map // a generated page's name → its last parsedListing
	names    []string
	near     *nearIndex // of names
}

// An assembler holds what is known of a site while it is put together.
type assembler struct {
	Input
	site     *Site
	problems diag.List
	pageIndex
	space     addressSpace
	drafts    map[string]bool   // by file, and by each name that the navigation may know them by
	missing   []config.NavEntry // entries that name no page
	redirects redirectTable
	repo      repository
}

// Assemble gives the pages their addresses and order, and resolves their links.
func Assemble(in Input) (*Site, diag.List) {
	in.Memory = cmp.Or(in.Memory, new(Memory))
	a := &assembler{Input: in, site: newSite(in), drafts: map[string]bool{}, pageIndex: newPageIndex(len(in.Sources))}
	a.repo = newRepository(in)
	a.addLocales()
	a.addPages()
	a.nameSite()
	a.addFallbacks()
	a.collectRedirects()
	for _, locale := range a.site.Locales {
		a.arrange(locale)
		a.site.Pages = append(a.site.Pages, locale.Pages...)
	}
	a.pairTranslations()
	a.reserveAddresses()
	a.resolveRedirects()
	links := a.resolveLinks()
	a.placeTwins()
	a.fillTargets(links)
	a.addHistory()
	for _, locale := range a.site.Locales {
		locale.Pages = slices.DeleteFunc(locale.Pages, (*Page).Unlisted)
	}
	a.site.Doors = doors(a.site)
	return a.site, a.problems
}

// newSite starts a site, with another tool's settings wherever the config has none.
func newSite(in Input) *Site {
	cfg, project := *in.Config, &in.Layout.project
	if cfg.Pos("lang").Line == 0 {
		cfg.Lang = cmp.Or(project.Lang, cfg.Lang)
	}
	cfg.Repo = cmp.Or(cfg.Repo, project.Repo)
	s := &Site{Config: &cfg, Title: cmp.Or(cfg.Title, project.Title), Description: cmp.Or(cfg.Description, project.Description)}
	s.Origin, s.Base = config.SplitURL(cfg.URL)
	return s
}

// addPages makes a page of each source that is published.
func (a *assembler) addPages() {
	pages := make([]*Page, len(a.Sources))
	withheld := map[string]bool{} // folders: in Hugo an index.md speaks for the files beside it, and an _index.md may
	for i, source := range a.Sources {
		page := &Page{File: source.File, Name: source.Name, Doc: source.Doc}
		page.Locale, page.stem = a.localeOf(stem(normal(source.Name)))
		if meta := &page.Doc.Meta; a.Layout.Flavor == markdown.Hugo && strings.HasSuffix(page.stem, "/index") {
			withheld[parent(page.key())] = meta.Draft || slices.Contains(meta.Fields["headless"], "true")
		} else if meta.DraftsBelow && path.Base(page.stem) == "_index" {
			withheld[parent(page.key())] = true
		}
		pages[i] = page
	}
	isDraft := func(page *Page) bool {
		draft := page.Doc.Meta.Draft
		for dir := parent(page.key()); dir != "" && !draft; dir = parent(dir) {
			draft = withheld[dir]
		}
		return draft
	}
	targets := a.draftTargets(pages, isDraft)
	a.Layout.dropSymlinksTo(targets)
	pages = slices.DeleteFunc(pages, func(page *Page) bool {
		draft := isDraft(page) || targets[a.Layout.linked[page.File]]
		if draft {
			for _, name := range []string{normal(page.File), page.key(), a.id(page), strings.TrimSuffix(a.address(page), "/")} {
				a.drafts[name] = true
			}
		}
		return draft
	})
	a.markIndexes(pages)
	for _, page := range pages {
		page.Path, page.Title, page.Description = a.address(page), page.Doc.Title, page.Doc.Description
		page.Updated, page.EditURL = page.Doc.Meta.Updated, a.repo.editURL(page.File)
		for _, name := range a.Config.Fields {
			if meta, key := &page.Doc.Meta, strings.ToLower(name); len(meta.Fields[key]) > 0 {
				page.Fields = append(page.Fields, Field{name, meta.Fields[key], meta.Lists[key]})
			}
		}
		a.add(page)
	}
}

// draftTargets returns the real names of the drafts, where the site has a symlink that could lead to one.
func (a *assembler) draftTargets(pages []*Page, isDraft func(*Page) bool) map[string]bool {
	targets := map[string]bool{}
	for _, page := range pages {
		if len(a.Layout.linked) > 0 && (page.Doc.Meta.Draft || a.Layout.linked[page.File] == "" && isDraft(page)) {
			targets[a.Tree.RealName(page.File)] = true
		}
	}
	delete(targets, "")
	return targets
}

// add publishes a page, unless its address cannot be had.
func (a *assembler) add(page *Page) {
	if other := a.byPath[strings.TrimSuffix(page.Path, "/")]; other != nil {
		a.problems.Add(collision(page.Path, page.origin(), other.origin()))
		return
	}
	if !isPublishable(page.Path) {
		a.problems.Add(diag.New(diag.Mistake, diag.Pos{File: page.origin(), Line: page.Doc.Meta.Lines["slug"]},
			"%q cannot be an address", "/"+page.Path).
			WithHint("no part of one starts with a dot, holds a backslash, or is index.html, index.md or index.json"))
		return
	}
	page.HTMLFile, page.href = page.Path+"index.html", a.site.Href(page.Path)
	page.anchors = sync.OnceValue(func() *nearIndex { return newNearIndex(page.Doc.Anchors) })
	page.Locale.Pages = append(page.Locale.Pages, page)
	a.register(page)
}

// nameSite lets the home page speak for a site that has no title or description.
func (a *assembler) nameSite() {
	s := a.site
	if home := a.byPath[""]; home != nil {
		s.Title, s.Description = cmp.Or(s.Title, home.Title), cmp.Or(s.Description, home.Description)
	}
	// The folder's name would differ from one checkout to the next.
	s.Title = cmp.Or(s.Title, s.Config.Repo[strings.LastIndex(s.Config.Repo, "/")+1:], "Documentation")
}

// Unlisted reports whether the page is only for those who have its address, and so is in no index.
func (p *Page) Unlisted() bool { return p.Doc.Meta.Unlisted }

// key returns the page's name among all locales' pages, without the extension.
func (p *Page) key() string { return p.Locale.Prefix + p.stem }

// origin names the page in a problem.
func (p *Page) origin() string { return cmp.Or(p.File, "the generated page "+p.Name) }

// defaultTitle returns the title of a page that gives itself none.
func (a *assembler) defaultTitle(page *Page) string {
	name := page.stem
	if page.index {
		name = parent(name)
	}
	if name == "" {
		return a.site.Title
	}
	return naming.Title(path.Base(name))
}
