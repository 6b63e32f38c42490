package markdown

import (
	"regexp"
	"strings"
)

var (
	liquidTag     = regexp.MustCompile(`(?s)^\{%-?\s*(end)?([a-z][\w-]*)(.*?)-?%\}`)
	liquidAddress = regexp.MustCompile(`^\{\{\s*(?:site\.baseurl|["']([^"'\n]*)["']\s*\|\s*relative_url)\s*\}\}`)
	bangInclude   = regexp.MustCompile(`^\{!>?\s*([^\s!]+)\s*!\}`)
)

// templateTag rewrites the Liquid or Jinja at text[i], where it is a part of the page's Markdown:
// MkDocs plugins' includes, Jekyll's addresses and GitBook's blocks. Any other stays as typed.
func (f *file) templateTag(i int, isProse bool) {
	text, isMkDocs := f.text[i:min(len(f.text), i+1000)], f.isMkDocs()
	if m := liquidAddress.FindSubmatch(text); m != nil && isProse {
		f.substitute(span{i, i + len(m[0])}, string(m[1]))
	}
	if m := bangInclude.FindSubmatch(text); m != nil && isMkDocs {
		f.include(span{i, i + len(m[0])}, inclusion{name: string(m[1]), from: fromRoot, inCode: !isProse, ifFound: !isProse})
	}
	m := liquidTag.FindSubmatch(text)
	if m == nil {
		return
	}
	whole, closing, name := span{i, i + len(m[0])}, len(m[1]) > 0, string(m[2])
	t, attributes := arguments(name, string(m[3]))
	switch file := t.get("_0"); {
	case strings.HasPrefix(name, "include") && (isMkDocs && file != "" || markdownFileName.MatchString(file)):
		f.include(whole, inclusion{
			name: file, from: fromFileThenRoot, part: part{after: t.get("start"), before: t.get("end")}, inCode: !isProse, ifFound: !isProse,
		})
	case !isProse:
	case name == "link" && markdownFileName.MatchString(file):
		if file = strings.TrimPrefix(file, "/"); i == 0 || f.text[i-1] != '/' {
			file = "/" + file
		}
		f.substitute(whole, file)
	case !f.closes(name):
	case name == "comment" && !closing && f.dropPair(whole, name):
	case name == "raw":
		f.substitute(whole, "")
	case blockFor(t) == nil:
	case closing:
		f.substitute(whole, "</"+t.name+">")
	default:
		f.substitute(whole, "<"+t.name+attributes+">")
	}
}
