// Package templates is the theme: HTML templates, CSS and scripts, and the Go that runs them.
//
// Only page.html runs for each page. What the pages of a language share is rendered once, and the
// lists that would cost a template the most (navigation, outline, meta tags) are written in Go.
// A file in a site's own templates folder replaces the one of that name here.
package templates

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"sitegen/internal/diag"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/internal/source"
	"sitegen/internal/version"
)

// A Page is a page with its holes filled.
type Page struct {
	*site.Page
	Key  string              // changes whenever the page's own content, fields, links or date do
	Body func(*bytes.Buffer) // appends the body's HTML; this is the costly part of a build
}

// A theme is the theme as one site has set it up.
type theme struct {
	tree      *source.Tree
	site      *site.Site
	templates *template.Template
	replaced  bool // whether the site has a page.html of its own
	assets    assets
	files     []output.File
	published map[string]bool
	problems  diag.List
	inputs    digest // of all that every page depends on
	buffers   sync.Pool
}

// Files returns each page's HTML, the 404 page, the pages of redirects and the theme's own files.
// Pages are in the order of s.Pages. Nothing but what pages share is rendered yet.
func Files(tree *source.Tree, s *site.Site, pages []Page) ([]output.File, diag.List) {
	t := &theme{tree: tree, site: s, published: map[string]bool{}, files: make([]output.File, 0, len(pages)+16)}
	t.buffers.New = func() any { return new(bytes.Buffer) }
	t.inputs.add(version.String(), s.Origin, s.Base, string(s.Config.Host))
	t.parseTemplates()
	t.publishAssets()
	t.checkWords()
	if t.problems.Status() != 0 {
		return nil, t.problems
	}
	frames := map[*site.Locale]*frame{}
	for _, locale := range s.Locales {
		frames[locale] = t.newFrame(locale)
	}
	for _, page := range pages {
		frame := frames[page.Locale]
		t.addPage(page.HTMLFile, frame.pageKey(page), func() *pageData { return frame.pageData(page.Page) }, page.Body)
	}
	for _, locale := range s.Locales {
		frames[locale].addContents()
	}
	frames[s.Locales[0]].addNotFound()
	if !s.Config.Host.Negotiates() {
		frames[s.Locales[0]].addRedirects()
	}
	return t.files, t.problems
}

// bodyMark stands for the body while page.html runs, which spares the template a copy of it.
const bodyMark = "<!--sitegen:body-->"

// addPage plans a file that page.html frames.
func (t *theme) addPage(path, key string, data func() *pageData, body func(*bytes.Buffer)) {
	// An owner's template may fail on any one page, and must not do so once writing has begun.
	if t.replaced && t.problems.Status() == 0 {
		t.execute(io.Discard, "page.html", data())
	}
	t.files = append(t.files, output.File{Path: path, Key: key, Write: func(w io.Writer) error {
		out := t.buffers.Get().(*bytes.Buffer)
		defer t.buffers.Put(out)
		out.Reset()
		if err := t.templates.ExecuteTemplate(out, "page.html", data()); err != nil {
			return err
		}
		// The page is put together behind the frame, in the same buffer.
		framed := out.Len()
		before, after, found := bytes.Cut(out.Bytes(), []byte(bodyMark))
		out.Write(before)
		if found {
			body(out)
		}
		out.Write(after)
		_, err := w.Write(out.Bytes()[framed:])
		return err
	}})
}

// addText plans a file whose bytes are known.
func (t *theme) addText(path string, text []byte) {
	t.files = append(t.files, output.File{Path: path, Key: hashOf(text), Write: func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	}})
}

func (f *frame) addNotFound() {
	body := f.render("404.html", f.data)
	f.addPage("404.html", hashOf([]byte(f.key+string(body))),
		func() *pageData { return f.plainData(f.data.Words["not_found"]) },
		func(out *bytes.Buffer) { out.WriteString(string(body)) })
}

// addContents adds the page of the whole navigation, where sidebars leave some of it out.
func (f *frame) addContents() {
	if f.navSize > wholeNav {
		f.addPage(f.contentsPath(), f.key, func() *pageData { return f.plainData(f.data.Words["all_pages"]) },
			func(out *bytes.Buffer) { f.nav().writeContents(out) })
	}
}

func (f *frame) contentsPath() string {
	return fmt.Sprintf("_theme/contents.%s.html", f.key[:nameHash])
}

// redirectData is what redirect.html is given.
type redirectData struct {
	Site      *siteData
	To, Title string
	Canonical string
}

// addRedirects stands in for the HTTP redirects that a host of plain files cannot send.
func (f *frame) addRedirects() {
	for _, redirect := range f.site.Redirects {
		data := redirectData{Site: f.data, To: redirect.To.Href, Title: redirect.To.Href, Canonical: redirect.To.Href}
		if page := redirect.To.Page; page != nil {
			data.Title, data.Canonical = cmp.Or(page.Title, data.Title), f.site.URL(page.Path)
		}
		path := redirect.From
		if path == "" || strings.HasSuffix(path, "/") {
			path += "index.html"
		}
		f.addText(path, []byte(f.render("redirect.html", data)))
	}
}
