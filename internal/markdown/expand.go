package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/util"

	"sitegen/internal/diag"
)

const (
	maxIncludeDepth = 16
	maxExpanded     = 64 << 20
	maxIncludes     = 100_000 // empty files cost time without adding size
)

// A file is the text of a page or an include while its directives are replaced.
type file struct {
	*page
	name    string
	text    []byte
	margin  string   // what each of its lines starts with in the page
	through []string // the files that include this one

	copied       int // how much of text is dealt with
	line         int // of text[copied]
	commentUntil int // an include in a comment is not one

	paired  map[string]bool   // the shortcodes that are closed somewhere
	exports map[string][]byte // the text from each exported string on
}

// expand makes src: the page with its includes and shortcodes replaced, which is then parsed once.
func (p *page) expand(hero, body []byte, line int) {
	p.origins.parts = []origin{{Pos: diag.Pos{File: p.in.File, Line: max(1, p.doc.Meta.Lines["hero"])}, fixed: true}}
	p.src = slices.Grow(hero, len(body)+1)
	(&file{page: p, name: p.in.File, text: body, line: line}).expand()
	if !bytes.HasSuffix(p.src, []byte("\n")) {
		p.src = append(p.src, '\n')
	}
}

// mayHaveDirective is a quick test that spares most pages the search.
func mayHaveDirective(text []byte, mdx bool) bool {
	marks := []string{"{{#", "{{<", "{{%", "8<--", "<<< ", "@include:", "mdx-code-block", "<Snippet", "<Code"}
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(text, []byte(mark)) }) ||
		(mdx || bytes.Contains(text, []byte(".md'")) || bytes.Contains(text, []byte(`.md";`)) || bytes.Contains(text, []byte(".mdx"))) && bytes.Contains(text, []byte("import "))
}

var directiveStart = regexp.MustCompile(`\\?\{\{[#<%]|-+8<-+|<<< |<!--|<[A-Z]|(?m:^import )`)

func (f *file) expand() {
	if !f.in.Generated && mayHaveDirective(f.text, f.mdx) {
		for r := range runs(f.text) {
			if string(r.info) == "mdx-code-block" { // a fence that only shields MDX from formatters
				if r.kind == onFenceLine {
					f.substitute(r.span, "\n")
					continue
				}
				r.kind = inProse
			}
			f.expandRun(r)
		}
	}
	f.copyTo(len(f.text))
}

func (f *file) expandRun(r run) {
	// MkDocs, mdBook and Hugo expand within code too. On other sites such code shows their syntax.
	if flavor := f.options.Flavor; r.kind != inProse && flavor != MkDocs && flavor != MdBook && flavor != Hugo {
		return
	}
	for i := max(r.start, f.copied, f.commentUntil); i < r.end && !f.overLimit; i = max(i, f.copied, f.commentUntil) {
		match := directiveStart.FindIndex(f.text[i:r.end])
		if match == nil {
			return
		}
		if r.kind == inProse && f.isIndentedCode(i+match[0]) {
			f.directive(i+match[0], inFence)
		} else {
			f.directive(i+match[0], r.kind)
		}
		i += match[1]
	}
}

var holdsIndented = regexp.MustCompile(`^(?:[-*+:]\s|\d+[.)]\s|!!!|\?\?\?|===|<|\[\^)`)

// isIndentedCode reports whether a line is indented, after a blank line, under nothing that holds indented lines.
func (f *file) isIndentedCode(offset int) bool {
	before, afterBlank := f.text[max(0, offset-4096):offset], false
	for own := true; !f.mdx; own = false {
		start := bytes.LastIndexByte(before, '\n') + 1
		line := before[start:]
		switch indent, _ := util.IndentWidth(line, 0); {
		case own && indent < 4:
			return false
		case !own && util.IsBlank(line):
			afterBlank = true
		case indent == 0:
			return afterBlank && !holdsIndented.Match(line)
		}
		if start == 0 {
			return offset <= 4096
		}
		before = before[:start-1]
	}
	return false
}

// copyTo copies the file's own text up to an offset.
func (f *file) copyTo(offset int) {
	if offset > f.copied {
		f.emit(f.text[f.copied:offset], false)
		f.skipTo(offset)
	}
}

func (f *file) skipTo(offset int) {
	f.line += bytes.Count(f.text[f.copied:offset], []byte("\n"))
	f.copied = offset
}

// substitute puts text in place of a directive.
func (f *file) substitute(s span, text string) {
	f.copyTo(s.start)
	f.emit([]byte(text), true)
	f.skipTo(s.end)
}

func (f *file) emit(text []byte, fixed bool) {
	if f.overLimit {
		return
	}
	if f.margin != "" {
		if size := len(text) + len(f.margin)*bytes.Count(text, []byte("\n")); len(f.src)+size <= maxExpanded {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\n"+f.margin))
		} else {
			f.refuse("the page with its includes is larger than the limit of 64 MB")
			return
		}
	}
	if len(f.src)+len(text) > maxExpanded {
		f.refuse("the page with its includes is larger than the limit of 64 MB")
		return
	}
	f.origins.parts = append(f.origins.parts, origin{len(f.src), f.here(), fixed})
	f.src = append(f.src, text...)
}

func (f *file) here() diag.Pos { return diag.Pos{File: f.name, Line: f.line} }

// refuse reports a limit, and gives up on the page.
func (f *file) refuse(msg string) {
	f.problems.Add(diag.New(diag.Mistake, f.here(), "%s", msg))
	f.overLimit, f.src, f.origins.parts = true, nil, f.origins.parts[:1]
}

// marginAt returns what each line put in at an offset must start with to stay in its list or quote.
func (f *file) marginAt(offset int) string {
	before := f.text[max(0, offset-1000):offset]
	return f.margin + strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, string(lineMargin.Find(before[bytes.LastIndexByte(before, '\n')+1:])))
}

var lineMargin = regexp.MustCompile(`^(?:[ \t>]|[-*+] |\d+[.)] )*`)

// startsLine reports whether only a margin stands before an offset.
func (f *file) startsLine(offset int) bool {
	before := f.text[max(0, offset-1000):offset]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	return len(lineMargin.Find(before)) == len(before)
}
