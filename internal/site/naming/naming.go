// Package naming reads what the name of a file says: whether it is a page, its title and its place in a list.
package naming

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const digits = "0123456789"

// IsPage reports whether a file of this name is Markdown.
func IsPage(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".md") || strings.EqualFold(ext, ".mdx") || strings.EqualFold(ext, ".markdown")
}

// Unnumbered drops a prefix such as "01-" from a name. A date or a version keeps its digits.
func Unnumbered(name string) string {
	afterDigits := strings.TrimLeft(name, digits)
	rest := strings.TrimLeft(afterDigits, "-_. ")
	if afterDigits == name || strings.TrimSpace(afterDigits) == rest || rest == "" || strings.Contains(digits, rest[:1]) {
		return name
	}
	return rest
}

// Title makes a title of a file's or a folder's name. A date, a version or a year stays as it is.
func Title(name string) string {
	if number := len(name) - len(strings.TrimLeft(name, digits)); number <= 2 || name[0] == '0' {
		name = Unnumbered(name)
	}
	if !strings.ContainsFunc(name, unicode.IsLetter) || strings.Contains(name, ".") {
		return name
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == ' ' })
	for i, word := range words {
		if slices.Contains([]string{"api", "cli", "faq", "http", "mcp", "sdk"}, word) {
			words[i] = strings.ToUpper(word)
		} else if first, size := utf8.DecodeRuneInString(word); i == 0 && word == strings.ToLower(word) && !strings.ContainsAny(word, digits) {
			words[i] = string(unicode.ToTitle(first)) + word[size:]
		}
	}
	return strings.Join(words, " ")
}

// SortKey returns a string that sorts as people sort names: "v2" before "v10", whatever the case or accents.
func SortKey(name string) string {
	var key []byte
	for rest := strings.ToLower(norm.NFD.String(name)); rest != ""; {
		after := strings.TrimLeft(rest, digits)
		if number := strings.TrimLeft(rest[:len(rest)-len(after)], "0"); after != rest {
			key, rest = append(append(key, '0', byte(len(number))), number...), after
			continue
		}
		r, size := utf8.DecodeRuneInString(rest)
		if r < utf8.RuneSelf || !unicode.Is(unicode.Mn, r) {
			key = append(key, rest[:size]...)
		}
		rest = rest[size:]
	}
	return string(key) + "\x00" + name
}
