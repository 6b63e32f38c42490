package search_test

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/search"
)

// page takes its first text, then a heading and a text in turn.
func page(path, title string, parts ...string) search.Page {
	p := search.Page{Path: path + "/", Title: title, Sections: []markdown.Section{{Body: parts[0]}}}
	for i := 1; i < len(parts); i += 2 {
		heading := markdown.Heading{Level: 2, ID: strings.ToLower(strings.ReplaceAll(parts[i], " ", "-")), Text: parts[i]}
		p.Sections = append(p.Sections, markdown.Section{Heading: heading, Body: parts[i+1]})
	}
	return p
}

func smallSite() []search.Page {
	return []search.Page{
		page("start", "Getting started", "Install it, then configure the proxy.", "Flags", "Pass --dry-run to write nothing.", "Proxy", "See the other page."),
		page("proxy", "Proxy", "Requests go through it.", "Retry policy", "Set max_retries in the form.", "Événements", "Un café à Łódź, Straße 5."),
		page("api", "BrowserWindow", "Call getUserMedia first.", "Event: 'close'", "Emitted on close.", "Event: 'closed'", "Emitted after the close event."),
		page("ja", "設定", "日本語の文書を検索します。我的猫", "한국어", "문서를 검색합니다"),
		page("long", "Long", strings.Repeat("filler words 🎉 ", 40)+"a needle\x1f\nhere "+strings.Repeat("more text ", 40)),
		page("sql", "Queries", "", "Sorting", "This clause sorts.", "Filtering", "The where clause drops rows, or fails with E1234."),
		page("ops", "Operations", "", "Signing", "Login first.", "Output", "Logging is off.", "Ending", "Stop it, and add keys."),
		page("money", "$", "A sign.", "One", "quokka", "Two", "quokka", "Three", "quokka", "Four", "quokka"),
	}
}

// firstHits are queries on smallSite with the address that must come first.
func firstHits() map[string]string {
	return map[string]string{
		"proxy": "proxy/#", "PROXIES": "proxy/#", "retry policy": "proxy/#retry-policy", "how do I set the retry policies?": "proxy/#retry-policy",
		"event close": "api/#event:-'close'", "Event: 'closed'": "api/#event:-'closed'", "browser window": "api/#",
		"getUserMedia": "api/#", "get_user_media": "api/#", "media": "api/#", "maxRetries": "proxy/#retry-policy",
		"--dry-run": "start/#flags", "dry": "start/#flags", "inst": "start/#", "installation": "start/#", "fl": "start/#flags",
		"needel": "long/#", "neddle": "long/#", "eedle": "long/#", "xneedle": "long/#", "enedle": "long/#", "from": "proxy/#retry-policy",
		"evenements": "proxy/#événements", "cafe\u0301": "proxy/#événements", "lodz strasse": "proxy/#événements",
		"検索": "ja/#", "日本語": "ja/#", "猫": "ja/#", "문서": "ja/#한국어", "$": "money/#",
		"logs": "ops/#output", "log zebra": "ops/#output", "stopping": "ops/#ending", "adding": "ops/#ending", "key zebra": "ops/#ending",
		"where clause": "sql/#filtering", "E1234": "sql/#filtering", "E1235": "",
		"zebra": "", "nexxle": "", "?!": "",
	}
}

func snapshotOf(locales ...search.Locale) *output.Snapshot {
	return output.InMemory(output.Plan{Batches: []output.Batch{search.Batch(locales)}})
}

func indexOf(t testing.TB, pages []search.Page) *search.Index {
	indexes, err := search.Open(snapshotOf(search.Locale{Lang: "en", Pages: pages}).Read)
	if err != nil {
		t.Fatal(err)
	}
	return indexes[0]
}

func find(t testing.TB, index *search.Index, query string, limit int) []search.Hit {
	hits, _, err := index.Search(query, 0, limit)
	if err != nil {
		t.Fatal(err)
	}
	return hits
}

func TestFirstHit(t *testing.T) {
	index := indexOf(t, smallSite())
	for query, want := range firstHits() {
		got := ""
		for _, hit := range find(t, index, query, 1) {
			got = hit.Path + "#" + hit.ID
		}
		if got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func TestSnippetSurroundsTheRarestWord(t *testing.T) {
	got := find(t, indexOf(t, smallSite()), "the needle", 1)[0].Snippet
	want := "…🎉 " + strings.Repeat("filler words 🎉 ", 3) + "a needle here" + strings.Repeat(" more text", 11) + " more…"
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAHeadingWithoutTextBorrowsItsSnippet(t *testing.T) {
	index := indexOf(t, []search.Page{page("a", "Guide", "", "Usage", "\n", "First", "Run it.")})
	for _, query := range []string{"guide", "usage"} {
		if got := find(t, index, query, 1)[0].Snippet; got != "Run it." {
			t.Errorf("%s has the snippet %q", query, got)
		}
	}
}

func TestOnePageGivesThreeHitsAtMost(t *testing.T) {
	if hits := find(t, indexOf(t, smallSite()), "quokka", 10); len(hits) != 3 {
		t.Errorf("got %v", hits)
	}
}

func numberedSite(pages int) (site []search.Page) {
	for i := range pages {
		site = append(site, page(fmt.Sprint(i), fmt.Sprint("Page ", i), strings.Repeat("common ", 1+i%7), "Part", fmt.Sprint("common word", i)))
	}
	return site
}

func TestPagingLosesAndRepeatsNothing(t *testing.T) {
	index := indexOf(t, numberedSite(100))
	var paged []search.Hit
	for more := true; more; {
		var hits []search.Hit
		hits, more, _ = index.Search("common", len(paged), 7)
		paged = append(paged, hits...)
	}
	if diff := cmp.Diff(find(t, index, "common", 500), paged); diff != "" || len(paged) != 200 {
		t.Errorf("%d hits\n%s", len(paged), diff)
	}
}

func TestACommonWordKeepsItsBestSections(t *testing.T) {
	index := indexOf(t, append(numberedSite(3000), page("last", "On common things", "")))
	for query, want := range map[string]string{"common": "last/", "common word2999": "2999/"} {
		if got := find(t, index, query, 1)[0].Path; got != want {
			t.Errorf("%q finds %s, want %s", query, got, want)
		}
	}
}

func TestTheIndexIsTheSameOnAnyNumberOfCores(t *testing.T) {
	render := func(cores int) []byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		files, _ := search.Batch([]search.Locale{{Lang: "en", Pages: numberedSite(2500)}}).Files()
		var all bytes.Buffer
		for _, file := range files {
			all.WriteString(file.Path)
			_ = file.Write(&all)
		}
		return all.Bytes()
	}
	if !bytes.Equal(render(1), render(5)) {
		t.Error("the bytes differ")
	}
}

func TestANewerIndexIsRefused(t *testing.T) {
	_, err := search.Open(func(string) ([]byte, error) { return []byte(`{"version":99}`), nil })
	if err == nil || !strings.Contains(err.Error(), "version 99") {
		t.Errorf("got %v", err)
	}
}

func FuzzAPageIsFoundByItsTitle(f *testing.F) {
	f.Add("Größe_3.10 日本", "text\x1f \u0301 ½")
	f.Fuzz(func(t *testing.T, title, text string) {
		if !utf8.ValidString(title+" "+text) || len(title) > 100 || strings.TrimSpace(title) == "" {
			return
		}
		index := indexOf(t, []search.Page{page("it", title, text)})
		find(t, index, text, 10)
		if hits := find(t, index, title, 1); !slices.ContainsFunc(hits, func(h search.Hit) bool { return h.Path == "it/" }) {
			t.Errorf("got %v", hits)
		}
	})
}
