package markdown

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"sitegen/internal/mdtext"
)

// A construct is one of the few things that every dialect's blocks come down to.
// In the twin each is its title in bold and then its content; a callout is also a quote.
type construct int

const (
	group construct = iota // only its content
	callout
	alert // the first line of a quote that is a callout
	details
	tabs
	tab
	steps
	step
	cards
	card
	field
	frame
	fileTree
	treeEntry
	heroBanner
)

// element returns the construct's HTML: the tag that opens it, and the names of its own and its title's element.
func (c construct) element() (open, name, titleOpen, titleName string) {
	switch c {
	case callout:
		return `<div class="callout `, "div", `<p class="callout-title">`, "p"
	case alert:
		return "", "", `<p class="callout-title">`, "p"
	case details:
		return "<details", "details", "<summary>", "summary"
	case tab:
		return `<section class="tab"`, "section", `<p class="tab-label">`, "p"
	case field:
		return `<div class="field"`, "div", `<p class="field-name">`, "p"
	case frame:
		return `<figure class="frame"`, "figure", "<figcaption>", "figcaption"
	case step:
		return `<div class="step"`, "div", `<p class="step-title">`, "p"
	case card:
		return `<div class="card"`, "div", `<p class="card-title">`, "p"
	case treeEntry:
		return "<ul><li", "li></ul", "<span>", "span"
	case group:
		return "", "", "<p><strong>", "strong></p"
	}
	class := map[construct]string{tabs: "tabs", steps: "steps", cards: "cards", fileTree: "file-tree", heroBanner: "hero"}[c]
	return `<div class="` + class + `"`, "div", "<p><strong>", "strong></p"
}

func (c construct) twinPrefix() string {
	switch c {
	case callout:
		return "> "
	case treeEntry:
		return "  "
	}
	return ""
}

func (p *page) block(b *block, children func()) {
	if b.construct == tab {
		defer p.tabGroup(b)()
	}
	open, name, _, _ := b.construct.element()
	head := gap(b.Parent())
	if b.id != "" {
		head += anchorTag(b.id) + gap(b.Parent())
	}
	id := cmp.Or(b.id, p.impliedID(b))
	if id != "" {
		if p.doc.Anchors = append(p.doc.Anchors, id); open == "" {
			p.write(anchorTag(id))
		}
	}
	p.write(open)
	switch b.construct {
	case callout:
		p.write(b.callout.String(), `" role="note"`)
		head += "> " + b.callout.mark() + gap(b)
	case alert:
		head = b.callout.mark() + gap(b)
	case tab:
		p.write(` data-label="`, escapeHTML(p.titleText(b)), `"`)
	case step:
		numberStep(b)
	case treeEntry:
		head += "- "
	case details:
		if b.expanded {
			p.write(" open")
		}
	}
	if open != "" {
		if id != "" {
			p.write(` id="`, escapeHTML(id), `"`)
		}
		p.write(">\n")
	}

	tail := gap(b.Parent())
	switch t, hasMarkup := b.FirstChild().(*title); {
	case hasMarkup:
		bold := "**"
		if first := t.FirstChild(); first != nil && first.Kind() == ast.KindStrong || b.construct == frame {
			bold = ""
		}
		p.replace(span{b.opener.start, t.Source()[0].Start}, head+bold)
		p.replace(span{t.Source()[0].Stop, b.opener.end}, bold+gap(b))
		children()
	case b.construct == frame: // a caption follows what it names
		p.replace(b.opener, head+p.leadText(b))
		children()
		tail += p.plainTitle(b) + tail
	default:
		p.replace(b.opener, head+p.plainTitle(b)+gap(b)+p.leadText(b))
		children()
	}
	p.replace(b.closer, tail)
	if name != "" {
		p.write("</", name, ">\n")
	}
}

// impliedID returns the anchor that Mintlify gives a block by its title, if no heading or earlier block has it.
func (p *page) impliedID(b *block) string {
	if p.options.Flavor != Mintlify || b.label == "" || b.construct != field && b.construct != details && b.construct != tab && b.construct != step && b.tagName != "Update" {
		return ""
	}
	if p.implied == nil {
		p.implied = map[string]bool{}
		var root ast.Node = b
		for root.Parent() != nil {
			root = root.Parent()
		}
		p.reserveHeadings(root)
	}
	id := Mintlify.slug(b.label)
	if b.construct == field {
		id = "param-" + strings.ReplaceAll(id, "_", "-")
	}
	if p.implied[id] || p.givenIDs[id] || p.ids[id] != 0 {
		return ""
	}
	p.implied[id] = true
	return id
}

func (p *page) reserveHeadings(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindHeading {
			p.implied[githubSlug(p.textOf(node))], p.implied[Mintlify.slug(p.textOf(node))] = true, true
		} else {
			p.reserveHeadings(node)
		}
	}
}

func (p *page) titleText(b *block) string {
	if t, ok := b.FirstChild().(*title); ok {
		return p.textOf(t)
	}
	return b.label
}

// blockTitle writes a title that has markup.
func (p *page) blockTitle(t *title, children func()) {
	_, _, open, name := t.Parent().(*block).construct.element()
	p.write(open)
	children()
	p.write("</", name, ">\n")
	p.addText(p.textOf(t))
}

// plainTitle writes a block's label and returns its twin.
func (p *page) plainTitle(b *block) string {
	html, twin := escapeHTML(b.label), mdtext.Escape(b.label)
	switch {
	case twin == "" && (b.construct == callout || b.construct == alert):
		html = hole(holeCallout, int(b.callout))
	case twin == "" && b.href != "":
		html, twin = escapeHTML(b.href), mdtext.Escape(b.href)
	case twin == "":
		return ""
	case b.construct == field:
		html, twin = "<code>"+html+"</code>", mdtext.Code(b.label)
	case b.construct == step:
		twin = strconv.Itoa(b.number) + ". " + twin
	}
	if b.href != "" {
		link := hole(holeLink, p.addLink(b.opener.start, b.href, mdtext.Destination(b.href), false))
		html, twin = `<a href="`+link+`">`+html+"</a>", "["+twin+"]("+link+")"
	}
	if twin != "" && b.construct != treeEntry {
		twin = "**" + twin + "**"
	}
	if len(b.badges) > 0 {
		for _, badge := range b.badges {
			html += ` <span class="badge">` + escapeHTML(badge) + "</span>"
		}
		twin += " (" + mdtext.Escape(strings.Join(b.badges, ", ")) + ")"
	}
	_, _, open, name := b.construct.element()
	p.write(open, html, "</", name, ">\n")
	p.addText(b.label)
	return twin
}

// leadText writes the text that an attribute puts before a block's content, and returns its twin.
func (p *page) leadText(b *block) string {
	if b.lead == "" {
		return ""
	}
	p.write("<p>", escapeHTML(b.lead), "</p>\n")
	p.addText(b.lead)
	return mdtext.Escape(b.lead) + gap(b)
}

// numberStep counts from the step before, which has been written and so has its own.
func numberStep(b *block) {
	if b.number > 0 {
		return // it has its own
	}
	b.number = 1
	for before := b.PreviousSibling(); before != nil; before = before.PreviousSibling() {
		if other, ok := before.(*block); ok && other.construct == step {
			b.number = other.number + 1
			break
		}
	}
}

// within reports whether the nearest construct around a node is c.
func within(node ast.Node, c construct) bool {
	parent, ok := node.Parent().(*block)
	return ok && (parent.construct == c || parent.construct == group && within(parent, c))
}

func (p *page) table(_ ast.Node, entering bool, usual func()) {
	if entering {
		p.write(`<div class="table" tabindex="0">`)
	}
	if usual(); !entering {
		p.write("</div>\n")
	}
}

// definition makes each definition of a term an item of a list in the twin.
func (p *page) definition(node ast.Node, entering bool, usual func()) {
	if at := node.Pos(); entering && p.src[at] == ':' {
		p.replace(span{at, at + 1}, "-")
	}
	usual()
}
