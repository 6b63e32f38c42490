package markdown

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// htmlBlocks is CommonMark's HTML block, but for where it starts and ends: a component or a
// placeholder starts none, a blank line within a comment ends none, and where HTML holds Markdown
// (MDX, or MkDocs' markdown attribute) it ends where the Markdown starts.
type htmlBlocks struct{ parser.BlockParser }

func (h htmlBlocks) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	p, at := pageOf(pc), newCursor(parent, reader, pc)
	t, isTag := scanTag(p.src, at.start)
	if isTag && p.roleOf(t) != element && !slices.Contains([]string{"script", "style", "pre", "textarea"}, t.name) {
		if at.inParagraph() {
			return nil, parser.NoChildren
		}
		return parser.NewParagraphParser().Open(parent, reader, pc)
	}
	p.html = htmlState{holdsMarkdown: p.mdx || p.isMkDocs() && t.name == "figcaption" || holds(pc.OpenedBlocks(), func(b *block) bool { return b.ending == atTag })}
	p.html.see(at.text)
	node, state := h.BlockParser.Open(parent, reader, pc)
	if node == nil && isTag && p.html.holdsMarkdown && t.end > at.end && !at.inParagraph() {
		// JSX may end a tag with ">" on a line of its own, which must not start a quote.
		html := ast.NewHTMLBlock(ast.HTMLBlockKind7)
		_, segment := reader.PeekLine()
		html.Value.AppendSegment(segment)
		node = html
	}
	if node != nil && p.html.holdsMarkdown {
		setAttribute(node, "markdown", "1")
	}
	return node, state
}

func (h htmlBlocks) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	html, ok := node.(*ast.HTMLBlock)
	if !ok {
		return parser.NewParagraphParser().Continue(node, reader, pc)
	}
	if html.HTMLBlockKind < ast.HTMLBlockKind6 {
		return h.BlockParser.Continue(node, reader, pc)
	}
	state, at := &pageOf(pc).html, newCursor(node, reader, pc)
	if state.inComment && len(at.text) == 0 {
		_, segment := reader.PeekLine()
		html.Value.AppendSegment(segment)
		return parser.Continue | parser.NoChildren
	}
	if state.holdsMarkdown && !state.inComment && wrapperAtEnd.Match(state.line) && !elementAtStart.Match(at.text) {
		return parser.Close
	}
	if (state.holdsMarkdown || pageOf(pc).isMkDocs()) && !state.inComment && bytes.HasPrefix(at.text, []byte("```")) {
		return parser.Close
	}
	state.see(at.text)
	return h.BlockParser.Continue(node, reader, pc)
}

func (htmlBlocks) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	if ast.IsParagraph(node) {
		parser.NewParagraphParser().Close(node, reader, pc)
	} else if _, holdsMarkdown := node.Attribute("markdown"); holdsMarkdown {
		readInlines(node.(*ast.HTMLBlock), reader.Source())
	}
}

// A mixedHTML is a block of HTML with Markdown between its tags, as in <td>**a**</td>.
type mixedHTML struct{ ast.BaseBlock }

func (*mixedHTML) Kind() ast.NodeKind          { return kindMixedHTML }
func (m *mixedHTML) Dump([]byte) *ast.NodeDump { return &ast.NodeDump{Node: m} }

var (
	inlineMarkup = regexp.MustCompile("`[^`]+`|\\*[^\\s*][^*]*\\*|\\]\\(")
	valueWithin  = regexp.MustCompile(`\{\{\s*(?i:measure)`) // its twin is escaped for HTML, not for Markdown
)

// readInlines makes a block a mixedHTML if its text has markup, and it holds nothing that must stay as it is.
func readInlines(html *ast.HTMLBlock, src []byte) {
	if text := html.Value.Bytes(src); html.HTMLBlockKind < ast.HTMLBlockKind6 || !containsAny(text, "`", "*", "](") ||
		containsAny(text, "<pre", "<code", "<script", "<style", "<svg", "<textarea", "<h1", "<!--", "=>") ||
		valueWithin.Match(text) || !inlineMarkup.Match(anyTag.ReplaceAll(text, nil)) {
		return
	}
	mixed := &mixedHTML{}
	mixed.Init(mixed)
	mixed.SetPos(html.Pos())
	for _, line := range html.Value.Segments() {
		mixed.AppendSource(line.TrimLeftSpace(src))
	}
	html.Parent().ReplaceChild(html, mixed)
}

func (p *page) mixedHTML(node *mixedHTML, children func()) {
	children()
	p.write("\n")
	p.addText(p.textOf(node))
	p.endHTML(node, blockEnd(node))
}

// htmlState is what the lines of the open HTML block have shown so far.
type htmlState struct {
	line                     []byte
	inComment, holdsMarkdown bool
}

var (
	markdownAttribute = regexp.MustCompile(`<[a-z][^<>]*\smarkdown(?:=["']?(?:1|block|span)|[\s>])`)
	wrapperAtEnd      = regexp.MustCompile(`(?:</?(?:div|details|section|article|aside|center|figure|blockquote|td|th|li|dd)\b[^<]*|</(?:summary|p|h\d|table|ul|ol|figcaption)|<(?:br|hr|img)\b[^<]*)>$`)
	elementAtStart    = regexp.MustCompile(`^<(?:/?[a-z]|!--)`)
)

func (s *htmlState) see(line []byte) {
	s.line = line
	s.holdsMarkdown = s.holdsMarkdown || bytes.Contains(line, []byte("markdown")) && markdownAttribute.Match(line)
	if opened, closed := bytes.LastIndex(line, []byte("<!--")), bytes.LastIndex(line, []byte("-->")); opened >= 0 || closed >= 0 {
		s.inComment = opened > closed
	}
}
