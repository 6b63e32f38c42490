package hosts

import (
	"slices"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
)

// requestLookups read a request: which page it names, and in which form.
func (s *site) requestLookups() []lookup {
	return slices.Concat([]lookup{{
		name: "path", source: "{uri}", rules: s.pathRules(), otherwise: "/.hidden",
		about: "The path within the site. No name in it starts with a dot or holds a backslash, so it cannot lead out.",
	}, {
		name: "route", source: "{path}", rules: s.routeRules(),
		about: "The form that the address fixes, if any, and the page.",
	}, {
		name: "stem", source: "{route}", rules: []rule{like(`^\w*:(?P<s>.*)`, "{s}")}, about: "The page, as /guide/setup.",
	},
		s.twinLookup("markdown", ".md", func(p output.Page) string { return p.Markdown }),
		s.twinLookup("json", ".json", func(p output.Page) string { return p.JSON }),
	}, acceptLookups(), []lookup{{
		name: "wanted", source: "{route} {choice}", about: "The address outranks Accept.",
		rules: []rule{like(`^(?P<f>\w+):`, "{f}"), like(` (?P<f>\w+)$`, "{f}")},
	}, {
		name: "form", source: "{wanted} {agent}", about: "AI fetchers get Markdown where Accept leaves it open, and one of them only as text/plain.",
		rules: []rule{
			like(`^(?:open|markdown) .*`+literal(negotiate.PlainTextFetcher), "text"),
			like(`^open .*`+anyOf(negotiate.Fetchers()...), "markdown"), like(`^open`, "html"), like(`^(?P<f>\w+)`, "{f}"),
		},
	}})
}

// Homes returns the addresses of the home page that are not below the sub-path, such as /docs.md.
func (s *site) Homes() (addresses []string) {
	for _, alias := range negotiate.Aliases() {
		if s.Base != "" && !strings.HasPrefix(alias.Suffix, "/") {
			addresses = append(addresses, s.Base+alias.Suffix)
		}
	}
	return addresses
}

func (s *site) pathRules() []rule {
	var rules []rule
	for _, home := range s.Homes() {
		file := map[negotiate.Form]string{negotiate.Markdown: "index.md", negotiate.JSON: "index.json"}[negotiate.Asked(home)]
		rules = append(rules, like("^"+literal(home)+"$", "/"+file))
	}
	return append(rules, like("^"+literal(s.Base)+`(?P<p>(?:/\.well-known)?(?:/[^./\x5C][^/\x5C]*)*(?:/|/\.md)?)$`, "{p}"))
}

// routeRules take off the longest ending of an alias, but for pages whose own names end like one.
func (s *site) routeRules() []rule {
	endings := map[negotiate.Form][]string{}
	for _, alias := range negotiate.Aliases() {
		endings[alias.Form] = append(endings[alias.Form], alias.Suffix)
	}
	var stems []string
	note := func(path string) {
		if stem := stemOf(path); negotiate.Asked(stem) != negotiate.None || strings.HasSuffix(stem, ".html") || strings.HasSuffix(stem, "/index") {
			stems = append(stems, literal(stem))
		}
	}
	for _, p := range s.Pages {
		note(p.Path)
	}
	for _, redirect := range s.Redirects {
		note(oldPath(redirect))
	}
	var rules []rule
	for _, stem := range append(stems, ".*?") {
		for _, form := range []negotiate.Form{negotiate.Markdown, negotiate.JSON, negotiate.None} {
			rules = append(rules, like("^(?P<s>"+stem+")"+anyOf(endings[form]...)+"$", form.String()+":{s}"))
		}
	}
	return rules
}

func stemOf(path string) string { return strings.TrimSuffix("/"+path, "/") }

// oldPath returns the page that a redirect is from, though it be written as "old/name.html".
func oldPath(redirect output.Redirect) string { return strings.TrimSuffix(redirect.From, ".html") }

// twinLookup finds a page's twin: beside its folder, or in it where that name was taken.
func (s *site) twinLookup(name, extension string, file func(output.Page) string) lookup {
	l := lookup{name: name, source: "{stem}/", otherwise: "{stem}" + extension, about: "Its twin in " + extension + "."}
	for _, p := range s.Pages {
		if stem := stemOf(p.Path); "/"+file(p) != stem+extension {
			l.rules = append(l.rules, like("^(?P<s>"+literal(stem)+")/$", "{s}/index"+extension))
		}
	}
	return l
}

// answerLookups choose the answer. They need {found}, in which the host has put x if {path} is a
// file, p if {stem}/index.html is, and t if {markdown} is.
func (s *site) answerLookups() []lookup {
	how := lookup{name: "how", source: "{found} {form} {route} {path}", otherwise: "missing", about: "What kind of answer it is.", rules: []rule{
		like(`^x\w* text markdown:`, "plain"), like(`^x?pt none :.*/index\.html$|^pt none`, "refused"),
		like(`^xpt \w+ :.*/index\.html$|^pt \w+ :`, "page"), like(`^x`, "file"), like(`^pt`, "alias"),
		like(`^p .*/$`, "folder"), like(`^p \w+ :[\w/.-]+ `, "slash"),
	}}
	if s.Host == config.Sitegen { // a page may have the name of a door
		how.rules = slices.Insert(how.rules, 0, like(`^\w* \w+ :\S* /(?:mcp|a2a|healthz)$`, "missing"))
	}
	file := lookup{name: "file", source: "{how} {form}", otherwise: "{path}", about: "The file to send.", rules: []rule{
		is("missing html", "/404.html"), is("missing markdown", "/"+dir+"404.md"), is("missing json", "/"+dir+"404.json"),
		is("missing text", "/"+dir+"404.txt"), is("missing none", "/"+dir+"404.txt"), is("refused none", "/"+dir+"406.txt"),
	}}
	for i, form := range forms() {
		path := []string{"{stem}/index.html", "{markdown}", "{json}", "{markdown}"}[i]
		file.rules = append(file.rules, is("page "+form.String(), path), is("alias "+form.String(), path), is("folder "+form.String(), "{stem}/index.html"))
	}
	file.rules = append(file.rules, is("folder none", "{stem}/index.html"))
	const answer = "{how} {form} {file}"
	return []lookup{how, file, {
		name: "moved", source: "{how} {route} {query}", rules: s.redirectRules(), about: "Where an old address leads.",
	}, {
		name: "label", source: answer, about: "Where a file's extension does not tell its type.",
		rules: []rule{like(`^(?:plain|page|alias) text`, "plain"), like(`^file \w+ /`+literal(negotiate.APICatalog)+"$", "catalog")},
	}, {
		name: "vary", source: answer, otherwise: negotiate.VaryCompressed,
		rules: []rule{like(`^(?:page|refused|missing)`, negotiate.VaryNegotiated), like(`\.md$`, negotiate.VaryMarkdown)},
	}, {
		name: "cache", source: answer, otherwise: negotiate.CacheDefault, rules: []rule{
			like(`^page html`, negotiate.CacheDefault), like(`^(?:page|refused|missing)`, negotiate.CachePrivate),
			like(`^file \w+ /`+literal(negotiate.ImmutableDir), negotiate.CacheImmutable),
		},
	}, {
		name: "origins", source: "{file}", otherwise: "*", rules: []rule{like(`\.html$`, "")}, about: "Any origin may read what is for programs.",
	}}
}

func (s *site) redirectRules() []rule {
	const query = ` (?P<q>\?\S*)?$` // as it was sent, so nothing unescaped reaches Location
	rules := []rule{like(`^slash :(?P<s>[\w/.-]+)`+query, address(s.EscapedBase)+"{s}/{q}"), like(`^(?:file|plain|page|alias)`, "")}
	for _, redirect := range s.Redirects {
		for i, to := range []string{redirect.HTML, redirect.Markdown, redirect.JSON} {
			to, fragment, hasFragment := strings.Cut(address(to), "#")
			if !strings.Contains(to, "?") {
				to += "{q}"
			}
			if hasFragment {
				to += "#" + fragment
			}
			rules = append(rules, like("^missing "+[]string{"", "markdown", "json"}[i]+":"+literal(stemOf(oldPath(redirect)))+query, to))
		}
	}
	return rules
}
