package markdown

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sitegen/internal/testenv"
)

// onPurpose lists the examples that differ from the CommonMark spec by more than markup.
var onPurpose = map[string][]int{
	"GFM autolinks": {608, 611, 612},
	"a component":   {163},
	"a bare tag that is never closed is text, as in List<T>": {150, 201, 491, 494, 613},
	"the space before a dropped comment":                     {625},
}

// markup lists what sitegen adds to every example's HTML, or takes from it, on purpose.
var markup = []struct {
	kind    string
	pattern *regexp.Regexp
	with    string
}{
	{"heading ids", regexp.MustCompile(`(<h\d) id="[^"]*"`), "$1"},
	{"heading anchors", regexp.MustCompile(`<a class="anchor"[^>]*></a>`), ""},
	{"code frames", regexp.MustCompile(`<figure class="code"[^>]*>|</figure>| tabindex="0"`), ""},
	{"highlighting", regexp.MustCompile(`<span class=\w+>([^<]*)</span>`), "$1"},
	{"dropped comments", regexp.MustCompile(`(?s)<!--->|<!-->|<!--.*?-->`), ""},
	{"HTML, not XHTML", regexp.MustCompile(`(<(?:br|hr|img)\b[^<>]*?) />`), "$1>"},
	{"spaces before a break", regexp.MustCompile(` +<br>`), "<br>"},
	{"quotes in code", regexp.MustCompile(`&quot;`), `"`},
}

func TestCommonMarkSpec(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "commonmark/spec.json"))
	if err != nil {
		t.Fatal(err)
	}
	var examples []struct {
		Markdown, HTML string
		Example        int
	}
	if err := json.Unmarshal(data, &examples); err != nil || len(examples) < 652 {
		t.Fatalf("%d examples: %v", len(examples), err)
	}
	normal := func(page string) string {
		for _, m := range markup {
			page = m.pattern.ReplaceAllString(page, m.with)
		}
		return strings.TrimSpace(page)
	}
	var listed []int
	for _, numbers := range onPurpose {
		listed = append(listed, numbers...)
	}
	parser := NewParser(Options{})
	for _, example := range examples {
		// After a title, the example keeps its first heading and a first "---".
		doc, _ := parser.Parse(Input{File: "spec.md", Text: []byte("# An example\n" + example.Markdown)})
		got := htmlOf(doc, Fill{})
		if same := normal(got) == normal(example.HTML); same == slices.Contains(listed, example.Example) {
			t.Errorf("example %d (listed: %v):\n%q\n got %q\nwant %q", example.Example, same, example.Markdown, got, example.HTML)
		}
		twin := doc.Twin(Fill{}).Text
		page, _ := readPlain(twin)
		if missing := missingWords(words(visibleText(got)), words(visibleText(page))); missing != nil && !slices.Contains(listed, example.Example) {
			t.Errorf("example %d: the twin lacks %q:\n%q\n%q", example.Example, missing, example.Markdown, twin)
		}
	}
}
