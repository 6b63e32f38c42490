package foreign

import (
	"cmp"
	"path"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
)

func (r *reader) mkDocs(p *Project) bool {
	file := r.first(p.Home, "mkdocs", ".yml", ".yaml")
	if file == "" {
		return false
	}
	const maxParents = 8
	cfg := &value{}
	for range maxParents {
		inherited := r.read(file)
		cfg.items = append(inherited.list(), cfg.items...)
		if file = path.Join(path.Dir(file), inherited.str("INHERIT")); !r.tree.IsFile(file) {
			break
		}
	}
	p.Flavor, p.Content = markdown.MkDocs, p.file(cmp.Or(cfg.str("docs_dir"), "docs"))
	p.Title, p.Description = cfg.words("site_name"), cfg.words("site_description")
	p.Lang = cmp.Or(cfg.str("theme", "language"), cfg.str("theme", "locale"))
	p.Exclude.add(cfg.str("exclude_docs"), cfg.str("draft_docs"))
	p.Exclude.add(cfg.get("plugins").named("exclude").get("glob").texts()...)
	p.setRepo(strings.TrimSuffix(cfg.str("repo_url"), "/") + "/" + cfg.str("edit_uri"))
	if edit := cfg.str("edit_uri"); strings.Contains(edit, "://") {
		p.setRepo(edit)
	}
	for _, redirect := range cfg.get("plugins").named("redirect_maps").list() {
		p.addRedirect(redirect.pos, redirect.key, redirect.text)
	}
	p.addBase(cfg.str("site_url"))
	for _, dir := range cfg.get("markdown_extensions").named("pymdownx.snippets").get("base_path").texts() {
		p.Snippets = append(p.Snippets, p.file(dir))
	}
	labels := map[string]map[string]string{}
	for _, language := range cfg.get("plugins").named("i18n").get("languages").list() {
		folder := cmp.Or(language.str("locale"), language.key)
		if language.str("default") == "true" {
			p.Lang = folder
		}
		for _, label := range language.get("nav_translations").list() {
			if labels[label.key] == nil {
				labels[label.key] = map[string]string{}
			}
			labels[label.key][folder] = label.words()
		}
		p.Locales = append(p.Locales, Locale{folder, config.Locale{Label: language.words("name"), Nav: mkDocsNav(language.get("nav"), nil)}})
	}
	if p.Nav = mkDocsNav(cmp.Or(cfg.get("nav"), cfg.get("pages")), labels); p.Nav == nil {
		r.summary(p, "SUMMARY.md")
	}
	return true
}

// mkDocsNav reads a list of pages and of tables from a label to a page or a list.
func mkDocsNav(list *value, labels map[string]map[string]string) (entries []config.NavEntry) {
	for _, item := range list.list() {
		entry := config.NavEntry{Pos: item.pos, Label: plainLabel(item.key), Labels: labels[item.key], Children: mkDocsNav(item, labels)}
		switch text := item.str(); {
		case item.key == "" && text == "":
			entries = append(entries, entry.Children...)
			continue
		case strings.HasPrefix(text, "..."):
			entry.Folder = "."
		case strings.HasSuffix(text, "/") && text[0] != '/' && !strings.Contains(text, ":"):
			entry.Folder = text
		default:
			entry.Link = text
		}
		entries = append(entries, entry)
	}
	return entries
}
