package markdown

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	mdBookDirective  = regexp.MustCompile(`^(\\?)\{\{ ?#([a-z][\w-]*)(?:\s+([^}\n]*?))?\s*\}\}`)
	snippetLine      = regexp.MustCompile(`^-+8<-+[ \t]+(?:"([^"\n]+)"|'([^'\n]+)')[ \t]*(?m:$)`)
	snippetBlock     = regexp.MustCompile(`^-+8<-+[ \t]*\n((?:.*\n)*?)[ \t]*-+8<-+[ \t]*(?m:$)`)
	codeInclude      = regexp.MustCompile(`^<<<(?: +|\B)([@.\w/][^\n#{]*?)(?:#([\w.-]+))? *(?:\{((?:[\d-]|, *)*) *([^}\n]*)\})? *(?:\[([^\]\n]*)\])? *(?m:$)`)
	markdownInclude  = regexp.MustCompile(`^<!--\s*@include:\s*([^\n#{]*?)(?:#([^\s{]+))?(?:\{(\d*),(\d*)\})?\s*-->`)
	markdownFileName = regexp.MustCompile(`(?i)\.mdx?$`)
)

// directive replaces the include or shortcode at text[i], if it is one.
func (f *file) directive(i int, within runKind) {
	text, flavor := f.text[i:min(len(f.text), i+maxTag)], f.options.Flavor
	found := func(pattern *regexp.Regexp) (groups []string, whole span) {
		for _, group := range pattern.FindSubmatch(text) {
			groups = append(groups, string(group))
		}
		return groups, span{i, i + len(nth(groups, 0))}
	}
	switch isProse := within == inProse; {
	case text[0] == '\\', bytes.HasPrefix(text, []byte("{{#")), bytes.HasPrefix(text, []byte("{{ #")):
		if m, s := found(mdBookDirective); m != nil && (isProse || flavor == MdBook) {
			f.mdBook(s, m[1] != "", m[2], m[3], !isProse)
		}
	case bytes.HasPrefix(text, []byte("{{<")), bytes.HasPrefix(text, []byte("{{%")):
		if isProse || flavor == Hugo {
			f.shortcode(i, isProse)
		}
	case text[0] == '{' && isProse && f.opensComment(f.text, i):
		f.skipComment(i)
	case text[0] == '{' && isProse && f.useConstant(i):
	case text[0] == '{':
		if isProse || within == inFence && flavor == MkDocs {
			f.templateTag(i, isProse)
		}
	case text[0] == '-' && flavor == MkDocs && i > f.copied && f.text[i-1] == ';' && f.startsLine(i-1):
		f.substitute(span{i - 1, i}, "") // the mark is shown, not obeyed
	case text[0] == '-':
		if within != inSpan && (isProse || flavor == MkDocs) && f.startsLine(i) {
			if m, s := found(snippetLine); m != nil {
				f.snippets(s, m[1]+m[2], !isProse)
			} else if m, s := found(snippetBlock); m != nil {
				f.snippets(s, m[1], !isProse)
			}
		}
	case within == inFence && flavor == VitePress:
		if m, s := found(markdownInclude); m != nil {
			f.include(s, inclusion{name: m[1], part: part{region: m[2], first: m[3], last: m[4]}, inCode: true, ifFound: true})
		}
	case !isProse:
	case bytes.HasPrefix(text, []byte("<<<")):
		if m, s := found(codeInclude); m != nil && f.startsLine(i) {
			lang, _, _ := strings.Cut(m[4], ":")
			info := cmp.Or(strings.TrimSpace(lang), extensionOf(m[1])) + " [" + cmp.Or(m[5], path.Base(m[1])) + "] {" + m[3] + "}"
			f.include(s, inclusion{name: m[1], part: part{region: m[2]}, fence: strings.TrimSuffix(info, " {}")})
		}
	case bytes.HasPrefix(text, []byte("<!--")):
		if m, s := found(markdownInclude); m != nil {
			f.include(s, inclusion{name: m[1], part: part{region: m[2], first: m[3], last: m[4]}})
		} else {
			f.skipComment(i)
		}
	case text[0] == 'i':
		if m, s := found(importStatement); m != nil {
			f.addImport(m[0], m[1], m[2])
			f.copyTo(s.end)
		}
	default:
		if t, ok := scanTag(f.text, i); ok {
			f.component(t)
		}
	}
}

func extensionOf(name string) string { return cmp.Or(strings.TrimPrefix(path.Ext(name), "."), "text") }

// mdBook reads {{#include file:2:10}}, {{#include file:anchor}} and their kin.
func (f *file) mdBook(s span, escaped bool, verb, argument string, inCode bool) {
	switch known := slices.Contains([]string{"include", "rustdoc_include", "playground", "title"}, verb); {
	case known && argument == "":
	case !known: // a preprocessor's; in code and on other sites it is Handlebars
		if f.options.Flavor == MdBook && !inCode && !escaped {
			f.substitute(s, "")
			f.unknown(f.here(), "directive {{#"+verb+"}}")
		}
	case escaped:
		f.substitute(span{s.start, s.start + 1}, "")
		f.copyTo(s.end)
	case verb == "title":
		f.substitute(s, "")
	case verb == "playground":
		name, _, _ := strings.Cut(argument, " ")
		f.include(s, inclusion{name: name, fence: "rust", inCode: inCode})
	default:
		name, parts := cutParts(argument)
		f.include(s, inclusion{name: name, part: parts[0], inCode: inCode})
	}
}

// snippets reads MkDocs' --8<-- with one file, or one a line.
func (f *file) snippets(s span, names string, inCode bool) {
	first := true
	for line := range strings.Lines(names) {
		if line = strings.TrimSpace(line); line == "" || line[0] == ';' {
			continue
		}
		name, parts := cutParts(line)
		for _, selected := range parts {
			if !first {
				f.substitute(span{f.copied, f.copied}, "\n"+strings.TrimPrefix(f.marginAt(s.start), f.margin))
			}
			f.include(s, inclusion{name: name, part: selected, inCode: inCode, from: fromRoot})
			first = false
		}
	}
}
