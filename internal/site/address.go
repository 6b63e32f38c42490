package site

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/site/naming"
)

// markIndexes picks each folder's page. Two of the first rank are both marked, and so collide.
func (a *assembler) markIndexes(pages []*Page) {
	rank := func(page *Page) int {
		switch name := strings.ToLower(path.Base(page.stem)); {
		case name == "index", name == "_index", name == "index.html":
			return 3
		case name == "readme":
			return 2
		case a.Layout.Flavor == markdown.Docusaurus && naming.Unnumbered(name) == naming.Unnumbered(strings.ToLower(path.Base(parent(page.stem)))):
			return 1
		}
		return 0
	}
	best := map[string]int{}
	for _, page := range pages {
		if r := rank(page); r > 0 {
			best[parent(page.key())] = max(best[parent(page.key())], r)
		}
	}
	for _, page := range pages {
		r := rank(page)
		page.index = r > 0 && r == best[parent(page.key())]
	}
}

// address returns a page's path, by the rules of the tool that it was written for.
func (a *assembler) address(page *Page) string {
	flavor, meta, prefix := a.Layout.Flavor, &page.Doc.Meta, page.Locale.Prefix
	dir, slug := a.folderAddress(parent(page.stem)), stem(normal(meta.Slug))
	switch flavor {
	case markdown.MkDocs, markdown.VitePress, markdown.Mintlify, markdown.MdBook:
		slug = "" // these tools do not read it
	case markdown.Starlight:
		if slug != "" {
			slug = "/" + strings.TrimSuffix(strings.TrimPrefix(strings.Trim(slug, "/")+"/", page.Locale.folder+"/"), "index/")
		}
	case markdown.Hugo:
		if url := meta.Fields["url"]; len(url) == 1 && url[0] != "" {
			slug = "/" + strings.TrimPrefix(strings.TrimPrefix(stem(url[0]), "/"), prefix)
		} else if page.index && slug != "" {
			dir = parent(dir)
		}
	}
	switch {
	case strings.HasPrefix(slug, "/"):
		return prefix + asFolder(slug)
	case slug != "" && (!page.index || flavor != markdown.GitHub):
		return prefix + asFolder(dir+"/"+slug)
	case page.index:
		return prefix + asFolder(dir)
	}
	return prefix + asFolder(a.id(page))
}

// id returns what Docusaurus calls a page in its sidebars. In other flavors it is the page's stem.
func (a *assembler) id(page *Page) string {
	if a.Layout.Flavor != markdown.Docusaurus {
		return page.stem
	}
	if slices.Equal(page.Doc.Meta.Fields["parse_number_prefixes"], []string{"false"}) {
		return path.Join(parent(page.stem), cmp.Or(normal(page.Doc.Meta.ID), path.Base(page.stem)))
	}
	return path.Join(a.folderAddress(parent(page.stem)), cmp.Or(normal(page.Doc.Meta.ID), naming.Unnumbered(path.Base(page.stem))))
}

// folderAddress returns a folder's name as it appears in addresses.
func (a *assembler) folderAddress(dir string) string {
	if a.Layout.Flavor != markdown.Docusaurus {
		return dir
	}
	parts := strings.Split(dir, "/")
	for i, part := range parts {
		parts[i] = naming.Unnumbered(part)
	}
	return strings.Join(parts, "/")
}

// isPublishable reports whether each part of a path can be a folder of the output.
func isPublishable(path string) bool {
	for part := range strings.SplitSeq(strings.ToLower(path), "/") {
		if strings.HasPrefix(part, ".") || part == "index.html" || part == "index.md" || part == "index.json" {
			return false
		}
	}
	return !strings.ContainsFunc(path, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
}

func collision(path, one, other string) diag.Problem {
	return diag.New(diag.Mistake, diag.Pos{File: one}, "%s and %s have the same address, /%s", one, other, path).
		WithHint("rename or remove one of them")
}

// An addressSpace knows which paths of the output are taken, as files or as folders.
// It ignores letter case, as the file systems of macOS and Windows do.
type addressSpace struct {
	taken     map[string]bool
	generated map[string]bool   // the indexes and other files that are no page's
	published map[string]string // a static or linked file → its path
}

func (s *addressSpace) take(file string) {
	for name := strings.ToLower(file); name != "" && !s.taken[name]; name = parent(name) {
		s.taken[name] = true
	}
}

// claim takes a path if it is free, and reports whether it was.
func (s *addressSpace) claim(file string) bool {
	free := !s.taken[strings.ToLower(file)]
	s.take(file)
	return free
}

// reserveAddresses takes the paths that cannot move: pages, indexes and static files.
func (a *assembler) reserveAddresses() {
	s := &a.space
	s.taken, s.generated, s.published = make(map[string]bool, 4*len(a.site.Pages)), map[string]bool{}, map[string]string{}
	generated := append([]string{"sitemap.xml", "robots.txt", "404.html", "documents.json", "changes.json", "changes.xml", "openapi.json"}, a.Files...)
	for _, locale := range a.site.Locales {
		generated = append(generated, locale.Prefix+"llms.txt", locale.Prefix+"llms-full.txt", locale.Prefix+"sitemap.md")
	}
	inTheWay := map[string]*Page{} // each page's file, and the folders above it
	for _, page := range a.site.Pages {
		s.take(page.HTMLFile)
		for name := page.HTMLFile; name != "" && inTheWay[name] == nil; name = parent(name) {
			inTheWay[name] = page
		}
	}
	for _, file := range generated {
		if page := inTheWay[file]; page != nil && page.File != "" {
			a.problems.Add(collision(file, page.origin(), "the generated file "+file))
		}
		s.generated[file] = true
		s.take(file)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Layout.static)) {
		asset := a.Layout.static[name]
		if page := inTheWay[asset.Path]; page != nil {
			problem := collision(asset.Path, asset.File, page.origin())
			if a.Layout.Flavor != markdown.GitHub {
				problem.Kind, problem.Hint = diag.Warning, "the page is published, and the file is not"
			}
			a.problems.Add(problem)
			continue
		}
		s.take(asset.Path)
		s.published[normal(asset.File)] = asset.Path
		a.site.Assets = append(a.site.Assets, asset)
	}
}

// placeTwins puts each twin beside its page's folder, or in it where that address is taken.
func (a *assembler) placeTwins() {
	place := func(page *Page, ext string) string {
		if page.Path != "" {
			if beside := strings.TrimSuffix(page.Path, "/") + ext; a.space.claim(beside) {
				return beside
			}
		}
		inside := page.Path + "index" + ext
		if asset, ok := a.Layout.static[inside]; ok {
			a.problems.Add(collision(inside, asset.File, "the twin of "+page.origin()))
		}
		a.space.take(inside)
		return inside
	}
	// A page named "index" comes last, since its place beside the folder may be its parent's only one.
	var last []*Page
	for _, page := range a.site.Pages {
		if strings.EqualFold(path.Base(page.Path), "index") {
			last = append(last, page)
			continue
		}
		page.MarkdownFile, page.JSONFile = place(page, ".md"), place(page, ".json")
	}
	slices.SortFunc(last, func(p, q *Page) int { return cmp.Compare(p.Path, q.Path) })
	for _, page := range last {
		page.MarkdownFile, page.JSONFile = place(page, ".md"), place(page, ".json")
	}
}
