package markdown

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"

	"sitegen/internal/diag"
	"sitegen/internal/mdtext"
)

var (
	importStatement = regexp.MustCompile(`^import\s+(?:(?:type\s+)?([\w$]+)?[\s,]*(?:\{[^{}]*\}|\*\s+as\s+[\w$]+)?\s*from\s*)?["']([^"'\n]+)["'][ \t]*(?:[;/]|with\b|assert\b|(?m:$))`)
	exportStatement = regexp.MustCompile(`^export\s+(?:(?:const|let|var)\s+[\w${\[]|(?:default|function|async|class)\b|[{*])`)
	commentedID     = regexp.MustCompile(`^(?:\{/\*|<!--)\s*#(\S+)\s*(?:\*/\}|-->)$`)
)

// openScript drops MDX's import and export statements, and a function on lines of its own.
func (p *page) openScript(at cursor) ast.Node {
	rest := p.src[at.start:]
	switch {
	case p.in.Generated:
	case at.text[0] == '{':
		if p.mdx && !at.inParagraph() {
			if end := scanBrackets(p.src, at.start); end > 0 && bytes.Contains(p.src[at.start:end], []byte("=>")) {
				p.problems.Add(diag.New(diag.Flaw, p.pos(at.start), "this JavaScript is not run, and is left out"))
				return (&block{}).openForRestOfLine(at, end)
			}
		}
	case at.inParagraph() || at.parent.Kind() != ast.KindDocument && at.parent.Kind() != kindBlock:
	case bytes.HasPrefix(rest, []byte("import")) && importStatement.Match(rest[:min(len(rest), maxTag)]),
		p.mdx && bytes.HasPrefix(rest, []byte("export")) && exportStatement.Match(at.text):
		return newLeaf(at, p.statementEnd(at.start), "")
	}
	return nil
}

// statementEnd returns the end of the line on which a statement's brackets and strings are all closed.
func (p *page) statementEnd(i int) int {
	for last := byte(0); i < len(p.src)-1; i++ {
		switch c := p.src[i]; c {
		case '{', '(', '[':
			i = max(i, scanBrackets(p.src, i)-1)
		case '"', '\'', '`':
			i = max(i, scanString(p.src, i)-1)
		case '\n':
			goesOn := bytes.IndexByte([]byte("=>,+?:&|"), last) >= 0 || util.IsSpace(p.src[i+1]) || containsAny(p.src[i+1:min(len(p.src), i+3)], "//", "/*")
			if !goesOn || p.src[i+1] == '\n' {
				return i
			}
		}
		if !util.IsSpace(p.src[i]) {
			last = p.src[i]
		}
	}
	return len(p.src) - 1
}

// parseExpression drops an MDX comment, and reads an expression that is only a string.
func (p *page) parseExpression(parent ast.Node, line []byte, start int) (ast.Node, int) {
	if end := p.commentEnd(start, blockEnd(parent)); end > 0 {
		if match := commentedID.FindSubmatch(p.src[start:end]); match != nil && parent.Kind() == ast.KindHeading {
			setAttribute(parent, "id", string(match[1]))
		}
		return newSnippet(snippet{span: span{start, end}})
	}
	value, size := stringExpression(line)
	if !p.mdx || size == 0 {
		return nil, 0
	}
	twin := mdtext.Escape(value)
	if twin == "" {
		twin = " "
	}
	return newSnippet(snippet{span: span{start, start + size}, html: escapeHTML(value), twin: twin, plain: value})
}

// openMDXIndent reads indented lines as Markdown, since MDX has no indented code.
func (p *page) openMDXIndent(at cursor) ast.Node {
	if !p.mdx && !holds(at.context.OpenedBlocks(), func(b *block) bool { return b.ending == atTag }) {
		return nil
	}
	last := at.context.LastOpenedBlock().Node
	if last != nil && ast.IsParagraph(last) && p.endedOn != at.end && !startsBlock.Match(at.text) {
		return nil
	}
	_, segment := at.reader.Position()
	b := &block{ending: atDedent, indent: at.indent}
	b.open(at, at.start, span{})
	if len(bytes.Trim(p.src[p.lineStart(at.start):at.start], " \t>")) == 0 {
		p.cutLineStart(at.parent, newCursor(at.parent, at.reader, at.context), nil)
	} else {
		b.opener.start = segment.Start // a list item's marker stays
	}
	return b
}

var startsBlock = regexp.MustCompile("^(?:```|~~~|:::|</?[A-Z]|[-*+] )")

// openContentsMark drops the mark that asks for a table of contents, which the theme always shows.
func (p *page) openContentsMark(at cursor) ast.Node {
	if at.inParagraph() || !bytes.EqualFold(at.text, []byte("[[toc]]")) && !bytes.Equal(at.text, []byte("[TOC]")) {
		return nil
	}
	return newLeaf(at, at.end, "")
}
