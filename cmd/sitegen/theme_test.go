package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sitegen/internal/build"
	"sitegen/internal/output"
)

func TestTheme(t *testing.T) { runScripts(t, "theme", nil) }

func TestInit(t *testing.T) { runScripts(t, "init", nil) }

// A themeSite is a folder that the theme's tests write a site in.
type themeSite struct {
	*testing.T
	dir string
}

func newThemeSite(t *testing.T) themeSite { return themeSite{t, t.TempDir()} }

func (s themeSite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s themeSite) write(name, text string) {
	name = filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(name), 0o777))
	s.must(os.WriteFile(name, []byte(text), 0o666))
}

func (s themeSite) writePages(folder string, count int) {
	for i := range count {
		s.write(fmt.Sprintf("content/%s/%04d.md", folder, i), fmt.Sprintf("# Page %04d\n\nOne sentence.\n", i))
	}
}

// build runs sitegen build, and returns the output.
func (s themeSite) build(flags ...string) fs.FS {
	s.Helper()
	if out, err := exec.Command("sitegen", append([]string{"build", s.dir}, flags...)...).CombinedOutput(); err != nil {
		s.Fatalf("%v\n%s", err, out)
	}
	return os.DirFS(filepath.Join(s.dir, "public"))
}

// plannedHTML returns the key and the text of each HTML file, by path.
func (s themeSite) plannedHTML() (keys, texts map[string]string) {
	s.Helper()
	result := build.New(build.Options{Dir: s.dir, Out: filepath.Join(s.dir, "public")}).Run(s.Context())
	if result.Problems.Status() != 0 {
		s.Fatal(result.Problems)
	}
	keys, texts = map[string]string{}, map[string]string{}
	snapshot := output.InMemory(result.Plan)
	for _, file := range result.Plan.Files {
		if strings.HasSuffix(file.Path, ".html") {
			text, err := snapshot.Read(file.Path)
			s.must(err)
			keys[file.Path], texts[file.Path] = file.Key, string(text)
		}
	}
	return keys, texts
}

func TestThemeKeysFollowTheBytes(t *testing.T) {
	s := newThemeSite(t)
	s.writePages("guide", 70)
	s.write("sitegen.toml", "[locales.fr]\n")
	s.write("content/index.md", "# Home\n")
	s.write("content/fr/index.md", "# Accueil\n")
	keys, texts := s.plannedHTML()
	for _, edit := range []struct {
		name, text string
		only       []string // if set, all that may be rendered again
	}{
		{"content/guide/0003.md", "# Page 0003\n\nOne sentence.\n\nAnd another.\n", []string{"fr/guide/0003/index.html", "guide/0003/index.html"}},
		{"content/guide/0003.md", "# Renamed\n\nAnother sentence.\n", nil},
		{"content/fr/guide/0004.md", "# Page 0004\n\nOne sentence.\n", nil},
		{"content/guide/0005a.md", "# Added\n", nil},
		{"content/index.md", "# Home\n\nThe site's description.\n", nil},
		{"templates/footer.html", "<footer>Mine</footer>", nil},
		{"templates/404.html", "Gone.", nil},
		{"templates/css/print.css", "", nil},
		{"static/favicon.svg", "<svg/>", nil},
		{"sitegen.toml", "[locales.fr]\nlabel = 'FR'\n", nil},
		{"sitegen.toml", "[locales.fr.words]\nnext = 'Après'\n", nil},
		{"sitegen.toml", "[locales.fr]\n[theme]\nimage = '/favicon.svg'\n", nil},
		{"sitegen.toml", "host = 'nginx'\n[locales.fr]\n[theme]\nimage = '/favicon.svg'\n", nil},
		{"templates/page.html", "{{.Body}}", nil},
	} {
		s.write(edit.name, edit.text)
		newKeys, newTexts := s.plannedHTML()
		if cmp.Equal(texts, newTexts) {
			t.Errorf("%s: %q changed no page", edit.name, edit.text)
		}
		for path, key := range newKeys {
			if key == "" || key == keys[path] && newTexts[path] != texts[path] {
				t.Fatalf("%s: %q leaves %s stale, with the key %q", edit.name, edit.text, path, key)
			}
			if edit.only != nil && key != keys[path] && !slices.Contains(edit.only, path) {
				t.Errorf("%s: %s is rendered again", edit.name, path)
			}
		}
		keys, texts = newKeys, newTexts
	}
}

func TestThemePageSizeDoesNotGrow(t *testing.T) {
	size := func(folders, pages int) int {
		s := newThemeSite(t)
		for i := range folders {
			s.writePages(fmt.Sprintf("part-%03d", i), 1)
		}
		s.writePages("part-022", pages)
		_, texts := s.plannedHTML()
		return len(texts["part-022/0025/index.html"])
	}
	small, large := size(50, 50), size(500, 500)
	if small == 0 || large > small+20 {
		t.Errorf("a page has %d bytes in a small site and %d in one ten times as large", small, large)
	}
}

func TestThemeBudgets(t *testing.T) {
	s := newThemeSite(t)
	s.write("index.md", "# Home\n")
	public := s.build()
	page, err := fs.ReadFile(public, "index.html")
	s.must(err)
	for pattern, budget := range map[string]int{`rel="stylesheet" href="/([^"]+)"`: 10_000, `<script[^>]* src="/([^"]+)"|<script>(.*?)</script>`: 6_000} {
		var packed bytes.Buffer
		matches := regexp.MustCompile(pattern).FindAllSubmatch(page, -1)
		for _, match := range matches {
			text := match[len(match)-1]
			if len(match[1]) > 0 {
				text, err = fs.ReadFile(public, string(match[1]))
				s.must(err)
			}
			packer := gzip.NewWriter(&packed)
			_, _ = packer.Write(text)
			s.must(packer.Close())
		}
		t.Logf("%s: %d bytes gzipped", pattern, packed.Len())
		if len(matches) == 0 || packed.Len() > budget {
			t.Errorf("%s: %d files of %d bytes gzipped; the budget is %d", pattern, len(matches), packed.Len(), budget)
		}
	}
}
