// Package highlight colours code with chroma's lexers and a few CSS classes.
package highlight

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Code past these limits is shown plain: some lexers need quadratic time or worse on odd input.
const (
	maxBlock = 256 << 10
	maxLine  = 2000
	patience = 2 * time.Second // about ten times what the largest block takes
)

// A tokeniser hands the tokens of code to emit until that returns false.
type tokeniser func(code string, emit func(chroma.Token) bool)

// A Highlighter remembers lexers. It is safe for concurrent use.
type Highlighter struct {
	lexers sync.Map                     // language → func() tokeniser
	inner  func() *chroma.LexerRegistry // of the lexers that one calls for code within its own, as HTML does
}

// New returns a highlighter.
func New() *Highlighter {
	h := &Highlighter{}
	h.inner = sync.OnceValue(func() *chroma.LexerRegistry {
		registry := chroma.NewLexerRegistry()
		for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
			registry.Register(innerLexer{lexer, h})
		}
		return registry
	})
	return h
}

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

func (h *Highlighter) lexer(lang string) tokeniser {
	name := lexerName(strings.ToLower(lang))
	if name == "" {
		return nil
	}
	find, known := h.lexers.Load(name)
	if !known {
		find, _ = h.lexers.LoadOrStore(name, sync.OnceValue(func() tokeniser { return h.tokeniserOf(findLexer(name)) }))
	}
	return find.(func() tokeniser)()
}

// findLexer is lexers.Get without its search by file pattern, which takes milliseconds a name.
func findLexer(name string) chroma.Lexer {
	var byExtension chroma.PrioritisedLexers
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		config := lexer.Config()
		if strings.EqualFold(config.Name, name) || slices.Contains(config.Aliases, name) {
			return lexers.Get(name)
		}
		if slices.Contains(config.Filenames, "*."+name) {
			byExtension = append(byExtension, lexer)
		}
	}
	if sort.Stable(byExtension); byExtension == nil {
		return nil
	}
	return byExtension[0]
}

func (h *Highlighter) tokeniserOf(lexer chroma.Lexer) tokeniser {
	if lexer == nil {
		return nil
	}
	if x := index(lexer, h.inner); x != nil {
		return x.tokenise
	}
	return unindexed(lexer)
}

func unindexed(lexer chroma.Lexer) tokeniser {
	return func(code string, emit func(chroma.Token) bool) {
		if next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, code); err == nil {
			drain(next, emit)
		}
	}
}

// An innerLexer is one of chroma's that is indexed when another calls it.
type innerLexer struct {
	chroma.Lexer
	highlighter *Highlighter
}

func (l innerLexer) SetRegistry(*chroma.LexerRegistry) chroma.Lexer { return l }

func (l innerLexer) Tokenise(options *chroma.TokeniseOptions, code string) (chroma.Iterator, error) {
	tokenise := l.highlighter.lexer(l.Config().Name)
	if _, ok := l.Lexer.(*chroma.RegexLexer); !ok || tokenise == nil || options == nil {
		return l.Lexer.Tokenise(options, code)
	}
	var tokens []chroma.Token
	deadline := time.Now().Add(patience)
	tokenise(code, func(token chroma.Token) bool {
		if token.Value != "" {
			tokens = append(tokens, token)
		}
		return time.Now().Before(deadline)
	})
	return chroma.Literator(tokens...), nil
}

// lexerName maps the names that docs use to chroma's.
func lexerName(lang string) string {
	switch lang {
	case "text", "txt", "plain", "plaintext", "none", "output", "log":
		return ""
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
	case "pwsh-session", "ps1con":
		return "powershell"
	case "terminal", "shellsession", "sh-session":
		return "console"
	}
	return lang
}
