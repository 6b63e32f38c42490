package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
)

// A textUse is what plain text is wanted for.
type textUse int

const (
	forReading textUse = iota
	withImages         // images count as their alternative text
	forSlug
	withoutLinks
)

// appendText appends the words of an inline node's children.
func (p *page) appendText(out []byte, parent ast.Node, use textUse) []byte {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			if out = append(out, n.Value.Value(p.src)...); n.SoftLineBreak() || n.HardLineBreak() {
				out = append(out, ' ')
			}
		case *ast.CodeSpan:
			out = append(out, n.Value.Value(p.src)...)
		case *ast.AutoLink:
			out = append(out, n.Label.Value(p.src)...)
		case *ast.RawHTML:
			raw := n.Value.Bytes(p.src)
			if t, ok := scanTag(raw, 0); ok && p.roleOf(t) == prose {
				out = append(out, raw...)
			} else if ok && t.name == "br" {
				out = append(out, ' ')
			} else if ok && t.selfClosed && !isInline(t) && p.roleOf(t) == component {
				out = append(out, t.ownText()...)
			}
		case *snippet:
			if use == forSlug && n.slug != "" {
				out = append(out, n.slug...)
			} else {
				out = append(out, n.plain...)
			}
		case *ast.Image:
			if use == withImages {
				out = p.appendText(out, n, use)
			}
		case *ast.Link:
			if use != withoutLinks {
				out = p.appendText(out, n, use)
			}
		default:
			out = p.appendText(out, n, use)
		}
	}
	return out
}

// textOf returns a node's words on one line.
func (p *page) textOf(node ast.Node) string {
	return oneLine(string(p.appendText(nil, node, forReading)))
}

func oneLine(text string) string {
	if !strings.Contains(text, "  ") && !strings.ContainsAny(text, "\t\n") {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(text), " ")
}

// addText adds words to the current section.
func (p *page) addText(text string) { p.plain = append(append(p.plain, text...), '\n') }

func (p *page) endSection() {
	p.doc.Sections[len(p.doc.Sections)-1].Body = string(p.plain)
	p.plain = p.plain[:0]
}

func (p *page) textBlock(node ast.Node, entering bool, usual func()) {
	if usual(); entering {
		p.plain = append(p.appendText(p.plain, node, forReading), '\n')
	}
}

func (p *page) paragraph(node ast.Node, entering bool, usual func()) {
	start := len(p.plain)
	p.textBlock(node, entering, usual)
	if entering && p.doc.Description == "" && isMainText(node) {
		sentence := firstSentence(string(p.plain[start:]))
		if p.firstWords = cmp.Or(p.firstWords, sentence); p.describes(node, sentence) {
			p.doc.Description = sentence
		}
	}
}

// describes reports whether a paragraph's first sentence can stand for the page. A row of links and
// a lone label cannot, nor can a sentence with a value that is not measured yet.
func (p *page) describes(paragraph ast.Node, sentence string) bool {
	if len(p.doc.Values) > 0 && strings.Contains(sentence, unmeasured) {
		return false
	}
	words := 0
	for word := range bytes.FieldsSeq(p.appendText(nil, paragraph, withoutLinks)) {
		if bytes.ContainsFunc(word, unicode.IsLetter) {
			words++
		}
	}
	last, _ := utf8.DecodeLastRuneInString(sentence)
	return words > 1 || words == 1 && unicode.IsPunct(last)
}

// isMainText reports whether a node is the page's own flow of text, not a part of a list, callout or tab.
func isMainText(node ast.Node) bool {
	switch parent := node.Parent().(type) {
	case *ast.Document:
		return true
	case *ast.Blockquote:
		return parent.FirstChild().Kind() != kindBlock && isMainText(parent)
	case *block:
		return (parent.construct == group || parent.construct == heroBanner) && isMainText(parent)
	}
	return false
}

var (
	sentenceEnd  = regexp.MustCompile(`[.!?؟]["”’)]* +[^\p{Ll}]|[。！？]`)
	abbreviation = regexp.MustCompile(`(?:\b(?i:e\.g|i\.e|vs|cf|mr|mrs|ms|dr|no)|\b\p{Lu})$`)
)

const maxDescription = 300

func firstSentence(text string) string {
	text = oneLine(text[:min(len(text), 8*maxDescription)])
	for _, match := range sentenceEnd.FindAllStringIndex(text, -1) {
		if text[match[0]] != '.' || !abbreviation.MatchString(text[:match[0]]) {
			if end := text[match[0]:match[1]]; strings.Contains(end, " ") {
				match[1] = match[0] + strings.Index(end, " ")
			}
			text = text[:match[1]]
			break
		}
	}
	if utf8.RuneCountInString(text) > maxDescription {
		text = string([]rune(text)[:maxDescription])
		if space := strings.LastIndex(text, " "); space > len(text)/2 {
			text = text[:space]
		}
		return text + "..."
	}
	return strings.Clone(text)
}
