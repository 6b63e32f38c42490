package site

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const digits = "0123456789"

func isPage(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".md") || strings.EqualFold(ext, ".mdx") || strings.EqualFold(ext, ".markdown")
}

// stem returns a name without the extension of a page, in its source or its HTML form.
func stem(name string) string {
	if ext := path.Ext(name); ext == ".html" || isPage(name) {
		return name[:len(name)-len(ext)]
	}
	return name
}

// parent is path.Dir with "" for the top.
func parent(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }

// asFolder returns the path of a page with this name, which cannot climb out of the site.
func asFolder(name string) string {
	if name = path.Clean("/" + name); name == "/" {
		return ""
	}
	return name[1:] + "/"
}

// normal gives accents one spelling, since file systems and editors differ in it.
func normal(name string) string { return norm.NFC.String(name) }

// unnumbered drops a prefix such as "01-" from a name. A date or a version keeps its digits.
func unnumbered(name string) string {
	afterDigits := strings.TrimLeft(name, digits)
	rest := strings.TrimLeft(afterDigits, "-_. ")
	if afterDigits == name || strings.TrimSpace(afterDigits) == rest || rest == "" || strings.Contains(digits, rest[:1]) {
		return name
	}
	return rest
}

// titleOf makes a title of a file's or a folder's name.
func titleOf(name string) string {
	if name = unnumbered(name); strings.ContainsAny(name, digits+".") {
		return name
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == ' ' })
	for i, word := range words {
		if slices.Contains([]string{"api", "cli", "faq", "http", "mcp", "sdk"}, word) {
			words[i] = strings.ToUpper(word)
		} else if first, size := utf8.DecodeRuneInString(word); i == 0 && word == strings.ToLower(word) {
			words[i] = string(unicode.ToTitle(first)) + word[size:]
		}
	}
	return cmp.Or(strings.Join(words, " "), name)
}

// sortKey returns a string that sorts as people sort names: "v2" before "v10", whatever the case or accents.
func sortKey(name string) string {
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
