package templates

import (
	"cmp"
	"encoding/json"
	"html"
	"html/template"
	"strings"

	"sitegen/internal/markdown"
	"sitegen/internal/site"
)

// A markup builds HTML without a template.
type markup struct{ strings.Builder }

// add appends markup and text by turns, starting with markup. The text is escaped.
func (m *markup) add(parts ...string) {
	for i, part := range parts {
		if i%2 == 1 {
			part = html.EscapeString(part)
		}
		m.WriteString(part)
	}
}

func (m *markup) html() template.HTML { return template.HTML(m.String()) }

func (f *frame) windowTitle(title string) string {
	if title == f.site.Title || f.site.Title == "" {
		return title
	}
	return title + " · " + f.site.Title
}

// linkedData is a page in schema.org's terms.
type linkedData struct {
	Context      string `json:"@context"`
	Type         string `json:"@type"`
	Headline     string `json:"headline"`
	Description  string `json:"description,omitempty"`
	URL          string `json:"url"`
	InLanguage   string `json:"inLanguage"`
	DateModified string `json:"dateModified,omitempty"`
}

// meta returns the part of <head> that is the page's own.
func (f *frame) meta(page *site.Page, data *pageData) template.HTML {
	original := cmp.Or(page.Fallback, page)
	canonical, description := f.site.URL(original.Path), cmp.Or(page.Description, f.site.Description)
	var m markup
	m.Grow(1536)
	m.add("<title>", f.windowTitle(page.Title), "</title>\n")
	if description != "" {
		m.add(`<meta name="description" content="`, description, "\">\n<meta property=\"og:description\" content=\"", description, "\">\n")
	}
	if page.Unlisted() {
		m.add("<meta name=\"robots\" content=\"noindex\">\n")
	}
	m.add(`<link rel="canonical" href="`, canonical, "\">\n")
	m.add(`<link rel="alternate" type="text/markdown" href="`, data.Markdown, "\">\n")
	m.add(`<link rel="alternate" type="application/json" href="`, data.JSON, "\">\n")
	for _, other := range page.Translations {
		if other.Fallback != nil || page.Fallback != nil {
			continue
		}
		m.add(`<link rel="alternate" hreflang="`, other.Locale.Lang, `" href="`, f.site.URL(other.Path), "\">\n")
		if other.Locale == f.site.Locales[0] {
			m.add(`<link rel="alternate" hreflang="x-default" href="`, f.site.URL(other.Path), "\">\n")
		}
	}
	m.add(`<meta property="og:title" content="`, page.Title, "\">\n<meta property=\"og:url\" content=\"", canonical, "\">\n")
	if image := f.assets.image; image != "" {
		if strings.HasPrefix(image, "/") {
			image = f.site.Origin + image
		}
		m.add(`<meta property="og:image" content="`, image, "\">\n<meta name=\"twitter:card\" content=\"summary_large_image\">\n")
	}
	// Marshal escapes "<", so no text can close the script.
	about, _ := json.Marshal(linkedData{"https://schema.org", "TechArticle", page.Title, description, canonical, original.Locale.Lang, data.Updated})
	m.WriteString(`<script type="application/ld+json">` + string(about) + "</script>\n" + f.libraries(page))
	return m.html()
}

// languages returns the menu of the page's translations.
func (f *frame) languages(page *site.Page) template.HTML {
	if len(page.Translations) < 2 {
		return ""
	}
	var m markup
	m.add(`<details class="pull-down languages"><summary><span class="sr-only">`, f.data.Words["language"], `: </span><span class="label">`, f.locale.Label, "</span></summary><div>")
	for _, other := range page.Translations {
		m.add(`<a href="`, f.site.Href(other.Path), `" lang="`, other.Locale.Lang, `"`)
		if other == page {
			m.add(` aria-current="true"`)
		}
		m.add(">", other.Locale.Label, "</a>")
	}
	m.add("</div></details>")
	return m.html()
}

// outline lists the headings down to the third level, or the two highest where a page starts lower.
func outline(headings []markdown.Heading) template.HTML {
	top := 6
	for _, heading := range headings {
		top = min(top, heading.Level)
	}
	var m markup
	listed := 0
	for _, heading := range headings {
		if heading.Level > max(3, top+1) || heading.ID == "" || heading.Text == "" {
			continue
		}
		listed++
		m.add([...]string{"<li>", `<li class="sub">`, `<li class="subsub">`}[heading.Level-top])
		m.add(`<a href="#`, heading.ID, `">`, heading.Text, "</a></li>")
	}
	if listed < 2 {
		return ""
	}
	return "<ul>" + m.html() + "</ul>"
}
