package markdown

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/util"

	"sitegen/internal/highlight"
	"sitegen/internal/mdtext"
)

// A hole is written into a form as NUL, its kind, its number and SOH. Its ends differ, so text between two holes is never one.
type holeKind byte

const (
	holeLink      holeKind = 'L' // a Markdown destination
	holeAttribute holeKind = 'A' // a link in an HTML attribute
	holeValue     holeKind = 'V' // a measured value in Markdown
	holeHTMLValue holeKind = 'T' // a measured value in HTML
	holeProbe     holeKind = 'P'
	holeSlot      holeKind = 'S'
	holeCode      holeKind = 'C'
	holeCallout   holeKind = 'N' // the name of a kind of callout
	holeHeading   holeKind = 'H' // stays empty: it marks where a heading is
	holeLabel     holeKind = 'R' // stays empty: it marks where a label can take a prefix
)

func hole(kind holeKind, number int) string {
	return "\x00" + string(rune(kind)) + strconv.Itoa(number) + "\x01"
}

// fillHoles copies a form to out, and calls fill at each hole.
func fillHoles(out *bytes.Buffer, form string, fill func(kind holeKind, number int)) {
	for {
		text, rest, found := strings.Cut(form, "\x00")
		if out.WriteString(text); !found {
			return
		}
		name, after, _ := strings.Cut(rest, "\x01")
		number, _ := strconv.Atoi(name[1:])
		fill(holeKind(name[0]), number)
		form = after
	}
}

func nth(list []string, n int) string {
	if n < len(list) {
		return list[n]
	}
	return ""
}

func escapeHTML(text string) string {
	if !strings.ContainsAny(text, `"&<>`) {
		return text
	}
	return string(util.EscapeHTML([]byte(text)))
}

// HTML writes the page's body.
func (d *Document) HTML(out *bytes.Buffer, fill Fill, code *highlight.Highlighter) {
	fillHoles(out, d.html, func(kind holeKind, n int) {
		switch kind {
		case holeLink:
			out.Write(util.URLEscape([]byte(cmp.Or(nth(fill.Links, n), d.Links[n].Dest)))) // which escapes for HTML too
		case holeAttribute:
			out.WriteString(d.attribute(fill, n))
		case holeHTMLValue:
			out.WriteString(escapeHTML(nth(fill.Values, n)))
		case holeProbe:
			out.WriteString(nth(fill.Probes, n))
		case holeSlot:
			out.WriteString(nth(fill.Slots, n))
		case holeCode:
			code.Write(out, d.code[n].lang, d.code[n].text, d.code[n].marks)
		case holeCallout:
			name := calloutKind(n).String()
			out.WriteString(escapeHTML(cmp.Or(fill.Callouts[name], capitalized(name))))
		}
	})
}

// Twin returns the page's body as plain Markdown.
func (d *Document) Twin(fill Fill) Twin {
	out := *bytes.NewBuffer(make([]byte, 0, len(d.twin)+64*len(d.Links)))
	starts, labels := make([]int, len(d.Headings)), make([]label, 0, len(d.labels))
	lineStart := func() int { return bytes.LastIndexByte(out.Bytes(), '\n') + 1 }
	// A block stands alone on its line, so what is before it is the marks of its list or quote.
	block := func(text string) {
		out.WriteString(strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+marginUnder(out.Bytes()[lineStart():])))
	}
	fillHoles(&out, d.withoutEmptyBlocks(fill), func(kind holeKind, n int) {
		switch kind {
		case holeLink:
			if to := nth(fill.Links, n); to != "" && to != d.Links[n].Dest {
				out.WriteString(mdtext.Destination(to))
			} else {
				out.WriteString(d.written[n])
			}
		case holeAttribute:
			out.WriteString(d.attribute(fill, n))
		case holeValue:
			out.WriteString(mdtext.Escape(nth(fill.Values, n)))
		case holeHTMLValue:
			out.WriteString(escapeHTML(strings.Join(strings.Fields(nth(fill.Values, n)), " ")))
		case holeProbe:
			block(nth(fill.Probes, n))
		case holeSlot:
			block(nth(fill.Slots, n))
		case holeHeading:
			starts[n] = lineStart()
		case holeLabel:
			labels = append(labels, label{at: out.Len(), before: d.labels[n].before, after: d.labels[n].after})
		}
	})
	return Twin{Text: util.BytesToReadOnlyString(out.Bytes()), Starts: starts, labels: labels}
}

// withoutEmptyBlocks returns the twin's form without the lines of probes and slots that show nothing.
func (d *Document) withoutEmptyBlocks(fill Fill) string {
	isFull := func(texts []string, holes int) bool { return len(texts) >= holes && !slices.Contains(texts, "") }
	if isFull(fill.Probes, len(d.Probes)) && isFull(fill.Slots, len(d.Slots)) {
		return d.twin
	}
	form := bytes.NewBuffer(make([]byte, 0, len(d.twin)))
	fillHoles(form, d.twin, func(kind holeKind, n int) {
		if kind == holeProbe && nth(fill.Probes, n) == "" || kind == holeSlot && nth(fill.Slots, n) == "" {
			form.WriteString(soft)
		} else {
			form.WriteString(hole(kind, n))
		}
	})
	return closeGaps(form.Bytes())
}

func (d *Document) attribute(fill Fill, n int) string {
	if to := nth(fill.Links, n); to != "" && to != d.Links[n].Dest {
		return html.EscapeString(to)
	}
	return d.written[n]
}
