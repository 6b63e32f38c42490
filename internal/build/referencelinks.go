package build

import (
	"net/url"
	"path"
	"strings"

	"sitegen/internal/config"
)

// sitePlaces is what a reference has to know of the rest of the site before there is one.
type sitePlaces struct {
	base    string
	byFile  map[string]string // the name of each page
	tops    map[string]bool   // the first parts of the site's addresses
	indexed map[string]bool   // the folders with a page of their own
}

func (r *run) sitePlaces() *sitePlaces {
	p := &sitePlaces{byFile: map[string]string{}, tops: map[string]bool{}, indexed: map[string]bool{}}
	_, p.base = config.SplitURL(r.config.URL)
	for _, source := range r.layout.Sources {
		p.byFile[source.File], p.tops[top(source.Name)] = source.Name, true
		switch name := strings.TrimSuffix(source.Name, path.Ext(source.Name)); strings.ToLower(path.Base(name)) {
		case "index", "_index", "readme":
			p.indexed[path.Dir(name)] = true
		default:
			p.indexed[name] = true
		}
	}
	for _, api := range r.config.OpenAPI {
		p.tops[top(api.Path)] = true
	}
	if len(r.layout.Sources) > 0 {
		static, _ := r.Tree.ReadDir("static")
		for _, entry := range static {
			p.tops[top(entry.Name())] = true
		}
	}
	return p
}

// top returns the first part of a path, without its extension.
func top(name string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	return strings.TrimSuffix(first, path.Ext(first))
}

// overview names the overview of the reference in a folder. It makes way for a page of the owner's.
func (p *sitePlaces) overview(folder string) string {
	if p.indexed[folder] {
		return "overview.md"
	}
	return "index.md"
}

// find returns the address for a link in a description, or "" if the link was written for another site.
// One from the top is kept if the site has such a part, and is then checked like any link.
func (p *sitePlaces) find(link descriptionLink, folder string) string {
	u, err := url.Parse(link.dest)
	switch {
	case err != nil:
		return ""
	case path.IsAbs(u.Path):
		if first := top(strings.TrimPrefix(u.Path, p.base+"/")); u.Path == "/" || first != "" && p.tops[first] {
			return link.dest
		}
		return ""
	}
	name, ok := p.byFile[path.Join(path.Dir(link.file), u.Path)]
	if !ok {
		return ""
	}
	if folder != "." {
		name = strings.Repeat("../", strings.Count(folder, "/")+1) + name
	}
	u.Path = name
	return u.String()
}
