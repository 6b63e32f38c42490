package markdown

import (
	"bytes"
	"cmp"
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
)

// escapedID is "{#id}" as MDX has to write it.
var escapedID = regexp.MustCompile(`\s*\\\{#([^\s{}\\]+)\\?\}$`)

func (p *page) heading(node *ast.Heading, children func()) {
	p.takeWrittenID(node)
	text := p.textOf(node)
	usual := githubSlug(p.slugText(node))
	id := usual
	if given, ok := node.Attribute("id"); ok {
		id = given.Value(nil)
		delete(p.givenIDs, id)
	}
	id = p.uniqueID(cmp.Or(id, "section"))
	p.doc.Anchors = append(p.doc.Anchors, id)
	if p.isTitle(node, text) {
		p.doc.TitleID = id
		if p.keepTitleLinks(node, children) {
			return
		}
		p.replace(span{node.Pos(), p.headingEnd(node)}, gap(node.Parent()))
		if html := strings.TrimSpace(p.forTwinOnly(children)); !strings.Contains(html, "\x00") && text == p.doc.Title {
			p.doc.TitleHTML = html
		}
		return
	}

	heading := Heading{Level: node.Level, ID: id, Text: text}
	if _, given := node.Attribute("id"); given && id != usual {
		p.insert(node.Pos(), anchorTag(id)+gap(node.Parent()))
	}
	// The mark goes at the end, where it cannot hide what the line starts with.
	p.insert(p.lineEnd(node.Pos()), hole(holeHeading, len(p.doc.Headings)))
	p.endSection()
	p.doc.Headings, p.doc.Sections = append(p.doc.Headings, heading), append(p.doc.Sections, Section{Heading: heading})

	level := strconv.Itoa(node.Level)
	p.write("<h", level, ` id="`, escapeHTML(id), `"`)
	if class, ok := node.Attribute("class"); ok {
		p.write(` class="`, escapeHTML(class.Value(nil)), `"`)
	}
	p.write(">")
	if old := p.options.Flavor.slug(text); old != usual && id == usual && old != "" && p.ids[old] == 0 {
		p.ids[old] = -1 // links from outside still use the anchor that the site's earlier tool gave
		p.write(`<span id="`, escapeHTML(old), `"></span>`)
	}
	children()
	p.write(`<a class="anchor" href="#`, escapeHTML(id), `" aria-hidden="true" tabindex="-1"></a></h`, level, ">\n")
}

// hasGitHubAnchors reports whether links to the page were written for GitHub's own rendering of it.
func (p *page) hasGitHubAnchors() bool {
	return p.options.Flavor == GitHub && !p.mdx && !p.in.Generated
}

// slugText returns the words that a heading's anchor is made of. GitHub keeps the space beside a badge or a tag.
func (p *page) slugText(node *ast.Heading) string {
	text := string(p.appendText(nil, node, forSlug))
	isDialect := func(child ast.Node) bool { return child == nil || child.Kind() == kindSnippet }
	if !p.hasGitHubAnchors() || node.Attributes() != nil || isDialect(node.FirstChild()) || isDialect(node.LastChild()) {
		return strings.TrimSpace(text)
	}
	return text
}

// keepTitleLinks starts the body with the title's links, images and footnotes, such as a README's badges,
// and reports whether it has any.
func (p *page) keepTitleLinks(node *ast.Heading, children func()) bool {
	var words []ast.Node
	found := false
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch n := child.(type) {
		case *ast.Link, *ast.Image, *east.FootnoteReference:
			found = true
		case *ast.RawHTML:
			found = found || containsAny(n.Value.Bytes(p.src), "href=", "src=") && !containsAny(n.Value.Bytes(p.src), "<!--")
		default:
			words = append(words, child)
		}
	}
	if !found {
		return false
	}
	end := blockEnd(node)
	p.replace(span{node.Pos(), node.FirstChild().Pos()}, gap(node.Parent()))
	for _, word := range words {
		s, between := span{word.Pos(), end}, ""
		if next := word.NextSibling(); next != nil {
			s.end = next.Pos()
		}
		if word.PreviousSibling() != nil && word.NextSibling() != nil {
			between = " "
			node.InsertBefore(word, ast.NewText(text.NewSingleLineValueFromString(between, text.IdentityDecoder)))
		}
		p.replace(s, between)
		node.RemoveChild(word)
	}
	p.replace(span{end, p.headingEnd(node)}, gap(node.Parent()))
	p.write("<p>")
	children()
	p.write("</p>\n")
	return true
}

// takeWrittenID reads an id in the forms that MDX leaves alone: escaped, or in an HTML comment.
func (p *page) takeWrittenID(node *ast.Heading) {
	if comment, ok := node.LastChild().(*ast.RawHTML); ok && p.options.Flavor == Docusaurus {
		if match := commentedID.FindSubmatch(comment.Value.Bytes(p.src)); match != nil {
			setAttribute(node, "id", string(match[1]))
		}
	}
	last, ok := node.LastChild().(*ast.Text)
	if !ok || last.Value.IsOwned() {
		return
	}
	if raw := last.Value.Bytes(p.src); len(raw) > 0 && raw[len(raw)-1] == '}' {
		if match := escapedID.FindSubmatchIndex(raw); match != nil {
			index := last.Value.Index()
			setAttribute(node, "id", string(raw[match[2]:match[3]]))
			p.replace(span{index.Start + match[0], index.Stop}, "")
			last.Value = last.Value.WithStop(index.Start + match[0])
		}
	}
}

// uniqueID numbers a repeated id as GitHub does.
func (p *page) uniqueID(base string) string {
	id := base
	for n := max(1, p.ids[base]); p.ids[id] > 0 || p.givenIDs[id]; n++ {
		id = base + "-" + strconv.Itoa(n)
		if p.ids[base] > 0 {
			p.ids[base] = n + 1
		}
	}
	p.ids[id] = 1
	return id
}

// isTitle takes the page's title from its first heading, and reports whether that heading only
// repeats the title, which the theme and the twin's head already show.
func (p *page) isTitle(node *ast.Heading, text string) bool {
	if p.titled || !isMainText(node) || text == "" {
		return false
	}
	p.titled = true
	leads := node.Level == 1 || len(strings.TrimSpace(string(p.plain))) == 0
	if leads && (node.Level == 1 || p.options.Flavor == GitHub || !hasPeer(node)) {
		p.doc.Title = cmp.Or(p.doc.Title, text)
	}
	typed := p.text(span{node.Source()[0].Start, blockEnd(node)})
	if leads && (p.doc.Title == typed || strings.EqualFold(strings.ReplaceAll(p.doc.Title, "`", ""), strings.ReplaceAll(text, "`", ""))) {
		return true
	}
	if node.Level == 1 && p.doc.Meta.Lines["title"] > 0 {
		p.demote(node)
	}
	return false
}

// hasPeer reports whether a later heading ranks as high, so that this one names only a section.
// Other tools then take the title from their navigation.
func hasPeer(node *ast.Heading) bool {
	for next := node.NextSibling(); next != nil; next = next.NextSibling() {
		if other, ok := next.(*ast.Heading); ok && other.Level <= node.Level {
			return true
		}
	}
	return false
}

// demote makes a first heading that differs from the title a subtitle, so that the page has one title.
func (p *page) demote(node *ast.Heading) {
	node.Level = 2
	if node.HeadingKind == ast.HeadingKindATX {
		p.replace(span{node.Pos(), node.Pos() + 1}, "##")
		return
	}
	end := p.headingEnd(node)
	start := p.lineStart(end)
	p.replace(span{start + bytes.IndexByte(p.src[start:], '='), end}, "---")
}

// headingEnd returns the end of a heading's last line, which may be its underline.
func (p *page) headingEnd(node *ast.Heading) int {
	end := p.lineEnd(blockEnd(node) - 1)
	if node.HeadingKind == ast.HeadingKindSetext {
		return p.lineEnd(end + 1)
	}
	return end
}

var htmlTitle = regexp.MustCompile(`(?is)^(\s*(?:<(?:div|center)[^<>]*>\s*)*)(<h1[^<>]*>([^<>{}]+)</h1>)`)

// takeTitle reads the <h1> that a README often starts with as the page's first heading.
func (r *rawText) takeTitle() {
	if r.titled {
		return
	}
	if match := htmlTitle.FindSubmatchIndex(r.text); match != nil && match[3] == 0 || match != nil && r.doc.Title == "" {
		text := oneLine(html.UnescapeString(string(r.text[match[6]:match[7]])))
		if r.titled, r.doc.Title = true, cmp.Or(r.doc.Title, text); r.doc.Title == text {
			r.doc.TitleID = r.uniqueID(cmp.Or(githubSlug(text), "section"))
			r.doc.Anchors = append(r.doc.Anchors, r.doc.TitleID)
			r.drop(span{match[4], match[5]}, "")
		}
	}
}

var htmlHeading = regexp.MustCompile(`(?is)^<h[1-6][^<>]*>(.*?)</h[1-6]>`)

// nameHeading gives a heading in HTML the anchor that GitHub gives it, which a README may link to.
func (r *rawText) nameHeading(t tag, name string) {
	if len(name) != 2 || name[0] != 'h' || t.closing || t.is("id") || !r.hasGitHubAnchors() {
		return
	}
	if match := htmlHeading.FindSubmatch(r.text[t.start:min(len(r.text), t.start+1000)]); match != nil {
		if slug := githubSlug(oneLine(html.UnescapeString(string(anyTag.ReplaceAll(match[1], nil))))); slug != "" {
			id, at := r.uniqueID(slug), t.start+len("<h1")
			r.doc.Anchors = append(r.doc.Anchors, id)
			r.change(span{at, at}, ` id="`+escapeHTML(id)+`"`, "")
		}
	}
}
