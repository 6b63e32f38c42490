// Package twins writes every machine form of a page or of the site.
//
// A page has a Markdown twin and a JSON twin. A language has llms.txt, llms-full.txt and sitemap.md.
// The site has sitemap.xml, robots.txt, documents.json and two feeds of its changes.
// [Files] only plans them: no page's body is rendered until its file is written.
package twins

import (
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/measure"
)

// A Page is a page with its holes filled.
type Page struct {
	*site.Page
	Key          string               // changes whenever anything of the page does
	Body         func() markdown.Twin // cheap, and not kept: call it where it is needed
	Measurements []measure.Measurement
}

// Files returns the twins of each page and the site's indexes. Pages are in the order of s.Pages.
func Files(s *site.Site, pages []Page) []output.File {
	files := make([]output.File, 0, 2*len(pages)+16)
	for _, p := range pages {
		files = append(files, twinFiles(s, p, p.MarkdownFile, p.JSONFile)...)
	}
	listed := slices.DeleteFunc(slices.Clone(pages), Page.Unlisted)
	for _, locale := range s.Locales {
		own := slices.DeleteFunc(slices.Clone(listed), func(p Page) bool { return p.Locale != locale })
		files = append(files, llmsFiles(s, locale)...)
		files = append(files, fullFile(s, locale, own), outlineFile(s, locale))
	}
	files = append(files, sitemapFiles(s)...)
	files = append(files, robotsFile(s), documentsFile(s, listed), changesFile(s), feedFile(s))
	return append(files, redirectFiles(s, pages, files)...)
}

// twinFiles puts a page's two twins at the given paths.
func twinFiles(s *site.Site, p Page, markdownPath, jsonPath string) []output.File {
	key := keyOf([]Page{p}, s.Origin, s.Base, p.Locale.Prefix, p.Locale.Lang)
	return []output.File{
		{Path: markdownPath, Key: key, Write: func(w io.Writer) error { return writeText(w, head(s, p.Page), p.Body().Text) }},
		{Path: jsonPath, Key: key, Write: func(w io.Writer) error { return writeJSON(w, document(s, p)) }},
	}
}

// keyOf stands for the pages and the settings. It is "" if any page has no key.
func keyOf(pages []Page, settings ...string) string {
	var text []byte
	for _, p := range pages {
		if p.Key == "" {
			return ""
		}
		text = append(append(text, p.Key...), 0)
	}
	for _, setting := range settings {
		text = append(append(text, setting...), 0)
	}
	return strconv.FormatUint(xxh3.Hash(text), 36)
}

func textFile(path string, text func() string) output.File {
	return output.File{Path: path, Write: func(w io.Writer) error { return writeText(w, text()) }}
}

func writeText(w io.Writer, parts ...string) error {
	for _, part := range parts {
		if _, err := io.WriteString(w, part); err != nil {
			return err
		}
	}
	return nil
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// day returns a date as YYYY-MM-DD, or nil where none is known.
func day(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.Format(time.DateOnly))
}
