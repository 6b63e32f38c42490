package twins

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sitegen/internal/markdown"
	"sitegen/internal/mdtext"
	"sitegen/internal/site"
)

// Markdown returns a page's whole Markdown twin, with the byte offset in it of each of Doc.Headings.
func Markdown(s *site.Site, p Page) markdown.Twin {
	top, body := head(s, p.Page), p.Body()
	starts := make([]int, len(body.Starts))
	for i, start := range body.Starts {
		starts[i] = len(top) + start
	}
	return markdown.Twin{Text: top + body.Text, Starts: starts}
}

// head returns what a twin has before its body: front matter, the title and the way to llms.txt.
func head(s *site.Site, p *site.Page) string {
	var out strings.Builder
	out.Grow(512)
	out.WriteString("---\ntitle: " + scalar(p.Title) + "\ndescription: " + scalar(p.Description) +
		"\ncanonical_url: " + scalar(s.URL(cmp.Or(p.Fallback, p).Path)) + "\n")
	if date := day(p.Updated); date != nil {
		out.WriteString("last_updated: " + *date + "\n")
	}
	for _, field := range p.Fields {
		switch {
		case slices.Contains([]string{"title", "description", "canonical_url", "last_updated"}, field.Name):
		case isText(p, field):
			out.WriteString(scalar(field.Name) + ": " + scalar(field.Values[0]) + "\n")
		default:
			out.WriteString(scalar(field.Name) + ":\n")
			for _, value := range field.Values {
				out.WriteString("  - " + scalar(value) + "\n")
			}
		}
	}
	out.WriteString("---\n\n# " + mdtext.Escape(p.Title) + "\n\n> Every page of this site is listed in [llms.txt](" +
		address(s, p.Locale.Prefix+"llms.txt") + ").\n\n")
	return out.String()
}

// isText reports whether a field was typed as one value, and not as a list.
func isText(p *site.Page, field site.Field) bool {
	return len(field.Values) == 1 && !p.Doc.Meta.Lists[field.Name]
}

// address returns the address of a path, ready for a Markdown link.
func address(s *site.Site, path string) string { return mdtext.Destination(s.URL(path)) }

// scalar returns text as a YAML string, in quotes unless it is plainly safe without. A YAML encoder
// would cost more than all the rest of a twin.
func scalar(text string) string {
	first, _ := utf8.DecodeRuneInString(text)
	safe := (unicode.IsLetter(first) || first == '/') && utf8.ValidString(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #") &&
		!strings.HasSuffix(text, ":") && !strings.HasSuffix(text, " ")
	if safe && len(text) <= len("false") {
		safe = !slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(text))
	}
	if safe {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "\uFFFD"))
}
