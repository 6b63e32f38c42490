package foreign

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
)

func (r *reader) mdBook(p *Project) bool {
	cfg := r.read(r.first(p.Home, "book", ".toml"))
	if cfg == nil {
		return false
	}
	p.Flavor, p.Content = markdown.MdBook, p.file(cmp.Or(cfg.str("book", "src"), "src"))
	p.Title, p.Description, p.Lang = cfg.words("book", "title"), cfg.words("book", "description"), cfg.str("book", "language")
	output := cfg.get("output", "html")
	p.setRepo(cmp.Or(output.str("edit-url-template"), output.str("git-repository-url")))
	for _, redirect := range output.get("redirect").list() {
		to := redirect.text
		if !strings.HasPrefix(to, "/") && !strings.Contains(to, "://") {
			to = path.Join(path.Dir(redirect.key), to)
		}
		p.addRedirect(redirect.pos, redirect.key, to)
	}
	p.addBase(output.str("site-url"))
	r.summary(p, "SUMMARY.md")
	return true
}

// summary takes the navigation from a Markdown file among the pages, and reports whether it is a table of contents.
func (r *reader) summary(p *Project, name string) bool {
	file := path.Join(p.Content, name)
	if !r.tree.IsFile(file) {
		return false
	}
	entries, isContents := parseSummary(file, string(r.text(file)))
	if isContents || p.Flavor == markdown.MdBook {
		p.Nav = entries
		p.Exclude.add("/" + name)
	}
	return isContents
}

// parseSummary reads lines of links, nested by their indentation, under headings that name the parts.
func parseSummary(file, text string) (entries []config.NavEntry, isContents bool) {
	comments := regexp.MustCompile(`(?s)<!--.*?-->`)
	item := regexp.MustCompile(`^(\s*)(?:([-*+]|\d+[.)]|#+)\s+)?(?:\[(.*)\]\(\s*(?:<(.*)>|(.*?))(?:\s+["'].*["'])?\s*\)|(.*?))\s*$`)
	text = comments.ReplaceAllStringFunc(text, func(comment string) string { return strings.Repeat("\n", strings.Count(comment, "\n")) })
	text = withInlineLinks(text)

	type level struct {
		indent  int
		entries *[]config.NavEntry
	}
	const top, part = -2, -1
	open := []level{{top, &entries}}
	links, others := 0, 0
	for i, line := range strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n") {
		m := item.FindStringSubmatch(line)
		indent, marker, isLink := len(m[1]), m[2], m[3] != ""
		entry := config.NavEntry{Pos: diag.Pos{File: file, Line: i + 1}, Link: m[4] + m[5]}
		entry.Label = plainLabel(m[3] + m[6])
		switch {
		case strings.Trim(line, " -*_") == "":
			continue
		case strings.HasPrefix(marker, "#"):
			if indent = part; entries == nil && others == 0 && (marker == "#" || strings.EqualFold(entry.Label, "summary")) {
				others++ // the file's own title
				continue
			}
		case isLink && marker == "":
			indent = part // a chapter before or after the parts
			links++
		case isLink:
			links++
		case marker == "":
			others++
			continue
		default:
			others++
		}
		for open[len(open)-1].indent >= indent || len(open) > maxDepth {
			open = open[:len(open)-1]
		}
		list := open[len(open)-1].entries
		*list = append(*list, entry)
		if marker != "" {
			open = append(open, level{indent, &(*list)[len(*list)-1].Children})
		}
	}
	return entries, links > 0 && links >= others
}

// withInlineLinks writes each [label][name] that ends a line as [label](address), and blanks the definitions.
func withInlineLinks(text string) string {
	definition, use := regexp.MustCompile(`(?m)^ *\[([^\]\n]+)\]: *(\S{1,1000}).*$`), regexp.MustCompile(`(?m)\[([^\[\]\n]+)\](?:\[([^\]\n]*)\])? *$`)
	addresses := map[string]string{}
	for _, m := range definition.FindAllStringSubmatch(text, -1) {
		addresses[strings.ToLower(m[1])] = m[2]
	}
	return use.ReplaceAllStringFunc(definition.ReplaceAllString(text, ""), func(link string) string {
		m := use.FindStringSubmatch(link)
		if address, ok := addresses[strings.ToLower(cmp.Or(m[2], m[1]))]; ok {
			return "[" + m[1] + "](" + address + ")"
		}
		return link
	})
}
