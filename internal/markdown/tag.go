package markdown

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/util"
)

// maxTag bounds the look for a tag's end, so that many unfinished tags cost no more than their length.
const maxTag = 32 << 10

// A tag is an HTML or JSX tag. Its offsets are in the text that it was read from.
type tag struct {
	span
	name                string
	attrs               []attr
	closing, selfClosed bool
	inQuote             bool // it has several lines, with a quote's marks between them
}

// An attr is one attribute, or a comment among them. Its span takes in the space before it.
type attr struct {
	span
	name       string
	value      span // within its quotes or braces
	raw        string
	expression bool // the value is JavaScript
}

// scanTag reads the tag at text[start], which is '<'.
func scanTag(text []byte, start int) (t tag, ok bool) {
	i := start + 1
	if t.closing = i < len(text) && text[i] == '/'; t.closing {
		i++
	}
	nameEnd := scanWhile(text, i, func(c byte) bool { return util.IsAlphaNumeric(c) || c == '-' || c == '.' || c == '_' })
	if nameEnd == i || text[i] < 'A' || text[i] == '_' {
		return t, false
	}
	t.name, i = string(text[i:nameEnd]), nameEnd
	for {
		next := scanWhile(text, i, util.IsSpace)
		if next < len(text) && text[next] == '>' && bytes.IndexByte(text[i:next], '\n') >= 0 {
			for range quoteDepth(text[:start]) {
				if next < len(text) && text[next] == '>' {
					next, t.inQuote = scanWhile(text, next+1, util.IsSpace), true
				}
			}
		}
		if t.selfClosed = bytes.HasPrefix(text[next:], []byte("/>")); t.selfClosed {
			next++
		}
		if next < len(text) && text[next] == '>' {
			t.span = span{start, next + 1}
			return t, true
		}
		if next == len(text) || next == i && text[i] != '/' || t.closing || next > start+maxTag && len(t.attrs) > 100 {
			return t, false
		}
		a, ok := scanAttr(text, next)
		if !ok {
			return t, false
		}
		a.start = i
		t.attrs, i = append(t.attrs, a), a.end
	}
}

// isWithin reports whether an element was opened, and not closed, shortly before an offset.
func isWithin(text []byte, offset int, name string) bool {
	before := text[max(0, offset-1000):offset]
	opened := bytes.LastIndex(before, []byte("<"+name))
	return opened >= 0 && !containsAny(before[opened:], "</"+name, "`", "\n\n")
}

// quoteDepth counts the quotes that the last line of text is within.
func quoteDepth(text []byte) int {
	return bytes.Count(lineMargin.Find(lineBefore(text, len(text))), []byte("> "))
}

func scanAttr(text []byte, i int) (a attr, ok bool) {
	if end := scanScriptComment(text[:min(len(text), i+maxTag)], i); end > 0 {
		a.end, a.expression = end, true
		return a, true
	}
	if text[i] == '{' { // {...props}
		a.end, a.expression = scanBrackets(text, i), true
		return a, a.end > 0
	}
	a.end = scanWhile(text, i, func(c byte) bool { return util.IsAlphaNumeric(c) || strings.IndexByte("-_:.@#", c) >= 0 })
	a.name = string(text[i:a.end])
	equals := scanWhile(text, a.end, util.IsSpace)
	if a.name == "" || equals == len(text) || text[equals] != '=' {
		return a, a.name != ""
	}
	if i = scanWhile(text, equals+1, util.IsSpace); i == len(text) {
		return a, false
	}
	switch text[i] {
	case '"', '\'':
		a.end = i + 2 + bytes.IndexByte(text[i+1:], text[i])
		a.value = span{i + 1, a.end - 1}
	case '{':
		a.end, a.expression = scanBrackets(text, i), true
		a.value = span{i + 1, a.end - 1}
	default:
		a.end = scanWhile(text, i, func(c byte) bool { return !util.IsSpace(c) && c != '>' && c != '<' })
		a.value = span{i, a.end}
	}
	if a.value.end < a.value.start {
		return a, false
	}
	a.raw = string(text[a.value.start:a.value.end])
	return a, true
}

func scanWhile(text []byte, i int, in func(byte) bool) int {
	for i < len(text) && in(text[i]) {
		i++
	}
	return i
}

// scanBrackets returns the end of the JavaScript that opens with the bracket at text[i], or 0.
func scanBrackets(text []byte, i int) int {
	commentsEnd := true
	for depth, limit := 0, min(len(text), i+maxTag); i < limit; i++ {
		switch text[i] {
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		case '"', '\'', '`':
			i = max(i, scanString(text[:limit], i)-1)
		case '/':
			if commentsEnd && (util.IsSpace(text[i-1]) || text[i-1] == '{') && opensScriptComment(text[i:limit]) { // and so not in an address
				end := scanScriptComment(text[:limit], i)
				i, commentsEnd = max(i, end-1), end > 0
			}
		}
	}
	return 0
}

// scanString returns the end of the JavaScript string at text[i], or 0: an apostrophe in JSX text opens none.
func scanString(text []byte, i int) int {
	for quote := text[i]; i+1 < len(text) && (text[i] != '\n' || quote == '`'); {
		if i++; text[i] == '\\' {
			i++
		} else if text[i] == quote {
			return i + 1
		}
	}
	return 0
}

var (
	wrappedString = regexp.MustCompile(`(?s)^(?:require|useBaseUrl|withBase)\((.*)\)(?:\.default)?$`)
	anyTag        = regexp.MustCompile(`<[^<>]*>`)
	plainLiteral  = regexp.MustCompile(`^(?:-?[\d.]+|true|false)$`)
	objectMember  = regexp.MustCompile(`["']?(\w+)["']?\s*:\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`)")
	stringEscaper = strings.NewReplacer("\n", `\n`, `\`, `\\`, `"`, `\"`)
	stringEscapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\\`, `\`, `\"`, `"`, `\'`, "'", "\\`", "`", `\$`, "$")
)

// literal returns the value of JavaScript that is only a string, a number or a truth value.
func literal(script string) (string, bool) {
	script = strings.TrimSpace(script)
	if match := wrappedString.FindStringSubmatch(script); match != nil {
		script = strings.TrimSpace(match[1])
	}
	if raw, ok := strings.CutPrefix(script, "String.raw`"); ok && strings.IndexByte(raw, '`') == len(raw)-1 {
		return strings.TrimSuffix(raw, "`"), true
	}
	if script != "" && strings.ContainsAny(script[:1], "\"'`") && scanString([]byte(script), 0) == len(script) {
		return stringEscapes.Replace(script[1 : len(script)-1]), true
	}
	return script, plainLiteral.MatchString(script)
}

// membersOf returns the strings in a JavaScript object. Of two with one name, as in a nested object, the first counts.
func membersOf(object string) map[string]string {
	members := map[string]string{}
	for _, member := range slices.Backward(objectMember.FindAllStringSubmatch(object, -1)) {
		members[member[1]], _ = literal(member[2])
	}
	return members
}

// stringExpression reads the {"text"} that MDX starts with, and returns its value and its length, or 0.
func stringExpression(text []byte) (value string, size int) {
	if len(text) < 4 || bytes.IndexByte([]byte("\"'`"), text[1]) < 0 {
		return "", 0
	}
	end := scanString(text[:min(len(text), maxTag)], 1)
	if end == 0 || !bytes.HasPrefix(text[end:], []byte("}")) {
		return "", 0
	}
	value, _ = literal(string(text[1:end]))
	return value, end + 1
}

// text returns the attribute's value, or "" if only running JavaScript would tell it.
func (a attr) text() string {
	if !a.expression {
		return html.UnescapeString(a.raw)
	}
	if value, ok := literal(a.raw); ok {
		return value
	}
	if strings.HasPrefix(a.raw, "<") && !strings.Contains(a.raw, "{") {
		return oneLine(html.UnescapeString(anyTag.ReplaceAllString(a.raw, "")))
	}
	return ""
}

func (t tag) find(name string) (attr, bool) {
	for _, a := range t.attrs {
		if strings.EqualFold(a.name, name) {
			return a, true
		}
		if bound, ok := strings.CutPrefix(a.name, ":"); ok && bound == name { // Vue's
			a.expression = true
			return a, true
		}
	}
	return attr{}, false
}

// get returns the value of the first of the named attributes that has one.
func (t tag) get(names ...string) string {
	for _, name := range names {
		if a, _ := t.find(name); a.text() != "" {
			return a.text()
		}
	}
	return ""
}

// is reports whether a switch such as "required" is on.
func (t tag) is(name string) bool {
	a, found := t.find(name)
	return found && a.text() != "false"
}

// endsElement reports whether a line ends in closing tags, one of which closes an element opened before it.
func endsElement(line []byte, name string) bool {
	closing := []byte("</" + name + ">")
	at := bytes.LastIndex(line, closing)
	if at < 0 || line[len(line)-1] != '>' || bytes.IndexByte(line[at:], '`') >= 0 {
		return false
	}
	return bytes.Count(line, closing) > bytes.Count(line, []byte("<"+name+">"))+bytes.Count(line, []byte("<"+name+" "))
}
