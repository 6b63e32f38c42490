package agent

import (
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/search"
	"sitegen/measure"
	"sitegen/twins"
)

// tools returns the registry.
func tools() []tool {
	path := param{name: "path", guess: "url", required: true, description: "Any address of the page, such as a url from search or list."}
	lang := param{name: "lang", description: "A language tag, on a site with several; the site's own by default."}
	offset := param{name: "offset", description: "Where to go on: the next_offset of the answer before.", numbers: &numberRange{most: math.MaxInt32}}
	limit := func(usual, most int) param {
		return param{name: "limit", description: fmt.Sprintf("How many to return, up to %d.", most), numbers: &numberRange{1, usual, most}}
	}
	return []tool{
		newTool("search", "Search the documentation. Returns the best sections; pass a result's url to read.", (*library).search,
			param{name: "q", guess: "query", required: true, description: "Words, a title, an identifier or a flag."}, lang, limit(10, 50), offset),
		newTool("read", "Read a page, or one section of it, as Markdown.", (*library).read,
			path, param{name: "section", description: "A heading's id or text; by default the #fragment of path, or else the whole page."}, offset),
		newTool("list", "List the pages in the order of the navigation.", (*library).list, lang, limit(100, 1000), offset),
		newTool("outline", "List a page's headings, to read one section of a long page.", (*library).outline, path, limit(500, 1000), offset),
		newTool("changes", "List what changed in the documentation, newest first.", (*library).changes,
			param{name: "since", description: "A day such as 2026-01-31, or an RFC 3339 time; it is included."}, limit(50, 500), offset),
		newTool("measurements", "Get the HTTP exchanges that a page's tables were measured from.", (*library).measurements, path, limit(20, 100), offset),
	}
}

// paging ends a result that may have more to come.
type paging struct {
	NextOffset int `json:"next_offset,omitempty" jsonschema:"the offset at which the rest starts; absent at the end"`
}

// window returns the part of all that the arguments ask for. It is never nil.
func window[T any](all []T, args arguments) ([]T, paging) {
	start := min(args.numbers["offset"], len(all))
	if end := start + args.numbers["limit"]; end < len(all) {
		return all[start:end], paging{end}
	}
	return append([]T{}, all[start:]...), paging{}
}

type searchResults struct {
	Results []searchResult `json:"results"`
	paging
}

type searchResult struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Section string `json:"section" jsonschema:"the heading; empty for the start of the page"`
	Snippet string `json:"snippet"`
}

func (l *library) search(args arguments) (searchResults, error) {
	index, err := l.index(args.text["lang"])
	if err != nil {
		return searchResults{}, err
	}
	hits, more, err := index.Search(args.text["q"], args.numbers["offset"], args.numbers["limit"])
	found := searchResults{Results: make([]searchResult, len(hits))}
	for i, hit := range hits {
		found.Results[i] = searchResult{withFragment(l.origin+l.base+"/"+hit.Path, hit.ID), hit.Title, hit.Heading, hit.Snippet}
	}
	if more {
		found.NextOffset = args.numbers["offset"] + len(hits)
	}
	return found, err
}

func (l *library) index(lang string) (*search.Index, error) {
	all, err := l.indexes()
	if err != nil {
		return nil, err
	}
	if index := search.Pick(all, lang); index != nil {
		return index, nil
	}
	return nil, refuse(http.StatusBadRequest, "This site is not in %q; it is in %s.", lang, strings.Join(all[0].Langs, ", "))
}

func withFragment(address, id string) string { return address + (&url.URL{Fragment: id}).String() }

type pageList struct {
	Pages []listedPage `json:"pages"`
	Total int          `json:"total"`
	paging
}

type listedPage struct {
	URL         string `json:"url"`
	Title       string `json:"title"`
	Description string `json:"description"`
}

func (l *library) list(args arguments) (pageList, error) {
	index, err := l.index(args.text["lang"])
	if err != nil {
		return pageList{}, err
	}
	var all []*output.Page
	for page := range l.Index.Listed {
		if page.Lang == index.Lang {
			all = append(all, page)
		}
	}
	pages, next := window(all, args)
	list := pageList{make([]listedPage, len(pages)), len(all), next}
	for i, page := range pages {
		list.Pages[i] = listedPage{l.url(page.Path), page.Title, page.Description}
	}
	return list, nil
}

type pageOutline struct {
	URL      string             `json:"url"`
	Title    string             `json:"title"`
	Headings []markdown.Heading `json:"headings"`
	paging
}

func (l *library) outline(args arguments) (pageOutline, error) {
	document, _, err := l.document(args.text["path"])
	if err != nil {
		return pageOutline{}, err
	}
	headings, next := window(document.Headings, args)
	return pageOutline{document.URL, document.Title, headings, next}, nil
}

type changeList struct {
	Changes []twins.Change `json:"changes"`
	paging
}

func (l *library) changes(args arguments) (changeList, error) {
	since, err := parseSince(args.text["since"])
	if err != nil {
		return changeList{}, err
	}
	history, err := l.history()
	if err != nil {
		return changeList{}, err
	}
	recent := history.Changes
	if end := slices.IndexFunc(recent, func(c twins.Change) bool { return c.Time.Before(since) }); end >= 0 {
		recent = recent[:end]
	}
	changes, next := window(recent, args)
	return changeList{changes, next}, nil
}

func parseSince(text string) (time.Time, error) {
	// A "+" that was not escaped in a query arrives as a space.
	for _, layout := range []string{"", time.DateOnly, time.RFC3339, "2006-01-02T15:04:05"} {
		if since, err := time.Parse(layout, strings.ReplaceAll(text, " ", "+")); err == nil {
			return since, nil
		}
	}
	return time.Time{}, refuse(http.StatusBadRequest, "%q is not a day or a time.", text)
}

type measurementList struct {
	URL          string                `json:"url"`
	Title        string                `json:"title"`
	Measurements []measure.Measurement `json:"measurements"`
	paging
}

func (l *library) measurements(args arguments) (measurementList, error) {
	document, _, err := l.document(args.text["path"])
	if err != nil {
		return measurementList{}, err
	}
	measurements, next := window(document.Measurements, args)
	return measurementList{document.URL, document.Title, measurements, next}, nil
}
