package markdown

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark-emoji/v2/definition"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"

	"sitegen/internal/mdtext"
)

var valueSyntax = regexp.MustCompile(`^\{\{\s*(?i:measure)\s+([^{}\n]*?)\s*\}\}`)

// value reads a {{measure EXPR}} at the start of text, and returns its number and its length, or 0.
func (p *page) value(text []byte, offset int) (number, size int) {
	if p.in.Generated || !bytes.HasPrefix(text, []byte("{{")) {
		return 0, 0
	}
	match := valueSyntax.FindSubmatch(text[:min(len(text), 1000)])
	if match == nil {
		return 0, 0
	}
	p.doc.Values = append(p.doc.Values, Value{Pos: p.pos(offset), Expr: string(match[1])})
	return len(p.doc.Values) - 1, len(match[0])
}

// unmeasured stands for a measured value in plain text, which is made before anything is measured.
const unmeasured = "…"

func (p *page) parseValue(_ ast.Node, line []byte, start int) (ast.Node, int) {
	n, size := p.value(line, start)
	if size == 0 {
		return nil, 0
	}
	return newSnippet(snippet{span: span{start, start + size}, html: hole(holeHTMLValue, n), twin: hole(holeValue, n), plain: unmeasured})
}

var fieldSyntax = regexp.MustCompile(`^(?:\{\{\s*(?:\$frontmatter|page|page\.meta)\.([\w-]+)\s*\}\}|\{front[mM]atter\.(\w+)\})`)

// parseField reads a value of the page's front matter, as VitePress, MDX or Jekyll asks for it.
func (p *page) parseField(_ ast.Node, line []byte, start int) (ast.Node, int) {
	match := fieldSyntax.FindSubmatch(line)
	if match == nil {
		return nil, 0
	}
	value := oneLine(strings.Join(p.doc.Meta.Fields[strings.ToLower(string(match[1])+string(match[2]))], ", "))
	if value == "" || len(value) > maxDescription {
		return nil, 0
	}
	return newSnippet(snippet{span: span{start, start + len(match[0])}, html: escapeHTML(value), twin: mdtext.Escape(value), plain: value})
}

var iconCode = regexp.MustCompile(`^(?:material|fontawesome|octicons|simple|lucide)-(?:solid-|regular-)?(.*?)(?:-\d+)?$`)

// parseEmoji reads GitHub's :smile: and Material's :material-check:. An icon that is only ornament is dropped.
func (p *page) parseEmoji(parent ast.Node, line []byte, start int) (ast.Node, int) {
	end := scanWhile(line, 1, func(c byte) bool { return util.IsAlphaNumeric(c) || c == '_' || c == '-' || c == '+' })
	if end == 1 || end == len(line) || line[end] != ':' || p.followsWord(start) || end+1 < len(line) && util.IsAlphaNumeric(line[end+1]) {
		return nil, 0
	}
	if last, ok := parent.LastChild().(*ast.Text); ok && bytes.HasSuffix(last.Value.Bytes(p.src), []byte(":")) && p.followsWord(start-1) { // std::thread::
		return nil, 0
	}
	name, s := string(line[1:end]), snippet{span: span{start, start + end + 1}}
	if icon := iconCode.FindStringSubmatch(name); icon != nil {
		s.plain = iconText(icon[1])
	} else if emoji, ok := definition.Github().Get(name); ok && emoji.IsUnicode() {
		s.plain, s.slug = string(emoji.Unicode), name
	} else {
		return nil, 0
	}
	s.html, s.twin = s.plain, s.plain
	return newSnippet(s)
}

func iconText(name string) string {
	switch first, _, _ := strings.Cut(name, "-"); {
	case first == "check":
		return "✓"
	case first == "close" || first == "x" || first == "xmark":
		return "✗"
	case name == "arrow-right":
		return "→"
	}
	return ""
}

var keysSyntax = regexp.MustCompile(`^\+\+((?:[\w-]+|"[^"]+")(?:\+(?:[\w-]+|"[^"]+"))*)\+\+`)

// parseKeys reads ++ctrl+alt+del++ (MkDocs).
func (p *page) parseKeys(_ ast.Node, line []byte, start int) (ast.Node, int) {
	match := keysSyntax.FindSubmatch(line[:min(len(line), 200)])
	if match == nil || p.followsWord(start) {
		return nil, 0
	}
	var names, keys []string
	for key := range strings.SplitSeq(string(match[1]), "+") {
		name := capitalized(strings.ReplaceAll(strings.Trim(key, `"`), "-", " "))
		names, keys = append(names, name), append(keys, "<kbd>"+escapeHTML(name)+"</kbd>")
	}
	html := strings.Join(keys, "+")
	return newSnippet(snippet{span: span{start, start + len(match[0])}, html: html, twin: html, plain: strings.Join(names, "+")})
}
