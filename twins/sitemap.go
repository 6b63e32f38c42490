package twins

import (
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"sitegen/internal/mdtext"
	"sitegen/internal/output"
	"sitegen/internal/site"
)

const sitemapNamespace = `xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"`

// outlineFile returns a language's sitemap.md: the navigation as a nested list.
func outlineFile(s *site.Site, locale *site.Locale) output.File {
	return textFile(locale.Prefix+"sitemap.md", func() string {
		var out strings.Builder
		out.WriteString(banner(s) + "\n## Sitemap\n\n")
		var open []*site.NavItem
		for _, p := range locale.Pages {
			groups := groupsOf(p)
			depth := len(groups)
			for i, group := range groups {
				if group == p.Nav {
					depth = i
				} else if i >= len(open) || open[i] != group {
					out.WriteString(strings.Repeat("  ", i) + "- " + mdtext.Escape(group.Title) + "\n")
				}
			}
			out.WriteString(strings.Repeat("  ", depth) + item(p.Title, s.URL(p.MarkdownFile), ""))
			open = groups
		}
		return out.String()
	})
}

// sitemapFiles returns sitemap.xml, as an index of several where one may not hold the site.
func sitemapFiles(s *site.Site) []output.File {
	pages := slices.DeleteFunc(slices.Clone(s.Pages), isFallback)
	// A sitemap holds 50,000 addresses and 50 MB, and each language adds a line to each address.
	most := 100_000 / (len(s.Locales) + 1)
	if len(pages) <= most {
		return []output.File{sitemapFile(s, "sitemap.xml", pages)}
	}
	var files []output.File
	list := xml.Header + "<sitemapindex " + sitemapNamespace + ">\n"
	for chunk := range slices.Chunk(pages, most) {
		path := fmt.Sprintf("sitemap-%d.xml", len(files)+1)
		files = append(files, sitemapFile(s, path, chunk))
		list += "<sitemap><loc>" + html.EscapeString(s.URL(path)) + "</loc></sitemap>\n"
	}
	return append(files, textFile("sitemap.xml", func() string { return list + "</sitemapindex>\n" }))
}

// isFallback reports whether a page only repeats another, so that search engines should not list it.
func isFallback(p *site.Page) bool { return p.Fallback != nil }

func sitemapFile(s *site.Site, path string, pages []*site.Page) output.File {
	return output.File{Path: path, Write: func(w io.Writer) error {
		err := writeText(w, xml.Header, "<urlset "+sitemapNamespace+` xmlns:xhtml="http://www.w3.org/1999/xhtml">`+"\n")
		for i := 0; i < len(pages) && err == nil; i++ {
			err = writeText(w, sitemapEntry(s, pages[i]))
		}
		if err != nil {
			return err
		}
		return writeText(w, "</urlset>\n")
	}}
}

func sitemapEntry(s *site.Site, p *site.Page) string {
	text := "<url><loc>" + html.EscapeString(s.URL(p.Path)) + "</loc>"
	if date := day(p.Updated); date != nil {
		text += "<lastmod>" + *date + "</lastmod>"
	}
	if translations := slices.DeleteFunc(slices.Clone(p.Translations), isFallback); len(translations) > 1 {
		for _, other := range translations {
			link := `<xhtml:link rel="alternate" href="` + html.EscapeString(s.URL(other.Path)) + `" hreflang="`
			text += link + html.EscapeString(other.Locale.Lang) + `"/>`
			if other.Locale == s.Locales[0] {
				text += link + `x-default"/>`
			}
		}
	}
	return text + "</url>\n"
}

func robotsFile(s *site.Site) output.File {
	return textFile("robots.txt", func() string {
		text := "# An index for programs: " + s.URL("llms.txt") + "\nUser-agent: *\nAllow: /\n"
		if s.Origin != "" { // the protocol takes no relative address
			text += "\nSitemap: " + s.URL("sitemap.xml") + "\n"
		}
		return text
	})
}
