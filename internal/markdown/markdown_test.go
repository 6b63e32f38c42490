package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	htmlrenderer "github.com/yuin/goldmark/v2/renderer/html"
	"golang.org/x/net/html"

	"sitegen/internal/highlight"
)

var highlighter = highlight.New()

func htmlOf(doc *Document, fill Fill) string {
	var out bytes.Buffer
	doc.HTML(&out, fill, highlighter)
	return out.String()
}

// readPlain reads a twin as a program that knows only CommonMark and GFM would.
func readPlain(twin string) (page string, code []string) {
	root := parser.New(parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser())).Parse([]byte(twin))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if block, ok := node.(*ast.CodeBlock); ok && entering {
			code = append(code, string(block.Value.Bytes([]byte(twin))))
		}
		return ast.WalkContinue, nil
	})
	var out bytes.Buffer
	_ = htmlrenderer.New(htmlrenderer.WithUnsafe(), htmlrenderer.WithExtensions(extension.NewGFMHTMLRenderer(), extension.NewFootnoteHTMLRenderer())).
		Render(&out, []byte(twin), root)
	return out.String(), code
}

// visibleText returns what a browser shows of a page, without the elements named.
func visibleText(page string, without ...string) string {
	root, _ := html.Parse(strings.NewReader(page))
	var text strings.Builder
	var walk func(*html.Node)
	walk = func(node *html.Node) {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
		if node.Type == html.ElementNode && node.Data != "span" {
			text.WriteString(" ")
			defer text.WriteString(" ")
		}
		if node.Type != html.ElementNode || !slices.Contains(append(without, "script", "style", "template"), node.Data) {
			for child := range node.ChildNodes() {
				walk(child)
			}
		}
	}
	if root != nil {
		walk(root)
	}
	return text.String()
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// missingWords returns the words that have lacks, or has fewer times than want.
func missingWords(want, have []string) (missing []string) {
	count := map[string]int{}
	for _, word := range have {
		count[word]++
	}
	for _, word := range want {
		if count[word]--; count[word] == -1 {
			missing = append(missing, word)
		}
	}
	return missing
}

var leftover = regexp.MustCompile(`(?m):::|^\s*(?:!!!|\?\?\?) |=== "|^\s*import .* from |--8<--|^\s*<<< |\{\{#|\{/\*|\x00`)
