package markdown

import (
	"bytes"
	"iter"
)

// A runKind is what a stretch of text is, as far as a look at its fences and backticks can tell.
// Includes have to know it before the page can be parsed.
type runKind int

const (
	inProse runKind = iota
	inSpan
	inFence
	onFenceLine
)

type run struct {
	span
	kind runKind
	info []byte // of the fence
}

// runs splits text into prose and code. A fence counts at any indent and within any quote or list.
func runs(text []byte) iter.Seq[run] {
	return func(yield func(run) bool) {
		var marker, margin, info []byte
		start, at := 0, 0
		for line := range bytes.Lines(text) {
			content := bytes.TrimLeft(line, " \t>")
			if marker == nil {
				content = bytes.TrimLeft(content, " \t>-*+:.)0123456789")
			}
			ticks := content[:scanWhile(content, 0, func(c byte) bool { return c == content[0] && (c == '`' || c == '~') })]
			rest := bytes.TrimSpace(content[len(ticks):])
			switch {
			case len(ticks) < 3:
			case marker == nil && bytes.IndexByte(rest, '`') < 0:
				marker, margin, info = ticks, line[:len(line)-len(content)], rest
				if !proseRuns(text, span{start, at}, yield) || !yield(run{span{at, at + len(line)}, onFenceLine, info}) {
					return
				}
				start = at + len(line)
			case marker != nil && bytes.HasPrefix(ticks, marker) && len(rest) == 0 && !isDeeper(line[:len(line)-len(content)], margin):
				if !yield(run{span{start, at}, inFence, info}) || !yield(run{span{at, at + len(line)}, onFenceLine, info}) {
					return
				}
				marker, start = nil, at+len(line)
			}
			at += len(line)
		}
		if marker != nil {
			yield(run{span{start, at}, inFence, info})
		} else {
			proseRuns(text, span{start, at}, yield)
		}
	}
}

// isDeeper reports whether a line is within more than a fence is, and so is a part of the fence's code.
func isDeeper(margin, ofFence []byte) bool {
	return columnOf(margin) > columnOf(ofFence)+3 || bytes.Count(margin, []byte(">")) > bytes.Count(ofFence, []byte(">"))
}

// proseRuns splits the text between fences at its code spans.
func proseRuns(text []byte, s span, yield func(run) bool) bool {
	text = text[:s.end]
	isTick := func(c byte) bool { return c == '`' }
	for i := s.start; ; {
		n := bytes.IndexByte(text[i:], '`')
		if n < 0 {
			return yield(run{span: s})
		}
		open := i + n
		i = scanWhile(text, open, isTick)
		paragraph := text[i:min(len(text), i+2000)]
		n = indexOfTicks(paragraph, text[open:i])
		if n >= 0 && open > 0 && text[open-1] == '{' && bytes.HasPrefix(paragraph[n:], []byte("`}")) {
			i += n + 1 // a template string, whose end opens no span
			continue
		}
		if n < 0 || bytes.Contains(paragraph[:n], []byte("\n\n")) || open > 0 && (text[open-1] == '\\' || text[open-1] == '{') {
			continue
		}
		i += n + i - open
		if !yield(run{span: span{s.start, open}}) || !yield(run{span: span{open, i}, kind: inSpan}) {
			return false
		}
		s.start = i
	}
}

// indexOfTicks finds a run of just so many backticks, or returns -1.
func indexOfTicks(text, ticks []byte) int {
	for i := 0; ; {
		n := bytes.Index(text[i:], ticks)
		if n < 0 {
			return -1
		}
		start := i + n
		if i = len(text) - len(bytes.TrimLeft(text[start:], "`")); i-start == len(ticks) {
			return start
		}
	}
}
