package foreign

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// A token is a word, a string or a mark of JavaScript, TypeScript or JSON.
type token struct {
	kind byte // 'w' a word or number, 's' a string, 't' a template with holes or a regular expression; else the mark
	text string
	line int
	last int // of an opening bracket, the index of its partner; else the token's own
}

// tokenize never fails: what it does not understand becomes marks that no literal is made of.
func tokenize(text string) (tokens []token) {
	var open []int
	for line := 1; text != ""; {
		c, size := text[0], 1
		t := token{kind: c, line: line, last: len(tokens)}
		switch {
		case c <= ' ':
			t.kind = 0
		case strings.HasPrefix(text, "//"):
			t.kind, size = 0, upTo(text, "\n")
		case strings.HasPrefix(text, "/*"):
			t.kind, size = 0, 2+upTo(text[2:], "*/")
		case strings.HasPrefix(text, "..."):
			t.kind, size = '*', 3
		case strings.HasPrefix(text, "=>"):
			t.kind, size = '>', 2
			t.text = "=>"
		case c == '"' || c == '\'' || c == '`':
			t.kind, t.text, size = quoted(text)
		case c == '/' && len(tokens) > 0 && strings.IndexByte("(,=:[!&|?>", tokens[len(tokens)-1].kind) >= 0:
			_, _, size = quoted(text)
			t.kind = 't'
		case isWordByte(c):
			for size < len(text) && (isWordByte(text[size]) || text[size] == '.' && c <= '9' && c != '$') {
				size++
			}
			t.kind, t.text = 'w', text[:size]
		case c == '(' || c == '[' || c == '{':
			open = append(open, len(tokens))
		case (c == ')' || c == ']' || c == '}') && len(open) > 0:
			tokens[open[len(open)-1]].last, open = len(tokens), open[:len(open)-1]
		}
		if t.kind != 0 {
			tokens = append(tokens, t)
		}
		line, text = line+strings.Count(text[:size], "\n"), text[size:]
	}
	return tokens
}

func isWordByte(c byte) bool {
	return c >= utf8.RuneSelf || c == '_' || c == '$' || c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// upTo returns the length of text to the end of the first closing, or all of it.
func upTo(text, closing string) int {
	_, after, _ := strings.Cut(text, closing)
	return len(text) - len(after)
}

// quoted reads what text's first byte opens, and returns its literal parts.
func quoted(text string) (kind byte, literal string, size int) {
	var escaped strings.Builder // as in JSON, whose decoder knows the escapes
	quote, kind := text[0], byte('s')
	for size = 1; size < len(text) && text[size] != quote && (text[size] != '\n' || quote == '`'); size++ {
		switch c := text[size]; {
		case quote == '`' && strings.HasPrefix(text[size:], "${"):
			kind, size = 't', size+upTo(text[size:], "}")-1
		case c == '\\' && size+1 < len(text):
			if size++; strings.IndexByte(`"\bfnrtu`, text[size]) >= 0 {
				escaped.WriteByte('\\')
			}
			escaped.WriteByte(max(text[size], ' '))
		case c == '"':
			escaped.WriteString(`\"`)
		default:
			escaped.WriteByte(max(c, ' '))
		}
	}
	if literal = escaped.String(); strings.Contains(literal, `\`) && json.Unmarshal([]byte(`"`+literal+`"`), &literal) != nil {
		kind = 't'
	}
	return kind, literal, min(size+1, len(text))
}
