package markdown

import (
	"bytes"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// addLink returns the number of a new link, whose own bytes are written.
func (p *page) addLink(offset int, dest, written string, embedded bool) int {
	link := Link{Pos: p.pos(offset), Dest: strings.TrimSpace(dest), Embedded: embedded}
	if ref, ok := strings.CutPrefix(dest, refMark); ok {
		link.Dest, _ = url.PathUnescape(ref)
		link.Ref, written = true, ref
	}
	p.doc.Links, p.doc.written = append(p.doc.Links, link), append(p.doc.written, written)
	return len(p.doc.Links) - 1
}

// destination returns the hole for a Markdown destination. Links that share a definition share it.
func (p *page) destination(dest text.SingleLineValue, embedded bool) string {
	if dest.IsEmpty() {
		return ""
	}
	s := span{dest.Index().Start, dest.Index().Stop}
	n, known := p.definitions[s.start]
	if !known {
		n = p.addLink(s.start, strings.Clone(dest.Value(p.src)), p.text(s), embedded)
		p.definitions[s.start] = n
		p.replace(s, hole(holeLink, n))
	}
	p.doc.Links[n].Embedded = p.doc.Links[n].Embedded || embedded
	return hole(holeLink, n)
}

func (p *page) link(node *ast.Link, children func()) {
	p.write(`<a href="`, p.destination(node.Destination, false), `"`)
	p.linkTitle(node.Title)
	p.markReference(node, node.Reference)
	p.writeAttributes(node, html.LinkAttributeFilter)
	p.write(">")
	children()
	p.write("</a>")
}

func (p *page) image(node *ast.Image, children func()) {
	p.write(`<img src="`, p.destination(node.Destination, true), `" alt="`, escapeHTML(string(p.appendText(nil, node, withImages))), `"`)
	p.linkTitle(node.Title)
	p.markReference(node, node.Reference)
	p.writeAttributes(node, html.ImageAttributeFilter)
	p.write(">")
	p.forTwinOnly(children)
}

// forTwinOnly renders for the edits that it makes, and returns the HTML in place of keeping it.
func (p *page) forTwinOnly(render func()) string {
	start := p.Len()
	render()
	defer p.Truncate(start)
	return string(p.Bytes()[start:])
}

func (p *page) linkTitle(title text.MultiLineValue) {
	if !title.IsEmpty() {
		p.write(` title="`, escapeHTML(title.Value(p.src)), `"`)
	}
}

func (p *page) autoLink(node ast.Node, entering bool, usual func()) {
	n := node.(*ast.AutoLink)
	dest, text := n.Destination.Value(p.src), n.Label.Value(p.src)
	switch {
	case !isVersion(dest, text):
		if usual(); entering {
			p.addLink(node.Pos(), strings.Clone(dest), "", false)
		}
	case entering:
		p.write(escapeHTML(text))
	}
}

// isVersion reports whether goldmark took a package such as "debug@4.3.1" for an email address, which GitHub does not.
func isVersion(dest, text string) bool {
	return dest != text && strings.HasPrefix(dest, "mailto:") && (util.IsNumeric(text[len(text)-1]) || strings.Contains(text, "/"))
}

// finishDefinitions marks the labels of notes and links, and takes from the twin those that the page never shows.
// That is also how people write comments: "[//]: # (to do)".
func (p *page) finishDefinitions(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.LinkReferenceDefinition:
			if _, used := p.definitions[n.Destination.Index().Start]; !used && !strings.Contains(n.Destination.Str(p.src), "://") {
				end := max(n.Pos(), n.Destination.Index().Stop)
				for _, index := range n.Title.Indices() {
					end = max(end, index.Stop)
				}
				p.replace(span{n.Pos(), p.lineEnd(end)}, soft)
			} else {
				p.markLabel(label{at: p.labelStart(n.Label)})
			}
		case *east.FootnoteDefinition:
			if p.finishDefinitions(n); !p.footnotes[n.Label.Str(p.src)] {
				p.replace(span{n.Pos(), p.endOf(n)}, soft)
			} else {
				p.markLabel(label{at: n.Label.Index().Start})
			}
		case *ast.Paragraph, *ast.Heading, *east.Table:
		default:
			p.finishDefinitions(n)
		}
	}
}

var footnoteLabel = regexp.MustCompile(`\[\^([^\s\[\]]+)\](:?)`)

// matchFootnote respells a reference as its footnote is labelled. GitHub ignores the case, and goldmark does not.
func (p *page) matchFootnote(_ ast.Node, line []byte, _ int) (ast.Node, int) {
	if !bytes.HasPrefix(line, []byte("[^")) {
		return nil, 0
	}
	if p.noteLabels == nil {
		p.noteLabels = map[string][]byte{}
		for _, match := range footnoteLabel.FindAllSubmatch(p.src, -1) {
			if len(match[2]) > 0 {
				p.noteLabels[strings.ToLower(string(match[1]))] = match[1]
			}
		}
	}
	label, _, _ := bytes.Cut(line[2:min(len(line), 100)], []byte("]"))
	if defined := p.noteLabels[strings.ToLower(string(label))]; len(defined) == len(label) {
		copy(label, defined)
	}
	return nil, 0
}

func (p *page) footnoteReference(node ast.Node, entering bool, usual func()) {
	n := node.(*east.FootnoteReference)
	if entering {
		p.markLabel(label{at: n.Label.Index().Start})
	}
	if entering && !p.footnotes[n.Label.Str(p.src)] {
		p.footnotes[n.Label.Str(p.src)] = true
		p.doc.Anchors = append(p.doc.Anchors, "fn:"+strconv.Itoa(n.Index), "fnref:"+strconv.Itoa(n.Index))
	}
	usual()
}

// addFootnoteText adds the last paragraph of each footnote, which goldmark renders in a way of its own.
func (p *page) addFootnoteText(root ast.Node) {
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if n, ok := node.(*east.FootnoteDefinition); ok && p.footnotes[n.Label.Str(p.src)] && n.HasChildren() && ast.IsParagraph(n.LastChild()) {
			p.addText(p.textOf(n.LastChild()))
		}
	}
}

// endOf returns the end of the line before the block that follows a node.
func (p *page) endOf(node ast.Node) int {
	for start := node.Pos(); node != nil; node = node.Parent() {
		if next := node.NextSibling(); next != nil {
			return max(start, p.lineStart(max(0, next.Pos()))-1)
		}
	}
	return len(p.src) - 1
}
