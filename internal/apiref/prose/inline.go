package prose

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"sitegen/internal/mdtext"
)

// A line gathers inline Markdown. Text is escaped a run at a time, since that depends on its neighbours.
type line struct {
	out, text strings.Builder
}

func (l *line) markup(markup string) {
	if markup == "" {
		return
	}
	l.flush()
	// Two code spans that touch would be read as others, and a link after "!" as an image.
	if before := l.out.String(); markup[0] == '`' && strings.HasSuffix(before, "`") || markup[0] == '[' && strings.HasSuffix(before, "!") {
		l.out.WriteByte(' ')
	}
	l.out.WriteString(markup)
}

func (l *line) flush() {
	text := l.text.String()
	l.text.Reset()
	escaped, before := mdtext.Escape(text), l.out.String()
	if text != "" && text[0] <= ' ' && before != "" && !strings.HasSuffix(before, "\n") {
		l.out.WriteByte(' ')
	}
	l.out.WriteString(escaped)
	if escaped != "" && text[len(text)-1] <= ' ' {
		l.out.WriteByte(' ')
	}
}

func (l *line) done() string {
	l.flush()
	text := l.out.String()
	for strings.HasSuffix(text, "\\\n") {
		text = strings.TrimSuffix(text, "\\\n")
	}
	return strings.TrimSpace(text)
}

// inlines returns the content of a paragraph, a heading, a cell or a link.
func (w *writer) inlines(parent ast.Node) string {
	var l line
	closeElements := w.scope()
	w.children(&l, parent, 0)
	l.markup(closeElements())
	return l.done()
}

func (w *writer) children(l *line, parent ast.Node, depth int) {
	for next := parent.FirstChild(); next != nil; {
		n := next
		next = n.NextSibling()
		if _, isHTML := n.(*ast.RawHTML); w.muted != "" && !isHTML {
			continue
		}
		if depth > maxDepth {
			l.text.WriteString(w.plain(n))
			continue
		}
		switch n := n.(type) {
		case *ast.Text:
			l.text.WriteString(n.Value.Value(w.source))
			if n.HardLineBreak() {
				l.markup("\\\n")
			} else if n.SoftLineBreak() {
				l.text.WriteByte(' ')
			}
		case *ast.CodeSpan:
			l.markup(w.code(n.Value.Value(w.source)))
		case *ast.Emphasis:
			w.wrap(l, n, "*", "*", depth)
		case *ast.Strong:
			w.wrap(l, n, "**", "**", depth)
		case *gfm.Strikethrough:
			w.wrap(l, n, "~~", "~~", depth)
		case *ast.Link:
			w.link(l, n, "[", n.Destination.Value(w.source), depth)
		case *ast.Image:
			w.link(l, n, "![", n.Destination.Value(w.source), depth)
		case *ast.AutoLink:
			w.autoLink(l, n)
		case *ast.RawHTML:
			if tag := n.Value.Str(w.source); w.isPlaceholder(tag) {
				l.text.WriteString(tag)
			} else if text, end := w.codeElement(n); end != nil {
				l.markup(w.code(text))
				next = end.NextSibling()
			} else {
				l.markup(w.sanitize(tag))
			}
		}
	}
}

func (w *writer) code(text string) string {
	if w.inCell {
		return mdtext.CellCode(text)
	}
	return mdtext.Code(text)
}

// codeElement returns the text and the end tag of a <code> that starts at a tag and holds only text.
func (w *writer) codeElement(start *ast.RawHTML) (text string, end ast.Node) {
	if w.muted != "" || start.Value.Str(w.source) != "<code>" {
		return "", nil
	}
	var out strings.Builder
	for n := start.NextSibling(); n != nil; n = n.NextSibling() {
		part, isText := n.(*ast.Text)
		if tag, ok := n.(*ast.RawHTML); ok && tag.Value.Str(w.source) == "</code>" {
			return out.String(), n
		} else if !isText || part.SoftLineBreak() || part.HardLineBreak() {
			break
		}
		out.WriteString(part.Value.Value(w.source))
	}
	return "", nil
}

func (w *writer) wrap(l *line, n ast.Node, before, after string, depth int) {
	closeElements := w.scope()
	l.markup(before)
	w.children(l, n, depth+1)
	l.markup(closeElements() + after)
}

func (w *writer) link(l *line, n ast.Node, opener, dest string, depth int) {
	if dest = w.address(dest); dest == "" {
		w.children(l, n, depth+1)
		return
	}
	w.wrap(l, n, opener, "]("+mdtext.Destination(dest)+")", depth)
}

func (w *writer) autoLink(l *line, n *ast.AutoLink) {
	label, dest := n.Label.Value(w.source), n.Destination.Value(w.source)
	if !strings.Contains(dest, ":") {
		dest = "mailto:" + dest
	}
	switch dest = mdtext.Destination(w.address(dest)); dest {
	case "":
		l.text.WriteString(label)
	case label:
		l.markup("<" + dest + ">")
	default:
		l.markup("[" + mdtext.Escape(label) + "](" + dest + ")")
	}
}

// address returns where a link may lead, or "".
func (w *writer) address(dest string) string {
	if u, err := url.Parse(dest); err == nil && u.Scheme == "" && u.Host == "" && dest != "" {
		return w.local(dest)
	}
	return Outside(dest)
}

// Outside returns an address that is safe to link to and needs no base, or else "".
func Outside(address string) string {
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	if scheme == "http" || scheme == "https" || scheme == "mailto" || scheme == "tel" || strings.HasPrefix(address, "//") {
		if strings.ContainsAny(address, ":/") {
			return address
		}
	}
	return ""
}

// plain returns the text below a node, without markup.
func (w *writer) plain(parent ast.Node) string {
	var out strings.Builder
	muted := false
	_ = ast.Walk(parent, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if raw, ok := n.(*ast.RawHTML); ok && entering {
			tag := raw.Value.Str(w.source)
			if muted = isMuting(tagName(tag)) && tag[1] != '/'; w.isPlaceholder(tag) {
				out.WriteString(tag)
			} else if tagName(tag) == "br" {
				out.WriteByte(' ')
			}
		}
		if !entering || muted {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Text:
			out.WriteString(n.Value.Value(w.source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.CodeSpan:
			out.WriteString(n.Value.Value(w.source))
		case *ast.AutoLink:
			out.WriteString(n.Label.Value(w.source))
		case *ast.CodeBlock:
			out.Write(n.Value.Bytes(w.source))
		case *ast.Paragraph:
			out.WriteByte(' ')
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(out.String())
}
