package search_test

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sitegen/internal/build"
	"sitegen/internal/search"
	"sitegen/internal/testenv"
)

// corpora returns the pages of each corpus, in its default language.
func corpora(t testing.TB) map[string][]search.Page {
	root, all := testenv.Shared(t, "corpora"), map[string][]search.Page{}
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		result := build.New(build.Options{Dir: filepath.Join(root, entry.Name())}).Run(t.Context())
		if result.Site == nil {
			t.Fatal(result.Problems)
		}
		for _, p := range result.Site.Locales[0].Pages {
			all[entry.Name()] = append(all[entry.Name()], search.Page{
				Path: result.Site.Href(p.Path)[1:], Title: p.Title, Description: p.Description, Sections: p.Doc.Sections,
			})
		}
	}
	return all
}

// largeSite repeats the corpora. Every other copy has its letters shifted, so that the vocabulary grows too.
func largeSite(t testing.TB, size int) (site []search.Page) {
	all := corpora(t)
	for n := 0; len(site) < size; n++ {
		shift := func(text string) string {
			return strings.Map(func(r rune) rune {
				if n%2 == 1 && 'a' <= r && r <= 'z' {
					return 'a' + (r-'a'+rune(n))%26
				}
				return r
			}, text)
		}
		for _, name := range slices.Sorted(maps.Keys(all)) {
			for _, p := range all[name] {
				p.Path, p.Title, p.Description, p.Sections = fmt.Sprintf("%d/%s/%s", n, name, p.Path), shift(p.Title), shift(p.Description), slices.Clone(p.Sections)
				for i, s := range p.Sections {
					p.Sections[i].Text, p.Sections[i].Body = shift(s.Text), shift(s.Body)
				}
				site = append(site, p)
			}
		}
	}
	return site[:size]
}

func TestTitlesAndHeadingsFindTheirPages(t *testing.T) {
	for name, pages := range corpora(t) {
		titles, headings := map[string][]string{}, map[string][]string{}
		for _, p := range pages {
			titles[strings.ToLower(p.Title)] = append(titles[strings.ToLower(p.Title)], p.Path)
			for _, s := range p.Sections[1:] {
				headings[s.Text] = slices.Compact(append(headings[s.Text], p.Path))
			}
		}
		index := indexOf(t, pages)
		for top, queries := range map[int]map[string][]string{1: titles, 3: headings} {
			found, asked := 0, 0
			for query, paths := range queries {
				if len(paths) == 1 {
					asked++
					if slices.ContainsFunc(find(t, index, query, top), func(h search.Hit) bool { return h.Path == paths[0] }) {
						found++
					}
				}
			}
			t.Logf("%s: %d of %d in the top %d", name, found, asked, top)
			if asked == 0 || found*100 < asked*90 {
				t.Errorf("%s: under 90%% in the top %d", name, top)
			}
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	pages := corpora(b)["electron"]
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprint(copies*len(pages), " pages"), func(b *testing.B) {
			for b.Loop() {
				files, _ := search.Batch([]search.Locale{{Lang: "en", Pages: slices.Repeat(pages, copies)}}).Files()
				for _, file := range files {
					_ = file.Write(io.Discard)
				}
			}
		})
	}
}
