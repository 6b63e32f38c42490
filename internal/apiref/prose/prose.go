// Package prose makes a description from a spec safe to put in a generated page.
//
// The description is parsed and written anew, so only what is written here can be markup: no fence of
// ours, no ":::" block, nothing left open, no script. Its code stays as typed.
package prose

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"sitegen/internal/mdtext"
)

const maxDepth = 16 // of quotes and lists; what is deeper is kept as text

// wordJoiner shows as nothing, and keeps what follows it from opening a block.
const wordJoiner = "&#8288;"

// A Cleaner rewrites descriptions. It is safe for concurrent use.
type Cleaner struct {
	parser parser.Parser
	policy func() *bluemonday.Policy
}

// New returns a cleaner.
func New() *Cleaner {
	return &Cleaner{
		parser: parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewLinkifyParser())),
		policy: sync.OnceValue(newPolicy),
	}
}

// Clean returns a description as blocks of Markdown, with no final newline. Its top headings are
// put at level, or made bold with a level of 0. For a link without a scheme, local returns
// the address to use, or "" to keep only the link's text.
func (c *Cleaner) Clean(description string, level int, local func(dest string) string) string {
	w, root := c.parse(description)
	w.level, w.local, w.top = level, local, 6
	for n := range root.Children() {
		if heading, ok := n.(*ast.Heading); ok {
			w.top = min(w.top, heading.Level)
		}
	}
	return w.blocks(root, "\n\n", 0)
}

// Summary returns the first sentence of a description as plain text.
func (c *Cleaner) Summary(description string) string {
	w, root := c.parse(description)
	w.local = func(string) string { return "" }
	for n := range root.Children() {
		var words []string
		switch n := n.(type) {
		case *ast.Paragraph:
			words = strings.Fields(w.plain(n))
		case *ast.HTMLBlock:
			words = strings.Fields(htmlText(w.sanitize(string(n.Value.Bytes(w.source)))))
		}
		if len(words) > 0 {
			return firstSentence(words)
		}
	}
	return ""
}

func firstSentence(words []string) string {
	size := 0
	for i, word := range words {
		if size += len(word) + 1; size > 200 && i > 0 {
			return strings.Join(words[:i], " ") + "…"
		}
		if strings.HasSuffix(word, ".") && strings.Count(word, ".") == 1 && i+1 < len(words) && !unicode.IsLower([]rune(words[i+1])[0]) {
			return strings.Join(words[:i+1], " ")
		}
	}
	return strings.Join(words, " ")
}

func (c *Cleaner) parse(description string) (*writer, ast.Node) {
	source := []byte(strings.ReplaceAll(strings.ReplaceAll(description, "\r\n", "\n"), "\r", "\n"))
	return &writer{Cleaner: c, source: source}, c.parser.Parse(source)
}

type writer struct {
	*Cleaner
	source     []byte
	level, top int
	local      func(string) string
	open       []string        // the HTML elements not yet closed
	floor      int             // how many of them belong to the blocks around this one
	muted      string          // the element, such as script, whose text is being dropped
	closed     map[string]bool // the names of the end tags in the source
	inCell     bool
}

func (w *writer) blocks(parent ast.Node, separator string, depth int) string {
	var blocks []string
	closeElements := w.scope()
	for n := range parent.Children() {
		if text := w.block(n, depth); text != "" {
			if n.Kind() == ast.KindHTMLBlock && separator == "\n" {
				text += "\n" // only a blank line ends it
			}
			blocks = append(blocks, text)
		}
	}
	text := strings.TrimRight(strings.Join(blocks, separator), "\n")
	if closing := closeElements(); closing != "" {
		text += "\n\n" + asBlock(closing)
	}
	return text
}

func (w *writer) block(n ast.Node, depth int) string {
	if depth > maxDepth {
		return paragraph(mdtext.Escape(w.plain(n)))
	}
	switch n := n.(type) {
	case *ast.Paragraph:
		return paragraph(w.inlines(n))
	case *ast.Heading:
		text := strings.ReplaceAll(w.inlines(n), "\\\n", " ")
		switch {
		case text == "":
			return ""
		case w.level == 0:
			return "**" + mdtext.Escape(w.plain(n)) + "**"
		case strings.HasSuffix(text, "}"): // it would be read as attributes
			text = strings.TrimSuffix(text, "}") + "&#125;"
		}
		return strings.Repeat("#", min(6, w.level+max(0, n.Level-w.top))) + " " + text
	case *ast.CodeBlock:
		language, _ := n.Language(w.source)
		return strings.TrimSuffix(mdtext.Fence(Language(language), string(n.Value.Bytes(w.source))), "\n")
	case *ast.HTMLBlock:
		return w.htmlBlock(string(n.Value.Bytes(w.source)), depth)
	case *ast.ThematicBreak:
		return "***"
	case *ast.Blockquote:
		return Indent(alert(w.blocks(n, "\n\n", depth+1)), "> ", "> ")
	case *ast.List:
		return w.list(n, depth)
	case *gfm.Table:
		return w.table(n)
	}
	return ""
}

// alert undoes the escaping of a quote's "[!NOTE]", and gives that its own line again.
func alert(quote string) string {
	for _, kind := range []string{"NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"} {
		if rest, ok := strings.CutPrefix(quote, `\[!`+kind+`\]`); ok {
			rest = strings.TrimLeft(rest, " ")
			if first, _ := utf8.DecodeRuneInString(rest); rest != "" && !unicode.IsLetter(first) && !strings.ContainsRune("\n*[`", first) {
				rest = wordJoiner + rest
			}
			return "[!" + kind + "]\n" + rest
		}
	}
	return quote
}

// Language returns a name as a fence's language: one word, and none that the pipeline acts on.
func Language(name string) string {
	name = strings.ToLower(name)
	if end := strings.IndexFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+#-", r)
	}); end >= 0 {
		name = name[:end]
	}
	if name == "measure" || name == "slot" {
		return "text"
	}
	return name
}

// paragraph keeps the lines of inline Markdown from opening a block.
func paragraph(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, ":") {
			lines[i] = `\` + line
		} else if strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "<") && opensHTMLBlock(line) {
			lines[i] = wordJoiner + line
		}
	}
	return strings.Join(lines, "\n")
}

func (w *writer) list(list *ast.List, depth int) string {
	separator := "\n\n"
	if list.IsTight {
		separator = "\n"
	}
	var items []string
	for item := range list.Children() {
		marker := "- "
		if list.IsOrdered() {
			marker = strconv.Itoa(min(list.Start+len(items), 999999999)) + ". "
		}
		items = append(items, listItem(marker, w.blocks(item, separator, depth+1)))
	}
	return strings.Join(items, separator)
}

func listItem(marker, text string) string {
	return Indent(cmp.Or(text, wordJoiner), marker, strings.Repeat(" ", len(marker))) // an empty item can end the list around it
}

func (w *writer) table(table *gfm.Table) string {
	var out strings.Builder
	rules := map[gfm.Alignment]string{gfm.AlignRight: "--:", gfm.AlignCenter: ":-:"}
	w.inCell = true
	defer func() { w.inCell = false }()
	_ = ast.Walk(table, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		cell, ok := n.(*gfm.TableCell)
		if !ok || !entering {
			return ast.WalkContinue, nil
		}
		out.WriteString("| " + w.inlines(cell) + " ")
		if cell.NextSibling() == nil {
			first := !strings.Contains(out.String(), "\n")
			out.WriteString("|\n")
			if first {
				for head := range cell.Parent().Children() {
					out.WriteString("| " + cmp.Or(rules[head.(*gfm.TableCell).Alignment], "---") + " ")
				}
				out.WriteString("|\n")
			}
		}
		return ast.WalkSkipChildren, nil
	})
	return strings.TrimSuffix(out.String(), "\n")
}

// Indent puts first before the first line of text, and rest before the others.
func Indent(text, first, rest string) string {
	var out strings.Builder
	out.Grow(len(first) + len(text) + len(rest)*strings.Count(text, "\n"))
	for line := range strings.SplitSeq(text, "\n") {
		if out.Len() > 0 {
			out.WriteByte('\n')
		}
		if line == "" {
			first = strings.TrimRight(first, " ")
		}
		out.WriteString(first)
		out.WriteString(line)
		first = rest
	}
	return out.String()
}
