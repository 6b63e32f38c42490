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

var colonsOpener = regexp.MustCompile(`^(:{3,})[ \t]*\{?([A-Za-z][\w-]*)\}?(?:\[(.*)\](\{.*\})?|(\{.*\})|[ \t]+(.*?)(\{ *(?:(?:open|no-title|[#.][\w-]+|[\w-]+=(?:"[^"]*"|[\w-]+)) *)+\})?)?$`)

// colonsOption is one of the things in braces after a block's name or title.
var colonsOption = regexp.MustCompile(`[{ ](?:#([^\s}]+)|title="([^"]*)"|(open)\b|[\w-]+="[^"]*")`)

// openColons reads ":::tip[Title]" and "::: tip Title" (Docusaurus, Starlight, VitePress).
func (p *page) openColons(at cursor) ast.Node {
	if len(at.text) >= 3 && len(bytes.Trim(at.text, ":")) == 0 {
		return newLeaf(at, at.end, "") // a closer too many
	}
	match := colonsOpener.FindSubmatchIndex(at.text)
	if match == nil {
		return nil
	}
	b, name := p.blockNamed(at, ":::", at.group(match, 2)), at.group(match, 3, 6)
	b.ending, b.marks = atMarks, p.text(at.group(match, 1))
	options := at.group(match, 4, 5, 7)
	for _, option := range colonsOption.FindAllSubmatchIndex(p.src[options.start:options.end], -1) {
		value := func(n int) span { return span{options.start + option[2*n], options.start + option[2*n+1]} }
		switch {
		case option[2] >= 0:
			b.id = p.text(value(1))
		case option[4] >= 0 && name.start == name.end:
			name = value(2)
		case option[6] >= 0:
			b.expanded = true
		}
	}
	if text, closed := strings.CutSuffix(p.text(name), " "+b.marks); closed {
		b.ending, name.end = atOnce, name.start+len(text)
	}
	return b.open(at, at.end, name)
}

// blockNamed returns the construct that the word after ":::" or "///" stands for.
func (p *page) blockNamed(at cursor, marks string, word span) *block {
	name := strings.ToLower(p.text(word))
	if b, known := calloutNamed(name); known {
		return b
	}
	switch name {
	case "admonition":
		return &block{construct: callout}
	case "details":
		return &block{construct: details, label: "Details"}
	case "code-group", "tabs":
		return &block{construct: tabs}
	case "tab":
		return &block{construct: tab, label: "Tab"}
	case "steps":
		return &block{construct: steps}
	case "hero":
		return &block{construct: heroBanner}
	case "raw", "v-pre", "caption", "define", "html":
	default:
		p.unknown(p.pos(at.start), "block "+marks+name)
	}
	return &block{}
}

var (
	slashesOpener = regexp.MustCompile(`^(/{3,}) +([a-z][\w-]*)(?: *\| *(.*))?$`)
	slashesOption = regexp.MustCompile(`^\n[ >]*    (\w+):(.*)`)
)

// openSlashes reads "/// note | Title", with its options on indented lines below (MkDocs).
func (p *page) openSlashes(at cursor) ast.Node {
	match := slashesOpener.FindSubmatchIndex(at.text)
	if match == nil || !p.isMkDocs() {
		return nil
	}
	b, name, end := p.blockNamed(at, "///", at.group(match, 2)), at.group(match, 3), p.lineEnd(at.end)
	for option := slashesOption.FindSubmatch(p.src[end:]); option != nil; option = slashesOption.FindSubmatch(p.src[end:]) {
		if end += len(option[0]); string(option[1]) == "type" && b.construct == callout {
			b, _ = calloutNamed(oneLine(string(option[2])))
		}
	}
	if b.construct == group {
		name = span{} // an element or an id
	}
	b.ending, b.marks = atMarks, p.text(at.group(match, 1))
	return b.open(at, end, name)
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
