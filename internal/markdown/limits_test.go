package markdown

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/source"
)

func TestLimitsAreRefusedByName(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{
		"circle.md": "{{#include circle.md}}", "huge.md": strings.Repeat("a", MaxSize+1),
		"large.md": strings.Repeat("a\n", 4<<20), "deep17.md": "end", "fan8.md": "",
	}
	for i := range 17 {
		files[fmt.Sprintf("deep%d.md", i)] = fmt.Sprintf("{{#include deep%d.md}}", i+1)
	}
	for i := range 8 {
		files[fmt.Sprintf("fan%d.md", i)] = strings.Repeat(fmt.Sprintf("{{#include fan%d.md}}", i+1), 20)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	tree, _ := source.Open(dir)
	var bomb strings.Builder
	for i := range 40 {
		fmt.Fprintf(&bomb, "a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	table := func(columns, shortRows int) string {
		return strings.Repeat("|a", columns) + "|\n" + strings.Repeat("|-", columns) + "|\n" + strings.Repeat("|1\n", shortRows)
	}
	for text, want := range map[string]string{
		strings.Repeat(">", 100) + " a":                             "",
		strings.Repeat(">", 101) + " a":                             "nesting is deeper than the limit of 100",
		strings.Repeat("- ", 100) + "a":                             "",
		strings.Repeat("- ", 100_000) + "a":                         "nesting is deeper",
		strings.Repeat(":::tip\n", 100_000):                         "nesting is deeper",
		strings.Repeat("<Note>\n", 100_000) + "</Note>":             "nesting is deeper",
		strings.Repeat("**", 500) + "a" + strings.Repeat("**", 500): "nesting is deeper",
		table(30, 300):                                    "",
		table(3000, 3000):                                 "limit of 500000 cells",
		"{{#include deep2.md}}":                           "",
		"{{#include deep1.md}}":                           "deeper than the limit of 16",
		"{{#include circle.md}}":                          "a.md → circle.md → circle.md",
		"{{#include huge.md}}":                            "limit of 16 MB",
		strings.Repeat("{{#include large.md}}\n", 9):      "limit of 64 MB",
		"{{#include fan0.md}}":                            "limit of 100000 includes",
		"---\na0: &a0 [x, x]\n" + bomb.String() + "---\n": "",
	} {
		_, problems := NewParser(Options{Tree: tree}).Parse(Input{File: "a.md", Text: []byte(text)})
		if want == "" && problems == nil {
			continue
		}
		if len(problems) != 1 || problems[0].Kind != diag.Mistake || problems[0].Line == 0 || want == "" || !strings.Contains(problems[0].Msg, want) {
			t.Errorf("%.30q: %.300v, want %q", text, fmt.Sprint(problems), want)
		}
	}
}

func TestFrontMatterAsPeopleTypeIt(t *testing.T) {
	read := func(front string) (*Document, diag.List) {
		return NewParser(Options{}).Parse(Input{File: "a.md", Text: []byte("\n--- \n" + front + "\n---\nText.")})
	}
	for _, front := range []string{"draft: true", "Draft: TRUE", `draft: "yes"`, "draft : on # soon", "published: false"} {
		if doc, problems := read(front); !doc.Meta.Draft || problems != nil {
			t.Errorf("%s: not a draft; %v", front, problems)
		}
	}
	for _, date := range []string{
		"2024-03-15", "2024-3-15", "2024/03/15", "15.03.2024", "15/03/2024", "3/15/2024", "March 15, 2024", "15th Mar 2024",
		"2024-03-15T23:30:00-08:00", "2024-03-15 09:30", "'2024-03-15 09:30:00 +0100'",
	} {
		if doc, problems := read("date: " + date); doc.Meta.Updated.Format(time.DateOnly) != "2024-03-15" || problems != nil {
			t.Errorf("%s: read as %v; %v", date, doc.Meta.Updated, problems)
		}
	}
	if doc, problems := read("date: 01/02/2024"); !doc.Meta.Updated.IsZero() || len(problems) != 1 || problems[0].Line != 3 {
		t.Errorf("an ambiguous date: read as %v; %v", doc.Meta.Updated, problems)
	}
}
