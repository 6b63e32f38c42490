package agent

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"sitegen/twins"
)

// A document is a JSON twin, with where in its Markdown each label is defined.
type document struct {
	*twins.Document
	definitions func() map[string][]int
}

// definitionPattern matches a footnote, or a link definition whose address is a twin's: never relative.
var definitionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^ {0,3}\[(?:\^[^\]\n]+\]:.*(?:\n+(?: {4}|\t).*)*|[^\]\n]+\]:\s*<?(?:[/#]|\w+:\S).*)`)
})

func newDocument(twin *twins.Document) *document {
	return &document{twin, sync.OnceValue(func() map[string][]int {
		definitions := map[string][]int{}
		for _, at := range slices.Backward(definitionPattern().FindAllStringIndex(twin.Markdown, -1)) { // the first one counts
			label, _, _ := strings.Cut(strings.TrimLeft(twin.Markdown[at[0]:], " ["), "]")
			definitions[foldLabel(label)] = at
		}
		return definitions
	})}
}

func foldLabel(label string) string { return strings.ToLower(strings.Join(strings.Fields(label), " ")) }

// sectionText returns a heading with all that is under it, its subsections too, and then the
// definitions of its links and footnotes that the page keeps elsewhere.
func sectionText(document *document, i int) string {
	start, end := document.HeadingOffsets[i], len(document.Markdown)
	for other, at := range document.HeadingOffsets { // a footnote's heading is listed last, wherever it stands
		if at > start && document.Headings[other].Level <= document.Headings[i].Level {
			end = min(end, at)
		}
	}
	text := strings.TrimRight(document.Markdown[start:end], "\n") + "\n"
	definitions := document.definitions()
	if len(definitions) == 0 {
		return text
	}
	var borrowed []string
	seen := map[string]bool{}
	for bracketed := range strings.SplitSeq(text, "[") {
		label, _, closed := strings.Cut(bracketed, "]")
		if label = foldLabel(label); closed && !seen[label] {
			seen[label] = true
			if at, ok := definitions[label]; ok && (at[0] < start || at[0] >= end) {
				borrowed = append(borrowed, "\n", document.Markdown[at[0]:at[1]], "\n")
			}
		}
	}
	return text + strings.Join(borrowed, "")
}
