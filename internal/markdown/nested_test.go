package markdown

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"sitegen/internal/source"
)

// A holder is a way to put Markdown within something.
type holder struct{ before, first, rest, after, place string }

func (h holder) hold(text string) string {
	return h.before + h.first + strings.ReplaceAll(text, "\n", "\n"+h.rest) + h.after
}

var holders = []holder{
	{},
	{first: "- ", rest: "  ", place: "li "},
	{before: "10. Item\n\n", first: "    ", rest: "    ", place: "li "},
	{before: "10. Item\n\n", first: "\t", rest: "\t", place: "li "},
	{first: "> ", rest: "> ", place: "blockquote "},
	{before: "> [!TIP]\n", first: "> ", rest: "> ", place: "blockquote "},
	{before: "Term\n", first: ":   ", rest: "    ", place: "li "},
	{before: ":::note\n", after: "\n:::", place: "blockquote "},
	{before: "::: details More\n\n", after: "\n\n:::"},
	{before: "!!! note\n", first: "    ", rest: "    ", place: "blockquote "},
	{before: "=== \"One\"\n\n", first: "\t", rest: "\t"},
	{before: "<Note>\n", first: "  ", rest: "  ", after: "\n</Note>", place: "blockquote "},
	{before: "<Tabs>\n  <Tab title=\"One\">\n", first: "    ", rest: "    ", after: "\n  </Tab>\n</Tabs>"},
	{before: "<details>\n<summary>More</summary>\n\n", after: "\n\n</details>"},
}

// Words that start with "qq" are followed into both forms. "secret" must reach neither.
var held = []string{
	"qqa\nqqb",
	"## qqa {#own}\nqqb",
	"qqa\n---\nqqb",
	"2. qqa\n3. qqb",
	"-   :material-star:{ .lg } **qqa**\n\n    qqb",
	"```md\n> ```\n> <<< ./code.txt\n> ```\nqqa\n```",
	"- qqa\n- qqb\n\n  qqc",
	"```go\nqqa\n\n\tqqb\n  qqc\n```",
	"````md\n:::\nqqa\n</Note>\n```\n<!-- qqb -->\n<<< ./code.txt\n````",
	"| qqa | qqb |\n|---|---|\n| qqc | <!-- secret --> |",
	"$$\nqqa\n$$",
	"<!-- secret\n\nsecret -->\nqqa",
	"<!--\n:::\n</Note>\nsecret\n-->\n\nqqa",
	"qqa <!-- secret\nsecret --> qqb",
	"qqa <!-- secret\n\n- secret --> qqb",
	"qqa\n<!-- secret -->\nqqb",
	"{/* secret\n\nsecret */}\n\nqqa",
	"qqa\n{/* secret */}\nqqb",
	"<div>\n<!-- secret -->\n<p>qqa</p>\n</div>",
	"<pre>\nqqa\n\n  qqb\n</pre>",
	"<img\n  src=\"a.png\"\n  alt=\"A\"\n/>\n\nqqa",
	"qqa <a\nhref=\"b.md\">qqb</a>",
	"qqa <Badge\n  text=\"qqb\" />",
	"<style>\np { color: red }\n</style>\n\nqqa",
	"[qqa][r]\n\n[r]: b.md\n[//]: # (secret)",
	"> [!NOTE]\n> qqa",
	":::tip[qqa]\nqqb\n:::",
	"!!! tip \"qqa\"\n\n    qqb",
	"=== \"qqa\"\n    qqb\n=== \"qqc\"\n    qqd",
	"::: code-group\n```sh [qqa]\nqqb\n```\n```sh [qqc]\nqqd\n```\n:::",
	"<Tip>qqa</Tip>",
	"<Card\n  title=\"qqa\"\n  href=\"b.md\"\n>\n  qqb\n</Card>",
	"<Steps>\n<Step title=\"qqa\">\nqqb\n</Step>\n</Steps>",
	"<Frame caption=\"qqb\">\nqqa\n</Frame>",
	"qqa\n: qqb",
	"<!--@include: ./part.md-->",
	"<<< ./code.txt",
	"{{< highlight go >}}\nqqa\n  qqb\n{{< /highlight >}}",
}

var followed = regexp.MustCompile(`qq\w+`)

// places lists each followed word of a page with the lists, quotes and code around it, and in code with its indent.
func places(page string) (found []string) {
	root, _ := html.Parse(strings.NewReader(page))
	var walk func(node *html.Node, place string)
	walk = func(node *html.Node, place string) {
		switch {
		case node.Type == html.TextNode:
			for _, word := range followed.FindAllString(node.Data, -1) {
				found = append(found, place+word)
			}
		case node.Data == "pre":
			for line := range strings.Lines(textWithin(node)) {
				found = append(found, place+"pre "+strings.TrimRight(line, " \t\n"))
			}
			return
		case node.Data == "dd":
			place += "li "
		case len(node.Attr) > 0 && strings.HasPrefix(node.Attr[0].Val, "callout "):
			place += "blockquote "
		case node.Data == "li", node.Data == "blockquote", node.Data == "td", node.Data == "h2", node.Data == "a":
			place += node.Data + " "
		}
		for child := range node.ChildNodes() {
			walk(child, place)
		}
	}
	walk(root, "")
	return found
}

func textWithin(node *html.Node) (text string) {
	for inner := range node.Descendants() {
		if inner.Type == html.TextNode {
			text += inner.Data
		}
	}
	return text
}

// Within any two holders, each construct says in both forms what it says alone.
func TestConstructsNest(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"part.md": "qqa\n\n:::tip\nqqb\n:::\n\n<!-- secret -->\n", "code.txt": "qqa\n\n  qqb\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	tree, _ := source.Open(dir)
	parser := NewParser(Options{Tree: tree, Content: "."})
	for _, file := range []string{"a.md", "a.mdx"} {
		forms := func(text string) (page, twin string) {
			doc, _ := parser.Parse(Input{File: file, Text: []byte("# Title\n\n" + text + "\n\nqqend\n")})
			return htmlOf(doc, Fill{}), doc.Twin(Fill{}).Text
		}
		for _, construct := range held {
			alone, _ := forms(construct)
			own := places(alone)
			for _, outer := range holders {
				for _, inner := range holders[1:] {
					if inner.rest == "\t" && len(outer.rest) == 2 {
						continue // the tab would be only two columns wide
					}
					place, text := outer.place+inner.place, outer.hold(inner.hold(construct))
					want := place + strings.Join(own[:len(own)-1], "\n"+place) + "\nqqend"
					page, twin := forms(text)
					plain, _ := readPlain(twin)
					for _, form := range []string{page, plain} {
						got := strings.Join(places(form), "\n")
						if got != want || strings.Contains(form, "secret") || strings.Count(form, "&gt;") != strings.Count(alone, "&gt;") {
							t.Fatalf("%s %q\nhas %q, want %q\npage %q\ntwin %q", file, text, got, want, page, twin)
						}
					}
				}
			}
		}
	}
}
