// Package mdtext writes text into Markdown so that it stays text.
package mdtext

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape returns text as one line of inline Markdown that reads as typed, in a table cell too.
func Escape(text string) string {
	text = oneLine(text)
	var escaped []byte
	copied := 0
	for i := range len(text) {
		if c := text[i]; c < utf8.RuneSelf && c != ' ' && (c < 'a' || c > 'z') && isMarkup(text[:i], c, text[i+1:]) {
			escaped, copied = append(append(escaped, text[copied:i]...), '\\'), i
		}
	}
	return string(escaped) + text[copied:]
}

// isMarkup reports whether c could be read as markup between before and after.
func isMarkup(before string, c byte, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	endsWord := after == "" || next == ' '
	switch c {
	case '\\', '`', '*', '[', ']', '<', '|', '~':
		return true
	case '_':
		return !isWord(last) || !isWord(next)
	case '&':
		name, _, closed := strings.Cut(after[:min(len(after), 33)], ";")
		return closed && !strings.Contains(name, " ")
	case '#':
		return before == "" || last == ' ' && strings.Trim(after, "#") == ""
	case '>', '=':
		return before == ""
	case '-', '+':
		return before == "" && (endsWord || strings.Trim(after, "- ") == "")
	case '.', ')':
		return endsWord && before != "" && len(before) < 10 && strings.Trim(before, "0123456789") == ""
	}
	return false
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func oneLine(text string) string {
	if isOneLine(text) {
		return strings.Trim(text, " ")
	}
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return r == ' ' || unicode.IsControl(r)
	}), " ")
}

func isOneLine(text string) bool {
	var last rune
	for _, r := range text {
		if r < ' ' || r >= 0x7F && (r < 0xA0 || r == utf8.RuneError) || r == ' ' && last == ' ' {
			return false
		}
		last = r
	}
	return true
}

// Code returns text as a code span on one line, or "" for no text.
func Code(text string) string {
	if text = oneLine(text); text == "" {
		return ""
	}
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if text[0] == '`' || text[len(text)-1] == '`' {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// CellCode is Code for a table cell, where a pipe ends the cell even inside a span.
func CellCode(text string) string { return strings.ReplaceAll(Code(text), "|", `\|`) }

// Fence returns text as a fenced block that nothing in it can close. It ends in a newline.
func Fence(info, text string) string {
	ticks := strings.Repeat("`", max(3, longestTicks(text)+1))
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return ticks + oneLine(strings.ReplaceAll(info, "`", "")) + "\n" + text + ticks + "\n"
}

func longestTicks(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

// Link returns an inline link with text as typed.
func Link(text, address string) string { return "[" + Escape(text) + "](" + Destination(address) + ")" }

var entityStart = regexp.MustCompile(`&#?[0-9A-Za-z]+$`)

// Destination returns an address in a form that nothing in it can end, and in which "&copy;" is no entity.
func Destination(address string) string {
	var escaped []byte
	copied := 0
	for i := range len(address) {
		switch c := address[i]; {
		case c <= ' ', c == '(', c == ')', c == '<', c == '>', c == '\\', c == '|', c == '"', c == '`', c == ';' && entityStart.MatchString(address[max(0, i-33):i]):
			escaped, copied = fmt.Appendf(escaped, "%s%%%02X", address[copied:i], c), i+1
		}
	}
	return string(escaped) + address[copied:]
}
