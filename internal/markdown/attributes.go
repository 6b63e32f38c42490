package markdown

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

const attributePattern = `(?:([#.])([^\s{}]+)|([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s{}]+)))`

var (
	attributeList = regexp.MustCompile(`^\{:?\s*(?:` + attributePattern + `|data-[\w-]+)(?:\s+(?:` + attributePattern + `|[a-z-]+))*\s*\}`)
	attributeItem = regexp.MustCompile(attributePattern)
)

// parseAttributes reads a list such as {#id .class width=300}: right after a link, an image or
// code, at the end of a heading, or on the last line of a paragraph.
func (p *page) parseAttributes(parent ast.Node, line []byte, start int) (ast.Node, int) {
	list := attributeList.Find(line[:min(len(line), 1000)])
	if list == nil || bytes.Contains(list, []byte("..")) {
		return nil, 0
	}
	end := start + len(list)
	marked := bytes.IndexAny(list[:min(len(list), 4)], ":#.") > 0 || p.options.Flavor == MkDocs
	owner := parent.LastChild()
	switch atEnd := end >= blockEnd(parent); {
	case atEnd && marked && parent.Kind() == ast.KindHeading && (owner == nil || owner.Kind() != ast.KindImage):
		owner = parent
	case owner != nil && start > 0 && takesAttributes(owner, p.src[start-1], list, marked):
	case atEnd && marked && owner != nil && len(bytes.Trim(p.src[p.lineStart(start):start], " \t>")) == 0:
		owner = parent
	case owner == nil && list[1] == ':' && parent.Kind() == ast.KindParagraph: // kramdown's, before its paragraph
		owner = parent
	default:
		return nil, 0
	}
	var classes []string
	for _, item := range attributeItem.FindAllStringSubmatch(string(list), -1) {
		switch item[1] {
		case "#":
			setAttribute(owner, "id", item[2])
		case ".":
			classes = append(classes, item[2])
		default:
			setAttribute(owner, item[3], item[4]+item[5]+item[6])
		}
	}
	if classes != nil {
		setAttribute(owner, "class", strings.Join(classes, " "))
	}
	s := snippet{span: span{start, end}}
	if id, ok := owner.Attribute("id"); ok && owner.Kind() != ast.KindHeading {
		p.doc.Anchors = append(p.doc.Anchors, id.Value(nil))
		s.twin = anchorTag(id.Value(nil))
	} else if ok {
		p.givenIDs[id.Value(nil)] = true
	}
	return newSnippet(s)
}

// takesAttributes reports whether a list belongs to the node that ends in the byte before it. In "\sum_{i=0}" it is text.
func takesAttributes(owner ast.Node, before byte, list []byte, marked bool) bool {
	switch {
	case owner.Kind() == ast.KindText || util.IsSpace(before) || before == '[':
		return false
	case before == '_':
		return bytes.IndexAny(list[:min(len(list), 3)], ":#.") > 0
	}
	return marked || owner.Kind() == ast.KindLink || owner.Kind() == ast.KindImage
}

func anchorTag(id string) string { return `<a id="` + escapeHTML(id) + `"></a>` }

func setAttribute(node ast.Node, name, value string) {
	node.SetAttribute(name, text.NewMultiLineValueFromString(value, text.IdentityDecoder))
}

func (p *page) writeAttributes(node ast.Node, allowed util.BytesFilter) {
	if node.Attributes() != nil {
		html.RenderAttributes(p, p.src, node, allowed, nil)
	}
}
