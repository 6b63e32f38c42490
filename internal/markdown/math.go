package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"
)

// Math stays as typed in the twin. In HTML it is its TeX, which the theme's script sets.

func (p *page) mathHTML(element, tex string) string {
	p.doc.Math = true
	return "<" + element + ` class="math">` + escapeHTML(strings.TrimSpace(tex)) + "</" + element + ">"
}

// openMath reads a formula that has its lines to itself, between "$$" and "$$" or MkDocs' "\[" and "\]".
func (p *page) openMath(at cursor) ast.Node {
	closer := "$$"
	if string(at.text) == `\[` && p.isMkDocs() {
		closer = `\]`
	} else if !bytes.HasPrefix(at.text, []byte("$$")) || p.in.Generated {
		return nil
	}
	tex, _, found := bytes.Cut(p.src[at.start+2:min(len(p.src), at.start+maxTag)], []byte(closer))
	end := at.start + len(tex) + 4
	if !found || util.IsBlank(tex) || bytes.Contains(bytes.TrimSpace(tex), []byte("\n\n")) || !util.IsBlank(p.src[end:p.lineEnd(end)]) {
		return nil
	}
	// The lines after the first still have the indent or marks of the blocks around them.
	lines := strings.Split(string(tex), "\n")
	margin, inTwin := at.start-p.lineStart(at.start), linePrefix(at.parent)
	for i, line := range lines[1:] {
		lines[i+1] = line[min(margin, len(line)-len(strings.TrimLeft(line, " \t>"))):]
	}
	p.replace(span{at.start, end}, "$$"+strings.Join(lines, "\n"+inTwin)+"$$")
	return newLeaf(at, end, p.mathHTML("div", strings.Join(lines, "\n"))+"\n")
}

// parseMath reads $x$, $`x`$ and $$x$$. As in Pandoc, the dollars hug the formula and stand
// apart from words and digits, so that prices and shell variables stay text.
func (p *page) parseMath(_ ast.Node, line []byte, start int) (ast.Node, int) {
	opener, closer := "$", "$"
	if bytes.HasPrefix(line, []byte("$`")) {
		opener, closer = "$`", "`$"
	} else if bytes.HasPrefix(line, []byte("$$")) {
		opener, closer = "$$", "$$"
	}
	tex, after, found := bytes.Cut(line[len(opener):min(len(line), 2000)], []byte(closer))
	if !found || len(tex) == 0 || p.followsWord(start) || start > 0 && p.src[start-1] == '$' || bytes.IndexByte(tex, '`') >= 0 {
		return nil, 0
	}
	if opener == "$" {
		first, last := tex[0], tex[len(tex)-1]
		isPrice := util.IsNumeric(first) && !bytes.ContainsAny(tex, `\^_=`) && bytes.ContainsAny(tex, " ,/")
		if util.IsSpace(first) || util.IsSpace(last) || isPrice || bytes.IndexByte([]byte(`\/:(["=-`), last) >= 0 ||
			bytes.IndexByte([]byte(`,.)]"/;`), first) >= 0 || bytes.Contains(tex, []byte("](")) ||
			len(after) > 0 && (util.IsAlphaNumeric(after[0]) || after[0] == '{') {
			return nil, 0
		}
	}
	s := span{start, start + len(opener) + len(tex) + len(closer)}
	return newSnippet(snippet{span: s, html: p.mathHTML("span", string(tex)), twin: p.text(s), plain: string(tex)})
}

// parseEscapedMath reads MkDocs' \(x\). Words alone between them are only in brackets.
func (p *page) parseEscapedMath(_ ast.Node, line []byte, start int) (ast.Node, int) {
	if !bytes.HasPrefix(line, []byte(`\(`)) {
		return nil, 0
	}
	tex, _, found := bytes.Cut(line[2:min(len(line), 2000)], []byte(`\)`))
	if isLetter := len(tex) == 1 && !p.followsWord(start); !found || !isLetter && !bytes.ContainsAny(tex, `\^_=+`) {
		return nil, 0
	}
	plain := strings.TrimSpace(string(tex))
	return newSnippet(snippet{span: span{start, start + len(tex) + 4}, html: p.mathHTML("span", plain), twin: "$" + plain + "$", plain: plain})
}
