package site

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"sync"

	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/parallel"
)

// A destination is where a link leads, before files and twins have their addresses.
// At most one of page, path, file and url is set; with none, the link stays as written.
type destination struct {
	page *Page
	json bool   // the page's JSON twin
	path string // of a static or generated file, or a door
	file string // to be published
	url  string

	query    string // with its "?"
	fragment string // unescaped
}

func (d destination) found() bool {
	return d.page != nil || d.path != "" || d.file != "" || d.url != ""
}

// resolveLinks finds where each link of each page leads, and publishes the files among those places.
func (a *assembler) resolveLinks() map[*Page][]destination {
	pages := a.site.Pages
	r := &resolver{assembler: a, names: sync.OnceValue(a.allNames), byBase: sync.OnceValue(a.pagesByBase)}
	links, problems := make([][]destination, len(pages)), make([]diag.List, len(pages))
	parallel.For(len(pages), func(i int) {
		if pages[i].Fallback != nil {
			return
		}
		links[i] = make([]destination, len(pages[i].Doc.Links))
		for j, link := range pages[i].Doc.Links {
			links[i][j] = r.resolve(pages[i], link, &problems[i])
		}
	})
	a.problems.Add(slices.Concat(problems...)...)
	for _, entry := range a.missing {
		a.problems.Add(missingEntry(entry, r.names()))
	}
	byPage := make(map[*Page][]destination, len(pages))
	for i, page := range pages {
		byPage[page] = links[i]
		for j := range links[i] {
			if to := &links[i][j]; to.file != "" {
				to.path, to.file = a.publish(to.file), ""
			}
		}
	}
	return byPage
}

// resolve finds one link's destination, anchor and all.
func (r *resolver) resolve(from *Page, link markdown.Link, problems *diag.List) destination {
	dest := strings.TrimSpace(link.Dest)
	if r.Layout.Flavor == markdown.Docusaurus {
		dest = strings.TrimPrefix(dest, "pathname://")
	}
	if dest == "" || isOutside(dest) {
		return destination{}
	}
	name, query, fragment := splitLink(dest)
	to := destination{page: from}
	if name != "" {
		if to = r.find(from, link, name); !to.found() {
			problems.Add(r.broken(from, link, name))
			return to
		}
	}
	to.query, to.fragment = cmp.Or(query, to.query), cmp.Or(fragment, to.fragment)
	if to.page == nil || to.json || fragment == "" || strings.Contains(fragment, ":~:") {
		return to
	}
	id, ok := anchor(to.page.Doc, fragment)
	if !ok {
		problem := diag.New(diag.Flaw, link.Pos, "no anchor %q in %s", "#"+fragment, to.page.origin())
		if near := to.page.anchors().nearest(fragment); near != "" {
			problem.Hint = didYouMean("#" + near)
		}
		problems.Add(problem)
	}
	to.fragment = id
	return to
}

// anchor returns the id on a page that a link's fragment means, and whether there is one.
func anchor(doc *markdown.Document, fragment string) (string, bool) {
	if id, ok := doc.Anchor(fragment); ok {
		return id, true
	}
	// GitHub ignores a fragment's case, and has a prefix of its own.
	plain := strings.TrimPrefix(strings.ToLower(fragment), "user-content-")
	if id, ok := doc.Anchor(plain); ok {
		return id, true
	}
	if plain == "top" || plain == "_top" {
		return "top", true
	}
	return fragment, fragment == ""
}

// fillTargets writes each destination as the addresses that the outputs use.
func (a *assembler) fillTargets(links map[*Page][]destination) {
	pages := a.site.Pages
	parallel.For(len(pages), func(i int) { pages[i].twin = a.site.URL(pages[i].MarkdownFile) })
	parallel.For(len(pages), func(i int) {
		page := pages[i]
		page.Links = make([]Target, len(page.Doc.Links))
		for j, to := range links[cmp.Or(page.Fallback, page)] {
			if page.Fallback != nil {
				to = a.inLocale(to, page.Locale)
			}
			page.Links[j] = a.target(to)
			if strings.HasPrefix(page.Doc.Links[j].Dest, "#") {
				page.Links[j].Href = "#" + escapeFragment(to.fragment)
			}
		}
	})
	for _, rule := range a.redirects.kept {
		a.site.Redirects = append(a.site.Redirects, Redirect{From: rule.path, To: a.target(rule.to)})
	}
}

// inLocale keeps a fallback page's reader in their language, unless the translation lacks the anchor.
func (a *assembler) inLocale(to destination, locale *Locale) destination {
	if to.page == nil || to.page.Locale != a.site.Locales[0] {
		return to
	}
	if other := a.translation(to.page, locale); other != nil {
		if _, ok := anchor(other.Doc, to.fragment); ok {
			to.page = other
		}
	}
	return to
}

func (a *assembler) target(to destination) Target {
	suffix := to.query
	if to.fragment != "" {
		suffix += "#" + escapeFragment(to.fragment)
	}
	if to.json {
		to.page, to.path = nil, to.page.JSONFile
	}
	switch {
	case to.page != nil:
		return Target{Page: to.page, Href: to.page.href + suffix, Twin: to.page.twin + suffix}
	case to.path != "":
		href := a.site.Href(to.path) + suffix
		return Target{Href: href, Twin: a.site.Origin + href}
	case to.url != "":
		return Target{Href: to.url + suffix, Twin: to.url + suffix}
	}
	return Target{}
}

// isOutside reports whether an address has a scheme or a host.
func isOutside(dest string) bool {
	rest := strings.TrimLeftFunc(dest, func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '+' || r == '-' || r == '.'
	})
	return rest != dest && strings.HasPrefix(rest, ":") || strings.HasPrefix(dest, "//")
}

// splitLink returns the parts of an address, with its path and its fragment unescaped.
func splitLink(dest string) (name, query, fragment string) {
	name, fragment, _ = strings.Cut(dest, "#")
	if i := strings.IndexByte(name, '?'); i >= 0 {
		name, query = name[:i], strings.ReplaceAll(name[i:], " ", "%20")
	}
	return cleanName(name), query, unescape(fragment)
}

// cleanName returns the path of an address as a file's name would spell it.
func cleanName(name string) string { return normal(strings.ReplaceAll(unescape(name), `\`, "/")) }

// unescape leaves a text alone if its percent signs are its own.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func escapeFragment(fragment string) string { return (&url.URL{Fragment: fragment}).EscapedFragment() }
