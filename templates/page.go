package templates

import (
	"cmp"
	"html"
	"html/template"
	"strings"
	"time"

	"sitegen/internal/site"
)

// pageData is what page.html is given.
type pageData struct {
	Site               *siteData
	Layout             string // "page", "landing", or "plain" for the 404 page and the list of all pages
	Title, Description string
	URL                string // absolute if the site has a url
	Markdown, JSON     string // the twins
	Curl               string
	Updated, EditURL   string
	Fields             []field
	Prev, Next         *link
	Original           *siteLanguage // of the text, where it stands in for a translation

	Meta, Heading, Lede, Body, Sections      template.HTML
	Breadcrumbs, Outline, Sidebar, Languages template.HTML
	Head, Header, Footer, Search             template.HTML
}

type field struct {
	Name   string
	Values []string
}

type siteLanguage struct{ Lang, Dir string }

// pageKey stands for all that pageData and the body show. It is not safe for concurrent use.
func (f *frame) pageKey(page Page) string {
	if page.Key == "" {
		return ""
	}
	d := &f.scratch
	d.add(f.key, page.Key, page.Path, page.MarkdownFile, page.JSONFile, page.Title, page.Description, page.EditURL, f.libraries(page.Page))
	for _, other := range [...]*site.Page{page.Prev, page.Next, page.Fallback} {
		if d.add("neighbour"); other != nil {
			d.add(other.Path, other.Title, navTitle(other))
		}
	}
	for _, other := range page.Translations {
		if d.add(other.Path); other.Fallback != nil {
			d.add("fallback")
		}
	}
	return d.take()
}

// plainData is the data of a page that has no source, and so no twins.
func (f *frame) plainData(title string) *pageData {
	data := f.sharedData(nil)
	data.Layout, data.Title = "plain", title
	data.Heading = template.HTML("<h1>" + html.EscapeString(title) + "</h1>")
	data.Meta = template.HTML("<title>" + html.EscapeString(f.windowTitle(title)) + "</title>\n<meta name=\"robots\" content=\"noindex\">\n")
	return data
}

func (f *frame) sharedData(current *site.NavItem) *pageData {
	return &pageData{
		Site: f.data, Head: f.head, Header: f.header, Footer: f.footer, Search: f.search,
		Body: bodyMark, Sidebar: f.nav().sidebar(current),
	}
}

func (f *frame) pageData(page *site.Page) *pageData {
	data := f.sharedData(page.Nav)
	data.Layout, data.Title, data.Description = "page", page.Title, page.Description
	data.URL, data.Markdown, data.JSON = f.site.URL(page.Path), f.site.Href(page.MarkdownFile), f.site.Href(page.JSONFile)
	data.Curl, data.EditURL = f.curl(data), page.EditURL
	data.Heading, data.Languages = heading(page), f.languages(page)
	if page.Doc.Meta.Home {
		data.Layout, data.Sections = "landing", f.nav().sections()
	} else {
		data.Lede, data.Prev, data.Next = lede(page), f.linkTo(page.Prev), f.linkTo(page.Next)
		data.Breadcrumbs, data.Outline = f.nav().breadcrumbs(page.Nav), outline(page.Doc.Headings)
	}
	if !page.Updated.IsZero() {
		data.Updated = page.Updated.Format(time.DateOnly)
	}
	for _, published := range page.Fields {
		data.Fields = append(data.Fields, field{published.Name, published.Values})
	}
	if page.Fallback != nil {
		data.Original = &siteLanguage{page.Fallback.Locale.Lang, direction(page.Fallback.Locale)}
	}
	data.Meta = f.meta(page, data)
	return data
}

func heading(page *site.Page) template.HTML {
	open := "<h1>"
	if id := page.Doc.TitleID; id != "" {
		open = `<h1 id="` + html.EscapeString(id) + `">`
	}
	return template.HTML(open + cmp.Or(page.Doc.TitleHTML, html.EscapeString(page.Title)) + "</h1>")
}

// lede returns a description that the author wrote, unless the title or the opening text repeats it.
func lede(page *site.Page) template.HTML {
	if page.File == "" || page.Doc.Meta.Lines["description"] == 0 || strings.EqualFold(page.Description, page.Title) {
		return ""
	}
	start := strings.TrimRight(page.Description[:min(len(page.Description), 40)], ".")
	if len(page.Doc.Sections) > 0 && strings.Contains(page.Doc.Sections[0].Body, start) {
		return ""
	}
	// A description is plain text, but authors mark code in it as they do elsewhere.
	var m markup
	for rest := page.Description; ; {
		parts := strings.SplitN(rest, "`", 3)
		if len(parts) < 3 {
			m.add("", rest)
			return m.html()
		}
		m.add("", parts[0], "<code>", parts[1], "</code>")
		rest = parts[2]
	}
}

func (f *frame) linkTo(page *site.Page) *link {
	if page == nil {
		return nil
	}
	return &link{navTitle(page), f.site.Href(page.Path)}
}

func navTitle(page *site.Page) string {
	if page.Nav != nil {
		return page.Nav.Title
	}
	return page.Title
}

// curl returns the command that fetches the page as Markdown.
func (f *frame) curl(data *pageData) string {
	command, address := "curl '", f.site.Origin+data.Markdown
	if f.site.Config.Host.Negotiates() {
		command, address = "curl -H 'Accept: text/markdown' '", data.URL
	}
	return command + strings.ReplaceAll(address, "'", "%27") + "'"
}

// libraries returns the tags of the scripts that only some pages need.
func (f *frame) libraries(page *site.Page) (tags string) {
	if page.Doc.Math {
		tags += f.assets.math
	}
	if page.Doc.Diagrams {
		tags += f.assets.diagrams
	}
	return tags
}
