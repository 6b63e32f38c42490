package markdown

import (
	"bytes"
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"sitegen/internal/mdtext"
)

const (
	shortcodeMark = "Shortcode." // starts the name of the component that a shortcode is rewritten to
	refMark       = "hugo-ref:"  // starts the address that a ref is rewritten to
)

var (
	shortcodeSyntax   = regexp.MustCompile(`(?s)^\{\{[<%]\s*(/?)\s*([A-Za-z][\w./-]*)(.*?)(/?)\s*[>%]\}\}`)
	escapedShortcode  = regexp.MustCompile(`(?s)^(\{\{[<%])/\*(.*?)\*/([>%]\}\})`)
	beforeAddress     = regexp.MustCompile(`(?:\]\(<?|\]:|=["']?)\s*$`)
	shortcodeArgument = regexp.MustCompile("(?:([\\w-]+)=)?(?:\"((?:[^\"\\\\]|\\\\.)*)\"|`([^`]*)`|(\\S+))")
)

// shortcode rewrites a Hugo shortcode as the Markdown or the component that says the same.
func (f *file) shortcode(i int, isProse bool) {
	text := f.text[i:min(len(f.text), i+4096)]
	if !bytes.Contains(text, []byte("}}")) {
		return
	}
	if m := escapedShortcode.FindSubmatch(text); m != nil {
		f.substitute(span{i, i + len(m[0])}, string(m[1])+string(m[2])+string(m[3]))
		return
	}
	m := shortcodeSyntax.FindSubmatch(text)
	if m == nil || !isProse {
		return
	}
	whole, closing, name := span{i, i + len(m[0])}, len(m[1]) > 0, string(m[2])
	t, attributes := tag{name: shortcodeMark + strings.ReplaceAll(name, "/", ".")}, ""
	for n, argument := range shortcodeArgument.FindAllStringSubmatch(string(m[3]), -1) {
		a := attr{name: argument[1], raw: html.EscapeString(strings.ReplaceAll(argument[2], `\"`, `"`) + argument[3] + argument[4])}
		if a.name == "" {
			a.name = "_" + strconv.Itoa(n)
		}
		t.attrs, attributes = append(t.attrs, a), attributes+" "+a.name+`="`+oneLine(a.raw)+`"`
	}
	switch {
	case name == "ref" || name == "relref":
		page := t.get("_0", "path")
		address := refMark + url.PathEscape(page)
		if !beforeAddress.Match(f.text[max(0, i-20):i]) {
			address = mdtext.Link(page, address)
		}
		f.substitute(whole, address)
	case name == "highlight":
		f.substitute(whole, "`````"+t.get("_0"))
		if end := bytes.Index(f.text[whole.end:], []byte("/highlight")); !closing && end > 0 {
			f.copyTo(max(whole.end, bytes.LastIndex(f.text[:whole.end+end], []byte("{{"))))
		}
	case closing:
		f.substitute(whole, "</"+t.name+">")
	case name == "figure":
		f.substitute(whole, `<Frame caption="`+html.EscapeString(t.get("caption", "title"))+`"><Image`+attributes+" /></Frame>")
	case len(m[4]) == 0 && f.closesShortcode(name):
		f.substitute(whole, "<"+t.name+attributes+">")
	default:
		f.substitute(whole, "<"+t.name+attributes+" />")
	}
}

var shortcodeCloser = regexp.MustCompile(`\{\{[<%]\s*/\s*([A-Za-z][\w./-]*)`)

// closesShortcode reports whether the file uses a shortcode as a pair.
func (f *file) closesShortcode(name string) bool {
	if f.paired == nil {
		f.paired = map[string]bool{}
		for _, match := range shortcodeCloser.FindAllSubmatch(f.text, -1) {
			f.paired[string(match[1])] = true
		}
	}
	return f.paired[name]
}
