package markdown

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// A label is a place where the name of a footnote or of a link's definition can take a prefix.
// A link whose text is its label needs the label spelled out around the prefix.
type label struct {
	at            int
	before, after string
}

// WithPrefix returns the text with a prefix on each label, so that it can share a file with other pages.
func (t Twin) WithPrefix(prefix string) string {
	if len(t.labels) == 0 {
		return t.Text
	}
	parts, copied := make([]string, 0, 4*len(t.labels)+1), 0
	for _, l := range t.labels {
		parts, copied = append(parts, t.Text[copied:l.at], l.before, prefix, l.after), l.at
	}
	return strings.Join(append(parts, t.Text[copied:]), "")
}

func (p *page) markLabel(l label) {
	p.insert(l.at, hole(holeLabel, len(p.doc.labels)))
	p.doc.labels = append(p.doc.labels, l)
}

// labelStart skips the spaces that a label may start with, which count for nothing only there.
func (p *page) labelStart(name text.MultiLineValue) (start int) {
	for _, index := range name.Indices() {
		if start = scanWhile(p.src, index.Start, util.IsSpace); start < index.Stop {
			break
		}
	}
	return start
}

var labelBreak = regexp.MustCompile(`\n[ \t>]*`)

// markReference marks the label of a link or an image, if it has one.
func (p *page) markReference(node ast.Node, ref *ast.ReferenceLink) {
	if ref == nil {
		return
	}
	if ref.ReferenceLinkKind == ast.ReferenceLinkKindFull {
		p.markLabel(label{at: p.labelStart(ref.Value)})
		return
	}
	start := node.Pos() + bytes.IndexByte(p.src[node.Pos():], '[') + 1
	end := p.closingBracket(start)
	l := label{at: end, before: "][", after: strings.Trim(labelBreak.ReplaceAllString(p.text(span{start, end}), " "), " \t")}
	if ref.ReferenceLinkKind == ast.ReferenceLinkKindCollapsed {
		l.at, l.before = end+len("]["), ""
	}
	p.markLabel(l)
}

// closingBracket returns the end of the label that starts at src[i].
func (p *page) closingBracket(i int) int {
	for ; i < len(p.src)-1 && p.src[i] != ']'; i++ {
		if p.src[i] == '\\' {
			i++
		}
	}
	return i
}
