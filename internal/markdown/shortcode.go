package markdown

import (
	"bytes"
	"cmp"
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
	shortcodeArgument = regexp.MustCompile("(?:([\\w-]+)=)?(?:\"((?:[^\"\\\\]|\\\\.)*)\"|`([^`]*)`|'([^']*)'|(\\S+))")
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
	t, attributes := arguments(name, string(m[3]))
	lang := t.get("lang", "codelang")
	switch {
	case name == "ref" || name == "relref":
		page := t.get("_0", "path")
		address := refMark + url.PathEscape(page)
		if !beforeAddress.Match(f.text[max(0, i-20):i]) {
			address = mdtext.Link(page, address)
		}
		f.substitute(whole, address)
	case closing:
		f.substitute(whole, "</"+t.name+">")
	case name == "comment" && f.dropPair(whole, name):
	case name == "highlight" && f.codeShortcode(whole, name, t.get("_0"), "", ""):
	case name == "mermaid" && f.codeShortcode(whole, name, name, "", ""):
	case name == "tab" && lang != "" && !t.is("text") && f.codeShortcode(whole, name, lang, "<"+t.name+attributes+">\n", "\n</"+t.name+">"):
	case name == "include" && markdownFileName.MatchString(t.get("file", "_0")):
		f.include(whole, inclusion{name: t.get("file", "_0"), from: fromFileThenRoot})
	case name == "figure":
		caption := strings.Trim(t.get("title")+": "+t.get("caption"), ": ")
		f.substitute(whole, `<Frame caption="`+html.EscapeString(caption)+`"><Image`+attributes+" /></Frame>")
	case len(m[4]) == 0 && f.closes(name):
		f.substitute(whole, "<"+t.name+attributes+">")
	default:
		f.substitute(whole, "<"+t.name+attributes+" />")
	}
}

// arguments returns the component that a shortcode stands for, and its attributes as text.
// Those without a name are "_0", "_1" and so on.
func arguments(name, text string) (t tag, attributes string) {
	t.name = shortcodeMark + strings.ReplaceAll(name, "/", ".")
	for n, argument := range shortcodeArgument.FindAllStringSubmatch(text, -1) {
		value := strings.ReplaceAll(argument[2], `\"`, `"`) + argument[3] + argument[4] + argument[5]
		a := attr{name: cmp.Or(argument[1], "_"+strconv.Itoa(n)), raw: html.EscapeString(value)}
		t.attrs, attributes = append(t.attrs, a), attributes+" "+a.name+`="`+oneLine(a.raw)+`"`
	}
	return t, attributes
}

// codeShortcode rewrites a pair that holds code, and reports whether it found the pair's end.
func (f *file) codeShortcode(opener span, name, lang, before, after string) bool {
	closer, found := f.closerOf(opener, name)
	if !found {
		return false
	}
	code, margin := string(f.text[opener.end:closer.start]), marginUnder(lineMargin.Find(lineBefore(f.text, opener.start)))
	if quotes := strings.TrimRight(margin, " \t"); quotes != "" {
		code = strings.ReplaceAll(code, "\n"+quotes, "\n")
	}
	if whole := (span{opener.start, closer.end}); f.startsLine(opener.start) || strings.Contains(code, "\n") {
		f.substituteLines(whole, before+fenced(lang, code)+after)
	} else {
		f.substitute(whole, mdtext.Code(code))
	}
	return true
}

// dropPair takes out a pair with what it holds, and reports whether it found the pair's end.
func (f *file) dropPair(opener span, name string) bool {
	closer, found := f.closerOf(opener, name)
	if found {
		f.substitute(span{opener.start, closer.end}, "")
	}
	return found
}

func (f *file) closerOf(opener span, name string) (closer span, found bool) {
	for at := opener.end; f.closes(name); at = closer.end {
		match := pairCloser.FindSubmatchIndex(f.text[at:])
		if match == nil {
			f.paired[name] = false
			break
		}
		if closer = (span{at + match[0], at + match[1]}); closedName(f.text[at:], match) == name {
			return closer, true
		}
	}
	return span{}, false
}

// pairCloser matches Hugo's {{< /name >}} and Liquid's {% endname %}.
var pairCloser = regexp.MustCompile(`\{\{[<%]\s*/\s*([A-Za-z][\w./-]*)\s*[>%]\}\}|\{%-?\s*end([a-z][\w-]*)\s*-?%\}`)

func closedName(text []byte, match []int) string {
	return string(text[max(match[2], match[4]):max(match[3], match[5])])
}

// closes reports whether the file uses a shortcode or a Liquid tag as a pair.
func (f *file) closes(name string) bool {
	if f.paired == nil {
		f.paired = map[string]bool{}
		for _, match := range pairCloser.FindAllSubmatchIndex(f.text, -1) {
			f.paired[closedName(f.text, match)] = true
		}
	}
	return f.paired[name]
}
