package markdown

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
)

// A calloutKind is one of GitHub's five alerts.
type calloutKind int

const (
	note calloutKind = iota
	tip
	important
	warning
	caution
)

func (k calloutKind) String() string {
	return [...]string{"note", "tip", "important", "warning", "caution"}[k]
}

func (k calloutKind) mark() string { return "[!" + strings.ToUpper(k.String()) + "]" }

// calloutNamed returns the callout that a dialect's name stands for. A name that says more than
// its kind becomes the title.
func calloutNamed(name string) (b *block, known bool) {
	name = strings.ToLower(name)
	b = &block{construct: callout}
	switch name {
	case "note", "info", "", "abstract", "summary", "tldr", "todo", "question", "help", "faq", "example", "quote", "cite", "seealso":
	case "tip", "hint", "success", "check", "done":
		b.callout = tip
	case "important":
		b.callout = important
	case "warning", "warn", "attention", "deprecated":
		b.callout = warning
	case "caution", "danger", "error", "failure", "fail", "missing", "bug":
		b.callout = caution
	default:
		b.label = capitalized(name)
		return b, false
	}
	if name != b.callout.String() && name != "info" && name != "warn" {
		b.label = capitalized(name)
	}
	return b, true
}

func capitalized(word string) string {
	if first, size := utf8.DecodeRuneInString(word); size > 0 {
		return string(unicode.ToUpper(first)) + word[size:]
	}
	return ""
}

// group returns the range of the source that a pattern's first matching group of those given covers.
func (c cursor) group(match []int, groups ...int) span {
	for _, g := range groups {
		if start, end := match[2*g], match[2*g+1]; start >= 0 {
			trimmed := bytes.TrimLeft(c.text[start:end], " \t")
			start = end - len(trimmed)
			return span{c.start + start, c.start + start + len(bytes.TrimRight(trimmed, " \t"))}
		}
	}
	return span{}
}

func (p *page) text(s span) string { return string(p.src[s.start:s.end]) }

var colonsOpener = regexp.MustCompile(`^(:{3,})[ \t]*\{?([A-Za-z][\w-]*)\}?(?:\[(.*)\](?:\{.*\})?|\{.*\btitle="([^"]*)".*\}|\{.*\}|[ \t]+(.*?)(\{open\})?)?$`)

// openColons reads ":::tip[Title]" and "::: tip Title" (Docusaurus, Starlight, VitePress).
func (p *page) openColons(at cursor) ast.Node {
	if len(at.text) >= 3 && len(bytes.Trim(at.text, ":")) == 0 {
		return newLeaf(at, at.end, "") // a closer too many
	}
	match := colonsOpener.FindSubmatchIndex(at.text)
	if match == nil {
		return nil
	}
	name := strings.ToLower(p.text(at.group(match, 2)))
	b, known := calloutNamed(name)
	if !known {
		b = &block{}
		switch name {
		case "details":
			b = &block{construct: details, label: "Details", expanded: match[12] >= 0}
		case "code-group", "tabs":
			b.construct = tabs
		case "tab":
			b.construct, b.label = tab, "Tab"
		case "steps":
			b.construct = steps
		case "hero":
			b.construct = heroBanner
		case "raw", "v-pre":
		default:
			p.unknown(at.start, "block :::"+name)
		}
	}
	b.ending, b.colons = atColons, match[3]
	return b.open(at, at.end, at.group(match, 3, 4, 5))
}

var indentedOpener = regexp.MustCompile(`^(?:(!!!|\?\?\?\+?) ?([A-Za-z][\w-]*)(?:(?: +[\w-]+)* +["'](.*)["']|(?: +(?:inline|end))+| +(.*))?|===[!+]{0,2} +["'](.*)["'])$`)

// openIndented reads `!!! note "Title"`, "???" and `=== "Tab"`, whose content is indented (MkDocs).
func (p *page) openIndented(at cursor) ast.Node {
	match := indentedOpener.FindSubmatchIndex(at.text)
	if match == nil || p.in.Generated {
		return nil
	}
	name := p.text(at.group(match, 2))
	b, known := calloutNamed(name)
	if next := bytes.TrimLeft(p.src[p.lineEnd(at.end):], "\n>"); !known && !bytes.HasPrefix(next, []byte("  ")) && !bytes.HasPrefix(next, []byte("\t")) {
		return nil // only an exclamation
	}
	switch at.text[0] {
	case '?':
		b = &block{construct: details, label: capitalized(name), expanded: at.text[3] == '+'}
	case '=':
		b = &block{construct: tab, label: "Tab"}
	}
	b.ending, b.indent = atDedent, -at.indent-1
	return b.open(at, at.end, at.group(match, 3, 4, 5))
}

var alertMark = regexp.MustCompile(`^\[!([A-Za-z]+)\][+-]?(?:[ \t]+(.*))?$`)

// openAlert reads the "[!NOTE]" that makes a quote a callout (GitHub). The mark is a block of its
// own, which the quote finds as its first child.
func (p *page) openAlert(at cursor) ast.Node {
	if at.parent.Kind() != ast.KindBlockquote || at.parent.HasChildren() {
		return nil
	}
	match := alertMark.FindSubmatchIndex(at.text)
	if match == nil {
		return nil
	}
	b, known := calloutNamed(p.text(at.group(match, 1)))
	if !known {
		return nil
	}
	b.construct = alert
	return b.open(at, at.end, at.group(match, 2))
}

func (p *page) blockquote(node ast.Node, entering bool, usual func()) {
	switch mark, ok := node.FirstChild().(*block); {
	case !ok || mark.construct != alert:
		usual()
	case entering:
		p.write(`<div class="callout `, mark.callout.String(), `" role="note">`, "\n")
	default:
		p.write("</div>\n")
	}
}
