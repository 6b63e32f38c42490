package markdown

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sitegen/internal/source"
	"sitegen/internal/testenv"
)

func TestCorpora(t *testing.T) {
	for name, flavor := range map[string]Flavor{
		"electron": GitHub, "jest": Docusaurus, "mcp": Mintlify, "mdbook": MdBook,
		"prettier": Docusaurus, "starlight": Starlight, "uv": MkDocs, "vite": VitePress,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree, err := source.Open(testenv.Shared(t, "corpora/"+name))
			if err != nil {
				t.Fatal(err)
			}
			parser, pages := NewParser(Options{Tree: tree, Content: "docs", Flavor: flavor}), 0
			_ = fs.WalkDir(os.DirFS(tree.Dir), "docs", func(file string, _ fs.DirEntry, _ error) error {
				if text, err := tree.ReadText(file, MaxSize); err == nil && markdownFileName.MatchString(file) {
					doc, _ := parser.Parse(Input{File: file, Text: text})
					checkPage(t, file, string(text), doc)
					pages++
				}
				return nil
			})
			if pages < 20 {
				t.Errorf("only %d pages", pages)
			}
		})
	}
}

var componentTag = regexp.MustCompile(`</?[A-Z][a-z]\w*[\s/>]`)

func checkPage(t *testing.T, file, source string, doc *Document) {
	if doc.Meta.Draft {
		return
	}
	page := htmlOf(doc, Fill{})
	twinPage, twinCode := readPlain(doc.Twin(Fill{}).Text)
	prose, fences := splitSource(source)
	for form, html := range map[string]string{"page": page, "twin": twinPage} {
		if found := leftover.FindString(visibleText(html, "pre", "code")) + componentTag.FindString(html); found != "" {
			t.Errorf("%s: the %s has a leftover %q", file, form, found)
		}
		if missing := missingWords(prose, words(doc.Title+" "+visibleText(html))); missing != nil {
			t.Errorf("%s: the %s lacks the words %q", file, form, missing)
		}
	}
	if missing := missingWords(words(visibleText(page, "pre", "figcaption")), words(visibleText(twinPage))); missing != nil {
		t.Errorf("%s: the twin lacks the page's words %q", file, missing)
	}
	for _, code := range fences {
		if !slices.ContainsFunc(twinCode, func(kept string) bool { return sameCode(kept, code) }) {
			t.Errorf("%s: the twin lacks the code %q", file, code)
		}
	}
	if len(twinCode) != len(doc.code)+strings.Count(page, `<pre class="mermaid">`) {
		t.Errorf("%s: the twin has %d code blocks and the page %d", file, len(twinCode), len(doc.code))
	}
}

// sameCode also accepts a fence that is itself shown as indented code.
func sameCode(kept, code string) bool {
	return kept == code || strings.HasPrefix(kept, "```") && strings.Contains(kept, code)
}

var (
	fenceLine = regexp.MustCompile("^([ \t>]*(?:(?:[-*]|\\d+\\.) +)?)(```+|~~~+)([^`]*)$")
	notProse  = regexp.MustCompile(`(?s)\A---\n.*?\n---\n|<!--.*?-->|\{/\*.*?\*/\}|<script.*?</script>|<style.*?</style>|` +
		"``.*?``|`[^`]*`|" + `\]\(<[^>]*>\)|(?m:^<div class="tsd[^\n]*|^ *<span class="pkg-item[^\n]*)|<[A-Za-z/](?:[^<>{]|\{[^}]*\}+)*>|!\[[^\]]*\](?:\([^)]*\)+|\[[^\]]*\])?|\]\([^)]*\)+|\]\[[^\]]*\]|\[[\^!]\w+[^\]]*\]|\{[^}]*\}|&\w+;|&#\w+;|:[\w-]+:|` +
		`(?m:^[ \t>]*(?:\[[^\]]+\]:\s*[^\n]*|(?:import|export) .*?(?:\n\n|\z)|(?:--8<--|<<<)[^\n]*|(?::::+|!!!|\?\?\?\+?) ?[\w-]+))`)
)

// splitSource finds a page's prose and fenced code with none of the package's own code.
func splitSource(source string) (prose, fences []string) {
	var text, code strings.Builder
	var open []string
	for line := range strings.Lines(source) {
		match := fenceLine.FindStringSubmatch(line)
		switch {
		case open == nil && match != nil && strings.LastIndex(text.String(), "<!--") <= strings.LastIndex(text.String(), "-->"):
			open = match
		case open == nil:
			text.WriteString(line)
		case match != nil && strings.HasPrefix(match[2], open[2]) && strings.TrimSpace(match[3]) == "":
			if !strings.Contains(code.String(), "{{#") && !strings.Contains(open[3], "mdx-code-block") {
				fences = append(fences, code.String())
			}
			open = nil
			code.Reset()
		default:
			margin := len(line) - len(strings.TrimLeft(line, " \t>"))
			code.WriteString(line[min(margin, len(open[1])):])
		}
	}
	return words(notProse.ReplaceAllString(text.String(), " ")), fences
}
