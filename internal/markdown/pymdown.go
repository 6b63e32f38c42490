package markdown

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"sitegen/internal/mdtext"
)

// pymdownSyntax lists what is read only on MkDocs sites, since elsewhere it means something else or is plain text.
func pymdownSyntax() []parser.Option {
	return []parser.Option{
		parser.WithBlockParsers(
			blockSyntax{triggers: ":", open: (*page).openDocstring}.at(15),
			blockSyntax{triggers: "/", open: (*page).openSlashes}.at(20),
			blockSyntax{triggers: "*", open: (*page).openAbbreviation}.at(25),
		),
		parser.WithInlineParsers(
			inlineSyntax{'\\', (*page).parseEscapedMath}.at(60),
			inlineSyntax{'`', (*page).parseCodeWithLanguage}.at(70),
			inlineSyntax{'=', (*page).parseMark}.at(70),
			inlineSyntax{'^', (*page).parseMark}.at(70),
			inlineSyntax{'~', (*page).parseMark}.at(70),
		),
	}
}

func (p *page) isMkDocs() bool { return p.options.Flavor == MkDocs && !p.in.Generated }

var markSyntax = regexp.MustCompile(`^(?:==([^\s=](?:.*?\S)??)==|\^\^([^\s^](?:.*?\S)??)\^\^|\^([\pL\d+-]+)\^|~([\pL\d+-]+)~(?:[^~]|$))`)

// parseMark reads either end of ==marked==, ^^inserted^^, x^2^ and H~2~O. What lies between is Markdown.
func (p *page) parseMark(_ ast.Node, line []byte, start int) (ast.Node, int) {
	if start < p.markEnd.start || start > 0 && p.src[start-1] == '~' && line[0] == '~' {
		return nil, 0
	}
	if start == p.markEnd.start && p.markEnd.html != "" {
		return newSnippet(p.markEnd)
	}
	match := markSyntax.FindSubmatchIndex(line[:min(len(line), 1000)])
	for i, element := range []string{"mark", "ins", "sup", "sub"} {
		if match == nil || match[2*i+2] < 0 {
			continue
		}
		from, to := match[2*i+2], match[2*i+3] // the marks at each end are as long as from
		if text := line[from:to]; from == 2 && p.followsWord(start) || !isSelfContained(text) {
			break
		}
		opener, closer := "<"+element+">", "</"+element+">"
		p.markEnd = snippet{span: span{start + to, start + to + from}, html: closer, twin: closer}
		return newSnippet(snippet{span: span{start, start + from}, html: opener, twin: opener})
	}
	return nil, 0
}

// isSelfContained reports whether text leaves no code, address or tag open, which would hide what follows it.
func isSelfContained(text []byte) bool {
	count := func(mark string) int { return bytes.Count(text, []byte(mark)) }
	return count("`")%2 == 0 && count("(") == count(")") && count("<") <= count(">") && text[len(text)-1] != '\\' && count("://") <= count("](")
}

var codeWithLanguage = regexp.MustCompile("^`#![\\w+-]+ +([^`\n]+)`")

// parseCodeWithLanguage reads `#!python code`.
func (p *page) parseCodeWithLanguage(_ ast.Node, line []byte, start int) (ast.Node, int) {
	if !bytes.HasPrefix(line, []byte("`#!")) {
		return nil, 0
	}
	match := codeWithLanguage.FindSubmatch(line)
	if match == nil {
		return nil, 0
	}
	code := string(match[1])
	return newSnippet(snippet{span: span{start, start + len(match[0])}, html: "<code>" + escapeHTML(code) + "</code>", twin: "`" + code + "`", plain: code})
}

var abbreviationSyntax = regexp.MustCompile(`^\*\[([^\]]+)\] ?: *(.*)$`)

// openAbbreviation shows "*[HTML]: meaning" as a line of a glossary, if the page uses the term.
// Sites append one long list of them to every page.
func (p *page) openAbbreviation(at cursor) ast.Node {
	if !p.isMkDocs() || !bytes.HasPrefix(at.text, []byte("*[")) {
		return nil
	}
	match := abbreviationSyntax.FindSubmatch(at.text)
	if match == nil {
		return nil
	}
	term, meaning := string(match[1]), string(match[2])
	if !p.repeats(term) {
		return newLeaf(at, at.end, "")
	}
	p.replace(span{at.start, at.end}, gap(at.parent)+"**"+mdtext.Escape(term)+"**: "+mdtext.Escape(meaning)+gap(at.parent))
	return newLeaf(at, at.end, "<p><strong>"+escapeHTML(term)+"</strong>: "+escapeHTML(meaning)+"</p>\n")
}

// repeats reports whether each word of a term is in the page more than once.
func (p *page) repeats(term string) bool {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if p.words == nil {
		p.words = map[string]int{}
		for word := range strings.FieldsFuncSeq(string(p.src), isBreak) {
			p.words[word]++
		}
	}
	for word := range strings.FieldsFuncSeq(term, isBreak) {
		if p.words[word] < 2 {
			return false
		}
	}
	return true
}

var docstringSyntax = regexp.MustCompile(`^::: ([A-Za-z_]\w*(?:\.\w+)+) *(?:\n+(?:  |\t).*)*(?m:$)`)

// openDocstring reads mkdocstrings' "::: package.module" and its options. The name stands for what only Python could say.
func (p *page) openDocstring(at cursor) ast.Node {
	if !p.isMkDocs() || at.parent.Kind() != ast.KindDocument {
		return nil
	}
	match := docstringSyntax.FindSubmatch(p.src[at.start:])
	if match == nil {
		return nil
	}
	p.unknown(p.pos(at.start), "block ::: of mkdocstrings")
	name := string(match[1])
	return (&block{construct: field, label: name, id: name}).open(at, at.start+len(match[0]), span{})
}
