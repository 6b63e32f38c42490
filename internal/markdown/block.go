package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// An ending is how a dialect says where a block stops.
type ending int

const (
	atOnce    ending = iota // it has no content
	atMarks                 // a line of the colons or slashes that opened it
	atDedent                // a line that is not indented
	atTag                   // its closing tag
	atTabLine               // the line that opens the next tab
)

// A block is a construct that holds Markdown, from whichever dialect.
type block struct {
	ast.BaseBlock
	construct construct
	callout   calloutKind
	label     string   // its title as plain text; a title with markup is its first child
	href      string   // where the title leads
	badges    []string // after the title
	lead      string   // plain text before the content
	expanded  bool
	number    int               // of a step; in tabs, of the tabs so far
	id        string            // its anchor
	tabLabels map[string]string // that tabs list for their children, by value or by number

	opener, closer span
	ending         ending
	marks          string
	tagName        string
	indent         int  // of the content; before the first line of it, less one than that of the opener, negated
	onLastLine     bool // its closing tag ends the current line
}

func (*block) Kind() ast.NodeKind          { return kindBlock }
func (b *block) Dump([]byte) *ast.NodeDump { return &ast.NodeDump{Node: b} }

// A title is the inline Markdown that names a block.
type title struct{ ast.BaseBlock }

func (*title) Kind() ast.NodeKind          { return kindTitle }
func (t *title) Dump([]byte) *ast.NodeDump { return &ast.NodeDump{Node: t} }

// open makes b a node whose opener runs from the cursor to end, with the title in name if that is not empty.
func (b *block) open(at cursor, end int, name span) ast.Node {
	b.Init(b)
	b.opener = span{at.start, end}
	if name.end > name.start {
		t := &title{}
		t.Init(t)
		t.AppendSource(text.NewSegment(name.start, name.end))
		b.AppendChild(t)
		b.label = ""
	}
	at.skipTo(end)
	return b
}

// openForRestOfLine is open for a block that holds only what follows it on its line.
func (b *block) openForRestOfLine(at cursor, end int) ast.Node {
	b.ending, b.onLastLine = atTag, true
	return b.open(at, end, span{})
}

// continueBlock reports whether the line is within b, and takes b's own part of it.
func (p *page) continueBlock(b *block, at cursor) bool {
	inner := at.context.OpenedBlocks()
	inner = inner[1+slices.IndexFunc(inner, func(o parser.Block) bool { return o.Node == b }):]
	fence := openFence(inner)
	blank := len(at.text) == 0

	switch b.ending {
	case atOnce:
		return false
	case atMarks:
		if n := len(at.text); fence == nil && n >= len(b.marks) && len(bytes.Trim(at.text, b.marks[:1])) == 0 &&
			!holds(inner, func(in *block) bool { return len(in.marks) >= n }) {
			return b.close(at, at.end)
		}
	case atTabLine:
		if fence == nil && bytes.HasPrefix(at.text, tabLine) && !holds(inner, func(in *block) bool { return in.construct == tabs }) {
			return false
		}
	case atDedent:
		if b.indent < 0 && !blank && at.indent > -b.indent-1 {
			b.indent = min(at.indent, -b.indent+3)
		}
		// MDX's free indenting ends nothing that has its own end.
		goesOn := b.construct == group && (fence != nil || holds(inner, func(in *block) bool { return in.ending != atDedent && !isFinished(in) }))
		if goesOn && !blank && fence == nil {
			b.indent = min(b.indent, at.indent)
		}
		if !blank && !goesOn && (b.indent < 0 || at.indent < b.indent) {
			p.endedOn = at.end
			return false
		}
	case atTag:
		if b.onLastLine {
			p.endedOn = at.end
			return false
		}
		if fence == nil && !holds(inner, func(in *block) bool { return in.tagName == b.tagName && !in.onLastLine }) {
			if closing := "</" + b.tagName + ">"; bytes.HasPrefix(at.text, []byte(closing)) {
				p.endedOn = at.end
				return b.close(at, at.start+len(closing))
			}
			b.onLastLine = endsElement(at.text, b.tagName)
		}
		// Content is indented as the author likes, so each new block within sets the indent anew.
		if !blank && (len(inner) == 0 || isFinished(inner[0].Node)) {
			b.indent = at.indent
		} else if !blank && fence == nil {
			b.indent = min(b.indent, at.indent)
		}
	}
	if strip := min(b.indent, at.indent); strip > 0 {
		line, _ := at.reader.PeekLine()
		at.reader.AdvanceAndSetPadding(util.IndentPosition(line, at.reader.LineOffset(), strip))
	}
	p.cutLineStart(b, at, fence)
	return true
}

func (b *block) close(at cursor, end int) bool {
	b.closer = span{at.start, end}
	at.skipTo(end)
	return false
}

// isFinished reports whether the indent of the next line means nothing to an open node.
func isFinished(node ast.Node) bool {
	b, isBlock := node.(*block)
	kind := node.Kind()
	return isBlock && (b.ending == atOnce || b.onLastLine) || kind == ast.KindParagraph || kind == ast.KindHeading || kind == kindLeaf
}

func holds(open []parser.Block, match func(*block) bool) bool {
	return slices.ContainsFunc(open, func(o parser.Block) bool {
		b, ok := o.Node.(*block)
		return ok && match(b)
	})
}

// openFence returns the innermost of the open blocks if its lines are code or a comment, not syntax.
func openFence(open []parser.Block) ast.Node {
	if len(open) > 0 {
		if code, ok := open[len(open)-1].Node.(*ast.CodeBlock); ok && code.CodeBlockKind == ast.CodeBlockKindFenced {
			return code
		}
	}
	return nil
}

// cutLineStart notes that, in the twin, b's prefix stands for all that has been read of the line.
func (p *page) cutLineStart(b ast.Node, at cursor, fence ast.Node) {
	_, segment := at.reader.Position()
	cut := edit{span{p.lineStart(segment.Start), segment.Start}, linePrefix(b)}
	switch {
	case len(at.text) == 0 && fence == nil:
		cut.end, cut.text = p.lineEnd(segment.Start), cut.text+soft
	case p.src[segment.Start] == '\n':
		cut.text = strings.TrimRight(cut.text, " ")
	default:
		// The new prefix moves the tab stops, so indenting becomes spaces; code keeps its own tabs.
		from := at.reader.LineOffset()
		column, limit := from+segment.Padding, from+at.indent
		if fence != nil {
			limit = min(limit, columnOf(p.src[p.lineStart(fence.Pos()):fence.Pos()]))
		}
		for ; column < limit && cut.end < at.start; cut.end++ {
			column += max(1, util.TabWidth(column)*bytes.Count(p.src[cut.end:cut.end+1], []byte("\t")))
		}
		cut.text += strings.Repeat(" ", column-from)
	}
	if last := len(p.cuts) - 1; last >= 0 && p.cuts[last].start == cut.start {
		p.cuts = p.cuts[:last]
	}
	p.cuts = append(p.cuts, cut)
}

func columnOf(prefix []byte) (column int) {
	for _, c := range prefix {
		if c == '\t' {
			column += util.TabWidth(column)
		} else {
			column++
		}
	}
	return column
}

// freshParagraphs starts a paragraph on the line after a block's end, which CommonMark would
// otherwise join lazily to the last paragraph within the block.
type freshParagraphs struct{ parser.BlockParser }

func (freshParagraphs) CanInterruptParagraph() bool { return true }

func (f freshParagraphs) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if _, segment := reader.Position(); pageOf(pc).endedOn <= segment.Start {
		return nil, parser.NoChildren
	}
	return f.BlockParser.Open(parent, reader, pc)
}
