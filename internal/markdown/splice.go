package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/util"
)

// An edit is a range of the source that the twin says otherwise.
type edit struct {
	span
	text string
}

func (p *page) replace(s span, text string) { p.edits = append(p.edits, edit{s, text}) }
func (p *page) insert(at int, text string)  { p.replace(span{at, at}, text) }

// dropInline leaves a part of a line out of the twin, with the spaces that would then change how the rest is read.
// If it is the whole line, the line goes, since a blank one would split its paragraph.
func (p *page) dropInline(s span) {
	if s.start == p.dropped.end {
		s.start = p.dropped.start
	}
	p.dropped = s
	before, after := len(bytes.TrimRight(p.src[:s.start], " \t")), len(p.src)-len(bytes.TrimLeft(p.src[s.end:], " \t"))
	switch startsLine, endsLine := before == 0 || p.src[before-1] == '\n', p.src[after] == '\n'; {
	case startsLine && endsLine && before > 1 && p.src[before-2] != '\n':
		s = span{before - 1, after}
	case endsLine && !startsLine && after-s.end < 2: // two spaces are a break
		s = span{before, after}
	case endsLine && !startsLine, after == s.end && closesEmphasis.Match(p.src[after:]):
		s.start = before
	case before < s.start || startsLine || after > s.end && opensEmphasis.Match(p.src[max(0, before-4):before]):
		s.end = after
	}
	p.replace(s, soft)
}

var (
	opensEmphasis  = regexp.MustCompile(`(?:^|[\s(\[])[*_]{1,3}$`)
	closesEmphasis = regexp.MustCompile(`^[*_]{1,3}[\s.,:;!?)\]]`)
)

// soft marks a line that, if blank, is one blank line together with the blank lines around it.
const soft = "\x00-\x01"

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

// opensContainer reports whether a blank line must not, or need not, follow a line.
func opensContainer(line []byte) bool {
	rest := bytes.TrimLeft(line, " \t>-*+.)0123456789")
	return len(rest) > 0 && (rest[0] == '\n' || rest[0] == '[') && containerMarks.Match(line)
}

var containerMarks = regexp.MustCompile(`^(?:[ \t>]|[-*+] |\d+[.)] )*(?:(?:[-*+]|\d+[.)]|\[\^[^\]]+\]:) *|\[![A-Z]+\])\n$`)

// needsBlankLine matches what cannot interrupt a paragraph, such as the "[!NOTE]" of a callout.
var needsBlankLine = regexp.MustCompile(`^ *(?:(?:[02-9]|\d\d+)[.)] |\[[^\]]+\]:|-+\n)|^ {5}`)

// beforeGap returns the size of the lines before the first soft one, or before the end, less the blank ones that they end in.
func beforeGap(text []byte) int {
	if mark := bytes.Index(text, []byte(soft)); mark >= 0 {
		text = text[:mark]
	}
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	end := len(bytes.TrimRight(text, " \n>\t"))
	if end == 0 {
		return 0
	}
	return end + bytes.IndexByte(text[end:], '\n') + 1
}

// closeGaps makes each run of blank lines that holds a soft one a single line, in the outermost
// container of the run, and drops the blank lines at both ends.
func closeGaps(text []byte) string {
	out := make([]byte, 0, len(text))
	depth := func(line []byte) int { return bytes.Count(line, []byte(">")) }
	var run [][]byte
	previous, merge := 0, false // where the last line starts in out
	for len(text) > 0 {
		if len(out) > 0 && len(run) == 0 && !merge {
			if n := beforeGap(text); n > 0 {
				previous = len(out) + bytes.LastIndexByte(text[:n-1], '\n') + 1
				out, text = append(out, text[:n]...), text[n:]
				continue
			}
		}
		line := text[:cmp.Or(bytes.IndexByte(text, '\n')+1, len(text))]
		text = text[len(line):]
		marked := bytes.Contains(line, []byte(soft))
		if marked {
			line = bytes.ReplaceAll(line, []byte(soft), nil)
		}
		margin := scanWhile(line, 0, func(c byte) bool { return c == ' ' || c == '\n' || c == '>' || c == '\t' })
		if margin == len(line) {
			run, merge = append(run, line), merge || marked
			continue
		}
		last, start := out[previous:], len(out)
		switch opens := merge && opensContainer(last); {
		case len(out) == 0:
		case opens && !bytes.ContainsAny(last, "[") && depth(line[:margin]) >= depth(last) && columnOf(line[:margin]) >= columnOf(last)-1:
			// An item that starts with an empty line could be read as a heading's underline.
			within := 0
			for columnOf(line[:within]) < columnOf(last)-1 {
				within++
			}
			out, line, start = out[:len(out)-1], line[within:], previous
		case merge && len(run) > 0:
			outermost := slices.MinFunc(run, func(a, b []byte) int { return depth(a) - depth(b) })
			if !opens || depth(outermost) < depth(last) || needsBlankLine.Match(line[min(len(line), bytes.LastIndexByte(last, '>')+1):]) {
				out = append(append(out, bytes.TrimRight(outermost, " \t\n")...), '\n')
			}
			start = len(out)
		default:
			for _, blank := range run {
				out = append(out, blank...)
			}
			start = len(out)
		}
		out = append(out, line...)
		run, previous, merge = run[:0], start, marked && opensContainer(out[start:])
	}
	return util.BytesToReadOnlyString(out)
}
