package site

import (
	"fmt"
	"strings"
	"testing"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
	"sitegen/internal/source"
)

// largeSite returns a site in folders of 50 pages. Each page has 13 links, of which some are broken.
func largeSite(tb testing.TB, pages, broken int) Input {
	tree, err := source.Open(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	cfg, _ := config.Load(tree, config.Flags{URL: "https://acme.dev/docs"})
	in := Input{Tree: tree, Config: cfg, Layout: &Layout{Content: "."}, Parser: markdown.NewParser(markdown.Options{})}
	name := func(i int) string { return fmt.Sprintf("part-%d/topic-%d", i%pages/50, i%pages) }
	for i := range pages {
		text := []byte("# Title\n\nOne line.\n\n## Usage\n\n")
		for j := range 13 {
			if j < broken {
				text = fmt.Appendf(text, "[a](../%s.md)\n", strings.Replace(name(i*7+j), "topic", "topik", 1))
			} else {
				text = fmt.Appendf(text, "[a](../%s.md#usage)\n", name(i*7+j))
			}
		}
		doc, _ := in.Parser.Parse(markdown.Input{File: name(i) + ".md", Text: text})
		in.Sources = append(in.Sources, Source{File: name(i) + ".md", Name: name(i) + ".md", Doc: doc})
	}
	return in
}

func TestHintsAreFoundAmongManyPages(t *testing.T) {
	_, problems := Assemble(largeSite(t, 1000, 1))
	right := 0
	for _, problem := range problems {
		meant := strings.Replace(problem.Msg[strings.LastIndex(problem.Msg, "/")+1:], "topik", "topic", 1)
		if strings.HasSuffix(problem.Hint, meant+"?") {
			right++
		}
	}
	if len(problems) != 1000 || right != 1000 {
		t.Errorf("%d problems, %d with the page that was meant; want 1000 of each", len(problems), right)
	}
}

func BenchmarkAssemble(b *testing.B) {
	for _, size := range []struct{ pages, broken int }{{3000, 0}, {30000, 0}, {900, 1}, {9000, 1}} {
		b.Run(fmt.Sprintf("pages=%d,broken=%d", size.pages, size.pages*size.broken), func(b *testing.B) {
			in := largeSite(b, size.pages, size.broken)
			Assemble(in)
			for b.Loop() {
				Assemble(in)
			}
		})
	}
}
