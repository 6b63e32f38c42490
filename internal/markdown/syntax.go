package markdown

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

var (
	pageKey       = parser.NewContextKey()
	kindBlock     = ast.NewNodeKind("Block")
	kindTitle     = ast.NewNodeKind("Title")
	kindMixedHTML = ast.NewNodeKind("MixedHTML")
	kindLeaf      = ast.NewNodeKind("Leaf")
	kindSnippet   = ast.NewNodeKind("Snippet")
)

func pageOf(pc parser.Context) *page { return pc.Get(pageKey).(*page) }

// A blockSyntax is one way to open a block. Its open function returns nil where the line is not its own.
type blockSyntax struct {
	triggers string // none: any line, however far indented
	open     func(p *page, at cursor) ast.Node
}

// A cursor is the rest of a line, from its first character that is not a space.
type cursor struct {
	parent     ast.Node
	reader     text.Reader
	context    parser.Context
	text       []byte // without trailing space
	start, end int    // of text in the source
	indent     int
}

func newCursor(parent ast.Node, reader text.Reader, pc parser.Context) cursor {
	line, segment := reader.PeekLine()
	indent, spaces := util.IndentWidth(line, reader.LineOffset())
	rest, start := bytes.TrimRight(line[spaces:], " \t\n"), segment.Start+spaces-segment.Padding
	return cursor{parent, reader, pc, rest, start, start + len(rest), indent}
}

// skipTo moves the reader to an offset, which may be on a later line.
func (c cursor) skipTo(offset int) {
	_, segment := c.reader.Position()
	c.reader.Advance(offset - segment.Start + segment.Padding)
}

// inParagraph reports whether the line would otherwise go on a paragraph.
func (c cursor) inParagraph() bool {
	last := c.context.LastOpenedBlock().Node
	return last != nil && ast.IsParagraph(last) && last.Parent() == c.parent
}

func (s blockSyntax) at(priority int) util.PrioritizedValue[parser.BlockParser] {
	return util.Prioritized[parser.BlockParser](s, priority)
}

func (s blockSyntax) Trigger() []byte {
	if s.triggers == "" {
		return nil
	}
	return []byte(s.triggers)
}

func (s blockSyntax) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if s.triggers == "" && pc.BlockIndent() < 4 {
		return nil, parser.NoChildren
	}
	node := s.open(pageOf(pc), newCursor(parent, reader, pc))
	if b, ok := node.(*block); ok && b.ending != atOnce {
		return node, parser.HasChildren
	}
	return node, parser.NoChildren
}

func (blockSyntax) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if b, ok := node.(*block); ok && pageOf(pc).continueBlock(b, newCursor(b, reader, pc)) {
		return parser.Continue | parser.HasChildren
	}
	return parser.Close
}

func (blockSyntax) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	if b, ok := node.(*block); ok && b.closer == (span{}) {
		// The reader is on the first line after the block.
		_, segment := reader.Position()
		end := max(pageOf(pc).lineStart(min(segment.Start, len(reader.Source())))-1, b.opener.end)
		b.closer = span{end, end}
	}
}

func (blockSyntax) CanInterruptParagraph() bool   { return true }
func (s blockSyntax) CanAcceptIndentedLine() bool { return s.triggers == "" }

// An inlineSyntax is one inline construct. Its parse function is given the rest of the line and
// its offset, and returns a node and where that ends, or nil.
type inlineSyntax struct {
	trigger byte
	parse   func(p *page, parent ast.Node, line []byte, start int) (ast.Node, int)
}

func (s inlineSyntax) at(priority int) util.PrioritizedValue[parser.InlineParser] {
	return util.Prioritized[parser.InlineParser](s, priority)
}

func (s inlineSyntax) Trigger() []byte { return []byte{s.trigger} }

func (s inlineSyntax) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	p := pageOf(pc)
	if p.in.Generated {
		return nil
	}
	line, segment := reader.PeekLine()
	node, end := s.parse(p, parent, line, segment.Start)
	if node != nil && s.trigger != '<' && s.trigger != '{' && isWithin(p.src, segment.Start, "code") {
		return nil
	}
	for node != nil && line != nil && segment.Start < end {
		reader.Advance(min(end, segment.Stop) - segment.Start)
		line, segment = reader.PeekLine()
	}
	return node
}

// blockEnd returns where the text of a paragraph, heading or cell ends.
func blockEnd(parent ast.Node) int {
	lines := parent.(ast.BlockNode).Source()
	return lines[len(lines)-1].Stop
}

// A span is a range of the source.
type span struct{ start, end int }

// A snippet is an inline node whose forms are known as soon as it is read.
type snippet struct {
	ast.BaseInline
	span
	html, twin string
	plain      string
	slug       string // what it adds to a heading's id, if not plain
}

func newSnippet(s snippet) (ast.Node, int) {
	s.Init(&s)
	return &s, s.end
}

func (*snippet) Kind() ast.NodeKind          { return kindSnippet }
func (s *snippet) Dump([]byte) *ast.NodeDump { return &ast.NodeDump{Node: s} }

func (p *page) snippet(s *snippet, _ func()) {
	if p.write(s.html); s.twin == "" {
		p.dropInline(s.span)
	} else {
		p.replace(s.span, s.twin)
	}
}

// A leaf is a block without children. With no HTML it is left out of both forms.
type leaf struct {
	ast.BaseBlock
	span
	html string
}

func newLeaf(at cursor, end int, html string) ast.Node {
	l := &leaf{span: span{at.start, end}, html: html}
	l.Init(l)
	at.skipTo(end)
	return l
}

func (*leaf) Kind() ast.NodeKind          { return kindLeaf }
func (l *leaf) Dump([]byte) *ast.NodeDump { return &ast.NodeDump{Node: l} }

func (p *page) leaf(l *leaf, _ func()) {
	if p.write(l.html); l.html == "" {
		p.replace(l.span, gap(l.Parent()))
	}
}

func (p *page) lineStart(offset int) int { return bytes.LastIndexByte(p.src[:offset], '\n') + 1 }

// lineEnd returns the offset of the newline that ends a line. The source always ends in one.
func (p *page) lineEnd(offset int) int {
	offset = min(offset, len(p.src)-1)
	return offset + bytes.IndexByte(p.src[offset:], '\n')
}

// followsWord reports whether a letter or digit of a spaced script stands just before offset.
func (p *page) followsWord(offset int) bool {
	r, _ := utf8.DecodeLastRune(p.src[:offset])
	return r < 0x2E80 && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
