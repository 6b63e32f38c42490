package agent

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/memo"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
	"sitegen/internal/search"
	"sitegen/twins"
)

// How many bytes of JSON twins and of the search index are kept.
const documentBudget, indexBudget = 16 << 20, 48 << 20

// A library is a snapshot as the tools read it.
type library struct {
	*output.Snapshot
	origin, base string
	tools        []tool

	pages     func() map[string]*output.Page // by path, by an old path, and by the file of each form
	documents *memo.Cache[*document]
	indexes   func() ([]*search.Index, error)
	history   func() (*twins.Changes, error)
}

func newLibrary(snapshot *output.Snapshot) *library {
	l := &library{Snapshot: snapshot, tools: tools(), documents: memo.New[*document](documentBudget)}
	l.origin, l.base = config.SplitURL(snapshot.Index.URL)
	l.pages = sync.OnceValue(l.mapPages)
	l.history = untilSuccess(func() (*twins.Changes, error) {
		changes, _, err := readJSON[twins.Changes](snapshot, "changes.json")
		return changes, err
	})
	files := memo.New[[]byte](indexBudget)
	l.indexes = untilSuccess(func() ([]*search.Index, error) {
		return search.Open(func(path string) ([]byte, error) {
			return files.Get(path, func() ([]byte, int, error) {
				data, err := snapshot.Read(path)
				return data, cap(data), err
			})
		})
	})
	return l
}

// untilSuccess is sync.OnceValues, but for trying again after a failure.
func untilSuccess[T any](load func() (T, error)) func() (T, error) {
	kept := memo.New[T](0)
	return func() (T, error) {
		return kept.Get("", func() (T, int, error) {
			value, err := load()
			return value, 0, err
		})
	}
}

func readJSON[T any](snapshot *output.Snapshot, path string) (value *T, size int, err error) {
	data, err := snapshot.Read(path)
	if value = new(T); err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		err = fmt.Errorf("cannot read %s: %w", path, err)
	}
	return value, len(data), err
}

// url returns the address of a path, absolute if the site has an address.
func (l *library) url(path string) string {
	return l.origin + l.base + config.EscapePath(path)
}

func (l *library) mapPages() map[string]*output.Page {
	pages := make(map[string]*output.Page, 3*len(l.Index.Pages))
	for i := range l.Index.Pages {
		page := &l.Index.Pages[i]
		pages[page.Path], pages[page.Markdown], pages[page.JSON] = page, page, page
	}
	for _, redirect := range l.Index.Redirects {
		if to, err := url.PathUnescape(strings.TrimPrefix(redirect.JSON, l.base+"/")); err == nil && pages[to] != nil {
			pages[redirect.From] = pages[to]
		}
	}
	return pages
}

// find returns the page at any of its addresses: absolute or not, with or without the site's
// sub-path, escaped or not. The origin is ignored, since a site is also read through proxies.
func (l *library) find(address string) (page *output.Page, fragment string, err error) {
	pages, path := l.pages(), address
	var tries []string
	if u, err := url.Parse(address); err == nil && u.Opaque == "" {
		path, fragment = u.Path, u.Fragment
		tries = append(tries, path)
	}
	base, _ := url.PathUnescape(l.base)
	for _, try := range append(tries, address) {
		rooted := "/" + strings.TrimPrefix(strings.TrimPrefix(try, "./"), "/")
		forms := [...]string{strings.TrimPrefix(rooted, base), rooted}
		if !strings.HasPrefix(try, "/") { // a relative path starts within the site
			forms[0], forms[1] = forms[1], forms[0]
		}
		for _, form := range forms {
			if page := pages[strings.TrimPrefix(form, "/")]; page != nil {
				return page, fragment, nil
			}
			if page, _, ok := negotiate.Resolve(form, pages); ok {
				return page, fragment, nil
			}
		}
	}
	var paths []string
	for page := range l.Index.Listed {
		paths = append(paths, "/"+page.Path)
	}
	hint := "The search and list tools give every page's url."
	if near := diag.Nearest("/"+strings.Trim(strings.TrimPrefix(path, base), "/")+"/", paths); near != "" {
		hint = fmt.Sprintf("Did you mean %q?", l.url(near[1:]))
	}
	return nil, "", refuse(http.StatusNotFound, "There is no page at %q. %s", address, hint)
}

// document returns the JSON twin of the page at an address, and the address's fragment.
func (l *library) document(address string) (found *document, fragment string, err error) {
	page, fragment, err := l.find(address)
	if err != nil {
		return nil, "", err
	}
	found, err = l.documents.Get(page.JSON, func() (*document, int, error) {
		twin, size, err := readJSON[twins.Document](l.Snapshot, page.JSON)
		return newDocument(twin), size, err
	})
	return found, fragment, err
}
