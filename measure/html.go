package measure

import (
	"bytes"
	"fmt"
	"html"
	"strings"
)

// HTML returns the measurement as an exchange: command, request, response and caption.
func (m Measurement) HTML() string {
	return measuredFigure(m.Transcript.Caption, false, m.Transcript.html)
}

func (v view) html() string {
	var out strings.Builder
	caption, incomplete := v.caption()
	switch v.fence.view {
	case "none":
		if !caption.Stale {
			return ""
		}
	case "table":
		v.writeTable(&out)
	default:
		for _, d := range v.displays {
			figures := d.Transcript.html
			if parts := v.parts(d); parts != nil {
				figures = v.sheet.figures(parts)
			}
			out.WriteString(strings.Replace(figures, "<figure ", `<figure id="`+anchor(d)+`" `, 1))
		}
	}
	return measuredFigure(caption, incomplete, out.String())
}

// parts returns what the exchange and body views show of a probe, or nil for its transcript as it is.
func (v view) parts(d *display) []part {
	command := part{"command", "sh", d.Command}
	if d.note != "" {
		command.text = "# " + d.note + "\n" + d.Command
	}
	switch {
	case d.entry == nil:
		return []part{command}
	case v.fence.view == "body":
		return []part{d.bodyPart()}
	case d.note != "":
		return append([]part{command}, d.parts[1:]...)
	}
	return nil
}

func anchor(d *display) string { return html.EscapeString("probe-" + d.id) }

func measuredFigure(caption Caption, incomplete bool, content string) string {
	class := "measured"
	if caption.Stale {
		class += " stale"
	}
	if incomplete {
		class += " missing"
	}
	return `<figure class="` + class + "\">\n" + content + "<figcaption>" + strings.TrimSpace(spansHTML(caption.spans(incomplete))) + "</figcaption>\n</figure>\n"
}

func (v view) writeTable(out *strings.Builder) {
	columns := v.columns
	out.WriteString(`<div class="table" tabindex="0"><table><thead><tr>`)
	for _, column := range columns {
		out.WriteString("<th>" + spansHTML([]span{label(column)}) + "</th>")
	}
	out.WriteString("</tr></thead><tbody>\n")
	for _, r := range v.rows() {
		class, exchanges, anchors := "probe", "", ""
		if r[0].Stale {
			class += " stale"
		}
		for _, d := range r[1:] {
			anchors += `<span id="` + anchor(d) + `"></span>`
		}
		fmt.Fprintf(out, `<tr id="%s" class="%s">`, anchor(r[0]), class)
		for _, column := range columns {
			fmt.Fprintf(out, `<td data-label="%s">%s%s</td>`, html.EscapeString(label(column).text), spansHTML(v.cell(r, column)), anchors)
			anchors = ""
		}
		out.WriteString("</tr>\n")
		for _, d := range r {
			exchanges += d.Transcript.html
		}
		if exchanges != "" {
			// The Markdown twin has the row and its command, and leaves the exchange to the JSON twin.
			fmt.Fprintf(out, "<tr class=\"exchange\" data-markdown-ignore><td colspan=\"%d\"><details><summary>Exchange</summary>\n%s</details></td></tr>\n", len(columns), exchanges)
		}
	}
	out.WriteString("</tbody></table></div>\n" + `<details class="commands"><summary>Commands</summary>`)
	out.WriteString(v.sheet.figures([]part{{"commands", "sh", v.commands()}}) + "</details>\n")
}

func (r *run) figures(parts []part) string {
	var out bytes.Buffer
	for _, p := range parts {
		fmt.Fprintf(&out, `<figure class="code %s" data-lang="%s"><pre tabindex="0"><code>`, p.class, p.lang)
		if p.lang == "http" {
			r.writeMessage(&out, p.text)
		} else {
			r.Highlight(&out, p.lang, p.text)
		}
		out.WriteString("</code></pre></figure>\n")
	}
	return out.String()
}

// writeMessage colours a head itself: a lexer takes a masked or narrowed one for an error.
func (r *run) writeMessage(out *bytes.Buffer, text string) {
	head, content, hasBody := strings.Cut(text, "\n\n")
	first, header, _ := strings.Cut(head, "\n")
	out.WriteString("<span class=k>" + html.EscapeString(first) + "</span>")
	for line := range strings.Lines(header) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		out.WriteString("\n<span class=a>" + html.EscapeString(name) + "</span>:" + html.EscapeString(value))
	}
	switch {
	case !hasBody:
	case strings.HasPrefix(content, "{") || strings.HasPrefix(content, "["):
		out.WriteString("\n\n")
		r.Highlight(out, "json", content)
	default:
		out.WriteString("\n\n" + html.EscapeString(content))
	}
}

func spansHTML(spans []span) string {
	var out strings.Builder
	for _, s := range spans {
		switch text := html.EscapeString(s.text); s.style {
		case plain:
			out.WriteString(text)
		case code:
			out.WriteString("<code>" + text + "</code>")
		case detail:
			out.WriteString("<small><code>" + text + "</code></small>")
		case aside:
			out.WriteString("<small>" + text + "</small>")
		case status:
			out.WriteString(`<span class="status s` + html.EscapeString(s.text[:1]) + `xx">` + text + "</span>")
		case day:
			out.WriteString("<time>" + text + "</time>")
		case newLine:
			out.WriteString("<br>")
		}
	}
	return out.String()
}
