package templates

import (
	"bytes"
	"html"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"sitegen/internal/site"
)

// A page's size does not grow with the site's. Past wholeNav entries a sidebar holds only the top
// level and the open branch, and at most window entries of any list. What it leaves out is a link
// to the page of all pages, from which the script fills it in.
const (
	wholeNav = 60
	window   = 40
)

// A navigation is a language's navigation with the HTML of each entry made once.
type navigation struct {
	root     *entry
	entries  map[*site.NavItem]*entry
	whole    bool   // whether every sidebar holds all of it
	contents string // the address of the page of all pages
	more     string // the words for what is left out, with {count}
}

type entry struct {
	title, href string // escaped; href is "" for a group that has no page
	link        string // the two as an element, or ""
	id          string // of its list of children, on the page of all pages
	index       int    // among its siblings
	parent      *entry
	children    []*entry
}

func newNavigation(f *frame) *navigation {
	n := &navigation{
		root: &entry{id: "list"}, entries: make(map[*site.NavItem]*entry, f.navSize), whole: f.navSize <= wholeNav,
		contents: f.site.Href(f.contentsPath()), more: f.data.Words["more"],
	}
	var add func(parent *entry, items []*site.NavItem)
	add = func(parent *entry, items []*site.NavItem) {
		for i, item := range items {
			e := &entry{title: html.EscapeString(item.Title), href: html.EscapeString(item.Link), index: i, parent: parent}
			if item.Page != nil {
				e.href = html.EscapeString(f.site.Href(item.Page.Path))
			}
			if method := httpMethod(item.Page); method != "" {
				e.link = `<a data-method="` + html.EscapeString(method) + `" href="` + e.href + `">` + e.title + "</a>"
			} else if e.href != "" {
				e.link = `<a href="` + e.href + `">` + e.title + "</a>"
			}
			if len(item.Children) > 0 {
				e.id = parent.id + "-" + strconv.Itoa(i)
			}
			n.entries[item], parent.children = e, append(parent.children, e)
			add(e, item.Children)
		}
	}
	add(n.root, f.locale.Nav)
	return n
}

// httpMethod returns the method of an operation's page in an API reference, or "".
func httpMethod(page *site.Page) string {
	if page == nil || page.File != "" {
		return ""
	}
	return strings.Join(page.Doc.Meta.Fields["method"], "")
}

// branch returns the entries from the top level down to an item's own.
func (n *navigation) branch(item *site.NavItem) []*entry {
	var branch []*entry
	for e := n.entries[item]; e != nil && e != n.root; e = e.parent {
		branch = append(branch, e)
	}
	slices.Reverse(branch)
	return branch
}

func (n *navigation) breadcrumbs(current *site.NavItem) template.HTML {
	branch := n.branch(current)
	if len(branch) < 2 {
		return ""
	}
	var m markup
	m.add("<ol>")
	for _, e := range branch[:len(branch)-1] {
		m.WriteString("<li>" + e.label() + "</li>")
	}
	m.add("</ol>")
	return m.html()
}

func (e *entry) label() string {
	if e.link == "" {
		return "<span>" + e.title + "</span>"
	}
	return e.link
}

// sections returns the first groups with their first entries, for a landing page, which shows no sidebar.
func (n *navigation) sections() template.HTML {
	const maxGroups, maxEntries = 12, 6
	var m markup
	groups := 0
	for _, group := range n.root.children {
		if len(group.children) == 0 || groups == maxGroups {
			continue
		}
		groups++
		m.WriteString("<li>" + group.label() + "<ul>")
		for _, e := range group.children[:min(len(group.children), maxEntries)] {
			m.WriteString(`<li><a href="` + e.firstHref() + `">` + e.title + "</a></li>")
		}
		m.WriteString("</ul></li>")
	}
	if groups == 0 {
		return ""
	}
	return "<ul>" + m.html() + "</ul>"
}

// firstHref returns the address of an entry, or of the first page in a group that has none.
func (e *entry) firstHref() string {
	if e.href == "" && len(e.children) > 0 {
		return e.children[0].firstHref()
	}
	return e.href
}

func (n *navigation) sidebar(current *site.NavItem) template.HTML {
	var m markup
	m.Grow(6 << 10)
	n.writeList(&m, n.root, n.branch(current), true)
	return m.html()
}

// writeList writes a group's children. The branch starts at one of them, or is empty.
func (n *navigation) writeList(m *markup, group *entry, branch []*entry, open bool) {
	total := len(group.children)
	from, to := 0, total
	switch {
	case n.whole:
	case !open:
		to = 0
	case len(branch) > 0:
		from = max(0, min(branch[0].index-window/2, total-window))
		to = min(total, from+window)
	default:
		to = min(total, window)
	}
	m.WriteString("<ul>")
	n.writeMore(m, group, from)
	for _, e := range group.children[from:to] {
		if len(branch) > 0 && branch[0] == e {
			n.writeEntry(m, e, branch)
		} else {
			n.writeEntry(m, e, nil)
		}
	}
	n.writeMore(m, group, total-to)
	m.WriteString("</ul>")
}

func (n *navigation) writeMore(m *markup, group *entry, count int) {
	if count > 0 {
		m.add(`<li class="more" data-count="`, strconv.Itoa(count), `"><a href="`, n.contents, "#", group.id, `">`, strings.ReplaceAll(n.more, "{count}", strconv.Itoa(count)), "</a></li>")
	}
}

// writeEntry writes an entry. The branch starts at it, or is empty.
func (n *navigation) writeEntry(m *markup, e *entry, branch []*entry) {
	m.WriteString("<li>")
	if len(branch) == 1 && e.link != "" {
		m.WriteString(`<a aria-current="page"` + e.link[len("<a"):])
	} else {
		m.WriteString(e.link)
	}
	if len(e.children) > 0 || e.link == "" {
		open := len(branch) > 0 || n.whole && e.parent == n.root
		m.WriteString(e.details(open))
		n.writeList(m, e, branch[min(1, len(branch)):], open)
		m.WriteString("</details>")
	}
	m.WriteString("</li>")
}

// details opens a group. A link cannot stand in a summary, so beside one the summary is a bare arrow.
func (e *entry) details(open bool) string {
	tag := "<details>"
	if open {
		tag = "<details open>"
	}
	if e.link != "" {
		return tag + `<summary aria-label="` + e.title + `"></summary>`
	}
	return tag + "<summary>" + e.title + "</summary>"
}

// writeContents writes the body of the page of all pages.
func (n *navigation) writeContents(out *bytes.Buffer) {
	var list func(group *entry)
	list = func(group *entry) {
		out.WriteString(`<ul class="contents" id="` + group.id + `">`)
		for _, e := range group.children {
			out.WriteString("<li>" + e.link)
			if len(e.children) > 0 {
				out.WriteString(e.details(true))
				list(e)
				out.WriteString("</details>")
			}
			out.WriteString("</li>\n")
		}
		out.WriteString("</ul>")
	}
	list(n.root)
}
