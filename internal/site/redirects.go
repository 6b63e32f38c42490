package site

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/site/foreign"
)

// A redirectTable holds the old addresses of a site.
type redirectTable struct {
	byFrom map[string]*rule // by oldName
	all    []*rule
	kept   []*rule // those that lead somewhere
}

// A rule is one old address.
type rule struct {
	foreign.Redirect
	path     string
	to       destination
	strict   bool // the owner wrote it for sitegen, so a conflict is a mistake
	resolved bool
}

// oldName returns the one name that every spelling of an old address has.
func oldName(name string) string {
	name = strings.TrimSuffix(asFolder(stem(name)), "/")
	if slices.Contains([]string{"index", "_index", "README"}, path.Base(name)) {
		return parent(name)
	}
	return name
}

// collectRedirects gathers the old addresses of the config, of the pages and of another tool.
func (a *assembler) collectRedirects() {
	a.redirects.byFrom = map[string]*rule{}
	var rules []rule
	for _, from := range slices.Sorted(maps.Keys(a.Config.Redirects)) {
		redirect := foreign.Redirect{Pos: a.Config.Pos("redirects." + from), From: from, To: a.Config.Redirects[from]}
		rules = append(rules, rule{Redirect: redirect, strict: true})
	}
	for _, locale := range a.site.Locales {
		for _, page := range locale.Pages {
			rules = append(rules, a.aliases(page)...)
		}
	}
	for _, redirect := range a.Layout.project.Redirects {
		rules = append(rules, rule{Redirect: redirect})
	}
	var patterns []rule
	for _, r := range rules {
		if strings.HasSuffix(r.From, "*") {
			patterns = append(patterns, r)
		} else {
			a.addRule(r)
		}
	}
	for _, pattern := range patterns {
		a.expand(pattern)
	}
}

// aliases returns the old addresses that a page has by its front matter, or by the folder of the default language.
func (a *assembler) aliases(page *Page) (rules []rule) {
	if page.Fallback != nil {
		return nil
	}
	flavor, locale := a.Layout.Flavor, page.Locale
	add := func(from string, strict bool) {
		pos := diag.Pos{File: page.File, Line: page.Doc.Meta.Lines["aliases"]}
		rules = append(rules, rule{Redirect: foreign.Redirect{Pos: pos, From: from}, to: destination{page: page}, strict: strict})
	}
	for _, alias := range page.Doc.Meta.Aliases {
		if flavor == markdown.Hugo && !strings.HasPrefix(alias, "/") || strings.HasPrefix(alias, ".") {
			alias = path.Join(parent(strings.TrimSuffix(page.Path, "/")), alias)
		} else if flavor == markdown.Hugo && !strings.HasPrefix(alias, "/"+locale.Prefix) {
			alias = locale.Prefix + alias
		}
		add(alias, flavor == markdown.GitHub)
	}
	if locale.Prefix == "" && flavor != markdown.Hugo && flavor != markdown.MkDocs && strings.HasPrefix(page.Name, locale.folder+"/") {
		add(config.EscapePath(locale.folder+"/"+page.Path), false)
	}
	return rules
}

// expand turns "old/*" = "new/*" into a rule for each page under new/, since a static host has no patterns.
func (a *assembler) expand(pattern rule) {
	from := strings.TrimSuffix(pattern.From, "*")
	to, ok := strings.CutSuffix(pattern.To, "*")
	if !ok || isOutside(to) {
		if pattern.strict {
			a.problems.Add(diag.New(diag.Mistake, pattern.Pos, "a redirect from %q needs a folder of this site to lead to", pattern.From).
				WithHint(`write it like "old/*" = "new/*"`))
		}
		return
	}
	to = asFolder(cleanName(to))
	for _, locale := range a.site.Locales {
		for _, page := range locale.Pages {
			if rest, ok := strings.CutPrefix(page.Path, to); ok {
				a.addRule(rule{Redirect: foreign.Redirect{Pos: pattern.Pos, From: from + config.EscapePath(rest)}, to: destination{page: page}})
			}
		}
	}
}

// addRule keeps a rule unless its address is a page's or another rule's.
func (a *assembler) addRule(r rule) {
	from, _, fragment := splitLink(r.From)
	name := oldName(from)
	if r.path = asFolder(name); strings.HasSuffix(from, path.Base(name)+".html") {
		r.path = name + ".html"
	}
	var wrong diag.Problem
	page, other := a.byPath[name], a.redirects.byFrom[name]
	switch {
	case isOutside(r.From) || fragment != "" || !isPublishable(r.path):
		wrong = diag.New(diag.Mistake, r.Pos, "%q cannot be an old address", r.From).WithHint(`write a path of this site, like "/old/name"`)
	case other != nil && other.To == r.To && other.to == r.to, page != nil && page == r.to.page && page.Path == r.path:
		return
	case other != nil:
		wrong = diag.New(diag.Mistake, r.Pos, "the old address %q is also given at %s", r.From, other.Pos)
	case page != nil && page.Path == r.path:
		wrong = diag.New(diag.Mistake, r.Pos, "the old address %q is the address of %s", r.From, page.origin())
	case slices.ContainsFunc(a.site.Locales, func(l *Locale) bool { return l.Prefix == asFolder(name) }):
		wrong = diag.New(diag.Mistake, r.Pos, "the home page cannot be an old address").WithHint(`give the page "slug: /" to make it the home page`)
	default:
		a.redirects.byFrom[name], a.redirects.all = &r, append(a.redirects.all, &r)
		return
	}
	if r.strict {
		a.problems.Add(wrong)
	}
}

// resolveRedirects finds where each old address ends up, through any others.
func (a *assembler) resolveRedirects() {
	r := &resolver{assembler: a}
	for _, rule := range a.redirects.all {
		file := rule.path
		if strings.HasSuffix(file, "/") {
			file += "index.html"
		}
		taken := slices.ContainsFunc([]string{file, strings.TrimSuffix(rule.path, "/")}, func(name string) bool {
			return a.space.generated[name] || a.Layout.static[name] != Asset{}
		})
		if taken && rule.strict {
			a.problems.Add(diag.New(diag.Mistake, rule.Pos, "the old address %q is the address of a file", rule.From))
		}
		if r.follow(rule).found() && !taken {
			a.space.take(file)
			a.redirects.kept = append(a.redirects.kept, rule)
		}
	}
}

func (r *resolver) follow(rule *rule) destination {
	if rule.resolved || rule.to.found() {
		return rule.to
	}
	rule.resolved = true // a loop now ends here, at nothing
	if strings.HasPrefix(rule.To, "http://") || strings.HasPrefix(rule.To, "https://") {
		rule.to.url = rule.To
		return rule.to
	}
	name, query, fragment := splitLink(rule.To)
	for _, name := range r.fromRoot(within("", name)) {
		to := destination{page: r.page(name)}
		if next := r.redirects.byFrom[oldName(name)]; !to.found() && next != nil {
			to = r.follow(next)
		} else if !to.found() {
			to = r.named(name, false)
		}
		if to.file != "" {
			to.path, to.file = r.publish(to.file), ""
		}
		if to.found() {
			to.query, to.fragment = cmp.Or(query, to.query), cmp.Or(fragment, to.fragment)
			rule.to = to
			return to
		}
	}
	if !r.drafts[stem(within("", name))] {
		r.problems.Add(diag.New(diag.Flaw, rule.Pos, "the redirect from %q leads to no page %q", rule.From, rule.To))
	}
	return rule.to
}
