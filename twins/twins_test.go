package twins

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/site"
)

func newSite() *site.Site {
	return &site.Site{Config: &config.Config{Host: config.Static}, Title: "Acme", Origin: "https://acme.test", Locales: []*site.Locale{{Lang: "en"}}}
}

// addPages adds n pages to a group of the navigation, which may be nil.
func addPages(s *site.Site, group *site.NavItem, n int, description string) {
	for range n {
		name := fmt.Sprint("p", len(s.Pages))
		p := &site.Page{
			Path: name + "/", MarkdownFile: name + ".md", JSONFile: name + ".json",
			Title: name, Description: description, Locale: s.Locales[0], Doc: &markdown.Document{},
		}
		p.Nav = addItem(group, name)
		s.Pages, p.Locale.Pages = append(s.Pages, p), append(p.Locale.Pages, p)
	}
}

func addItem(parent *site.NavItem, title string) *site.NavItem {
	item := &site.NavItem{Title: title, Parent: parent}
	if parent != nil {
		parent.Children = append(parent.Children, item)
	}
	return item
}

func render(t rapid.TB, files []output.File) map[string]string {
	texts := map[string]string{}
	for _, file := range files {
		var out strings.Builder
		if _, twice := texts[file.Path]; twice || file.Write(&out) != nil {
			t.Fatalf("%s is planned twice or cannot be written", file.Path)
		}
		texts[file.Path] = out.String()
	}
	return texts
}

// checkIndex follows llms.txt into its parts, and returns how deep they go.
func checkIndex(t rapid.TB, s *site.Site) (depth int) {
	texts := render(t, llmsFiles(s, s.Locales[0]))
	link := regexp.MustCompile(`(?m)^- \[.*?\]\(https://acme.test/(.*?)\)`)
	var found []string
	var walk func(path string, level int)
	walk = func(path string, level int) {
		text := texts[path]
		delete(texts, path)
		if size := utf8.RuneCountInString(text); size == 0 || size > maxIndex {
			t.Fatalf("%s has %d characters", path, size)
		}
		depth = max(depth, level)
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if strings.HasSuffix(match[1], "llms.txt") {
				walk(match[1], level+1)
			} else {
				found = append(found, match[1])
			}
		}
	}
	walk("llms.txt", 0)
	if len(texts) > 0 || !slices.EqualFunc(found, s.Pages, func(path string, p *site.Page) bool { return path == p.MarkdownFile }) {
		t.Fatalf("%d parts are not listed, and %d entries are not the %d pages in order", len(texts), len(found), len(s.Pages))
	}
	return depth
}

func TestIndexListsEachPageOnceInShortFiles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSite()
		description := strings.Repeat("é", rapid.SampledFrom([]int{0, 300, 2000}).Draw(t, "description"))
		var group *site.NavItem
		for _, step := range rapid.SliceOfN(rapid.IntRange(-40, 40), 1, 12).Draw(t, "steps") {
			switch {
			case step%3 == 0:
				group = addItem(group, "Same name")
			case step < 0 && group != nil:
				group = group.Parent
			}
			addPages(s, group, max(step, -step, 1), description)
		}
		checkIndex(t, s)
	})
}

func TestIndexDepth(t *testing.T) {
	for _, c := range []struct{ groups, pages, depth int }{{3, 100, 0}, {3, 2000, 1}, {2000, 1, 2}} {
		s := newSite()
		for i := range c.groups {
			addPages(s, addItem(nil, fmt.Sprint("Group ", i)), c.pages, "What the page is about.")
		}
		if depth := checkIndex(t, s); depth != c.depth {
			t.Errorf("%d groups of %d pages: parts go %d deep, want %d", c.groups, c.pages, depth, c.depth)
		}
	}
}

func TestIndexSurvivesAnOverlongDescription(t *testing.T) {
	s := newSite()
	s.Description = strings.Repeat("long ", maxIndex)
	addPages(s, nil, 3, s.Description)
	checkIndex(t, s)
}

func TestSitemapSplitsAtItsLimit(t *testing.T) {
	s := newSite()
	addPages(s, nil, 50_000, "")
	if files := sitemapFiles(s); len(files) != 1 {
		t.Errorf("50,000 pages make %d sitemaps", len(files))
	}
	addPages(s, nil, 1, "")
	texts := render(t, sitemapFiles(s))
	var index struct {
		Parts []string `xml:"sitemap>loc"`
	}
	if err := xml.Unmarshal([]byte(texts["sitemap.xml"]), &index); err != nil {
		t.Fatal(err)
	}
	var counts []int
	for _, part := range index.Parts {
		counts = append(counts, strings.Count(texts[strings.TrimPrefix(part, s.URL(""))], "<url>"))
	}
	if !slices.Equal(counts, []int{50_000, 1}) {
		t.Errorf("the parts hold %v pages", counts)
	}
}

func TestMarkdownGivesOffsetsInTheWholeTwin(t *testing.T) {
	s := newSite()
	addPages(s, nil, 1, "Über")
	body := markdown.Twin{Text: "Text.\n\n## Next\n", Starts: []int{7}}
	twin := Markdown(s, Page{Page: s.Pages[0], Body: func() markdown.Twin { return body }})
	if got := twin.Text[twin.Starts[0]:]; got != "## Next\n" {
		t.Errorf("the offset leads to %q", got)
	}
}

func FuzzScalar(f *testing.F) {
	for _, seed := range []string{"", "Setup", "3.10", "2031-04-09", "No", "null", "a: b", "a #b", "a:", "- a", "a\n---\nb", "日本\u2028", "\uFEFFa", "a\u0085b", "https://a/b", `"\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got struct{ Title any }
		if err := yaml.Unmarshal([]byte("title: "+scalar(text)+"\n"), &got); err != nil || got.Title != strings.ToValidUTF8(text, "\uFFFD") {
			t.Errorf("%q is written as %s and read as %#v (%v)", text, scalar(text), got.Title, err)
		}
	})
}
