package foreign

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/site/naming"
	"sitegen/internal/source"
)

// Detect returns the project in a tree. content is the folder of the pages, if the owner named one.
func Detect(tree *source.Tree, content string) (*Project, diag.List) {
	r := &reader{tree: tree}
	usual := "."
	if tree.IsDir("docs") {
		usual = "docs"
	}
	if tree.IsDir("content") && (usual == "." || r.holdsPage("content")) {
		usual = "content"
	}
	for _, home := range homes(content, usual) {
		if !tree.IsDir(home) {
			continue
		}
		for _, tool := range []func(*Project) bool{r.mkDocs, r.docusaurus, r.vitePress, r.starlight, r.mintlify, r.mdBook, r.hugo} {
			p := &Project{Home: home}
			if r.problems = nil; !tool(p) {
				continue
			}
			// A config above the site's folder is this site's only if its pages are that folder.
			p.Content = r.clean(p.Content)
			if strings.HasPrefix(home, "..") && p.Content != "." || content != "" && p.Content != content {
				continue
			}
			if content == "" && usual == "content" && !strings.HasPrefix(p.Content+"/", "content/") && r.holdsPage(usual) {
				continue
			}
			if tree.IsDir(p.Content) || r.problems != nil || home == "." && usual == "." {
				return p, r.problems
			}
		}
	}
	r.problems = nil
	p := r.byPages(cmp.Or(content, usual))
	return p, r.problems
}

// homes lists where a tool's config is looked for. The less usual places do not outrank content/ or docs/.
func homes(content, usual string) []string {
	switch {
	case content != "":
		homes := []string{".", "website"}
		for dir := content; dir != "." && dir != "/"; dir = path.Dir(dir) {
			homes = append(homes, dir)
		}
		return homes
	case usual == "content":
		return []string{".", "content"}
	case usual == "docs":
		return []string{".", "docs", "website", "docs/site", "docs/website", "docs/book", "docs/en"}
	}
	return []string{".", "website", "doc", "doc/website", "documentation", "site", "www", "guide", "book", "apps/docs", "packages/docs", "..", "../website"}
}

// clean gives a folder its shortest name from the site's.
func (r *reader) clean(dir string) string {
	way, _ := filepath.Rel(r.tree.Dir, filepath.Join(r.tree.Dir, dir))
	return filepath.ToSlash(way)
}

// byPages tells the tool from a folder of pages that has no config.
func (r *reader) byPages(content string) *Project {
	p := &Project{Home: ".", Content: content}
	entries, _ := r.tree.ReadDir(content)
	var telling []string
	for _, entry := range entries {
		name := entry.Name()
		if bare, _, _ := strings.Cut(name, "."); naming.IsPage(name) && (telling == nil || slices.Contains([]string{"index", "_index", "intro"}, bare)) {
			telling = append(telling, name)
		}
	}
	if public := path.Join(content, "public"); content != "." && r.tree.IsDir(public) && !r.holdsPage(public) {
		p.Static = []string{public}
	}
	for _, name := range telling {
		text, _ := r.tree.ReadText(path.Join(content, name), markdown.MaxSize)
		prose, _, _ := strings.Cut(string(text), "```")
		switch has := func(part string) bool { return strings.Contains(prose, part) }; {
		case has(" from '@astrojs/starlight"), has(` from "@astrojs/starlight`):
			p.Flavor = markdown.Starlight
		case has("\n<script setup"), has("\nlayout: home") && p.Static != nil:
			p.Flavor = markdown.VitePress
		case has("\nsidebar_position:"):
			p.Flavor = markdown.Docusaurus
		case strings.HasPrefix(name, "_index."):
			p.Flavor = markdown.Hugo
		}
	}
	if r.summary(p, "SUMMARY.md") {
		p.Flavor = markdown.MdBook
	} else {
		r.summary(p, "_sidebar.md")
	}
	return p
}

func (r *reader) holdsPage(dir string) bool {
	entries, _ := r.tree.ReadDir(dir)
	for _, entry := range entries {
		if naming.IsPage(entry.Name()) || entry.IsDir() && r.holdsPage(path.Join(dir, entry.Name())) {
			return true
		}
	}
	return false
}
