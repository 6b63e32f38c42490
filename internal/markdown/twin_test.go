package markdown

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"sitegen/internal/source"
)

var update = flag.Bool("update", false, "rewrite the expected parts of testdata")

// Each archive in testdata has a page first, then the files it includes, then "want.md", "want.html"
// and "want.txt". Its comment may name a flavor in a line of its own.
func TestPages(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for file, got := range results(t, archive) {
				i := indexOf(archive, file)
				if *update {
					archive.Files[i].Data = []byte(got)
				} else if diff := cmp.Diff(string(archive.Files[i].Data), got); diff != "" {
					t.Errorf("%s (-want +got):\n%s", file, diff)
				}
			}
			if *update {
				if err := os.WriteFile(name, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func indexOf(archive *txtar.Archive, name string) int {
	for i, file := range archive.Files {
		if file.Name == name {
			return i
		}
	}
	panic("the archive has no " + name)
}

func results(t *testing.T, archive *txtar.Archive) map[string]string {
	dir := t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	tree, _ := source.Open(dir)
	_, flavor, _ := strings.Cut(string(archive.Comment), "flavor: ")
	parser := NewParser(Options{Tree: tree, Content: ".", Flavor: Flavor(strings.TrimSpace(flavor))})
	doc, problems := parser.Parse(Input{File: archive.Files[0].Name, Text: archive.Files[0].Data})

	var facts strings.Builder
	fmt.Fprintf(&facts, "title: %s\ndescription: %s\n", doc.Title, doc.Description)
	var fill Fill
	for _, link := range doc.Links {
		fmt.Fprintf(&facts, "link %s: %s\n", link.Pos, link.Dest)
		fill.Links = append(fill.Links, "/to/"+link.Dest)
	}
	for _, probe := range doc.Probes {
		fmt.Fprintf(&facts, "probe %s: %q %q\n", probe.Pos, probe.Options, probe.Text)
		fill.Probes = append(fill.Probes, "| table |\n|---|\n")
	}
	for range doc.Values {
		fill.Values = append(fill.Values, "<b>*200*|")
	}
	twin := doc.Twin(fill)
	for i, heading := range doc.Headings {
		line, _, _ := strings.Cut(twin.Text[twin.Starts[i]:], "\n")
		fmt.Fprintf(&facts, "heading #%s: %s\n", heading.ID, line)
	}
	for _, problem := range OncePerName(problems) {
		fmt.Fprintf(&facts, "problem %s: %s\n", problem.Pos, problem.Msg)
	}
	return map[string]string{"want.md": twin.Text, "want.html": htmlOf(doc, fill), "want.txt": facts.String()}
}

func TestHTMLHeadingsGetGitHubsAnchors(t *testing.T) {
	doc, _ := NewParser(Options{}).Parse(Input{File: "a.md", Text: []byte("# T\n\n<h2 align=\"center\">Q &amp; <b>A</b></h2>\n<hr><h3 id=\"own\">B</h3>\n\n## Q & A\n")})
	if got, want := strings.Join(doc.Anchors, " "), "own q--a q--a-1 t"; got != want || !strings.Contains(htmlOf(doc, Fill{}), `<h2 id="q--a" align=`) {
		t.Errorf("anchors %q, want %q, in\n%s", got, want, htmlOf(doc, Fill{}))
	}
}

func TestGeneratedCodeKeepsItsMarks(t *testing.T) {
	doc, _ := NewParser(Options{}).Parse(Input{File: "a.md", Generated: true, Text: []byte("```\na // [!code ++]\n```\n")})
	if got := htmlOf(doc, Fill{}); !strings.Contains(got, "a // [!code ++]") {
		t.Error(got)
	}
}

func TestFootnotesAreSearched(t *testing.T) {
	doc, _ := NewParser(Options{}).Parse(Input{File: "a.md", Text: []byte("Wick[^1].\n\n[^1]: Of cotton.\n\n    Or *hemp*.\n\n[^2]: Unused.\n")})
	if got, want := doc.Sections[0].Body, "Wick.\nOf cotton.\nOr hemp.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzParse holds that any page gives both forms with every hole filled, and with no panic.
func FuzzParse(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for i, name := range names {
		if archive, err := txtar.ParseFile(name); err == nil {
			for part := range strings.SplitSeq(string(archive.Files[0].Data), "\n\n\n") {
				f.Add(part, uint8(i))
			}
		}
	}
	var parsers []*Parser
	for _, flavor := range []Flavor{GitHub, MkDocs, Docusaurus, VitePress, MdBook, Hugo} {
		parsers = append(parsers, NewParser(Options{Flavor: flavor}))
	}
	f.Fuzz(func(t *testing.T, text string, flavor uint8) {
		doc, _ := parsers[int(flavor)%len(parsers)].Parse(Input{File: "a.md", Text: []byte(strings.ToValidUTF8(strings.ReplaceAll(text, "\r", ""), ""))})
		if forms := htmlOf(doc, Fill{}) + doc.Twin(Fill{}).Text + doc.TitleHTML; strings.Contains(forms, "\x00") {
			t.Errorf("a hole is left in %q", forms)
		}
	})
}
