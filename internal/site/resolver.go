package site

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/site/naming"
)

// A resolver finds what a link names. It only reads the site, so pages can share it.
type resolver struct {
	*assembler
	names  func() *nearIndex
	byBase func() map[string]*Page
}

// find tries each reading of a link's path in turn: as a page, as a file, as an old address, and in the repository.
func (r *resolver) find(from *Page, link markdown.Link, name string) destination {
	// An imported partial is a module of its own, so its links start from its own folder.
	if r.Layout.Flavor == markdown.Docusaurus && link.File != from.File && name[0] == '.' && path.Ext(name) != "" {
		if to := r.inFile(r.repo.clean(path.Join(path.Dir(normal(link.File)), name)), link.Embedded); to.found() {
			return to
		}
	}
	var buffer [4]string
	names := r.readings(buffer[:0], from, link, name)
	for _, name := range names {
		// demo.html is a file of that name before it is the page of demo.md.
		if path.Ext(name) != "" && !naming.IsPage(name) {
			if to := r.file(path.Join(r.Layout.Content, name), false); to.found() {
				return to
			}
		}
		if page := r.page(name); page != nil {
			return destination{page: page}
		}
	}
	files := r.fileReadings(from, link, name)
	for _, file := range files {
		if to := r.inFile(file, link.Embedded); to.found() {
			return to
		}
	}
	for _, name := range names {
		if to := r.named(name, link.Embedded); to.found() {
			return to
		}
	}
	if link.Ref && !strings.Contains(name, "/") {
		return destination{page: r.byBase()[from.Locale.Prefix+strings.ToLower(stem(name))]}
	}
	for _, file := range files {
		if !link.Embedded && !r.drafts[file] {
			if view := r.repo.viewURL(file); view != "" {
				return destination{url: view}
			}
		}
	}
	return destination{}
}

// inFile returns the page that is in a file, or else the file.
func (r *resolver) inFile(file string, embedded bool) destination {
	if page := r.pageInFile(file); page != nil {
		return destination{page: page}
	}
	return r.file(file, embedded)
}

// readings appends what a link's path may mean from the top of the site, the likeliest first.
func (r *resolver) readings(names []string, from *Page, link markdown.Link, name string) []string {
	flavor, prefix := r.Layout.Flavor, from.Locale.Prefix
	if name[0] == '/' {
		plain := r.fromRoot(within("", name))
		if prefix != "" && (link.Ref || flavor == markdown.Docusaurus || flavor == markdown.MkDocs) {
			for _, name := range plain {
				names = append(names, within(prefix, name))
			}
		}
		return append(names, plain...)
	}
	// These tools leave a link without ".md" to the browser, which reads it from the page's address.
	byBrowser := !naming.IsPage(name) && !link.Ref && (flavor == markdown.MkDocs || flavor == markdown.Hugo || flavor == markdown.Starlight)
	if byBrowser && !link.Embedded {
		names = append(names, within(from.Path, name))
	}
	names = append(names, within(parent(from.key()), name))
	if !naming.IsPage(name) && !link.Ref {
		names = append(names, within(parent(strings.TrimSuffix(from.Path, "/")), name), within(from.Path, name))
		if bases := r.Layout.project.Bases; flavor == markdown.Docusaurus && len(bases) > 0 {
			// The browser starts from the page's old address, so a link may climb out of the base and back in.
			names = append(names, r.fromRoot(within(parent(within(bases[len(bases)-1], from.Path)), name))[1:]...)
		}
		if flavor == markdown.Starlight || flavor == markdown.Hugo {
			names = append(names, within(markdown.PathSlug(from.Path), name)) // the page's old address
		}
	} else if link.Ref || flavor == markdown.Docusaurus && name[0] != '.' {
		names = append(names, within(prefix, name))
	}
	if link.Ref {
		for _, name := range names {
			names = append(names, strings.ToLower(name))
		}
	}
	return names
}

// fromRoot returns a name from the root as it stands, and without each base that it starts with.
func (a *assembler) fromRoot(name string) []string {
	names := []string{name}
	without := func(base string) {
		if rest, ok := strings.CutPrefix(name, base); ok && base != "" && (rest == "" || rest[0] == '/') {
			names = append(names, strings.TrimPrefix(rest, "/"))
		}
	}
	without(unescape(strings.TrimPrefix(a.site.Base, "/")))
	for _, base := range a.Layout.project.Bases {
		without(base)
	}
	return names
}

// fileReadings returns what a link's path may mean on disk, from the site's folder.
func (r *resolver) fileReadings(from *Page, link markdown.Link, name string) []string {
	home := r.Layout.project.Home
	switch first, rest, _ := strings.Cut(name, "/"); first {
	case "":
		return []string{path.Join(".", rest), r.repo.clean(path.Join(r.repo.top, rest)), path.Join(r.Layout.Content, rest), path.Join(home, "assets", rest)}
	case "@site":
		return []string{r.repo.clean(path.Join(home, rest))}
	case "~", "@":
		return []string{path.Join(home, "src", rest)}
	case "@assets":
		return []string{path.Join(home, "src/assets", rest)}
	}
	var files []string
	for _, file := range slices.Compact([]string{from.File, link.File}) {
		if file != "" {
			files = append(files, r.repo.clean(path.Join(path.Dir(normal(file)), name)))
		}
	}
	return files
}

// named returns what other than a page has a name from the top of the site.
func (r *resolver) named(name string, embedded bool) destination {
	if static := r.staticPath(name); static != "" {
		return destination{path: static}
	}
	if to := r.file(path.Join(r.Layout.Content, name), embedded); to.found() {
		return to
	}
	if r.space.generated[name] || isLiveDoor(r.Config, name) {
		return destination{path: name}
	}
	if bare, ok := strings.CutSuffix(name, ".json"); ok && r.page(bare) != nil {
		return destination{page: r.page(bare), json: true}
	}
	if rule := r.redirects.byFrom[oldName(name)]; rule != nil {
		return rule.to
	}
	return destination{}
}

// pagesByBase indexes the pages by the last part of their name, as Hugo's ref finds them. A shared name finds none.
func (a *assembler) pagesByBase() map[string]*Page {
	pages := map[string]*Page{}
	for _, page := range a.site.Pages {
		name := page.stem
		if page.index {
			name = parent(name)
		}
		name = page.Locale.Prefix + strings.ToLower(path.Base(name))
		if _, shared := pages[name]; shared {
			page = nil
		}
		pages[name] = page
	}
	return pages
}

// allNames indexes what a broken link may have meant.
func (a *assembler) allNames() *nearIndex {
	var names []string
	for _, page := range a.site.Pages {
		if page.index && page.Path != page.Locale.Prefix {
			names = append(names, parent(page.key()))
		}
		if !page.Listing {
			names = append(names, page.key())
		}
	}
	for _, asset := range slices.AppendSeq(slices.Collect(maps.Values(a.Layout.static)), maps.Values(a.Layout.files)) {
		names = append(names, asset.Path)
	}
	slices.Sort(names)
	if a.Memory.near == nil || !slices.Equal(names, a.Memory.names) {
		a.Memory.names, a.Memory.near = names, newNearIndex(names)
	}
	return a.Memory.near
}

// broken says why a link leads nowhere.
func (r *resolver) broken(from *Page, link markdown.Link, name string) diag.Problem {
	for _, file := range r.fileReadings(from, link, name) {
		_, _, err := r.Tree.Resolve(file)
		switch {
		case r.drafts[file]:
			return diag.New(diag.Flaw, link.Pos, "%q is a draft", link.Dest)
		case err == nil && !link.Embedded && r.site.Config.Repo == "":
			return diag.New(diag.Flaw, link.Pos, "%q is not published", link.Dest).
				WithHint("set repo in sitegen.toml to link to it in the repository, or put it in static/")
		case err == nil:
			return diag.New(diag.Flaw, link.Pos, "%q is not published", link.Dest)
		case !errors.Is(err, fs.ErrNotExist) && name[0] != '/':
			return diag.New(diag.Flaw, link.Pos, "%q cannot be published: %v", link.Dest, err)
		}
	}
	kind := "page"
	if link.Embedded || stem(name) == name && strings.ContainsFunc(path.Ext(name), func(r rune) bool { return r > '9' }) {
		kind = "file"
	}
	return diag.New(diag.Flaw, link.Pos, "no %s %q", kind, link.Dest).WithHint(didYouMean(r.suggest(from, link, name)))
}

// suggest returns the nearest name that exists, written in the way of the broken link.
func (r *resolver) suggest(from *Page, link markdown.Link, name string) string {
	for _, reading := range r.readings(nil, from, link, name) {
		near := r.names().nearest(stem(reading))
		if near == "" {
			continue
		}
		if page := r.page(near); page != nil && naming.IsPage(name) && !page.Listing {
			near = page.key() + path.Ext(page.Name)
		}
		if name[0] == '/' {
			return "/" + near
		}
		return relative(path.Dir(from.key()), near)
	}
	return ""
}
