package twins

import (
	"encoding/xml"
	"fmt"
	"html"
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
			depth, label := len(groups), p.Title
			for i, group := range groups {
				if group == p.Nav {
					depth, label = i, group.Title
				} else if i >= len(open) || open[i] != group {
					out.WriteString(strings.Repeat("  ", i) + "- " + mdtext.Escape(group.Title) + "\n")
				}
			}
			out.WriteString(strings.Repeat("  ", depth) + item(label, s.URL(p.MarkdownFile), ""))
			open = groups
		}
		return out.String()
	})
}

// sitemapFiles returns sitemap.xml, as an index of several where one may not hold the site.
func sitemapFiles(s *site.Site) []output.File {
	pages := slices.DeleteFunc(slices.Clone(s.Pages), func(p *site.Page) bool { return isFallback(p) || p.Unlisted() })
	// A sitemap holds 50,000 addresses and 50 MB, and each language adds a line to each address.
	most := 100_000 / (len(s.Locales) + 1)
	if len(pages) <= most {
		return []output.File{sitemapFile(s, "sitemap.xml", pages)}
	}
	var files []output.File
	var list strings.Builder
	list.WriteString(xml.Header + "<sitemapindex " + sitemapNamespace + ">\n")
	for chunk := range slices.Chunk(pages, most) {
		path := fmt.Sprintf("sitemap-%d.xml", len(files)+1)
		files = append(files, sitemapFile(s, path, chunk))
		list.WriteString("<sitemap><loc>" + html.EscapeString(s.URL(path)) + "</loc></sitemap>\n")
	}
	list.WriteString("</sitemapindex>\n")
	return append(files, textFile("sitemap.xml", list.String))
}

// isFallback reports whether a page only repeats another, so that search engines should not list it.
func isFallback(p *site.Page) bool { return p.Fallback != nil }

func sitemapFile(s *site.Site, path string, pages []*site.Page) output.File {
	return textFile(path, func() string {
		var out strings.Builder
		alternate := func(lang string, p *site.Page) {
			fmt.Fprintf(&out, `<xhtml:link rel="alternate" href="%s" hreflang="%s"/>`, html.EscapeString(s.URL(p.Path)), html.EscapeString(lang))
		}
		out.WriteString(xml.Header + "<urlset " + sitemapNamespace + ` xmlns:xhtml="http://www.w3.org/1999/xhtml">` + "\n")
		for _, p := range pages {
			out.WriteString("<url><loc>" + html.EscapeString(s.URL(p.Path)) + "</loc>")
			if date := day(p.Updated); date != nil {
				out.WriteString("<lastmod>" + *date + "</lastmod>")
			}
			if translations := slices.DeleteFunc(slices.Clone(p.Translations), isFallback); len(translations) > 1 {
				for _, other := range translations {
					if alternate(other.Locale.Lang, other); other.Locale == s.Locales[0] {
						alternate("x-default", other)
					}
				}
			}
			out.WriteString("</url>\n")
		}
		out.WriteString("</urlset>\n")
		return out.String()
	})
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
