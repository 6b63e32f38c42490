package measure

import (
	"strings"

	"sitegen/internal/mdtext"
)

// Markdown is HTML for a twin.
func (m Measurement) Markdown() string {
	return m.Transcript.markdown + "\n" + spansMarkdown(m.Transcript.Caption.spans(false)) + "\n"
}

func (v view) markdown() string {
	caption, incomplete := v.caption()
	sentence := spansMarkdown(caption.spans(incomplete)) + "\n"
	var out strings.Builder
	switch v.fence.view {
	case "none":
		return strings.TrimPrefix(sentence, "\n")
	case "table":
		columns := v.columns
		writeRow := func(cell func(field) []span) {
			for _, column := range columns {
				out.WriteString("| " + spansMarkdown(cell(column)) + " ")
			}
			out.WriteString("|\n")
		}
		writeRow(func(column field) []span { return []span{label(column)} })
		out.WriteString(strings.Repeat("| --- ", len(columns)) + "|\n")
		for _, r := range v.rows() {
			writeRow(func(column field) []span { return v.cell(r, column) })
		}
		return out.String() + "\n" + sentence + "\n" + mdtext.Fence("sh", v.commands())
	}
	for _, d := range v.displays {
		if parts := v.parts(d); parts != nil {
			out.WriteString(fences(parts) + "\n")
		} else {
			out.WriteString(d.Transcript.markdown + "\n")
		}
	}
	return out.String() + sentence
}

func fences(parts []part) string {
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = mdtext.Fence(p.lang, p.text)
	}
	return strings.Join(texts, "\n")
}

// spansMarkdown returns one line that is safe in a table's cell.
func spansMarkdown(spans []span) string {
	var out strings.Builder
	for _, s := range spans {
		switch s.style {
		case code, detail:
			out.WriteString(mdtext.CellCode(s.text))
		case newLine:
			out.WriteString(", ")
		default:
			// Escape trims, and the spaces at the edges part this text from its neighbours.
			inner := strings.TrimSpace(s.text)
			before, after, _ := strings.Cut(s.text, inner)
			out.WriteString(before + mdtext.Escape(inner) + after)
		}
	}
	return strings.TrimSpace(out.String())
}
