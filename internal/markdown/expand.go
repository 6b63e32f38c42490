package markdown

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/util"

	"sitegen/internal/diag"
	"sitegen/internal/mdtext"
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

	comments   commentFinder
	ownImports map[string]string   // which come before the page's
	renamed    map[string]string   // the known component that an imported name stands for
	paired     map[string]bool     // the shortcodes that are closed somewhere
	exports    map[string]constant // its own and those that it imports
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

// mayHaveDirective is a quick test that spares most pages the search. Marks that start with a rare byte are found fastest.
func (f *file) mayHaveDirective() bool {
	return containsAny(f.text, "{{") && containsAny(f.text, "{{#", "{{ #", "{{<", "{{ site.", "{{site.", "| relative_url") ||
		containsAny(f.text, "{%", "{!", "8<--", "<<<", "@include:", "-code-block", "<Snippet", "<Code", "CodeBlock", "><Tab", "><Step", "><Card", "><Accordion") ||
		f.mayHaveLooseComment() || f.options.Flavor == MdBook && containsAny(f.text, "admonish") ||
		f.mdx && containsAny(f.text, "export const ") || containsAny(f.text, "import ") && (f.mdx || containsAny(f.text, ".md'", `.md";`, ".mdx"))
}

func containsAny(text []byte, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(text, []byte(mark)) })
}

var directiveStart = regexp.MustCompile(`\\?\{\{ ?#|\{(?:[{%!A-Za-z_]|\s*/[*/])|-+8<-+|<<<|<!--|</?[A-Z]|(?m:^import )`)

func (f *file) expand() {
	if !f.in.Generated && f.mayHaveDirective() {
		f.comments = commentFinder{}
		for r := range runs(f.text) {
			if opener, closer, ok := f.markdownFence(r.info); ok {
				if r.kind == onFenceLine {
					f.replaceFenceLine(r, opener, closer)
					continue
				}
				r.kind = inProse
			}
			f.expandRun(r)
		}
	}
	f.copyTo(len(f.text))
}

// markdownFence returns what stands for the two lines of a fence that holds Markdown and not code:
// one that shields MDX from formatters, or a callout of mdbook-admonish.
func (f *file) markdownFence(info []byte) (opener, closer string, ok bool) {
	rest, ok := bytes.CutPrefix(info, []byte("admonish"))
	if !ok || f.options.Flavor != MdBook {
		return "", "", string(info) == "mdx-code-block"
	}
	t, _ := arguments("", string(rest))
	return `<Callout type="` + html.EscapeString(t.get("_0")) + `" title="` + html.EscapeString(t.get("title")) + `">`, "</Callout>", true
}

func (f *file) replaceFenceLine(r run, opener, closer string) {
	line := f.text[r.start:r.end]
	if !bytes.Contains(line, r.info) {
		opener = closer
	}
	f.substitute(span{r.start + bytes.IndexAny(line, "`~"), r.end}, opener+"\n")
}

func (f *file) expandRun(r run) {
	// MkDocs, mdBook and Hugo expand within code too, and VitePress within fences. On other sites such code shows their syntax.
	if flavor := f.options.Flavor; r.kind != inProse && flavor != MkDocs && flavor != MdBook && flavor != Hugo && (flavor != VitePress || r.kind != inFence) {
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

// substituteLines is substitute for several lines, which stay in the directive's list or quote.
func (f *file) substituteLines(s span, text string) {
	margin := strings.TrimPrefix(f.marginAt(s.start), f.margin)
	if len(margin)*strings.Count(text, "\n") > maxExpanded {
		f.refuse(tooLarge)
		return
	}
	f.substitute(s, strings.ReplaceAll(text, "\n", "\n"+margin))
}

// fenced returns code as a fence without its last newline, and without the blank lines and indent around the code.
func fenced(info, code string) string {
	code = string(dedent([]byte(strings.TrimRight(strings.TrimLeft(code, "\n"), " \t\n") + "\n")))
	return strings.TrimSuffix(mdtext.Fence(info, code), "\n")
}

const tooLarge = "the page with its includes is larger than the limit of 64 MB"

func (f *file) emit(text []byte, fixed bool) {
	if f.overLimit {
		return
	}
	size := len(text)
	if f.margin != "" {
		size += len(f.margin) * bytes.Count(text, []byte("\n"))
	}
	if len(f.src)+size > maxExpanded {
		f.refuse(tooLarge)
		return
	}
	if f.margin != "" {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\n"+f.margin))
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
	return f.margin + marginUnder(lineMargin.Find(lineBefore(f.text, offset)))
}

// marginUnder returns what the lines below start with to stay within the lists and quotes that marks open.
func marginUnder(marks []byte) string {
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, string(marks))
}

var lineMargin = regexp.MustCompile(`^(?:[ \t>]|[-*+:] |\d+[.)] )*`)

// lineBefore returns what stands before an offset on its line.
func lineBefore(text []byte, offset int) []byte {
	before := text[max(0, offset-1000):offset]
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// startsLine reports whether only a margin stands before an offset.
func (f *file) startsLine(offset int) bool {
	before := lineBefore(f.text, offset)
	return len(lineMargin.Find(before)) == len(before)
}
