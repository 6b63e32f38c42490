package prose

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"sitegen/internal/highlight"
	"sitegen/internal/markdown"
)

var cases = []struct{ name, description, want string }{
	{"prose", "Lists *all* the\n__pets__, ~~cats~~ `a|b`.", "Lists *all* the **pets**, ~~cats~~ `a|b`."},
	{"headings", "# One\nTwo\n---\n### Three {onclick=x}", "## One\n\n### Two\n\n#### Three {onclick=x&#125;"},
	{"code", "````html title=x\n<script>\n```\n::: x\n````", "````html\n<script>\n```\n::: x\n````"},
	{"indented code", "    curl  <x>", "```\ncurl  <x>\n```"},
	{"unclosed fence", "```js\nopen", "```js\nopen\n```"},
	{"probe", "```sh measure\ncurl http://127.0.0.1/\n```\n```MEASURE\nx\n```", "```sh\ncurl http://127.0.0.1/\n```\n\n```text\nx\n```"},
	{"slot", "- ```slot\n  ```", "- ```text\n  ```"},
	{"directive", "::: details x\n\n:::", "\\::: details x\n\n\\:::"},
	{"script link", "[a](javascript:alert(1)) [b](JaVa&#83;cript:x) <javascript:x> ![c](data:text/html,x)", "a b javascript:x c"},
	{"reference link", "[a][1] [b]\n\n[1]: https://example.com/a_(b)", "[a](https://example.com/a_%28b%29) \\[b\\]"},
	{"local links", "[a](/here) [b](/elsewhere)", "[a](/here) b"},
	{"bare links", "See https://example.com/a_b_ or a@example.com", "See <https://example.com/a_b>\\_ or [a@example.com](mailto:a@example.com)"},
	{"script", "a <script>alert(1)</script> b\n\n<script>\nalert(1)", "a b"},
	{"handlers", `<img src="https://example.com/a.png" onerror="x"> <a href="javascript:x" style="x">b</a>`, `<img src="https://example.com/a.png"> b`},
	{"simple HTML", "<p>Get <code>a*b</code>, <b>now</b> <i>so:</i>x*<br><a href='/here'>l</a></p> <ol><li><p>- a</p></li> <li>::: b</li></ol>",
		"Get `a*b`, **now** <i>so:</i>x\\*\\\n[l](/here)\n\n1. \\- a\n2. \\::: b"},
	{"other HTML", "<p>10<sup>2</sup></p>", "<p>10<sup>2</sup></p>"},
	{"code element", "Set <code>a_b&lt;</code> or <code>*c*</code>.", "Set `a_b<` or <code>*c*</code>."},
	{"unclosed HTML", "<div><table><tr><td>a<td>b\n\ntext <b class=x>bold", "<div><table><tr><td>a</td><td>b\n\ntext <b>bold</b>\n\n</td></tr></table></div>"},
	{"stray end tags", "</details></div></li>\n\na</p>", "a"},
	{"comment", "a <!-- secret --> b\n\n<!-- open\n\nsecret", "a b"},
	{"markdown in HTML", "<details><summary>More</summary>\n\n*a*\n\n</details>", "<details><summary>More</summary>\n\n*a*\n\n</details>"},
	{"fence in HTML", "<font color=red>\n```sh measure\ncurl x\n```", "\\`\\`\\`sh measure curl x \\`\\`\\`"},
	{"placeholders", "Bearer <token>, a List<String>", "Bearer \\<token>, a List\\<String>"},
	{"alert", "> [!NOTE]\n> Mind.", "> [!NOTE]\n> Mind."},
	{"alert before markup", "> [!TIP] # <div>", "> [!TIP]\n> &#8288;\\# <div></div>"},
	{"open table", "<table>a\n\n-", "<table>a\n\n- &#8288;\n\n</table>"},
	{"list", "3) a\n   * b\n4) c", "3. a\n   - b\n4. c"},
	{"table", "a | b\n-|-:\n`x\\|y` | z<br>w", "| a | b |\n| --- | --: |\n| `x\\|y` | z<br>w |"},
	{"line ends", "a  \r\nb\r\n\r\nc", "a\\\nb\n\nc"},
}

func clean(description string) string {
	return New().Clean(description, 2, func(dest string) string {
		if dest == "/here" {
			return dest
		}
		return ""
	})
}

func TestClean(t *testing.T) {
	for _, c := range cases {
		if got := clean(c.description); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestSummary(t *testing.T) {
	for description, want := range map[string]string{
		"# Title\n\nGets a [pet](x), e.g. A `cat`. More.": "Gets a pet, e.g. A cat.",
		"> [!NOTE]\n> Aside.\n\nThe point":                "The point",
		"<p>In <a href=/b>HTML</a>. More.</p>":            "In HTML.",
		"```\ncode\n```":                                  "",
	} {
		if got := New().Summary(description); got != want {
			t.Errorf("Summary(%q) = %q, want %q", description, got, want)
		}
	}
}

func FuzzClean(f *testing.F) {
	for _, c := range cases {
		f.Add(c.description)
	}
	f.Fuzz(checkInert)
}

func TestMixturesAreInert(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n\n", " ", "    ", "\t", "a", "- ", "1. ", "> ", "# ", "```", "~~~", "`", "``", "*", "**", "~~", "\\", "|", "|-|\n", "!", "---",
		"sh measure", "slot", "::: tabs", ":::", "[", "]", "](", ")", "[!NOTE]", "[a]: ", "javascript:x", "https://example.com/", "{onclick=x}",
		"<", ">", "<div>", "</div>", "<table>", "<td>", "<pre>", "</pre>", "<b>", "</b>", "<script>", "</script>", "<textarea>", "<!--", "-->",
		"<p>", "</p>", "<ul>", "</ul>", "<code>", "</code>", "<details>", "<li>", "</li>", "<br>", "<img src=x onerror=x>", "<a href='", "'>", "&#96;", "&lt;", "&#10;", "&amp;", "\x00",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var description strings.Builder
		for range 2 + random.IntN(14) {
			description.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkInert(t, description.String())
	}
}

// checkInert puts a description in a page, and sees that it stays in its place and can do nothing.
func checkInert(t *testing.T, description string) {
	parser, code := markdown.NewParser(markdown.Options{}), highlight.New()
	text := clean(strings.ToValidUTF8(description, ""))
	if summary := New().Summary(description); strings.Contains(summary, "\n") {
		t.Errorf("the summary of %q is not one line", description)
	}
	page := "---\ntitle: x\n---\n\n" + text + "\n\n## End\n\n" + Indent("x\n\n"+text, "- ", "  ") + "\n\n## Last\n"
	doc, _ := parser.Parse(markdown.Input{File: "x.md", Text: []byte(page), Generated: true})
	if len(doc.Probes)+len(doc.Slots)+len(doc.Values) > 0 {
		t.Errorf("a fence of ours in %q", text)
	}
	var out bytes.Buffer
	doc.HTML(&out, markdown.Fill{}, code)
	page = out.String()
	root, _ := html.Parse(&out)
	landmarks := 0
	for n := range root.Descendants() {
		if n.Data == "h2" && n.Parent.Data == "body" && n.FirstChild != nil && (n.FirstChild.Data == "End" || n.FirstChild.Data == "Last") {
			landmarks++
		}
		if n.Type == html.ElementNode && slices.Contains([]string{"script", "style", "iframe", "form", "link", "h1"}, n.Data) {
			t.Errorf("<%s> from %q", n.Data, text)
		}
		for _, a := range n.Attr {
			isAddress := a.Key == "href" || a.Key == "src"
			if strings.HasPrefix(a.Key, "on") || a.Val == "tabs" || isAddress && Outside(a.Val) == "" && a.Val != "/here" && !strings.HasPrefix(a.Val, "#") {
				t.Errorf("%s=%q from %q", a.Key, a.Val, text)
			}
		}
	}
	if landmarks < 2 {
		t.Errorf("%q leaves something open:\n%s", text, page)
	}
}
