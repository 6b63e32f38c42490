package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"sitegen/internal/mdtext"
)

// A codeBlock is code as the page shows it.
type codeBlock struct {
	lang, text string
	marks      map[int]string // the class of a line, by its number from 1
}

func (p *page) codeBlock(node *ast.CodeBlock, _ func()) {
	text, grouped := string(node.Value.Bytes(p.src)), within(node, tabs)
	info := parseInfo(node.Info.Value(p.src), grouped || p.options.Flavor == Mintlify)
	var whole span
	if node.CodeBlockKind == ast.CodeBlockKindFenced {
		whole = p.closeFence(node)
	}
	if grouped || info.tab {
		defer p.codeTab(node, &info)()
	} else if info.irregular {
		p.plainInfo(node, info)
	}
	filled := func(kind holeKind, n int) {
		p.write(hole(kind, n), "\n")
		p.replace(whole, gap(node.Parent())+hole(kind, n)+gap(node.Parent()))
	}
	switch {
	case info.measure:
		filled(holeProbe, len(p.doc.Probes))
		p.doc.Probes = append(p.doc.Probes, Probe{Pos: p.pos(node.Pos()), Options: info.rest, Text: text})
	case info.lang == "slot" && p.in.Generated:
		filled(holeSlot, len(p.doc.Slots))
		p.doc.Slots = append(p.doc.Slots, info.rest)
	case strings.EqualFold(info.lang, "mermaid"):
		p.doc.Diagrams = true
		p.write(`<pre class="mermaid">`, escapeHTML(text), "</pre>\n")
	case info.lang == "math":
		p.write(p.mathHTML("div", text), "\n")
	default:
		p.code(info, text)
	}
}

func (p *page) code(info fenceInfo, text string) {
	code := codeBlock{lang: info.lang, text: text, marks: info.marks(strings.Count(text, "\n"))}
	p.readMarkComments(&code, info.hides)
	p.addText(code.text)
	class := ""
	if p.write(`<figure class="code"`); info.lang != "" {
		p.write(` data-lang="`, escapeHTML(info.lang), `"`)
		class = ` class="language-` + escapeHTML(info.lang) + `"`
	}
	if p.write(">"); info.title != "" {
		p.write("<figcaption>", escapeHTML(info.title), "</figcaption>")
		p.addText(info.title)
	}
	p.write(`<pre tabindex="0"><code`, class, ">", hole(holeCode, len(p.doc.code)), "</code></pre></figure>\n")
	p.doc.code = append(p.doc.code, code)
}

// codeTab makes a fence a tab, labelled by its title, and returns what closes it.
func (p *page) codeTab(node *ast.CodeBlock, info *fenceInfo) (closeTab func()) {
	closeGroup := p.tabGroup(node)
	label := cmp.Or(info.title, info.lang, "Code")
	info.title = ""
	p.write(`<section class="tab" data-label="`, escapeHTML(label), `">`, "\n", `<p class="tab-label">`, escapeHTML(label), "</p>\n")
	p.addText(label)
	if node.CodeBlockKind == ast.CodeBlockKindFenced {
		p.insert(node.Pos(), gap(node.Parent())+"**"+mdtext.Escape(label)+"**"+gap(node.Parent())+p.fenceIndent(node))
		p.plainInfo(node, *info)
	}
	return func() {
		p.write("</section>\n")
		closeGroup()
	}
}

// fenceIndent returns a fence's own indent in the twin, which its lines are read against.
func (p *page) fenceIndent(node *ast.CodeBlock) string {
	start := p.lineStart(node.Pos())
	column := node.Pos() - start
	if i, cut := slices.BinarySearchFunc(p.cuts, start, func(e edit, at int) int { return e.start - at }); cut {
		column = len(p.cuts[i].text) + node.Pos() - p.cuts[i].end
	}
	return strings.Repeat(" ", max(0, column-len(linePrefix(node.Parent()))))
}

// plainInfo gives a fence in the twin an info string whose first word is its language.
func (p *page) plainInfo(node *ast.CodeBlock, info fenceInfo) {
	if index := node.Info.Index(); !node.Info.IsEmpty() && !info.measure {
		if info.title != "" {
			info.lang = cmp.Or(info.lang, "text") + ` title="` + strings.ReplaceAll(info.title, `"`, "'") + `"`
		}
		p.replace(span{index.Start, index.Stop}, info.lang)
	}
}

// closeFence returns a fence's range. One that is never closed is closed in the twin, which is
// joined to others in llms-full.txt.
func (p *page) closeFence(node *ast.CodeBlock) span {
	start := node.Pos()
	marker := p.src[start:scanWhile(p.src, start, func(c byte) bool { return c == p.src[start] })]
	end := p.lineEnd(start)
	if lines := node.Value.Segments(); len(lines) > 0 {
		end = lines[len(lines)-1].Stop - 1
	}
	if end+1 < len(p.src) {
		next := bytes.Trim(p.src[end+1:p.lineEnd(end+1)], " \t>")
		if bytes.HasPrefix(next, marker) && len(bytes.Trim(next, string(marker[:1]))) == 0 {
			return span{start, p.lineEnd(end + 1)}
		}
	}
	if !parseInfo(node.Info.Value(p.src), false).measure {
		p.insert(end, "\n"+linePrefix(node.Parent())+string(marker))
	}
	return span{start, end}
}

var (
	markComment  = regexp.MustCompile(`^\s*(?://|#|--|%|;+|!|['‘’]|(?i:rem)\b|\(\*|/\*|\{\s*/\*|<!--)\s*highlight-(next-line|start|end)\s*(?:\*/\s*\}?|\*\)|-->)?\s*$`)
	trailingMark = regexp.MustCompile(`\s*(?:(//|#|--|/\*|<!--)\s*)?\[!code ([\w+-]+)(?::([^\]]+))?\](?: *\[!code [^\]]+\])*(?:\s*(?:\*/|-->))?`)
)

// readMarkComments turns the comments that mark lines into marks, and hides mdBook's hidden lines.
// The twin keeps both: its code is the author's.
func (p *page) readMarkComments(code *codeBlock, hidden string) {
	hides := p.options.Flavor == MdBook && (code.lang == "rust" || hidden != "")
	showsSyntax := strings.HasPrefix(code.lang, "md") || code.lang == "markdown"
	if showsSyntax || p.in.Generated || !hides && !strings.Contains(code.text, "highlight-") && !strings.Contains(code.text, "[!code ") {
		return
	}
	var shown strings.Builder
	marks, number, state := map[int]string{}, 0, ""
	class, left := "", 0 // of the last [!code] mark, and how many more lines it is for
	for line := range strings.Lines(code.text) {
		trimmed := strings.TrimSpace(line)
		if match := markComment.FindStringSubmatch(line); match != nil {
			state = match[1]
			continue
		}
		if hides && strings.HasPrefix(trimmed+" ", cmp.Or(hidden, "# ")) {
			continue
		}
		if hides && hidden == "" && strings.HasPrefix(trimmed, "##") {
			line = strings.Replace(line, "#", "", 1)
		}
		if match := trailingMark.FindStringSubmatch(line); match != nil && (match[1] != "" || strings.HasSuffix(strings.TrimRight(line, " */}\n"), "]")) {
			if match[2] != "word" {
				count, _ := strconv.Atoi(match[3])
				class, left = cmp.Or(map[string]string{"++": "ins", "--": "del"}[match[2]], "mark"), max(1, count)
			}
			if line = strings.Replace(line, match[0], "", 1); strings.TrimSpace(line) == "" {
				continue // alone on its line, it is for those below
			}
		}
		number++
		marks[number] = code.marks[number]
		if state == "start" || state == "next-line" {
			marks[number], state = "mark", strings.TrimSuffix(state, "next-line")
		}
		if left > 0 {
			marks[number], left = class, left-1
		}
		shown.WriteString(line)
	}
	code.text, code.marks = shown.String(), marks
}
