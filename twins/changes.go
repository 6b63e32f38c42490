package twins

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"time"

	"github.com/zeebo/xxh3"

	"sitegen/internal/output"
	"sitegen/internal/site"
)

// feedLength is how many changes the Atom feed holds. changes.json holds them all.
const feedLength = 100

// Changes is changes.json.
type Changes struct {
	Changes []Change `json:"changes" jsonschema:"newest first"`
}

// A Change is one thing that happened to a page.
type Change struct {
	Time    time.Time `json:"time"`
	Kind    string    `json:"kind" jsonschema:"added, updated or measured"`
	Summary string    `json:"summary"`
	URL     string    `json:"url"`
	Title   string    `json:"title"`
	Twins   Addresses `json:"twins"`
}

func changesFile(s *site.Site) output.File {
	return output.File{Path: "changes.json", Write: func(w io.Writer) error {
		list := make([]Change, len(s.Changes))
		for i, c := range s.Changes {
			forms := addresses(s, c.Page)
			list[i] = Change{Time: c.Time.UTC(), Kind: c.Kind, Summary: c.Summary, URL: forms.HTML, Title: c.Page.Title, Twins: forms}
		}
		return writeJSON(w, Changes{list})
	}}
}

type atomFeed struct {
	XMLName xml.Name `xml:"http://www.w3.org/2005/Atom feed"`
	atomItem
	Author  string     `xml:"author>name"`
	Entries []atomItem `xml:"entry"`
}

type atomItem struct {
	ID      string     `xml:"id"`
	Title   string     `xml:"title"`
	Updated time.Time  `xml:"updated"`
	Links   []atomLink `xml:"link"`
	Summary string     `xml:"summary,omitempty"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Type string `xml:"type,attr"`
	Href string `xml:"href,attr"`
}

func feedFile(s *site.Site) output.File {
	return output.File{Path: "changes.xml", Write: func(w io.Writer) error {
		id := cmp.Or(s.Origin, "urn:sitegen:") + s.Href("changes.xml") // an id is absolute even where links are not
		feed := atomFeed{Author: s.Title, atomItem: atomItem{
			ID: id, Title: s.Title + ": changes", Updated: time.Unix(0, 0).UTC(),
			Links: []atomLink{{"self", "application/atom+xml", s.URL("changes.xml")}, {"alternate", "text/html", s.URL("")}},
		}}
		for _, c := range s.Changes[:min(len(s.Changes), feedLength)] {
			feed.Entries = append(feed.Entries, atomItem{
				ID:    fmt.Sprintf("%s#%d-%x", id, c.Time.Unix(), xxh3.HashString(c.Page.Path+"\n"+c.Kind+"\n"+c.Summary)),
				Title: c.Page.Title + ": " + c.Kind, Updated: c.Time.UTC(), Summary: c.Summary,
				Links: []atomLink{{"alternate", "text/html", s.URL(c.Page.Path)}, {"alternate", "text/markdown", s.URL(c.Page.MarkdownFile)}},
			})
			feed.Updated = feed.Entries[0].Updated
		}
		text, err := xml.MarshalIndent(feed, "", "  ")
		if err != nil {
			return err
		}
		return writeText(w, xml.Header, string(text), "\n")
	}}
}
