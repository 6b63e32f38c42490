package prose

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"sitegen/internal/mdtext"
)

// A converter writes simple HTML as Markdown, which is what the readers of a twin expect.
type converter struct {
	failed bool // it met what Markdown has no words for
}

// asMarkdown returns sanitised HTML that has only paragraphs, lists, links, code and emphasis as Markdown.
func asMarkdown(markup string) (text string, ok bool) {
	body := &html.Node{Type: html.ElementNode, Data: "body", DataAtom: atom.Body}
	nodes, err := html.ParseFragment(strings.NewReader(markup), body)
	for _, n := range nodes {
		body.AppendChild(n)
	}
	var c converter
	text = c.blocks(body, 0)
	return text, err == nil && !c.failed
}

func (c *converter) blocks(parent *html.Node, depth int) string {
	var blocks []string
	var l line
	add := func(block string) {
		if block != "" {
			blocks = append(blocks, block)
		}
	}
	endParagraph := func() {
		add(paragraph(l.done()))
		l = line{}
	}
	for n := range parent.ChildNodes() {
		switch n.DataAtom {
		case atom.P:
			endParagraph()
			add(c.blocks(n, depth))
		case atom.Ul, atom.Ol:
			endParagraph()
			add(c.list(n, depth+1))
		default:
			c.inline(&l, n)
		}
	}
	endParagraph()
	return strings.Join(blocks, "\n\n")
}

func (c *converter) list(list *html.Node, depth int) string {
	var items []string
	for n := range list.ChildNodes() {
		if n.Type == html.TextNode && strings.TrimSpace(n.Data) == "" {
			continue
		}
		if n.DataAtom != atom.Li || list.Attr != nil || n.Attr != nil || depth > maxDepth {
			c.failed = true
			return ""
		}
		marker := "- "
		if list.DataAtom == atom.Ol {
			marker = strconv.Itoa(len(items)+1) + ". "
		}
		items = append(items, listItem(marker, c.blocks(n, depth)))
	}
	return strings.Join(items, "\n")
}

func (c *converter) inline(l *line, n *html.Node) {
	var before, after string
	switch text := onlyText(n); {
	case n.Type == html.TextNode:
		l.text.WriteString(n.Data)
		return
	case n.DataAtom == atom.Br:
		l.markup("\\\n")
		return
	case n.DataAtom == atom.Code && text != "":
		l.markup(mdtext.Code(text))
		return
	case n.DataAtom == atom.A && len(n.Attr) > 0 && n.Attr[0].Key == "href":
		before, after = "[", "]("+mdtext.Destination(n.Attr[0].Val)+")"
	case n.DataAtom == atom.B || n.DataAtom == atom.Strong || n.DataAtom == atom.I || n.DataAtom == atom.Em:
		before, after = emphasis(n, text)
	default:
		c.failed = true
		return
	}
	l.markup(before)
	for child := range n.ChildNodes() {
		c.inline(l, child)
	}
	l.markup(after)
}

// emphasis returns asterisks where they are sure to be read as emphasis, and else the element's tags.
func emphasis(n *html.Node, text string) (before, after string) {
	isEdge := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	switch {
	case text == "" || text != strings.TrimFunc(text, isEdge) || n.NextSibling != nil && n.NextSibling.Type != html.TextNode:
		return "<" + n.Data + ">", "</" + n.Data + ">"
	case n.DataAtom == atom.B || n.DataAtom == atom.Strong:
		return "**", "**"
	}
	return "*", "*"
}

// onlyText returns the text of an element that holds nothing else.
func onlyText(n *html.Node) string {
	if child := n.FirstChild; child != nil && child == n.LastChild && child.Type == html.TextNode {
		return child.Data
	}
	return ""
}
