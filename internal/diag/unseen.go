package diag

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"
)

// Unseen returns a hint that names the first character of text that an editor hides or disguises,
// or "". It is for text that a parser has refused with a message that the eye cannot confirm.
func Unseen(text []byte) string {
	at := bytes.IndexFunc(text, func(r rune) bool {
		return r != '\n' && r != '\t' && r != ' ' && (unicode.IsControl(r) || unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF')
	})
	if at < 0 {
		return ""
	}
	r, _ := utf8.DecodeRune(text[at:])
	what := "an invisible character"
	if unicode.Is(unicode.Zs, r) {
		what = "a no-break or special space"
	}
	before := text[bytes.LastIndexByte(text[:at], '\n')+1 : at]
	return fmt.Sprintf("there is %s (%U) after %q; type that place again", what, r, bytes.ToValidUTF8(before[max(0, len(before)-30):], nil))
}
