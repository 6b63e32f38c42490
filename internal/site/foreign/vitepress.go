package foreign

import (
	"cmp"
	"path"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
)

func (r *reader) vitePress(p *Project) bool {
	if !r.tree.IsDir(p.file(".vitepress")) {
		return false
	}
	cfg := r.read(r.first(p.file(".vitepress"), "config config/index", scriptEndings()...))
	root := cfg.get("locales", "root")
	p.Flavor, p.Content = markdown.VitePress, p.file(cfg.str("srcDir"))
	p.Static = []string{path.Join(p.Content, "public")}
	p.Title, p.Description = cmp.Or(cfg.words("title"), root.words("title")), cmp.Or(cfg.words("description"), root.words("description"))
	p.Lang = cmp.Or(root.str("lang"), cfg.str("lang"))
	p.Exclude.add(cfg.get("srcExclude").texts()...)
	p.addBase(cfg.str("base"))
	p.setRepo(cfg.str("themeConfig", "editLink", "pattern"))
	p.Nav = vitePressNav(cmp.Or(root.get("themeConfig", "sidebar"), cfg.get("themeConfig", "sidebar")))
	for _, locale := range cfg.get("locales").list() {
		settings := config.Locale{Lang: locale.str("lang"), Label: locale.words("label"), Dir: locale.str("dir")}
		if locale != root {
			settings.Nav = vitePressNav(locale.get("themeConfig", "sidebar"))
			p.Locales = append(p.Locales, Locale{locale.key, settings})
		} else if folder, _, _ := strings.Cut(cmp.Or(p.Lang, "en"), "-"); r.tree.IsDir(path.Join(p.Content, folder)) {
			settings.Lang = cmp.Or(p.Lang, folder)
			p.Locales = append(p.Locales, Locale{folder, settings}) // a rewrite puts it at the root
		}
	}
	return true
}

// vitePressNav joins the sidebars, and adds the pages that only the bar at the top leads to.
func vitePressNav(sidebars *value) []config.NavEntry {
	if sidebars == nil {
		return nil
	}
	var items func(list *value, base string) []config.NavEntry
	items = func(list *value, base string) (entries []config.NavEntry) {
		for _, item := range list.list() {
			base, inner := cmp.Or(item.str("base"), base), item.get("items")
			if inner == nil && item.key != "" {
				inner = item // one of several sidebars
			}
			entry := config.NavEntry{Pos: item.pos, Label: plainLabel(item.words("text")), Link: item.str("link"), Children: items(inner, base)}
			if entry.Link != "" && !strings.Contains(entry.Link, ":") {
				entry.Link = path.Clean(base + entry.Link) // a base may end in the start of a name
			}
			entries = append(entries, entry)
		}
		return entries
	}
	return append(items(sidebars, ""), rest(sidebars.pos))
}
