package templates

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
	"sitegen/internal/site"
	"sitegen/internal/source"
	"sitegen/internal/testenv"
)

func TestEveryLanguageHasEveryWord(t *testing.T) {
	english := builtInWords("en")
	for _, file := range builtIn("words/*") {
		words := builtInWords(strings.TrimSuffix(path.Base(file), ".toml"))
		if len(words) == 0 || !slices.Equal(slices.Sorted(maps.Keys(words)), slices.Sorted(maps.Keys(english))) {
			t.Errorf("%s does not have the words of en.toml", file)
		}
		for name, word := range words {
			if strings.Contains(word, "{count}") != strings.Contains(english[name], "{count}") {
				t.Errorf("%s: %s differs from English in {count}", file, name)
			}
		}
	}
}

func TestManualNamesEveryField(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "content", "writing", "theme.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range templateData() {
		for field := range data.Fields() {
			if !bytes.Contains(manual, []byte("`."+field.Name+"`")) {
				t.Errorf("%v.%s is not in the manual", data, field.Name)
			}
		}
	}
	for field := range reflect.TypeFor[config.Theme]().Fields() {
		if key := field.Tag.Get("toml"); !bytes.Contains(manual, []byte("`"+key+"`")) {
			t.Errorf("theme.%s is not in the manual", key)
		}
	}
}

func TestScriptsTypeCheck(t *testing.T) {
	flags := strings.Fields("--checkJs --noEmit --strict --skipLibCheck --target es2022 --module es2022 --lib es2022,dom,dom.iterable")
	if out, err := exec.Command(testenv.NodeModule(t, ".bin/tsc"), slices.Concat(flags, builtIn("js/*.js"), builtIn("js/page/*.js"))...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// benchSite has 3,000 pages with no body, in 30 groups.
func benchSite(b *testing.B) (*source.Tree, *site.Site, []Page) {
	tree, err := source.Open(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	locale := &site.Locale{Lang: "en"}
	s := &site.Site{Config: &config.Config{Host: config.Static}, Title: "Lamps", Origin: "https://lamps.test", Locales: []*site.Locale{locale}}
	doc := &markdown.Document{Headings: slices.Repeat([]markdown.Heading{{Level: 2, ID: "a-heading", Text: "A heading"}}, 12)}
	var pages []Page
	for i := range 3000 {
		if i%100 == 0 {
			locale.Nav = append(locale.Nav, &site.NavItem{Title: "A group"})
		}
		name, group := fmt.Sprintf("group/page-%d", i), locale.Nav[i/100]
		page := &site.Page{Path: name + "/", MarkdownFile: name + ".md", JSONFile: name + ".json", Title: name, Description: name, Doc: doc, Locale: locale}
		page.Nav, page.Prev, page.Next = &site.NavItem{Title: name, Page: page, Parent: group}, page, page
		group.Children, s.Pages = append(group.Children, page.Nav), append(s.Pages, page)
		pages = append(pages, Page{Page: page, Key: name, Body: func(*bytes.Buffer) {}})
	}
	return tree, s, pages
}

func BenchmarkPlan(b *testing.B) {
	tree, s, pages := benchSite(b)
	for b.Loop() {
		Files(tree, s, pages)
	}
}

func BenchmarkFrame(b *testing.B) {
	files, _ := Files(benchSite(b))
	for b.Loop() {
		if err := files[1550].Write(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
