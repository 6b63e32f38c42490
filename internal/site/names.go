package site

import (
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sitegen/internal/site/naming"
)

// stem returns a name without the extension of a page, in its source or its HTML form.
func stem(name string) string {
	if ext := path.Ext(name); ext == ".html" || naming.IsPage(name) {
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
