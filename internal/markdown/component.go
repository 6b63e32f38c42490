package markdown

import (
	"bytes"
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
	"golang.org/x/net/html/atom"

	"sitegen/internal/mdtext"
)

// A role is what something in angle brackets turns out to be.
type role int

const (
	element   role = iota // HTML, which is passed on
	component             // JSX or Vue, which is read here
	prose                 // such as the <T> of List<T>, or <your-token>
)

func (p *page) roleOf(t tag) role {
	lower := strings.ToLower(t.name)
	paired := t.closing || t.selfClosed || p.hasCloser(t.name)
	isHTML := atom.Lookup([]byte(lower)) != 0
	switch {
	case p.in.Generated:
		return element
	case t.name == "template" && p.options.Flavor == VitePress:
		return component
	case t.name[0] >= 'a' || isHTML && t.name == strings.ToUpper(t.name):
		if paired || t.hasValue() || needsNoCloser(lower) && !slices.ContainsFunc(t.attrs, isWord) {
			return element
		}
	case paired:
		return component
	}
	return prose
}

func (t tag) hasValue() bool {
	return slices.ContainsFunc(t.attrs, func(a attr) bool { return a.value.end > 0 || a.expression })
}

// isWord reports whether an attribute without a value is no switch of HTML, but a word as in <table name>.
func isWord(a attr) bool {
	return !slices.Contains([]string{"checked", "disabled", "hidden", "markdown", "noshade", "nowrap", "readonly", "required"}, a.name)
}

func needsNoCloser(name string) bool {
	return isVoid(name) || slices.Contains([]string{"p", "li", "dt", "dd", "tr", "td", "th", "thead", "tbody", "div", "table"}, name)
}

func isVoid(name string) bool {
	return slices.Contains([]string{"br", "hr", "img", "input", "wbr", "source", "track", "col", "area", "embed", "link", "meta"}, name)
}

// hasCloser reports whether the page has a closing tag of that name outside code.
func (p *page) hasCloser(name string) bool {
	if p.closers == nil {
		p.closers = map[string]bool{}
		for run := range runs(p.src) {
			for i := run.start; run.kind == inProse && i < run.end; i++ {
				if p.src[i] == '<' && p.src[i+1] == '/' {
					if t, ok := scanTag(p.src[:run.end], i); ok {
						p.closers[t.name] = true
					}
				}
			}
		}
	}
	return p.closers[name]
}

// plainName returns a component's name in lower case, and a shortcode's without its mark.
func (t tag) plainName() string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(t.name, shortcodeMark), "-", ""))
}

// ownText returns what a component with nothing inside it most likely shows.
func (t tag) ownText() string { return t.get("title", "label", "text") }

// anchor returns the id that a component would give its element. Without content, an id mostly names a thing to show.
func (t tag) anchor() string {
	if t.selfClosed && t.plainName() != "anchor" {
		return ""
	}
	return t.get("id")
}

var lightSource = regexp.MustCompile(`\blight:\s*([^,}\n]+)`)

// withLightSource gives Docusaurus's image for each colour scheme one address.
func (t tag) withLightSource() tag {
	sources, _ := t.find("sources")
	if match := lightSource.FindStringSubmatch(sources.raw); match != nil {
		t.attrs = append(slices.Clip(t.attrs), attr{name: "src", raw: match[1], expression: true})
	}
	return t
}

// blockFor returns the construct that a component stands for, or nil.
func blockFor(t tag) *block {
	b := &block{label: t.get("title", "label", "summary", "header", "tabName", "name")}
	switch name := t.plainName(); name {
	case "note", "tip", "info", "important", "warning", "caution", "danger", "check":
		b, _ = calloutNamed(name)
		b.label = cmp.Or(t.get("title"), b.label)
	case "aside", "admonition", "callout", "alert", "hint", "notice", "pageinfo":
		kind := t.get("type", "variant", "color", "style", "_0")
		if strings.ContainsAny(kind, "#(:") {
			kind = "" // a colour or CSS names no kind
		}
		b, _ = calloutNamed(kind)
		b.label = cmp.Or(t.get("title"), b.label)
	case "tabs", "codegroup", "tabpane", "tabgroup":
		b = &block{construct: tabs, tabLabels: listedLabels(t)}
	case "tab", "tabs.tab", "tabitem", "codegroupitem", "view":
		b.construct = tab
	case "accordion", "expandable", "details", "expand":
		b.construct, b.label = details, cmp.Or(b.label, t.get("_0"), "Details")
		b.expanded, b.lead = t.is("defaultOpen") || t.is("open"), t.get("description")
	case "steps", "stepper":
		b = &block{construct: steps}
	case "step":
		b.construct = step
		b.number, _ = strconv.Atoi(t.get("stepNumber"))
	case "cardgrid", "cardgroup", "cards", "columns":
		b = &block{construct: cards}
	case "card", "linkcard", "tile":
		b.construct, b.href, b.lead = card, t.get("href", "link"), t.get("description", "subtitle")
	case "paramfield", "responsefield":
		b.construct, b.label, b.badges = field, t.get("name", "path", "query", "body", "header"), fieldBadges(t)
	case "frame":
		b.construct, b.label, b.lead = frame, t.get("caption"), t.get("hint")
	case "filetree", "tree":
		b = &block{construct: fileTree}
	case "tree.folder", "tree.file":
		b.construct = treeEntry
	case "update":
		b.lead = t.get("description")
	case "accordiongroup", "requestexample", "responseexample", "panel", "column", "fragment", "template", "clientonly",
		"browserwindow", "tocinline", "doccardlist", "children", "contentref":
	default:
		return nil
	}
	return b
}

func fieldBadges(t tag) []string {
	var badges []string
	if kind := t.get("type"); kind != "" {
		badges = append(badges, kind)
	}
	for _, name := range []string{"path", "query", "body", "header", "required", "deprecated"} {
		if t.is(name) {
			badges = append(badges, name)
		}
	}
	if a, _ := t.find("default"); a.raw != "" {
		badges = append(badges, "default: "+cmp.Or(a.text(), oneLine(a.raw)))
	}
	for _, name := range []string{"pre", "post"} {
		labels, _ := t.find(name)
		badges = append(badges, listItems(labels.raw)...)
	}
	return badges
}

func isInline(t tag) bool {
	return slices.Contains([]string{"badge", "icon", "tooltip", "link", "linkbutton", "button", "image", "img", "themedimage", "kbd", "youtube", "liteyoutubeembed"}, t.plainName())
}

// openComponent reads a component that starts a line (MDX, Vue, and shortcodes once rewritten).
func (p *page) openComponent(at cursor) ast.Node {
	if p.mdx && (string(at.text) == "<>" || string(at.text) == "</>") {
		return newLeaf(at, at.end, "")
	}
	t, ok := scanTag(p.src, at.start)
	if !ok || p.roleOf(t) != component {
		return nil
	}
	rest := bytes.TrimSpace(p.src[t.end:p.lineEnd(t.end)])
	if isInline(t) {
		return p.openButton(at, t, len(rest) == 0)
	}
	closesHere := endsElement(rest, t.name)
	if t.closing {
		if len(rest) > 0 && rest[0] != '<' {
			return nil
		}
		return (&block{}).openForRestOfLine(at, t.end)
	}
	b := blockFor(t)
	if len(rest) > 0 && !closesHere && (b == nil || bytes.Contains(rest, []byte("</"+t.name+">"))) {
		return nil // it is part of a sentence
	}
	if b == nil {
		if len(rest) > 0 && at.inParagraph() {
			return nil
		}
		p.unknownTag(t, at.start)
		b = &block{label: t.get("title", "label", "caption"), href: t.get("href")}
	}
	b.id = t.anchor()
	if b.construct == tab {
		b.label = cmp.Or(b.label, listedLabel(at.parent, t.get("value")), t.get("value", "_0", "lang"), "Tab")
	}
	b.ending, b.tagName, b.onLastLine = atTag, t.name, closesHere || t.selfClosed
	return b.open(at, scanWhile(p.src, t.end, func(c byte) bool { return c == ' ' || c == '\t' }), markedCaption(t, b))
}

// markedCaption returns the range of a frame's caption if that has a link or bold text.
func markedCaption(t tag, b *block) span {
	a, _ := t.find("caption")
	if b.construct != frame || b.lead != "" || a.expression || strings.Contains(a.raw, "\n") || !containsAny([]byte(a.raw), "](", "**") {
		return span{}
	}
	return a.value
}

// openButton reads a link component whose tags and text have lines of their own.
func (p *page) openButton(at cursor, t tag, endsLine bool) ast.Node {
	label, _, closed := bytes.Cut(p.src[t.end:min(len(p.src), t.end+1000)], []byte("</"+t.name+">"))
	b := &block{label: oneLine(string(label)), href: t.get("href", "to")}
	if !endsLine || t.selfClosed || !closed || b.href == "" || bytes.ContainsAny(label, "<`*[") {
		return nil
	}
	return b.openForRestOfLine(at, t.end+len(label)+len(t.name)+3)
}

func (p *page) unknownTag(t tag, offset int) {
	if name, ok := strings.CutPrefix(t.name, shortcodeMark); ok {
		p.unknown(p.pos(offset), "shortcode "+name)
	} else {
		p.unknown(p.pos(offset), "component <"+t.name+">")
	}
}

// parseJSX reads a tag within a line that is JSX and so not HTML to CommonMark.
func (p *page) parseJSX(parent ast.Node, _ []byte, start int) (ast.Node, int) {
	t, ok := scanTag(p.src[:blockEnd(parent)], start)
	if !ok || p.roleOf(t) == prose || p.roleOf(t) == element && !p.mdx && p.options.Flavor != VitePress {
		return nil, 0
	}
	if t.inQuote && p.roleOf(t) == element {
		return nil, 0 // goldmark reads it without the quote's marks
	}
	return ast.NewRawHTML(text.NewMultiLineValueFromIndex(text.NewIndex(start, t.end), text.IdentityDecoder)), t.end
}

// An openTag is a component within a line, with what its closing tag turns into.
type openTag struct{ name, html, twin string }

// inlineComponent returns the forms of a component's tag within a line, or within HTML.
func (p *page) inlineComponent(t tag, offset int) (html, twin string) {
	if t.closing {
		last := len(p.openTags) - 1
		if last < 0 || p.openTags[last].name != t.name {
			return "", ""
		}
		closer := p.openTags[last]
		p.openTags = p.openTags[:last]
		return closer.html, closer.twin
	}
	closer, label := openTag{name: t.name}, ""
	switch href := t.get("href", "to"); t.plainName() {
	case "icon":
		label = t.get("label") // it has one where it is more than ornament
	case "badge":
		if label = t.get("text", "content", "_0"); label != "" || !t.selfClosed {
			html, twin, closer.html, closer.twin = `<span class="badge">`, "(", "</span>", ")"
		}
	case "kbd":
		html, twin, closer.html, closer.twin = "<kbd>", "<kbd>", "</kbd>", "</kbd>"
	case "youtube", "liteyoutubeembed":
		video := "https://www.youtube.com/watch?v=" + url.QueryEscape(t.get("id", "videoid", "_0"))
		html, twin, closer.html, closer.twin = `<a href="`+video+`">`, "[", "</a>", "]("+video+")"
		label = cmp.Or(t.get("title"), "YouTube")
	case "tooltip":
		if tip := strings.TrimPrefix(t.get("headline")+": "+t.get("tip"), ": "); tip != "" {
			closer.html, closer.twin = " ("+escapeHTML(tip)+")", " ("+mdtext.Escape(tip)+")"
		}
	case "image", "img", "themedimage":
		if src := p.addressIn(t.withLightSource(), "src", "img"); src != "" {
			link, alt := hole(holeLink, p.addLink(offset, src, mdtext.Destination(src), true)), t.get("alt")
			html, twin = `<img src="`+link+`" alt="`+escapeHTML(alt)+`">`, "!["+mdtext.Escape(alt)+"]("+link+")"
		}
	default:
		title := t.get("title")
		if b := blockFor(t); b != nil {
			title = b.label
		} else if !isInline(t) {
			p.unknownTag(t, offset)
		}
		if t.selfClosed {
			label = t.ownText()
		} else if title != "" && href == "" {
			label = title + " "
			if offset > 0 && p.src[offset-1] == '>' {
				html, twin = " ", " "
			}
		}
		if href != "" {
			link := hole(holeLink, p.addLink(offset, href, mdtext.Destination(href), false))
			html, twin, closer.html, closer.twin = `<a href="`+link+`">`, "[", "</a>", "]("+link+")"
		}
		if id := t.anchor(); id != "" {
			p.doc.Anchors = append(p.doc.Anchors, id)
			html, twin = anchorTag(id)+html, anchorTag(id)+twin
		}
	}
	html, twin = html+escapeHTML(label), twin+mdtext.Escape(label)+label[len(strings.TrimRight(label, " ")):]
	if t.selfClosed {
		return html + closer.html, twin + closer.twin
	}
	p.openTags = append(p.openTags, closer)
	return html, twin
}

// addressIn returns the address in the first of the named attributes, which may be an imported file.
func (p *page) addressIn(t tag, names ...string) string {
	for _, name := range names {
		if a, found := t.find(name); found {
			return cmp.Or(a.text(), p.imports[strings.TrimSuffix(strings.TrimSpace(a.raw), ".src")])
		}
	}
	return ""
}
