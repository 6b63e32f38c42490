package markdown

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// tabGroup opens a group around tabs that follow one another with none written, and returns what closes it.
func (p *page) tabGroup(node ast.Node) (closeGroup func()) {
	grouped := within(node, tabs)
	if !grouped && !p.isTab(node.PreviousSibling()) {
		p.write(`<div class="tabs">`, "\n")
	}
	return func() {
		if !grouped && !p.isTab(node.NextSibling()) {
			p.write("</div>\n")
		}
	}
}

func (p *page) isTab(node ast.Node) bool {
	switch n := node.(type) {
	case *block:
		return n.construct == tab
	case *ast.CodeBlock:
		return parseInfo(n.Info.Value(p.src), false).tab
	}
	return false
}

// listedLabels reads the labels that a group gives its tabs: Docusaurus's values={[{label: 'A', value: 'a'}]},
// by value, or items="A,B" and items={['A', 'B']}, by number.
func listedLabels(t tag) map[string]string {
	labels := map[string]string{}
	values, _ := t.find("values")
	for i, list := 0, []byte(values.raw); i < len(list); i++ {
		if list[i] != '{' {
			continue
		}
		end := scanBrackets(list, i)
		if end == 0 {
			break
		}
		members := membersOf(values.raw[i:end])
		labels[members["value"]], i = members["label"], end-1
	}
	if items, found := t.find("items"); found && (!items.expression || strings.HasPrefix(items.raw, "[")) {
		for n, label := range listItems(items.raw) {
			labels[strconv.Itoa(n)] = label
		}
	}
	return labels
}

// listItems reads "A,B" or "['A', 'B']".
func listItems(list string) (items []string) {
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.Trim(item, "[]'\" \n"); item != "" {
			items = append(items, attr{raw: item}.text())
		}
	}
	return items
}

// listedLabel returns the label that the group around a tab has for it, or "".
func listedLabel(parent ast.Node, value string) string {
	around, ok := parent.(*block)
	switch {
	case !ok:
		return ""
	case around.construct == group:
		return listedLabel(around.Parent(), value)
	case around.construct == tabs && value == "":
		value = strconv.Itoa(around.number)
		around.number++
	}
	return around.tabLabels[value]
}

var tabLine = []byte("== ")

// openTabLine reads the "== Label" that starts each tab within ":::tabs" (vitepress-plugin-tabs).
func (p *page) openTabLine(at cursor) ast.Node {
	if around, ok := at.parent.(*block); !ok || around.construct != tabs || !bytes.HasPrefix(at.text, tabLine) {
		return nil
	}
	b := &block{construct: tab, ending: atTabLine, label: oneLine(string(at.text[len(tabLine):]))}
	return b.open(at, at.end, span{})
}
