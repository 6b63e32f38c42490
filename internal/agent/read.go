package agent

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"sitegen/internal/diag"
	"sitegen/internal/markdown"
)

// maxPassage is the most bytes that one read returns. Clients cut off or refuse much more.
const maxPassage = 48_000

type passage struct {
	URL      string `json:"url"`
	Title    string `json:"title"`
	Section  string `json:"section" jsonschema:"the heading; empty for the whole page"`
	Markdown string `json:"markdown"`
	paging
}

// text is the passage for a model, which reads Markdown better bare than inside JSON.
func (p passage) text() string {
	if p.NextOffset == 0 {
		return p.Markdown
	}
	return fmt.Sprintf("%s\n[There is more: call read again with offset %d.]\n", p.Markdown, p.NextOffset)
}

func (l *library) read(args arguments) (passage, error) {
	document, fragment, err := l.document(args.text["path"])
	if err != nil {
		return passage{}, err
	}
	p := passage{URL: document.URL, Title: document.Title, Markdown: document.Markdown}
	i, err := findHeading(document, args.text["section"], fragment)
	if err != nil {
		return passage{}, err
	}
	if i >= 0 && len(document.HeadingOffsets) != len(document.Headings) {
		return passage{}, fmt.Errorf("%s does not say where its headings are; build the site again", document.Twins.JSON)
	} else if i >= 0 {
		p.URL, p.Section, p.Markdown = withFragment(p.URL, document.Headings[i].ID), document.Headings[i].Text, sectionText(document, i)
	}
	start := args.numbers["offset"]
	if start > 0 && (start >= len(p.Markdown) || !utf8.RuneStart(p.Markdown[start])) {
		return passage{}, refuse(http.StatusBadRequest, "offset %d is not a next_offset of this text, which has %d bytes.", start, len(p.Markdown))
	}
	if p.Markdown = p.Markdown[start:]; len(p.Markdown) > maxPassage {
		p.Markdown = p.Markdown[:breakBefore(p.Markdown, maxPassage)]
		p.NextOffset = start + len(p.Markdown)
	}
	return p, nil
}

// findHeading returns the index of the heading that is asked for, or -1 for the whole page.
// A fragment may name any anchor, so only a section that is not there is a mistake.
func findHeading(document *document, section, fragment string) (int, error) {
	name := strings.TrimLeft(section, "# ")
	spelled := func(text string) bool { return strings.EqualFold(text, name) || strings.EqualFold(text, section) }
	for _, fits := range []func(markdown.Heading) bool{
		func(h markdown.Heading) bool { return h.ID == fragment && (section == "" || spelled(h.Text)) },
		func(h markdown.Heading) bool { return h.ID == name },
		func(h markdown.Heading) bool { return spelled(h.Text) || spelled(h.ID) },
	} {
		if i := slices.IndexFunc(document.Headings, fits); i >= 0 || section == "" {
			return i, nil
		}
	}
	if spelled(document.Title) || spelled(strings.ReplaceAll(document.Title, " ", "-")) {
		return -1, nil
	}
	ids := make([]string, len(document.Headings))
	for i, heading := range document.Headings {
		ids[i] = heading.ID
	}
	return 0, refuse(http.StatusNotFound, "%s has no section %q; %s", document.URL, section,
		cmp.Or(diag.DidYouMean(name, ids), "the outline tool lists its sections."))
}

// breakBefore returns a good place to cut text, in the second half of its first limit bytes.
func breakBefore(text string, limit int) int {
	for _, seam := range []struct{ before, after string }{{"\n\n", "##"}, {"\n\n", ""}, {"\n", ""}} {
		if i := strings.LastIndex(text[:limit], seam.before+seam.after); i > limit/2 {
			return i + len(seam.before)
		}
	}
	for !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}
