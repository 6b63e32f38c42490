package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"
)

// An edit is a range of the source that the twin says otherwise.
type edit struct {
	span
	text string
}

func (p *page) replace(s span, text string) { p.edits = append(p.edits, edit{s, text}) }
func (p *page) insert(at int, text string)  { p.replace(span{at, at}, text) }

// soft marks a line that, if blank, is one blank line together with the blank lines around it.
const soft = "\x00-\x00"

// gap ends the line, leaves a blank one, and starts another within a container.
func gap(container ast.Node) string {
	prefix := linePrefix(container)
	return "\n" + prefix + soft + "\n" + prefix
}

// linePrefix returns what a line of the twin must start with to be within a container.
func linePrefix(container ast.Node) string {
	if container == nil {
		return ""
	}
	own := ""
	switch n := container.(type) {
	case *ast.Blockquote:
		own = "> "
	case *ast.ListItem:
		own = strings.Repeat(" ", n.Offset())
	case *east.DefinitionList:
		own = strings.Repeat(" ", n.Offset())
	case *east.FootnoteDefinition:
		own = "    "
	case *block:
		own = n.construct.twinPrefix()
	}
	return linePrefix(container.Parent()) + own
}

// splice applies the edits to the source. An edit within an earlier one is dropped.
func (p *page) splice() string {
	p.edits = slices.Insert(p.edits, 0, p.cuts...)
	slices.SortStableFunc(p.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)))
	})
	p.Reset()
	at := 0
	for _, e := range p.edits {
		if e.start < at && e.end <= at {
			continue
		}
		p.Write(p.src[min(at, e.start):e.start])
		p.WriteString(e.text)
		at = e.end
	}
	p.Write(p.src[at:])
	return closeGaps(p.Bytes())
}

// opensContainer matches a line that a blank line must not, or need not, follow.
var opensContainer = regexp.MustCompile(`^[ >]*(?:(?:(?:[-*+]|\d+[.)]|\[\^[^\]]+\]:) *)+|\[![A-Z]+\])\n$`)

// closeGaps makes each run of blank lines that holds a soft one a single line, in the outermost
// container of the run, and drops the blank lines at both ends.
func closeGaps(text []byte) string {
	var out strings.Builder
	out.Grow(len(text))
	depth := func(line []byte) int { return bytes.Count(line, []byte(">")) }
	var run [][]byte
	var previous []byte
	merge := false
	for line := range bytes.Lines(text) {
		marked := bytes.IndexByte(line, 0) >= 0 && bytes.Contains(line, []byte(soft))
		if marked {
			line = bytes.ReplaceAll(line, []byte(soft), nil)
		}
		if scanWhile(line, 0, func(c byte) bool { return c == ' ' || c == '\n' || c == '>' || c == '\t' }) == len(line) {
			run, merge = append(run, line), merge || marked
			continue
		}
		switch {
		case previous == nil:
		case merge:
			outermost := slices.MinFunc(run, func(a, b []byte) int { return depth(a) - depth(b) })
			if !opensContainer.Match(previous) || depth(outermost) < depth(previous) {
				out.Write(bytes.TrimRight(outermost, " \t\n"))
				out.WriteByte('\n')
			}
		default:
			for _, blank := range run {
				out.Write(blank)
			}
		}
		out.Write(line)
		run, previous, merge = run[:0], line, false
	}
	return out.String()
}
