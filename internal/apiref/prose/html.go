package prose

import (
	"bytes"
	"slices"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
)

func newPolicy() *bluemonday.Policy {
	return bluemonday.UGCPolicy().RequireNoFollowOnLinks(false).AllowElements("kbd")
}

// isAmong reports whether name is one of the words of list, which starts and ends with a space.
func isAmong(name, list string) bool { return strings.Contains(list, " "+name+" ") }

func isVoid(name string) bool { return isAmong(name, " br hr img col area wbr ") }

// isMuting reports whether an element's content is not text for readers.
func isMuting(name string) bool { return isAmong(name, " script style ") }

// isBlock reports whether a tag at the start of a line opens an HTML block that a blank line ends.
func isBlock(name string) bool {
	return isAmong(name, " article aside blockquote caption col colgroup dd details div dl dt figcaption figure"+
		" h1 h2 h3 h4 h5 h6 hr li ol p section summary table tbody td tfoot th thead tr ul ")
}

func tagName(tag string) string {
	tag = strings.TrimLeft(tag, "</")
	return strings.ToLower(tag[:max(0, strings.IndexAny(tag, " \t\n/>"))])
}

// opensHTMLBlock reports whether a line that starts with "<" would be read as HTML to its end.
func opensHTMLBlock(line string) bool {
	name := tagName(line)
	return isBlock(name) || name == "pre" || !strings.Contains(name, ":") && strings.Index(line, ">") == len(line)-1
}

// isPlaceholder reports whether what looks like a tag is text, as in "Bearer <token>" or "List<String>".
func (w *writer) isPlaceholder(tag string) bool {
	name := tagName(tag)
	if strings.ContainsAny(tag, "=!/") || isVoid(name) || isBlock(name) || name == "" {
		return false
	}
	if w.closed == nil {
		w.closed = map[string]bool{}
		for _, rest := range bytes.Split(w.source, []byte("</"))[1:] {
			w.closed[tagName(string(rest[:min(len(rest), 32)]))] = true
		}
	}
	return !w.closed[name]
}

// scope starts a part of the description whose elements end with it. The result returns their end tags.
func (w *writer) scope() func() string {
	outer := w.floor
	w.floor = len(w.open)
	return func() string {
		tags := w.closeFrom(w.floor)
		w.floor, w.muted = outer, ""
		return tags
	}
}

func (w *writer) closeFrom(i int) (tags string) {
	for _, name := range slices.Backward(w.open[i:]) {
		tags += "</" + name + ">"
	}
	w.open = w.open[:i]
	return tags
}

// htmlBlock returns a block of HTML as Markdown if it is simple and stands alone,
// and else on one line, with a start that keeps it one block.
func (w *writer) htmlBlock(source string, depth int) string {
	alone := depth == 0 && len(w.open) == 0
	markup := strings.TrimSpace(w.sanitize(source))
	if alone && len(w.open) == 0 {
		if text, ok := asMarkdown(markup); ok {
			return text
		}
	}
	return asBlock(markup)
}

func asBlock(markup string) string {
	if markup == "" || markup[0] == '<' && isBlock(tagName(markup)) {
		return markup
	}
	return "<div></div>" + markup
}

// sanitize returns HTML with only harmless tags, no line end, and no end tag for what is not open.
func (w *writer) sanitize(source string) string {
	var out strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken {
		raw := string(tokens.Raw())
		switch token := tokens.Token(); {
		case w.muted != "":
			if token.Type == html.EndTagToken && token.Data == w.muted {
				w.muted = ""
			}
		case token.Type == html.TextToken:
			out.WriteString(html.EscapeString(token.Data))
		case token.Type == html.EndTagToken:
			for i := len(w.open) - 1; i >= w.floor; i-- {
				if w.open[i] == demote(token.Data) {
					out.WriteString(w.closeFrom(i))
					break
				}
			}
		case token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken:
		case isMuting(token.Data):
			w.muted = token.Data
		case w.isPlaceholder(raw):
			tokens.NextIsNotRawText()
			out.WriteString(html.EscapeString(raw))
		default:
			out.WriteString(w.startTag(token))
		}
	}
	lineEnd := " "
	if strings.Contains(out.String(), "<pre") || slices.Contains(w.open, "pre") {
		lineEnd = "&#10;"
	}
	return strings.NewReplacer("\n", lineEnd, "|", "&#124;", "`", "&#96;").Replace(out.String())
}

func (w *writer) startTag(token html.Token) string {
	token.Data = demote(token.Data)
	attributes := token.Attr
	token.Attr, token.Type = nil, html.StartTagToken
	for _, a := range attributes {
		if a.Key == "href" || a.Key == "src" {
			a.Val = w.address(strings.TrimSpace(a.Val))
		}
		if a.Key != "id" && (a.Val != "" || a.Key == "open") {
			token.Attr = append(token.Attr, a)
		}
	}
	tag := token.String()
	// Most tags are bare and plain, and the policy is slow.
	if token.Attr != nil || !isAmong(token.Data, " p code b i strong em br ul ol li ") {
		tag = w.policy().Sanitize(tag)
	}
	if tag == "" || isVoid(token.Data) {
		return tag
	}
	// These end at the next of their kind.
	if last := len(w.open) - 1; last >= w.floor && w.open[last] == token.Data && isAmong(token.Data, " p li dt dd td th tr ") {
		tag = w.closeFrom(last) + tag
	}
	if len(w.open) >= 4*maxDepth {
		return ""
	}
	w.open = append(w.open, token.Data)
	return tag
}

// demote keeps HTML headings below the page's own.
func demote(name string) string {
	if isAmong(name, " h1 h2 h3 ") {
		return "h4"
	}
	return name
}

// htmlText returns the text of sanitised HTML.
func htmlText(markup string) string {
	var out strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type == html.TextToken {
			out.WriteString(token.Data)
		} else if isBlock(token.Data) || token.Data == "br" {
			out.WriteByte(' ')
		}
	}
	return out.String()
}
