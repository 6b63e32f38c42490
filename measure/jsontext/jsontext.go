// Package jsontext finds and replaces values in JSON text, and leaves the rest of its bytes alone.
package jsontext

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"
)

// maxDepth bounds what is laid out: indenting costs the square of the depth.
const maxDepth = 64

// A Span is a range of bytes.
type Span struct{ Start, End int }

// Decode returns the value of text, with its numbers as they are spelled.
func Decode(text string) (value any, ok bool) {
	if !json.Valid([]byte(text)) {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err == nil
}

// Encode returns a value as JSON, with <, > and & as they are.
func Encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is given only what was decoded
	return strings.TrimSuffix(out.String(), "\n")
}

// locate returns, in the text's order, the outermost values that any of the paths selects.
func locate(text string, paths ...*jsonpath.Path) []Span {
	if len(paths) == 0 {
		return nil
	}
	value, ok := Decode(text)
	if !ok {
		return nil
	}
	root := &branch{}
	for _, path := range paths {
		for located := range path.SelectLocated(value).Paths() {
			at := root
			for _, step := range strings.Split(located.Pointer(), "/")[1:] {
				at = at.grow(step)
			}
			at.selected = true
		}
	}
	return root.walk(json.NewDecoder(strings.NewReader(text)), nil)
}

// A branch is a step towards selected values.
type branch struct {
	selected bool
	next     map[string]*branch // by step of a JSON Pointer
}

func (b *branch) grow(step string) *branch {
	if b.next == nil {
		b.next = map[string]*branch{}
	}
	if b.next[step] == nil {
		b.next[step] = &branch{}
	}
	return b.next[step]
}

// walk reads one value of valid JSON, so the decoder has no error to give.
func (b *branch) walk(decoder *json.Decoder, spans []Span) []Span {
	if b == nil || b.selected {
		var raw json.RawMessage
		if _ = decoder.Decode(&raw); b == nil {
			return spans
		}
		end := int(decoder.InputOffset())
		return append(spans, Span{end - len(raw), end})
	}
	open, _ := decoder.Token()
	if _, nested := open.(json.Delim); !nested {
		return spans
	}
	for i := 0; decoder.More(); i++ {
		step := strconv.Itoa(i)
		if open == json.Delim('{') {
			key, _ := decoder.Token()
			step = strings.ReplaceAll(strings.ReplaceAll(key.(string), "~", "~0"), "/", "~1")
		}
		spans = b.next[step].walk(decoder, spans)
	}
	_, _ = decoder.Token()
	return spans
}

// Select returns the text of each value that path selects.
func Select(text string, path *jsonpath.Path) (values []string) {
	for _, span := range locate(text, path) {
		values = append(values, text[span.Start:span.End])
	}
	return values
}

// Replace puts the string with in place of each value that the paths select.
func Replace(text, with string, paths ...*jsonpath.Path) string {
	var out strings.Builder
	from := 0
	for _, span := range locate(text, paths...) {
		out.WriteString(text[from:span.Start] + Encode(with))
		from = span.End
	}
	if from == 0 {
		return text
	}
	return out.String() + text[from:]
}

// Plain returns a string without its quotes, and any other value on one line.
func Plain(value string) string {
	var text string
	if strings.HasPrefix(value, `"`) && json.Unmarshal([]byte(value), &text) == nil {
		return text
	}
	return Compact(value)
}

// Compact returns JSON on one line, and other text as it is.
func Compact(text string) string {
	var out bytes.Buffer
	if json.Compact(&out, []byte(text)) != nil {
		return text
	}
	return out.String()
}

// Indent lays out an object or an array. It reports false for anything else, and for one nested too deep.
func Indent(text string) (string, bool) {
	depth, deepest := 0, 0
	for i, quoted := 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '[' || c == '{'):
			depth++
			deepest = max(deepest, depth)
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	var out bytes.Buffer
	if deepest == 0 || deepest > maxDepth || json.Indent(&out, []byte(strings.TrimSpace(text)), "", "  ") != nil {
		return text, false
	}
	return out.String(), true
}
