package twins

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sitegen/internal/mdtext"
	"sitegen/internal/output"
	"sitegen/internal/site"
)

// maxIndex is the most characters in an llms.txt: fetchers cut off what is longer.
const maxIndex = 50_000

// An entry is one line of an llms.txt.
type entry struct {
	line   string
	groups []*site.NavItem // the navigation's groups around it, outermost first
	pages  int             // how many pages it leads to
}

// An index lays out the llms.txt of one language, and its parts.
type index struct {
	site   *site.Site
	locale *site.Locale
	files  []output.File
	names  map[string]int
}

// llmsFiles returns a language's llms.txt. Where that would be too long it lists parts, one for each
// section. They are listed flat for as long as that fits, since readers follow only one level.
func llmsFiles(s *site.Site, locale *site.Locale) []output.File {
	x := &index{site: s, locale: locale, names: map[string]int{}}
	entries := make([]entry, len(locale.Pages))
	for i, p := range locale.Pages {
		entries[i] = entry{line: item(p.Title, s.URL(p.MarkdownFile), p.Description), groups: groupsOf(p), pages: 1}
	}
	top := banner(s) + doors(s, locale)
	text, ok := layout(top, "Pages", entries, 0)
	if !ok {
		entries = x.split("", entries, 0)
		text, ok = layout(top, "Sections", entries, 0)
	}
	// Only a banner that is itself too long keeps a round from shortening the list.
	for before := len(entries) + 1; !ok && len(entries) < before; {
		before, entries = len(entries), x.chunks("Sections", entries)
		text, ok = layout(top, "Sections", entries, 0)
	}
	return append(x.files, textFile(locale.Prefix+"llms.txt", text))
}

// split makes a part of each run of entries at a depth, and returns the entries that lead to the parts.
func (x *index) split(title string, entries []entry, depth int) (parts []entry) {
	for _, run := range runs(entries, depth) {
		group := run[0].group(depth)
		if group == nil {
			parts = append(parts, x.chunks(cmp.Or(title, "Pages"), run)...)
			continue
		}
		name := group.Title
		if title != "" {
			name = title + " / " + name
		}
		if text, ok := layout(x.top(name), "Pages", run, depth+1); ok {
			parts = append(parts, x.add(name, about(group), text, run))
		} else {
			parts = append(parts, x.split(name, run, depth+1)...)
		}
	}
	return parts
}

// chunks puts entries that have no groups to split them by into as few parts as will hold them.
func (x *index) chunks(title string, entries []entry) (parts []entry) {
	room := maxIndex - utf8.RuneCountInString(x.top(title)) - len(" (1000000)\n## Pages\n\n")
	for len(entries) > 0 {
		n, size := 1, utf8.RuneCountInString(entries[0].line)
		for ; n < len(entries); n++ {
			if size += utf8.RuneCountInString(entries[n].line); size > room {
				break
			}
		}
		name, run := title, entries[:n]
		if entries = entries[n:]; len(entries)+len(parts) > 0 {
			name = fmt.Sprintf("%s (%d)", title, len(parts)+1)
		}
		text, _ := layout(x.top(name), "Pages", run, len(run[0].groups))
		parts = append(parts, x.add(name, "", text, run))
	}
	return parts
}

// top returns the start of a part.
func (x *index) top(title string) string {
	return "# " + mdtext.Escape(x.site.Title+": "+title) + "\n\n> One part of this site's index. The rest is in [llms.txt](" +
		address(x.site, x.locale.Prefix+"llms.txt") + ").\n"
}

// add plans a part's file and returns the entry that leads to it.
func (x *index) add(title, about string, text func() string, entries []entry) entry {
	name := slug(title)
	if x.names[name]++; x.names[name] > 1 {
		name = fmt.Sprintf("%s_%d", name, x.names[name])
	}
	path := x.locale.Prefix + "_llms/" + name + "/llms.txt"
	x.files = append(x.files, textFile(path, text))
	pages := 0
	for _, e := range entries {
		pages += e.pages
	}
	note := fmt.Sprintf("%d pages. ", pages)
	if pages == 1 {
		note = "1 page. "
	}
	return entry{line: item(title, x.site.URL(path), note+about), pages: pages}
}

// layout returns an llms.txt with a heading for each group at a depth, and whether it is short enough.
func layout(top, ungrouped string, entries []entry, depth int) (text func() string, ok bool) {
	pieces := []string{top}
	for i, run := range runs(entries, depth) {
		heading := ungrouped
		if group := run[0].group(depth); group != nil {
			heading = mdtext.Escape(group.Title)
		} else if i > 0 {
			heading = "More pages"
		}
		pieces = append(pieces, "\n## "+heading+"\n\n")
		for _, e := range run {
			pieces = append(pieces, e.line)
		}
	}
	size := 0
	for i := 0; i < len(pieces) && size <= maxIndex; i++ {
		size += utf8.RuneCountInString(pieces[i])
	}
	return func() string { return strings.Join(pieces, "") }, size <= maxIndex
}

// runs cuts entries wherever their group at a depth changes.
func runs(entries []entry, depth int) (all [][]entry) {
	start := 0
	for i := 1; i <= len(entries); i++ {
		if i == len(entries) || entries[i].group(depth) != entries[start].group(depth) {
			all, start = append(all, entries[start:i]), i
		}
	}
	return all
}

func (e entry) group(depth int) *site.NavItem {
	if depth < len(e.groups) {
		return e.groups[depth]
	}
	return nil
}

func about(group *site.NavItem) string {
	if group.Page == nil {
		return ""
	}
	return group.Page.Description
}

func groupsOf(p *site.Page) (groups []*site.NavItem) {
	for nav := p.Nav; nav != nil; nav = nav.Parent {
		if len(nav.Children) > 0 {
			groups = append(groups, nav)
		}
	}
	slices.Reverse(groups)
	return groups
}

// item returns a list item of the form "- [title](address): note".
func item(title, address, note string) string {
	if note = brief(note); note != "" {
		note = ": " + note
	}
	return "- " + mdtext.Link(title, address) + note + "\n"
}

// brief returns a description as Markdown, cut where it is no longer one: a page with no full stop,
// say, whose first sentence is all of it.
func brief(description string) string {
	const most = 2000
	if len(description) > most {
		description = strings.ToValidUTF8(description[:most], "") + "…"
	}
	return mdtext.Escape(description)
}

// slug returns a name that any file system and any MCP client takes.
func slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name := strings.Join(words, "-")
	return cmp.Or(name[:min(len(name), 60)], "docs")
}
