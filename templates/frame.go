package templates

import (
	"fmt"
	"html/template"
	"strings"
	"sync"

	"sitegen/internal/site"
)

// A frame is what the pages of one language share.
type frame struct {
	*theme
	locale                       *site.Locale
	data                         *siteData
	head, header, footer, search template.HTML
	navSize                      int
	nav                          func() *navigation
	key                          string // stands for all of the above
	scratch                      digest
}

// siteData is what every template but page.html and redirect.html is given; they have it as .Site.
type siteData struct {
	Title, Description      string
	Lang, Dir               string
	Root, Home              string // the addresses of the site's root, ending in a slash, and of this language's home
	Index                   string // this language's llms.txt
	MCP                     string // "" where the host has no endpoint
	Logo, LogoDark, Favicon string
	Styles                  []string
	Script, Dialog          string
	Head                    template.HTML
	Links                   []link
	Doors                   []door
	Words                   map[string]string
}

type link struct{ Title, URL string }

type door struct{ Name, URL, Description string }

func (t *theme) newFrame(locale *site.Locale) *frame {
	f := &frame{theme: t, locale: locale, data: t.siteData(locale)}
	f.head, f.header = t.render("head.html", f.data), t.render("header.html", f.data)
	f.footer, f.search = t.render("footer.html", f.data), t.render("search.html", f.data)
	f.nav = sync.OnceValue(func() *navigation { return newNavigation(f) })

	// An owner's page.html may show any of the data, so all of it counts.
	f.scratch.add(string(t.inputs.texts), fmt.Sprintf("%q", *f.data))
	for _, other := range t.site.Locales {
		f.scratch.add(other.Lang, other.Label, other.Prefix, direction(other))
	}
	f.digestNav(locale.Nav)
	f.key = f.scratch.take()
	return f
}

func (f *frame) digestNav(items []*site.NavItem) {
	f.navSize += len(items)
	for _, item := range items {
		f.scratch.add(item.Title, item.Link)
		if item.Page != nil {
			f.scratch.add("page", item.Page.Path, httpMethod(item.Page))
		}
		f.digestNav(item.Children)
	}
	f.scratch.add("end")
}

func (t *theme) siteData(locale *site.Locale) *siteData {
	s := t.site
	data := &siteData{
		Title: s.Title, Description: s.Description, Lang: locale.Lang, Dir: direction(locale),
		Root: s.Href(""), Home: s.Href(locale.Prefix), Index: s.Href(locale.Prefix + "llms.txt"),
		Logo: t.assets.logo, LogoDark: t.assets.logoDark, Favicon: t.assets.favicon,
		Styles: t.assets.styles, Script: t.assets.script, Dialog: t.assets.dialog,
		Head: template.HTML(s.Config.Theme.Head), Words: words(locale),
	}
	for _, own := range s.Config.Theme.Links {
		if strings.HasPrefix(own.URL, "/") && !strings.HasPrefix(own.URL, "//") {
			own.URL = s.Base + own.URL
		}
		data.Links = append(data.Links, link(own))
	}
	for _, d := range s.Doors {
		if !d.Owner && strings.HasSuffix(d.URL, "/mcp") {
			data.MCP = d.URL
		}
		data.Doors = append(data.Doors, door{d.Name, d.URL, d.Description})
	}
	return data
}

func direction(locale *site.Locale) string {
	if locale.RTL {
		return "rtl"
	}
	return "ltr"
}
