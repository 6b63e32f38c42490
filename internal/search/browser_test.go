package search_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"sitegen/internal/negotiate"
	"sitegen/internal/output"
	"sitegen/internal/search"
	"sitegen/internal/testenv/browser"
)

// A staticHost serves an index under any one folder, so that each folder gives a first search.
type staticHost struct {
	tab     context.Context
	gzipped atomic.Int64
}

func hostIndex(t *testing.T, snapshot *output.Snapshot) *staticHost {
	host := &staticHost{tab: browser.Start(t)}
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>") })
	mux.HandleFunc("/{folder}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		data, err := snapshot.Read(r.PathValue("file"))
		if err != nil {
			t.Error(r.URL, err)
		}
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(data)
		packer.Close()
		host.gzipped.Add(int64(packed.Len()))
		w.Header().Set("Content-Type", negotiate.ContentType(r.URL.Path))
		_, _ = w.Write(data)
	})
	mux.Handle("/favicon.ico", http.NotFoundHandler())
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	if err := chromedp.Do(host.tab, chromedp.Navigate(server.URL)); err != nil {
		t.Fatal(err)
	}
	return host
}

type result struct {
	URL, Title, Section, Snippet string
	Terms                        []string
}

func (h *staticHost) search(t *testing.T, folder, lang string, queries ...string) [][]result {
	list, _ := json.Marshal(queries)
	script := fmt.Sprintf(`import("/%s/_search/search.js").then((m) => Promise.all(%s.map((q) => m.search(q, {lang: %q}))))`, folder, list, lang)
	results, err := chromedp.Run(h.tab, chromedp.Evaluate[[][]result](script, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func (h *staticHost) compare(t *testing.T, index *search.Index, queries []string) {
	for i, results := range h.search(t, "docs", index.Lang, queries...) {
		var got, want []string
		for _, r := range results {
			address, fragment, _ := strings.Cut(r.URL, "#")
			id, _ := url.PathUnescape(fragment)
			got = append(got, address, id, r.Title, r.Section, r.Snippet)
		}
		for _, hit := range find(t, index, queries[i], 10) {
			want = append(want, "/docs/"+hit.Path, hit.ID, hit.Title, hit.Heading, hit.Snippet)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-Go +browser):\n%s", queries[i], diff)
		}
	}
}

func TestInABrowser(t *testing.T) {
	pages := largeSite(t, 10_000)
	snapshot := snapshotOf(search.Locale{Lang: "en", Pages: pages}, search.Locale{Lang: "pt-BR", Pages: smallSite()})
	indexes, err := search.Open(snapshot.Read)
	if err != nil {
		t.Fatal(err)
	}
	host := hostIndex(t, snapshot)
	queries := []string{
		"the", "co", "install", "confguration", "BrowserWindow", "--no-cache-dir", "environment variables",
		"how do I configure the proxy for a private package index with authentication", "webContents.setWindowOpenHandler",
	}

	t.Run("a first search downloads 150 kB at most", func(t *testing.T) {
		for i, query := range queries {
			host.gzipped.Store(0)
			results := host.search(t, fmt.Sprint(i), "en", query)[0]
			t.Logf("%d bytes for %q", host.gzipped.Load(), query)
			if len(results) != 10 || host.gzipped.Load() > 150_000 {
				t.Errorf("%d results", len(results))
			}
		}
	})
	t.Run("it ranks as the server does", func(t *testing.T) {
		for i := 0; i < len(pages); i += 199 {
			last := pages[i].Sections[len(pages[i].Sections)-1]
			queries = append(queries, pages[i].Title, last.Text+"x", fmt.Sprintf("%.25s", last.Body))
		}
		host.compare(t, indexes[0], queries)
		host.compare(t, indexes[1], slices.Collect(maps.Keys(firstHits())))
	})
	t.Run("it names the words to mark as the page spells them", func(t *testing.T) {
		results := host.search(t, "docs", "pt", "cafe", "media", "needel")
		for i, want := range []string{"café", "media", "needle"} {
			if got := results[i][0].Terms; !slices.Equal(got, []string{want}) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}
