package twins

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"unicode/utf8"

	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/measure"
)

// A Document is a page's JSON twin. No list in it is null.
type Document struct {
	Summary
	Lang           string                `json:"lang"`
	Markdown       string                `json:"markdown" jsonschema:"the Markdown twin, byte for byte"`
	Headings       []markdown.Heading    `json:"headings" jsonschema:"the headings below the title"`
	HeadingOffsets []int                 `json:"heading_offsets" jsonschema:"the byte offset in markdown of each heading"`
	Links          []string              `json:"links" jsonschema:"where the page's links lead, each once"`
	Fields         map[string]any        `json:"fields" jsonschema:"published front matter; a value is a text or a list of texts"`
	Measurements   []measure.Measurement `json:"measurements"`
}

// A Summary is what every JSON form says of a page.
type Summary struct {
	URL         string    `json:"url"`
	Title       string    `json:"title"`
	Description string    `json:"description"`
	LastUpdated *string   `json:"last_updated" jsonschema:"YYYY-MM-DD, or null where no date is known"`
	Twins       Addresses `json:"twins"`
}

// Addresses are where a page's three forms are.
type Addresses struct {
	HTML     string `json:"html"`
	Markdown string `json:"markdown"`
	JSON     string `json:"json"`
}

// Documents is documents.json: enough to mirror the site and fetch only what changed.
type Documents struct {
	Documents []Listing `json:"documents"`
}

// A Listing is one page of documents.json.
type Listing struct {
	Summary
	Hash   string `json:"hash" jsonschema:"the SHA-256 of the Markdown twin, in hex"`
	Tokens int    `json:"tokens" jsonschema:"an estimate of the Markdown twin's length in tokens"`
}

func summary(s *site.Site, p *site.Page) Summary {
	forms := addresses(s, p)
	return Summary{URL: forms.HTML, Title: p.Title, Description: p.Description, LastUpdated: day(p.Updated), Twins: forms}
}

func addresses(s *site.Site, p *site.Page) Addresses {
	return Addresses{HTML: s.URL(p.Path), Markdown: s.URL(p.MarkdownFile), JSON: s.URL(p.JSONFile)}
}

// blank returns a document with nothing in its lists.
func blank(about Summary, lang, text string) Document {
	return Document{
		Summary: about, Lang: lang, Markdown: text,
		Headings: []markdown.Heading{}, HeadingOffsets: []int{},
		Links: []string{}, Fields: map[string]any{}, Measurements: []measure.Measurement{},
	}
}

func document(s *site.Site, p Page) Document {
	twin := Markdown(s, p)
	d := blank(summary(s, p.Page), p.Locale.Lang, twin.Text)
	d.HeadingOffsets = twin.Starts
	d.Headings, d.Measurements = append(d.Headings, p.Doc.Headings...), append(d.Measurements, p.Measurements...)
	seen := make(map[string]bool, len(p.Links))
	for i, target := range p.Links {
		if target.Twin != "" && !p.Doc.Links[i].Embedded && !seen[target.Twin] {
			seen[target.Twin], d.Links = true, append(d.Links, target.Twin)
		}
	}
	for _, field := range p.Fields {
		if isText(p.Page, field) {
			d.Fields[field.Name] = field.Values[0]
		} else {
			d.Fields[field.Name] = field.Values
		}
	}
	return d
}

func documentsFile(s *site.Site, pages []Page) output.File {
	return output.File{Path: "documents.json", Key: keyOf(pages, s.Origin, s.Base), Write: func(w io.Writer) error {
		list := make([]Listing, len(pages))
		var twin []byte
		for i, p := range pages {
			twin = append(append(twin[:0], head(s, p.Page)...), p.Body().Text...)
			sum := sha256.Sum256(twin)
			list[i] = Listing{Summary: summary(s, p.Page), Hash: hex.EncodeToString(sum[:]), Tokens: tokens(twin)}
		}
		return writeJSON(w, Documents{list})
	}}
}

// tokens counts four ASCII characters as a token, and a character of three bytes, as in Chinese, as one.
func tokens(text []byte) int {
	characters := utf8.RuneCount(text)
	return (characters + (len(text)-characters)*3/2 + 3) / 4
}
