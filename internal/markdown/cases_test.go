package markdown

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sitegen/internal/source"
)

const includedFiles = `
-- draft.md --
---
draft: true
---
Unfinished.
-- lines.txt --
one
two
three
-- [id].js --
// #region a.b
url = "/#region-list"
next()
// #endregion a.b
hidden()
-- _box.mdx --
<Card title={props.title}>{props.children}{props.unset}</Card>
-- _values.mdx --
export const name = 'A "b"';
export const fruit = { kind: 'fig' };
-- sections.md --
## A ` + "`b`" + `
one
~~~sh
# c
~~~
### D
## E {#f}
two
-- _outer.mdx --
import Part from './_inner.mdx'

Outer <Part name="Ada" />
-- _inner.mdx --
{ props.name } ` + "`{name}`" + `
`

// Each page is small enough for its whole twin to be written down, and for one telling part of its HTML.
func TestSmallPages(t *testing.T) {
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(includedFiles)), dir); err != nil {
		t.Fatal(err)
	}
	tree, _ := source.Open(dir)
	const importsPart = "import Part from './_outer.mdx'\n\n"
	for _, c := range []struct {
		flavor                    Flavor
		page, twin, html, problem string
	}{
		{page: "[a](/?b=1&c=2)", twin: "[a](/?b=1&c=2)", html: `href="/?b=1&amp;c=2"`},
		{page: "Box<dyn Error> <table name> <hr noshade>", twin: `Box\<dyn Error> \<table name> <hr noshade>`, html: "Box&lt;dyn Error&gt;"},
		{page: "# Tool [![ci](ci.svg)](ci)\nText.", twin: "[![ci](ci.svg)](ci)\n\nText.", html: `<p><a href="ci"><img src="ci.svg" alt="ci"></a></p>`},
		{page: "---\ntitle: The *x*\n---\n# The *x*\nText.", twin: "Text."},
		{page: "# T\n## A\n## B {#a}", twin: "## A\n<a id=\"a\"></a>\n\n## B", html: `<h2 id="a">B`},
		{page: "A[^Note]\n\n[^note]: B", twin: "A[^note]\n\n[^note]: B", html: `<li id="fn:1">`},
		{page: "<code>:smile:</code> `d`{a=1}", twin: "<code>:smile:</code> `d`{a=1}", html: "<code>:smile:</code> <code>d</code>{a=1}"},
		{page: "**:material-star: A** *B :material-star:*.", twin: "**A** *B*."},
		{page: "A <!-- b -->  \nC", twin: "A  \nC", html: "<br>"},
		{page: ":::tip[**A**]\nB\n:::", twin: "> [!TIP]\n> **A**\n>\n> B"},
		{page: "<Step>A</Step>\n<Step title=\"B\">C</Step>", twin: "A\n\n**2. B**\n\nC"},
		{page: `<Tab title="A">b</Tab><Tab label="C">d</Tab>`, twin: "**A**\n\nb\n\n**C**\n\nd"},
		{page: `- <Tabs><Tab title="A">b</Tab><Tab label="C">d</Tab></Tabs>`, twin: "- **A**\n\n  b\n\n  **C**\n\n  d"},
		{flavor: Docusaurus, page: "export const n = 'a'\n\n$x^{n} \\sqrt{n}$ v{n}", twin: "$x^{n} \\sqrt{n}$ va"},
		{page: `import "fmt" is Go.`, twin: `import "fmt" is Go.`},
		{page: "```\ns = \"[!code ++]\"\n```", twin: "```\ns = \"[!code ++]\"\n```", html: "[!code ++]"},
		{flavor: Docusaurus, page: "<pre>{`a {\n/* b */ }`}</pre>", twin: "<pre>a {&#10;/* b */ }</pre>", html: "<pre>a {\n/* b */ }</pre>"},
		{flavor: Docusaurus, page: "<style>{`a {}`}</style>", html: "<style>a {}</style>"},
		{page: `\sum_{i=0} x[{a=1}] <b>{c=2}</b>`, twin: `\sum_{i=0} x[{a=1}] <b>{c=2}</b>`, html: `\sum_{i=0} x[{a=1}] <b>{c=2}</b>`},
		{page: "debug@4.3.1 a@b.co", twin: "debug@4.3.1 a@b.co", html: `<p>debug@4.3.1 <a href="mailto:a@b.co">`},
		{page: "# T\n## A ![b](c) ![d](e)", twin: "## A ![b](c) ![d](e)", html: `<h2 id="a--">`},

		{page: "A <!-- b\n\n- c --> d", twin: "A  d"},
		{page: "- A\n  <!--\nb\n-->\n- C", twin: "- A\n\n- C"},
		{page: "| A |\n|-|\n| B | <!-- c | d -->", twin: "| A |\n|-|\n| B |"},
		{page: "A <!-- b\n\nC <!-- d -->", twin: "A <!-- b\n\nC"},
		{page: "A\n\n<!-- b\n\nc", twin: "A", problem: "a.md:3: warning: this comment is never closed"},
		{page: "f(){/* a */}\n\n<pre>{/* b */}</pre>", twin: "f(){/* a */}\n\n<pre>{/* b */}</pre>"},
		{page: "<script>\na = '<!--'\nb = '-->'\n</script>", html: "b = '-->'"},
		{page: "{% comment %}\nA\n{% endcomment %}\n{{< comment >}}B{{< /comment >}}C", twin: "C"},
		{flavor: Docusaurus, page: "{ /* a */ }\n\nB {/* c\n\nd */} e", twin: "B e"},
		{flavor: Docusaurus, page: importsPart + "export function f() {\n  /* a */\n}\n// b\n\nC {/* <Part /> */}", twin: "C"},
		{flavor: Docusaurus, page: "{// a {b} c\n}\n\nB {// it's }\nC\n\n{\n  // d\n\n  /* e */\n}\n\nF {/* g */ /* h */} I", twin: "B\nC\n\nF I"},
		{flavor: Docusaurus, page: "<Card /* a > b */ title=\"C\"\n  // d's\n  {/* e's ( */}\n>\nF\n</Card>", twin: "**C**\n\nF"},
		{flavor: Docusaurus, page: "<div /* a */ id=\"b\"\n  // c\n>\nD <img /* e */ src=\"//f/g\" />\n</div>", twin: "<div id=\"b\"\n>\nD <img src=\"//f/g\" />\n</div>"},

		{flavor: Docusaurus, page: "import Box from './_box.mdx'\n\n<Box title=\"A b\">C</Box>", twin: "**A b**\n\nC"},
		{flavor: Starlight, page: "import {Content as P} from './sections.md'\nimport {Aside as Box} from 'x'\n\n<Box type=\"tip\">A</Box>", twin: "> [!TIP]\n> A"},
		{flavor: Starlight, page: "import {Content as P, x} from './_box.mdx'\n\n<P title=\"A\" />", twin: "**A**"},
		{flavor: Mintlify, page: "import {name, fruit as f} from './_values.mdx'\n\n{name} {f.kind} `{name}` {other}", twin: "A \"b\" fig `{name}` {other}"},
		{flavor: Docusaurus, page: "export const a = 'b'\nexport const c = 'd' + e\n\n<Card title={a}>{c}</Card>", twin: "**b**\n\n{c}"},
		{flavor: Starlight, page: "<Code code={`a`} meta=\"{1}\"></Code>\n<Code code={String.raw`\\n`} />", twin: "```text {1}\na\n```\n```text\n\\n\n```"},
		{flavor: Docusaurus, page: "<CodeBlock className=\"language-js\">a</CodeBlock>", twin: "```js\na\n```"},
		{flavor: Docusaurus, page: "<Tabs values={[{\"label\": 'A\\'s', value: `a`, attributes: {b: 'c'}}]}>\n<TabItem value=\"a\">D</TabItem>\n</Tabs>", twin: "**A's**\n\nD"},
		{page: ":::tip[A]{.b #c}\nD\n:::", twin: "<a id=\"c\"></a>\n\n> [!TIP]\n> **A**\n>\n> D", html: `role="note" id="c">`},
		{flavor: Docusaurus, page: "# T\n## A <!-- #b -->", twin: "<a id=\"b\"></a>\n\n## A", html: `<h2 id="b">`},
		{flavor: VitePress, page: "<img :src=\"withBase('/a.png')\"> <a :href=\"b\">C</a>", twin: `<img src="/a.png"> <a>C</a>`},
		{flavor: Mintlify, page: "<Frame caption=\"A [b](c) **d**\">\nE\n</Frame>", twin: "A [b](c) **d**\n\nE", html: `<figcaption>A <a href="c">`},
		{flavor: Mintlify, page: `A <Tooltip headline="B" tip="c">d</Tooltip>`, twin: "A d (B: c)"},
		{page: "::: details A {b} {open .c}\nD\n:::", twin: "**A {b}**\n\nD", html: "<details open>"},
		{flavor: VitePress, page: "<!--@include: ./sections.md#a-b-->\n<!--@include: ./sections.md#f-->", twin: "one\n~~~sh\n# c\n~~~\n### D\ntwo"},
		{flavor: VitePress, page: "```\n<!--@include: ./lines.txt{2,2}-->\n<!--@include: ./none-->\n```", twin: "```\ntwo\n<!--@include: ./none-->\n```"},
		{flavor: VitePress, page: "A <Badge :text=\"'b'\" /><Badge :text=\"c\" /> <Icon label=\"D\" />", twin: "A (b) D"},
		{page: "```\n// [!code word:a]\n% highlight-next-line\nb\n```", twin: "```\n// [!code word:a]\n% highlight-next-line\nb\n```", html: "<code><span class=\"line mark\">b"},
		{flavor: MdBook, page: "```py,hidelines=!\n!a\nb\n```", twin: "```py\n!a\nb\n```", html: `language-py">b`},
		{flavor: MkDocs, page: "```\n;--8<-- \"lines.txt\"\n```", twin: "```\n--8<-- \"lines.txt\"\n```"},
		{flavor: Mintlify, page: "<Callout color=\"#FFC107\">A</Callout>", twin: "> [!NOTE]\n> A"},
		{flavor: Mintlify, page: "<ParamField name=\"a_b\" default={[1]} post={[\"c\"]} />", twin: "**`a_b`** (default: \\[1\\], c)", html: `id="param-a-b"`},
		{flavor: Mintlify, page: "<Step title=\"A\" stepNumber={4}>B</Step>\n\n# T\n## A", twin: "**4. A**\n\nB\n\n## A", html: `<div class="step">`},
		{flavor: Mintlify, page: "<Frame hint=\"A\">B</Frame>\n\n```sh /c/d.sh\n```", twin: "A\n\nB\n\n```sh /c/d.sh\n```", html: "<figcaption>/c/d.sh<"},

		{page: "---yaml\ndraft: true\n---\nA"},
		{page: "---json\n{\n\t\"draft\": true\n}\n---\nA"},
		{page: "--- toml\ndraft = true\n---\nA"},
		{page: "---\na: &a {draft: true}\nb: &b {<<: *a}\n<<: [*b]\n---\nA"},
		{page: "---\n<<: {draft: true}\ndraft: false\n---\nA", twin: "A"},
		{page: "---\na: &a {render: never}\nbuild: *a\n---\nA"},
		{page: "---\na: &a {<<: [*a, *a]}\n---\n", problem: "more than 100 aliases"},
		{page: "<!-- licence -->\n---\ndraft: true\n---\nA"},
		{flavor: Hugo, page: "{\n\"draft\": true\n}\nA"},
		{page: "<!--@include: ./draft.md-->", problem: "it is a draft"},
		{page: "{{ #include lines.txt:2 }}", twin: "two"},
		{page: `--8<-- "lines.txt:1:1,3:3"`, twin: "one\nthree"},
		{page: "{{#include lines.txt:a:b}}", problem: "not a range of lines"},
		{page: "<<<./[id].js#a.b{1, 2}", twin: "```js [[id].js] {1, 2}\nurl = \"/#region-list\"\nnext()\n```", html: "<figcaption>[id].js<"},
		{page: "<!--@include: ./[id].js#a.b{2,2}-->", twin: "next()"},
		{page: "`a``b` {{#include lines.txt:1}} `c`", twin: "`a``b` one `c`"},
		{flavor: Docusaurus, page: importsPart + "<Part />\n\n<Part />", twin: "Outer Ada `{name}`\n\nOuter Ada `{name}`"},
	} {
		doc, problems := NewParser(Options{Tree: tree, Flavor: c.flavor}).Parse(Input{File: "a.md", Text: []byte(c.page)})
		twin, html := strings.TrimSpace(doc.Twin(Fill{}).Text), htmlOf(doc, Fill{})
		if twin != c.twin || !strings.Contains(html, c.html) || !strings.Contains(fmt.Sprint(problems), c.problem) || c.problem == "" && problems != nil {
			t.Errorf("%q\ntwin %q, want %q\nHTML %q, want %q in it\nproblems %v, want %q", c.page, twin, c.twin, html, c.html, problems, c.problem)
		}
	}
}

func TestLabelsTakeAPrefix(t *testing.T) {
	const page = "[a] ![b][] [c][ a] d[^e] [f](g)\n\n> [h\n> i]\n\n[ a]: /a\n[B]: /b\n[h i]: /h\n\n[^e]: E\n"
	const want = "[a][1-a] ![b][1-b] [c][ 1-a] d[^1-e] [f](g)\n\n> [h\n> i][1-h i]\n\n[ 1-a]: /a\n[1-B]: /b\n[1-h i]: /h\n\n[^1-e]: E\n"
	doc, _ := NewParser(Options{}).Parse(Input{File: "a.md", Text: []byte(page)})
	if twin := doc.Twin(Fill{}); twin.Text != page || twin.WithPrefix("1-") != want {
		t.Errorf("got %q, and with a prefix %q", twin.Text, twin.WithPrefix("1-"))
	}
}

func TestTextBetweenHolesIsKept(t *testing.T) {
	doc, _ := NewParser(Options{}).Parse(Input{File: "a.md", Text: []byte("{{measure a.status}}-{{measure b.status}}")})
	if got := doc.Twin(Fill{Values: []string{"200", "204"}}).Text; got != "200-204\n" {
		t.Errorf("got %q", got)
	}
}
