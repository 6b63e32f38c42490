package foreign

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
)

func (r *reader) hugo(p *Project) bool {
	endings := []string{".toml", ".yaml", ".yml", ".json"}
	file := r.first(p.Home, "hugo config/_default/hugo config/_default/config", endings...)
	cfg := r.read(file)
	if file == "" {
		// Many programs have a file of this name.
		if cfg = r.read(r.first(p.Home, "config", endings...)); cfg.get("baseURL") == nil || !r.tree.IsDir(p.file("content")) {
			return false
		}
	}
	main := cmp.Or(cfg.str("defaultContentLanguage"), "en")
	languages := cmp.Or(cfg.get("languages"), r.read(r.first(p.file("config/_default"), "languages", endings...)))
	own := languages.get(main)
	p.Flavor, p.Content = markdown.Hugo, p.file(cmp.Or(own.str("contentDir"), cfg.str("contentDir"), "content"))
	module := cmp.Or(cfg.get("module"), r.read(r.first(p.file("config/_default"), "module", endings...)))
	r.mountContent(p, module.get("mounts"), main)
	p.Title = cmp.Or(own.words("title"), cfg.words("title"))
	p.Description = cmp.Or(own.words("params", "description"), cfg.words("params", "description"))
	p.Lang = cmp.Or(cfg.str("defaultContentLanguage"), cfg.str("languageCode"))
	p.Static = []string{p.file(cmp.Or(cfg.str("staticDir"), "static"))}
	p.addBase(cfg.str("baseURL"))
	byWeight := slices.SortedStableFunc(slices.Values(languages.list()), func(a, b *value) int {
		return cmp.Compare(*cmp.Or(a.number("weight"), new(0.0)), *cmp.Or(b.number("weight"), new(0.0)))
	})
	for _, language := range byWeight {
		settings := config.Locale{Label: cmp.Or(language.words("label"), language.words("languageName")), Dir: language.str("languageDirection")}
		if language == own {
			p.Lang = main
		}
		if dir := p.file(language.str("contentDir")); dir != p.Home && dir != p.Content && r.tree.IsDir(dir) && !slices.Contains(p.Mounts, Mount{dir, language.key + "/"}) {
			p.Mounts = append(p.Mounts, Mount{dir, language.key + "/"})
		}
		p.Locales = append(p.Locales, Locale{language.key, settings})
	}
	return true
}

// mountContent reads the folders that a site mounts as its content. The first for the top, in the main language, is Content.
func (r *reader) mountContent(p *Project, mounts *value, main string) {
	hasTop := false
	for _, mount := range mounts.list() {
		dir := r.clean(p.file(mount.str("source")))
		prefix, isContent := strings.CutPrefix(path.Clean(mount.str("target"))+"/", "content/")
		if lang := mount.str("lang"); lang != "" && lang != main {
			prefix = lang + "/" + prefix
		}
		if !isContent || !r.tree.IsDir(dir) {
			continue
		}
		p.Exclude.add(mount.get("excludeFiles").texts()...)
		switch {
		case cmp.Or(mount.get("includeFiles"), mount.get("files")) != nil: // only some of it may be published
		case prefix == "" && !hasTop:
			p.Content, hasTop = dir, true
		case prefix != "" && !slices.ContainsFunc(p.Mounts, func(m Mount) bool { return m.Prefix == prefix || m.Dir == dir }):
			p.Mounts = append(p.Mounts, Mount{dir, prefix})
		}
	}
}
