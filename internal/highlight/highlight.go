// Package highlight colours code with chroma's lexers and a few CSS classes.
package highlight

import (
	"bytes"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Code past these sizes is shown plain: some lexers take quadratic time, and a bound on size,
// unlike one on time, gives the same bytes on every machine.
const (
	maxBlock = 128 << 10
	maxLine  = 2000
)

// A Highlighter remembers lexers. It is safe for concurrent use.
type Highlighter struct {
	lexers sync.Map // language → func() chroma.Lexer
}

// New returns a highlighter.
func New() *Highlighter { return &Highlighter{} }

// Write appends code as HTML. Marks gives the class of a line by its number from 1.
func (h *Highlighter) Write(out *bytes.Buffer, lang, code string, marks map[int]string) {
	start := out.Len()
	if lexer := h.lexer(lang); lexer != nil && isTractable(code) {
		if w := (writer{out: out, marks: marks}); w.tokens(lexer, code) {
			return
		}
		out.Truncate(start)
	}
	w := writer{out: out, marks: marks}
	w.text("", code)
	w.finish()
}

func isTractable(code string) bool {
	for line := range strings.Lines(code) {
		if len(line) > maxLine {
			return false
		}
	}
	return len(code) <= maxBlock
}

func (h *Highlighter) lexer(lang string) chroma.Lexer {
	find, known := h.lexers.Load(lang)
	if !known {
		find, _ = h.lexers.LoadOrStore(lang, sync.OnceValue(func() chroma.Lexer {
			if name := lexerName(strings.ToLower(lang)); name != "" {
				return lexers.Get(name)
			}
			return nil
		}))
	}
	return find.(func() chroma.Lexer)()
}

// lexerName maps the names that docs use to chroma's, which spares its slow search by file name.
func lexerName(lang string) string {
	switch lang {
	case "text", "txt", "plain", "plaintext", "none", "output", "log":
		return ""
	case "yml":
		return "yaml"
	case "jsonc", "json5", "jsonl":
		return "json"
	case "mjs", "cjs":
		return "js"
	case "mts", "cts":
		return "ts"
	case "mdx", "markdoc":
		return "md"
	case "astro":
		return "tsx"
	case "curl", "shellscript", "env", "dotenv":
		return "bash"
	case "terminal", "shellsession", "sh-session":
		return "console"
	}
	return lang
}
