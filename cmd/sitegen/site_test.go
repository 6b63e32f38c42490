package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/net/html"

	"sitegen/internal/build"
	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/internal/testenv"
)

func TestSite(t *testing.T) {
	runScripts(t, "site", scriptCommands{"describe": describeCommand})
}

// describeCommand is "describe DIR": it prints the navigation, the pages outside it, the links and the redirects.
func describeCommand(ts *testscript.TestScript, _ bool, args []string) {
	result := build.New(build.Options{Dir: ts.MkAbs(args[0])}).Run(context.Background())
	s, out := result.Site, ts.Stdout()
	for _, problem := range result.Problems.Sorted() {
		fmt.Fprintln(out, problem.Error())
	}
	fmt.Fprintf(out, "site %q\n", s.Title)
	var list func(items []*site.NavItem, indent string)
	list = func(items []*site.NavItem, indent string) {
		for _, item := range items {
			to := item.Link
			if item.Page != nil {
				to = "/" + item.Page.Path
			}
			fmt.Fprintln(out, strings.TrimRight(indent+item.Title+" "+to, " "))
			list(item.Children, indent+"  ")
		}
	}
	for _, locale := range s.Locales {
		fmt.Fprintf(out, "locale %s %q rtl=%t\n", locale.Lang, locale.Label, locale.RTL)
		list(locale.Nav, "  ")
		for _, page := range locale.Pages {
			if page.Nav == nil {
				fmt.Fprintf(out, "  (%s /%s)\n", page.Title, page.Path)
			}
		}
	}
	for _, page := range s.Pages {
		for i, link := range page.Doc.Links {
			if page.File != "" && page.Links[i].Href != "" {
				fmt.Fprintf(out, "link /%s: %s → %s\n", page.Path, link.Dest, page.Links[i].Href)
			}
		}
	}
	for _, redirect := range s.Redirects {
		fmt.Fprintf(out, "redirect /%s → %s\n", redirect.From, redirect.To.Href)
	}
}

const corpusOrigin, corpusBase = "https://corpus.test", "/Sub/v2"

func TestCorporaLoseNoPageAndNoLink(t *testing.T) {
	for _, name := range []string{"electron", "uv", "jest", "prettier", "vite", "starlight", "mcp", "mdbook"} {
		t.Run(name, func(t *testing.T) {
			dir, out := testenv.Shared(t, "corpora/"+name), filepath.Join(t.TempDir(), "out")
			result := build.New(build.Options{Dir: dir, Out: out, Flags: config.Flags{URL: corpusOrigin + corpusBase}}).Run(t.Context())
			_, problems := output.Write(t.Context(), out, result.Plan, func(int, int) {})
			if problems.Add(result.Problems...); problems.Status() != 0 {
				t.Fatal(problems)
			}
			for _, file := range markdownFiles(t, dir) {
				i := slices.IndexFunc(result.Site.Pages, func(p *site.Page) bool { return p.File == file })
				if i < 0 && !regexp.MustCompile(`/_|/snippets/|/SUMMARY.md`).MatchString(file) {
					t.Errorf("%s is lost", file)
				}
			}
			written := readOutput(t, out)
			for _, page := range result.Site.Pages {
				for _, file := range []string{page.HTMLFile, page.MarkdownFile, page.JSONFile} {
					if written[file] == "" {
						t.Errorf("%s of %s is not written", file, page.Name)
					}
				}
			}
			checkAddresses(t, written, fmt.Sprint(problems))
		})
	}
}

// checkAddresses follows each address of the site in each file. One that a problem names may be broken.
func checkAddresses(t *testing.T, written map[string]string, reported string) {
	absolute := regexp.MustCompile(regexp.QuoteMeta(corpusOrigin) + "(/[^\\s\"'&<>()`\\\\{]*)")
	followed := map[string]bool{}
	for file, text := range written {
		var addresses []string
		for _, match := range absolute.FindAllStringSubmatch(text, -1) {
			addresses = append(addresses, strings.TrimRight(match[1], ".,:"))
		}
		if strings.HasSuffix(file, ".html") {
			addresses = append(addresses, addressesInHTML(text)...)
		}
		for _, address := range addresses {
			u, err := url.Parse(address)
			if followed[address] || err != nil || u.Scheme != "" || u.Host != "" || u.Path == "" {
				continue
			}
			followed[address] = true
			path, inside := strings.CutPrefix(u.Path+"\x00", corpusBase)
			path = strings.Trim(strings.Replace(path, "/\x00", "/index.html", 1), "/\x00")
			if _, exists := written[cmp.Or(path, "index.html")]; (!inside || !exists) && !strings.Contains(reported, `"`+u.Path) {
				t.Errorf("%s links to %s, which is not written", file, address)
			}
		}
	}
	if len(followed) < len(written)/2 {
		t.Errorf("only %d addresses were found in %d files", len(followed), len(written))
	}
}

func addressesInHTML(text string) (addresses []string) {
	for tokens := html.NewTokenizer(strings.NewReader(text)); tokens.Next() != html.ErrorToken; {
		for _, attribute := range tokens.Token().Attr {
			if attribute.Key == "href" || attribute.Key == "src" {
				addresses = append(addresses, attribute.Val)
			}
		}
	}
	return addresses
}

func TestPlantedBrokenLinksAreFound(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 50))
	for _, name := range []string{"electron", "uv", "jest", "vite", "starlight", "mcp", "mdbook"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(testenv.Shared(t, "corpora/"+name))); err != nil {
				t.Fatal(err)
			}
			run := func() *build.Result { return build.New(build.Options{Dir: dir}).Run(t.Context()) }
			pages := slices.DeleteFunc(run().Site.Pages, func(p *site.Page) bool { return p.File == "" || len(p.Doc.Headings) == 0 })
			planted := map[diag.Pos]string{}
			for i := range 50 {
				from, to := pages[random.IntN(len(pages))], pages[random.IntN(len(pages))]
				way, _ := filepath.Rel(filepath.Dir(from.File), to.File)
				bare, id := strings.TrimSuffix(way, filepath.Ext(way)), to.Doc.Headings[0].ID
				link := []string{
					"[x](" + bare + "q.md)", "[x](" + bare + "q)", "[x](" + way + "#" + id + "q)", "[x](/" + to.Path + "#q" + id + ")",
					"[x](#nowhere)", "[x](/q/" + to.Path + ")", `<a href="` + bare + `q.html">x</a>`, "![x](" + bare + ".q.png)",
				}[i%8]
				text, err := os.ReadFile(filepath.Join(dir, from.File))
				if err == nil {
					err = os.WriteFile(filepath.Join(dir, from.File), fmt.Appendf(text, "\n\nSee %s.\n", link), 0o644)
				}
				if err != nil {
					t.Fatal(err)
				}
				planted[diag.Pos{File: from.File, Line: strings.Count(string(text), "\n") + 3}] = link
			}
			for _, problem := range run().Problems {
				if problem.Kind == diag.Flaw {
					delete(planted, problem.Pos)
				}
			}
			for pos, link := range planted {
				t.Errorf("%s: %s is not reported", pos, link)
			}
		})
	}
}

func markdownFiles(t *testing.T, dir string) (files []string) {
	for file := range readOutput(t, dir) {
		if strings.HasSuffix(file, ".md") || strings.HasSuffix(file, ".mdx") {
			files = append(files, file)
		}
	}
	return files
}
