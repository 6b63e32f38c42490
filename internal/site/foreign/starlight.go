package foreign

import (
	"cmp"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
)

func (r *reader) starlight(p *Project) bool {
	if p.Flavor, p.Content = markdown.Starlight, p.file("src/content/docs"); !r.tree.IsDir(p.Content) {
		return false
	}
	var astro, cfg *value
	if file := r.first(p.Home, "astro.config", scriptEndings()...); file != "" {
		astro, cfg = r.read(file), r.script(file).call("starlight")
	}
	p.Static = []string{p.file(cmp.Or(astro.str("publicDir"), "public"))}
	main := cmp.Or(cfg.str("defaultLocale"), "root")
	if p.Lang = cfg.str("locales", main, "lang"); main != "root" {
		p.Lang = cmp.Or(p.Lang, main)
	}
	p.Title, p.Description = cmp.Or(cfg.words("title"), cfg.words("title", cmp.Or(p.Lang, "en"))), cfg.words("description")
	p.setRepo(cfg.str("editLink", "baseUrl"))
	for _, redirect := range astro.get("redirects").list() {
		p.addRedirect(redirect.pos, redirect.key, cmp.Or(redirect.str(), redirect.str("destination")))
	}
	p.addBase(astro.str("base"))
	for _, locale := range cfg.get("locales").list() {
		if locale.key != "root" {
			p.Locales = append(p.Locales, Locale{locale.key, config.Locale{Lang: locale.str("lang"), Label: locale.words("label"), Dir: locale.str("dir")}})
		}
	}
	p.Nav = withRest(starlightNav(cfg.get("sidebar")), cfg.get("sidebar"))
	return true
}

func starlightNav(list *value) (entries []config.NavEntry) {
	for _, item := range list.list() {
		entry := config.NavEntry{
			Pos: item.pos, Label: item.words("label"), Labels: map[string]string{}, Link: cmp.Or(item.str(), item.str("slug"), item.str("link")),
			Folder: item.str("autogenerate", "directory"), Children: starlightNav(item.get("items")),
		}
		for _, label := range item.get("translations").list() {
			entry.Labels[label.key] = label.words()
		}
		entries = append(entries, entry)
	}
	return entries
}
