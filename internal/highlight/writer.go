package highlight

import (
	"bytes"
	"strings"
	"sync/atomic"
	"time"

	"github.com/alecthomas/chroma/v2"
)

// A writer writes tokens as spans, joining neighbours of one class.
type writer struct {
	out     *bytes.Buffer
	marks   map[int]string
	class   string // of the open span
	line    int    // how many lines are started
	midLine bool
}

// tokens writes code, and reports whether the lexer gave back exactly that, in good time.
func (w *writer) tokens(tokenise tokeniser, code string) (whole bool) {
	defer func() { whole = recover() == nil && whole }() // chroma reports a broken rule by panicking
	var late atomic.Bool
	defer time.AfterFunc(patience, func() { late.Store(true) }).Stop()
	tokenise(code, func(token chroma.Token) (ok bool) {
		if code, ok = strings.CutPrefix(code, token.Value); ok {
			w.text(classOf(token.Type), token.Value)
		}
		return ok && !late.Load()
	})
	w.finish()
	return code == ""
}

func (w *writer) text(class, text string) {
	if w.marks == nil {
		w.span(class, text)
		return
	}
	for part := range strings.Lines(text) {
		if !w.midLine {
			if w.line++; w.marks[w.line] != "" {
				w.out.WriteString(`<span class="line ` + w.marks[w.line] + `">`)
			}
		}
		w.span(class, part)
		if w.midLine = true; strings.HasSuffix(part, "\n") {
			w.finish()
		}
	}
}

// finish closes what is open.
func (w *writer) finish() {
	w.open("")
	if w.midLine && w.marks[w.line] != "" {
		w.out.WriteString("</span>")
	}
	w.midLine = false
}

func (w *writer) open(class string) {
	if class == w.class {
		return
	}
	if w.class != "" {
		w.out.WriteString("</span>")
	}
	if w.class = class; class != "" {
		w.out.WriteString("<span class=")
		w.out.WriteString(class)
		w.out.WriteByte('>')
	}
}

func (w *writer) span(class, text string) {
	if text == "" {
		return
	}
	w.open(class)
	for i := strings.IndexAny(text, "<>&"); i >= 0; i = strings.IndexAny(text, "<>&") {
		w.out.WriteString(text[:i])
		switch text[i] {
		case '<':
			w.out.WriteString("&lt;")
		case '>':
			w.out.WriteString("&gt;")
		default:
			w.out.WriteString("&amp;")
		}
		text = text[i+1:]
	}
	w.out.WriteString(text)
}

func classOf(token chroma.TokenType) string {
	switch token {
	case chroma.KeywordType, chroma.NameClass, chroma.NameTag, chroma.NameException:
		return "t"
	case chroma.KeywordConstant, chroma.NameConstant, chroma.NameEntity:
		return "n"
	case chroma.NameAttribute, chroma.NameProperty, chroma.NameLabel:
		return "a"
	case chroma.NameDecorator:
		return "f"
	case chroma.OperatorWord, chroma.CommentPreproc:
		return "k"
	case chroma.GenericPrompt:
		return "p"
	case chroma.GenericInserted:
		return "gi"
	case chroma.GenericDeleted:
		return "gd"
	case chroma.GenericHeading, chroma.GenericSubheading:
		return "gh"
	}
	switch token.SubCategory() {
	case chroma.NameFunction, chroma.NameBuiltin:
		return "f"
	case chroma.NameVariable:
		return "a"
	case chroma.LiteralString:
		return "s"
	case chroma.LiteralNumber:
		return "n"
	}
	switch token.Category() {
	case chroma.Keyword:
		return "k"
	case chroma.Comment:
		return "c"
	}
	return ""
}
