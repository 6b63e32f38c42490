package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"

	"sitegen/internal/diag"
)

// No form shows a comment. One that starts a line is skipped as a block, and one within a line as
// inline text. One that block syntax would cut in two is taken out before the page is parsed.

// opensComment reports whether an HTML or MDX comment starts at text[i]. Outside MDX, braces
// around a comment are often code, as in "f(){/* empty */}".
func (p *page) opensComment(text []byte, i int) bool {
	switch {
	case text[i] != '{':
		return bytes.HasPrefix(text[i:], []byte("<!--"))
	case p.mdx:
		return opensScriptComment(text[scanWhile(text, i+1, util.IsSpace):])
	}
	return bytes.HasPrefix(text[i:], []byte("{/*")) && (i == 0 || util.IsSpace(text[i-1]))
}

func opensScriptComment(text []byte) bool {
	return len(text) > 2 && text[0] == '/' && (text[1] == '*' || text[1] == '/' && text[2] != '>')
}

// scanScriptComment returns the end of the JavaScript comment at text[i], or 0.
func scanScriptComment(text []byte, i int) int {
	if !opensScriptComment(text[i:]) {
		return 0
	}
	if text[i+1] == '/' {
		return scanWhile(text, i, func(c byte) bool { return c != '\n' })
	}
	if n := bytes.Index(text[i+2:], []byte("*/")); n >= 0 {
		return i + 2 + n + len("*/")
	}
	return 0
}

// A commentFinder finds the ends of one text's comments, and looks only once for an end that is not there.
type commentFinder struct {
	noHTMLEnd, noMDXEnd int
	html                span // the last that was found
	script              span // from a brace to the end of a comment that is followed by code
}

// end returns the end of the comment that opens at text[i], or 0.
func (c *commentFinder) end(text []byte, i int) int {
	if text[i] == '<' && i >= c.html.start && i+len("<!-->") <= c.html.end && c.html.end <= len(text) {
		return c.html.end
	}
	if text[i] == '<' && len(text) > c.noHTMLEnd {
		if n := bytes.Index(text[i+2:], []byte("-->")); n >= 0 {
			c.html = span{i, i + 2 + n + len("-->")}
			return c.html.end
		}
		c.noHTMLEnd = len(text)
	} else if text[i] == '{' && len(text) > c.noMDXEnd && (i < c.script.start || i >= c.script.end) {
		return c.expressionEnd(text, i)
	}
	return 0
}

// expressionEnd returns the end of the braces at text[i] if they hold only comments, or 0.
func (c *commentFinder) expressionEnd(text []byte, i int) int {
	next := scanWhile(text, i+1, util.IsSpace)
	for opensScriptComment(text[next:]) {
		if end := closingBrace(text, next); end > 0 {
			return end
		}
		end := scanScriptComment(text, next)
		if end == 0 {
			c.noMDXEnd = len(text)
			return 0
		}
		next = scanWhile(text, end, util.IsSpace)
	}
	if next < len(text) && text[next] == '}' {
		return next + 1
	}
	c.script = span{i, next}
	return 0
}

// closingBrace returns the end of an unpaired brace in the "//" comment at text[i], or 0.
// In "{// a}" it is part of the comment, though its author means it to close.
func closingBrace(text []byte, i int) int {
	if text[i+1] != '/' {
		return 0
	}
	for depth := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// commentEnd returns the end of the comment at src[i] within src[:limit], or 0.
func (p *page) commentEnd(i, limit int) int {
	if p.in.Generated || !p.opensComment(p.src, i) {
		return 0
	}
	return p.comments.end(p.src[:limit], i)
}

// openComment skips a comment that starts a line, whatever its lines would otherwise open or close.
func (p *page) openComment(at cursor) ast.Node {
	end := p.commentEnd(at.start, len(p.src))
	switch {
	case end == 0 && !p.in.Generated && bytes.HasPrefix(at.text, []byte("<!--")):
		p.problems.Add(diag.New(diag.Flaw, p.pos(at.start), "this comment is never closed, and hides what follows it").WithHint("end it with -->"))
	case end == 0, at.text[0] == '<' && end <= at.end:
	case at.text[0] == '<' || !at.inParagraph() || bytes.Contains(p.src[at.start:end], []byte("\n\n")):
		return (&block{}).openForRestOfLine(at, end)
	}
	return nil
}

// mayHaveLooseComment is a quick test for what skipComment takes out.
func (f *file) mayHaveLooseComment() bool {
	for _, mark := range []string{"<!--", "{/"} {
		for i := 0; ; i += len(mark) {
			n := bytes.Index(f.text[i:], []byte(mark))
			if n < 0 {
				break
			}
			i += n
			if end := f.comments.end(f.text, i); end > 0 && f.isLoose(span{i, end}) {
				return true
			} else if end > 0 {
				i = end - len(mark)
			}
		}
	}
	return false
}

// isLoose reports whether a comment would be cut by the end of a paragraph or of a cell, or is on a line of marks.
func (f *file) isLoose(comment span) bool {
	text, before := f.text[comment.start:comment.end], lineBefore(f.text, comment.start)
	if text[0] == '{' {
		return f.mdx && bytes.IndexByte(text, '\n') >= 0
	}
	// A lone "<!--" in a sentence is text, which a later comment or an arrow in code does not close.
	if f.startsLine(comment.start) || bytes.HasSuffix(before, []byte(`\`)) || bytes.Contains(text[1:], []byte("<!--")) || bytes.Count(text, []byte("`"))%2 == 1 {
		return false
	}
	return (bytes.IndexByte(text, '\n') >= 0 || bytes.ContainsAny(before[len(lineMargin.Find(before)):][:1], "|:=")) && !isWithin(f.text, comment.start, "script")
}

// skipComment keeps what is in the comment at text[i] from being expanded, and takes out a loose one.
func (f *file) skipComment(i int) {
	end := f.comments.end(f.text, i)
	switch {
	case end == 0:
	case f.isLoose(span{i, end}) && f.text[i] == '{':
		f.substitute(span{i, end}, "{/**/}")
	case f.isLoose(span{i, end}):
		f.substitute(span{i, end}, "")
	case f.startsLine(i) || end-i < maxTag && bytes.IndexByte(f.text[i:end], '\n') < 0:
		f.commentUntil = end
	}
}
