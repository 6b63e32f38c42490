package markdown

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"golang.org/x/net/html/atom"
)

// A rawText is the HTML of one node, joined from its lines, on its way into both forms.
type rawText struct {
	*page
	text     []byte
	lines    []span // where each line is in the source
	offsets  []int  // where each line is in text
	copied   int    // how much of text is written
	inBlock  bool
	inCode   bool
	comments commentFinder
}

func (p *page) newRawText(lines []span, inBlock bool) *rawText {
	r := &rawText{page: p, lines: lines, inBlock: inBlock}
	for _, line := range lines {
		r.offsets = append(r.offsets, len(r.text))
		r.text = append(r.text, p.src[line.start:line.end]...)
	}
	return r
}

func (p *page) rawHTML(node *ast.RawHTML, _ func()) {
	var lines []span
	for _, index := range node.Value.Indices() {
		lines = append(lines, span{index.Start, index.Stop})
	}
	p.newRawText(lines, false).run()
}

func (p *page) htmlBlock(node *ast.HTMLBlock, _ func()) {
	var lines []span
	for _, segment := range node.Value.Segments() {
		lines = append(lines, span{segment.Start, segment.Stop})
	}
	r := p.newRawText(lines, true)
	r.takeTitle()
	r.run()
	p.endHTML(node, lines[len(lines)-1].end)
}

// endHTML puts a blank line after a block, without which plain CommonMark would read what follows as more HTML.
func (p *page) endHTML(node ast.Node, end int) {
	if next, ok := node.NextSibling().(ast.BlockNode); ok && !next.HasBlankPreviousLines() {
		p.insert(end-1, gap(node.Parent()))
	}
}

// offset returns where a byte of text is in the source.
func (r *rawText) offset(i int) int {
	line := sort.SearchInts(r.offsets, i+1) - 1
	return r.lines[line].start + i - r.offsets[line]
}

// change says a part of the text otherwise in each form.
func (r *rawText) change(s span, html, twin string) {
	r.Write(r.text[r.copied:s.start])
	r.write(html)
	r.copied = s.end
	start := r.offset(s.start)
	if s.end == s.start {
		r.insert(start, twin)
	} else {
		r.replace(span{start, r.offset(s.end-1) + 1}, twin)
	}
}

// drop leaves a part out of the twin, and its line too if nothing else is on it.
func (r *rawText) drop(s span, html string) {
	before, after := bytes.TrimRight(r.text[:s.start], " \t"), bytes.TrimLeft(r.text[s.end:], " \t")
	start, end := r.offset(s.start), r.offset(s.end-1)+1
	switch alone := bytes.HasPrefix(after, []byte("\n")); {
	case alone && bytes.HasSuffix(before, []byte("\n")) && len(before) > r.copied:
		s.start = len(before) - 1 // a blank line would end the HTML
		r.change(s, html, "")
	case !r.inBlock:
		r.write(html)
		r.copied = s.end
		r.dropInline(span{start, end})
	default:
		r.change(s, html, soft)
	}
}

func (r *rawText) run() {
	for i := r.copied; i < len(r.text); {
		next := len(r.text)
		if n := bytes.IndexAny(r.text[i:], "<{"); n >= 0 {
			next = i + n
		}
		if r.inBlock {
			r.plain = append(r.plain, html.UnescapeString(string(r.text[i:next]))...)
		}
		if next == len(r.text) {
			break
		}
		i = max(r.markup(next), next+1)
	}
	r.Write(r.text[r.copied:])
}

// markup handles what starts at text[i], and returns where it ends, or 0 if it is only text.
func (r *rawText) markup(i int) int {
	if r.opensComment(r.text, i) && (r.text[i] == '<' || r.mdx || !r.inCode) {
		end := r.comments.end(r.text, i)
		if end == 0 && r.text[i] == '<' {
			end = len(r.text) - 1
		}
		if end > 0 {
			r.drop(span{i, end}, "")
		}
		return end
	}
	if r.text[i] == '{' {
		if value, size := stringExpression(r.text[i:]); r.mdx && size > 0 {
			r.change(span{i, i + size}, escapeHTML(value), strings.ReplaceAll(escapeHTML(value), "\n", "&#10;"))
			r.addText(value)
			return i + size
		}
		n, size := r.value(r.text[i:], r.offset(i))
		if size > 0 {
			r.change(span{i, i + size}, hole(holeHTMLValue, n), hole(holeHTMLValue, n))
		}
		return i + size
	}
	t, ok := scanTag(r.text, i)
	if !ok {
		return 0
	}
	switch r.roleOf(t) {
	case prose:
		text := string(r.text[t.start:t.end])
		if r.inBlock {
			r.change(t.span, escapeHTML(text), escapeHTML(text))
			r.addText(text)
		} else {
			r.change(span{i, i}, "", `\`)
			r.write(escapeHTML(text))
			r.copied = t.end
		}
	case component:
		switch html, twin := r.inlineComponent(t, r.offset(i)); {
		case html == "":
			r.drop(t.span, "")
		case r.inBlock:
			r.change(t.span, html, html)
		default:
			r.change(t.span, html, twin)
		}
	default:
		return r.element(t)
	}
	return t.end
}

// element finds the links and anchors in a tag, and makes its JSX plain HTML.
func (r *rawText) element(t tag) (end int) {
	name := strings.ToLower(t.name)
	if r.inBlock && !slices.Contains([]string{"a", "span", "code", "b", "i", "em", "strong", "wbr"}, name) {
		r.plain = append(r.plain, ' ')
	}
	if name == "pre" || name == "code" {
		r.inCode = !t.closing
	}
	if (name == "script" || name == "style") && r.inBlock && !t.closing && !t.selfClosed {
		return r.script(t, name)
	}
	r.nameHeading(t, name)
	for _, a := range t.attrs {
		r.attribute(t, name, a)
	}
	if t.selfClosed && !isVoid(name) && (r.mdx || t.get("id", "name", "src") != "" && atom.Lookup([]byte(name)) != 0) {
		closed := "></" + t.name + ">" // a browser ignores the slash
		r.change(span{t.end - 2, t.end}, closed, closed)
	}
	return t.end
}

// script keeps a script or style out of the twin, and Vue's out of the page too.
func (r *rawText) script(t tag, name string) (end int) {
	end = len(r.text) - 1
	if match := scriptCloser.FindIndex(r.text[t.end:]); match != nil {
		end = t.end + match[1]
	}
	whole := span{t.start, max(end, t.end)}
	if t.is("setup") || t.is("scoped") || t.is("module") || name == "script" && t.get("lang") == "ts" {
		r.drop(whole, "")
		return whole.end
	}
	html := string(r.text[whole.start:whole.end])
	if a, found := t.find("src"); found && !a.expression {
		link := hole(holeAttribute, r.addLink(r.offset(t.start), a.text(), a.raw, true))
		html = html[:a.value.start-t.start] + link + html[a.value.end-t.start:]
	}
	if inner := bytes.TrimSpace(r.text[t.end:whole.end]); r.mdx && bytes.HasPrefix(inner, []byte("{")) {
		if value, size := stringExpression(inner); size > 0 {
			html = strings.Replace(html, string(inner[:size]), value, 1)
		}
	}
	r.drop(whole, html)
	return whole.end
}

var scriptCloser = regexp.MustCompile(`(?i)</(?:script|style)\s*>`)

func (r *rawText) attribute(t tag, element string, a attr) {
	name := strings.ToLower(a.name)
	if r.options.Flavor == VitePress && (name == ":src" || name == ":href") {
		name, a.expression = name[1:], true
	}
	isLink := name == "href" || name == "src" || name == "poster" || name == "data" && element == "object"
	embedded := element != "a" && element != "area"
	both := func(s span, text string) { r.change(s, text, text) }
	switch value := a.text(); {
	case name == "markdown":
		both(a.span, "")
	case isLink && a.expression:
		if value = r.addressIn(t, name); value != "" {
			value = " " + name + `="` + hole(holeAttribute, r.addLink(r.offset(a.start), value, escapeHTML(value), embedded)) + `"`
		}
		both(a.span, value)
	case isLink && value != "":
		both(a.value, hole(holeAttribute, r.addLink(r.offset(a.value.start), value, a.raw, embedded)))
	case name == "srcset" && !a.expression && !strings.Contains(value, "data:"):
		for _, match := range srcsetAddress.FindAllStringSubmatchIndex(a.raw, -1) {
			s, raw := span{a.value.start + match[2], a.value.start + match[3]}, a.raw[match[2]:match[3]]
			both(s, hole(holeAttribute, r.addLink(r.offset(s.start), html.UnescapeString(raw), raw, true)))
		}
	case a.expression || a.name == "className":
		if name == "style" && value == "" {
			value = styleOf(a.raw)
		}
		if value == "" || value == "false" {
			both(a.span, "")
		} else {
			both(a.span, " "+strings.Replace(name, "classname", "class", 1)+`="`+escapeHTML(value)+`"`)
		}
	}
	if id := a.text(); id != "" && (name == "id" || name == "name" && element == "a") {
		r.doc.Anchors = append(r.doc.Anchors, id)
	}
}

var (
	srcsetAddress = regexp.MustCompile(`(?:^|,)\s*([^\s,]+)`)
	styleProperty = regexp.MustCompile(`([A-Za-z]+)\s*:\s*(?:"([^"]*)"|'([^']*)'|([\d.]+))`)
	capitalLetter = regexp.MustCompile(`[A-Z]`)
)

// styleOf turns a JSX style object of literals into CSS.
func styleOf(object string) string {
	var rules []string
	for _, match := range styleProperty.FindAllStringSubmatch(object, -1) {
		name, value := strings.ToLower(capitalLetter.ReplaceAllString(match[1], "-$0")), match[2]+match[3]+match[4]
		if match[4] != "" && !slices.Contains([]string{"opacity", "flex", "font-weight", "line-height", "z-index"}, name) {
			value += "px"
		}
		rules = append(rules, name+": "+value)
	}
	return strings.Join(rules, "; ")
}
