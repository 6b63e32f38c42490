package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"sitegen/internal/testenv"
)

// In these scripts "serve ARG…" starts a server and sets $URL.
func TestAgentScripts(t *testing.T) {
	testenv.Program(t, "curl")
	runScripts(t, "agent", scriptCommands{"serve": func(ts *testscript.TestScript, _ bool, args []string) {
		p, err := startServe(ts.MkAbs("."), args...)
		ts.Check(err)
		ts.Defer(func() { _ = p.stop() })
		ts.Setenv("URL", p.url)
	}})
}

// agentSite writes a small site, with config added to its own, and returns its folder.
func agentSite(t *testing.T, config string) string {
	dir := t.TempDir()
	saveFile(t, dir, "sitegen.toml", "title = 'Acme'\nhost = 'sitegen'\n"+config)
	saveFile(t, dir, "docs/index.md", "# Home\n\nWelcome.\n")
	saveFile(t, dir, "docs/guide/setup.md", "---\naliases: [/old/]\n---\n# Setup\n\n## Proxy\n\nIt retries.\n")
	saveFile(t, dir, "docs/Café 100%.md", "# Café\n")
	saveFile(t, dir, "docs/sitemap.md", "# Map\n")
	saveFile(t, dir, "docs/long.md", "# Long\n\n"+strings.Repeat("A paragraph.\n\n", 5000)+strings.Repeat("長", 40_000)+"\n")
	return dir
}

type doorAnswer struct {
	status int
	header http.Header
	body   string
}

// askDoor sends a request with headers given as "Name: value".
func askDoor(t *testing.T, method, address, body string, headers ...string) doorAnswer {
	t.Helper()
	request, _ := http.NewRequest(method, address, strings.NewReader(body))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	response.Header.Del("Date")
	return doorAnswer{response.StatusCode, response.Header, string(text)}
}

func TestReadTakesAnyAddressOfAPage(t *testing.T) {
	t.Parallel()
	site := serveForTest(t, agentSite(t, ""), "--url", "https://example.com/guide").url
	for title, addresses := range map[string][]string{
		"Home": {"/", "index.md", "https://example.com/guide", "https://example.com/guide/", "/guide.md", "/guide/index.json"},
		"Setup": {
			"guide/setup", "./guide/setup.md", "/guide/setup/", "/guide/guide/setup/", "guide/setup.html", "guide/setup/index.html",
			"guide/setup.json", "guide/setup.mdx", "guide/setup/index.html.md", "guide/setup/?a=b#proxy", site + "/guide/setup.md", "old",
		},
		"Café": {"Café 100%", "Caf%C3%A9%20100%25.md"},
		"Map":  {"sitemap/", "sitemap/index.md"},
	} {
		for _, address := range addresses {
			if got := askDoor(t, "GET", site+"/_api/read?path="+url.QueryEscape(address), ""); !strings.Contains(got.body, `"title":"`+title+`"`) {
				t.Errorf("%s gives %.200s, want %s", address, got.body, title)
			}
		}
	}
	if got := askDoor(t, "GET", site+"/_api/search?q="+strings.Repeat("a", 1001), ""); got.status != 400 || !strings.Contains(got.body, "limit of 1,000") {
		t.Errorf("a long query gives %v", got)
	}
}

func TestReadPagesALongPage(t *testing.T) {
	t.Parallel()
	site, whole, parts := serveForTest(t, agentSite(t, "")).url, "", 0
	for offset := 0; parts == 0 || offset > 0; parts++ {
		var part struct {
			Markdown   string
			NextOffset int `json:"next_offset"`
		}
		_ = json.Unmarshal([]byte(askDoor(t, "GET", fmt.Sprint(site, "/_api/read?path=long&offset=", offset), "").body), &part)
		whole, offset = whole+part.Markdown, part.NextOffset
	}
	if twin := askDoor(t, "GET", site+"/long.md", "").body; whole != twin || parts < 4 {
		t.Errorf("%d parts make %d bytes of the twin's %d", parts, len(whole), len(twin))
	}
}

func TestDoorsAnswerAsOpenAPISaysFromSourceAndBuiltAlike(t *testing.T) {
	t.Parallel()
	const public = "https://example.com/docs"
	dir := agentSite(t, "url = '"+public+"'")
	saveFile(t, dir, "docs/probed.md", "# Probed\n\n```sh measure\n#: id health\ncurl -s $SITE/healthz\n```\n")
	if out, err := exec.Command("sitegen", "build", dir, "--measure").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if out, err := exec.Command("sitegen", "build", dir).CombinedOutput(); err != nil { // without "checked on"
		t.Fatalf("%v: %s", err, out)
	}
	source, built := serveForTest(t, dir, "--url", public).url, serveForTest(t, dir, "public").url
	spec, err := openapi3.NewLoader().LoadFromData([]byte(askDoor(t, "GET", built+"/openapi.json", "").body))
	if err != nil {
		t.Fatal(err)
	}
	if err := spec.Validate(t.Context()); err != nil || spec.Servers[0].URL != public {
		t.Fatal(err, spec.Servers[0].URL)
	}
	if got := askDoor(t, "GET", built+"/_api/measurements?path=probed", "").body; !strings.Contains(got, `"id":"health"`) {
		t.Errorf("the measurements are %s", got)
	}
	for _, text := range []string{"text/markdown", "application/xml"} {
		openapi3filter.RegisterBodyDecoder(text, openapi3filter.PlainBodyDecoder)
	}
	queries := map[string][]string{
		"search": {"?q=retries", "?q=zebra", "?q=a&limit=1"}, "read": {"?path=long", "?path=guide/setup&section=proxy", "?path=none"},
		"outline": {"?path=guide/setup", "?path=/"}, "measurements": {"?path=probed", "?path=/"}, "list": {"?limit=1"},
	}
	for path, item := range spec.Paths.Map() {
		for method, operation := range item.Operations() {
			for _, query := range append(queries[operation.OperationID], "") {
				address := strings.Replace(path, "{page}", "probed", 1) + query
				ask := func(site string) doorAnswer {
					const call = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
					return askDoor(t, method, site+address, map[string]string{"POST": call}[method], "Accept: application/json", "Content-Type: application/json")
				}
				got := ask(built)
				if got.status != 200 && (query == "") != (queries[operation.OperationID] != nil) && query != "?path=none" {
					t.Errorf("%s answers %d", address, got.status)
				}
				if diff := cmp.Diff(ask(source).body, got.body); diff != "" && operation.OperationID != "a2a" { // its errors hold the time
					t.Errorf("%s (-source +built):\n%s", address, diff)
				}
				request, _ := http.NewRequest(method, address, nil)
				route := &routers.Route{Spec: spec, Path: path, PathItem: item, Method: method, Operation: operation}
				input := &openapi3filter.ResponseValidationInput{
					RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
					Status:                 got.status, Header: got.header, Options: &openapi3filter.Options{IncludeResponseStatus: true},
				}
				if err := openapi3filter.ValidateResponse(t.Context(), input.SetBodyBytes([]byte(got.body))); err != nil {
					t.Errorf("%s: %.500v", address, err)
				}
			}
		}
	}
}
