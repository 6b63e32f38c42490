package foreign

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
)

func (r *reader) mintlify(p *Project) bool {
	file := r.first(p.Home, "docs mint", ".json")
	// Other programs write a docs.json too.
	if text, _ := r.tree.ReadText(file, maxSize); !bytes.Contains(text, []byte(`"navigation"`)) {
		return false
	}
	cfg := r.read(file)
	p.Flavor, p.Content, p.Title, p.Description = markdown.Mintlify, p.Home, cfg.words("name"), cfg.words("description")
	p.Exclude.add("/snippets/", "/README.md", "/LICENSE.md", "/CHANGELOG.md", "/CONTRIBUTING.md")
	if ignore := p.file(".mintignore"); r.tree.IsFile(ignore) {
		p.Exclude.add(string(r.text(ignore)))
	}
	wildcard := regexp.MustCompile(`:\w+\*$`)
	for _, redirect := range cfg.get("redirects").list() {
		p.addRedirect(redirect.pos, wildcard.ReplaceAllString(redirect.str("source"), "*"), wildcard.ReplaceAllString(redirect.str("destination"), "*"))
	}
	if spec := cfg.named("openapi"); spec != nil {
		p.Spec = spec.pos
	}
	p.Nav = mintlifyNav(cfg.get("navigation"))
	for i, language := range cfg.get("navigation", "languages").list() {
		folder, nav := language.str("language"), mintlifyNav(language)
		lang := cmp.Or(map[string]string{"cn": "zh", "jp": "ja"}[folder], folder)
		if first := language.named("pages").find(func(v *value) bool { return v.key == "" && v.text != "" }); first != nil && !r.tree.IsDir(p.file(folder)) && i > 0 {
			folder, _, _ = strings.Cut(strings.TrimPrefix(first.text, "/"), "/")
		}
		if i == 0 || language.str("default") == "true" {
			p.Lang = lang
		}
		p.Locales = append(p.Locales, Locale{folder, config.Locale{Lang: lang, Nav: nav}})
	}
	for len(p.Nav) == 1 && p.Nav[0].Link == "" && len(p.Nav[0].Children) > 0 && p.Nav[0].Children[0].Link == "" {
		p.Nav = p.Nav[0].Children // a single tab or version
	}
	return true
}

// mintlifyNav reads what is in a division of any kind. The kinds nest in any order.
func mintlifyNav(division *value) (entries []config.NavEntry) {
	kinds := []string{"pages", "groups", "tabs", "anchors", "dropdowns", "versions", "products", "menu"}
	for _, item := range division.list() {
		switch {
		case slices.Contains(kinds, item.key):
			entries = append(entries, mintlifyNav(item)...)
		case item.key == "languages" && len(item.items) > 0:
			entries = append(entries, mintlifyNav(item.items[0])...)
		case item.key != "", item.str("hidden") == "true", strings.Contains(item.text, " /"): // the last is an operation of a spec
		default:
			label := cmp.Or(item.words("group"), item.words("tab"), item.words("anchor"), item.words("dropdown"), item.words("version"), item.words("product"), item.words("item"))
			entries = append(entries, config.NavEntry{
				Pos: item.pos, Label: label, Link: cmp.Or(item.text, item.str("root"), item.str("href")), Children: mintlifyNav(item),
			})
		}
	}
	return entries
}
