package serve

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/google/go-cmp/cmp"

	"sitegen/internal/config"
	"sitegen/internal/output"
)

var (
	filler    = strings.Repeat("filler ", 100)
	largeText = strings.Repeat("0123456789", output.LargestHeld/8)
)

func file(path, text string) output.File {
	return output.File{Path: path, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}}
}

// testPlan is a site whose every file starts with its own path and the edition.
func testPlan(address, edition string) output.Plan {
	_, base := config.SplitURL(address)
	plan := output.Plan{Index: output.Index{URL: address, MCP: config.MCP{Enabled: true}, Redirects: []output.Redirect{
		{From: "old/", HTML: base + "/guide/setup/#top", Markdown: base + "/guide/setup.md", JSON: base + "/guide/setup.json"},
		{From: "older.html", HTML: "https://other.test/", Markdown: "https://other.test/", JSON: "https://other.test/"},
	}}}
	paths := []string{"sitemap.md", "llms.txt", "LICENSE", ".well-known/api-catalog", "_theme/a.css", "demo/index.html", "old/index.html", "older.html"}
	for _, stem := range []string{"index", "guide/setup", "café 1.2", "sitemap"} {
		page := output.Page{Path: stem + "/", Title: "<" + stem + ">", HTML: stem + "/index.html", Markdown: stem + ".md", JSON: stem + ".json"}
		switch stem {
		case "index":
			page.Path, page.HTML = "", "index.html"
		case "sitemap":
			page.Markdown = "sitemap/index.md"
		}
		plan.Index.Pages, paths = append(plan.Index.Pages, page), append(paths, page.HTML, page.Markdown, page.JSON)
	}
	for _, path := range paths {
		plan.Files = append(plan.Files, file(path, path+"|"+edition+"|"+filler))
	}
	private := file(".sitegen/nginx.conf", "private")
	private.Private = true
	plan.Files = append(plan.Files, private, file("404.html", "404.html|<main></main>"), file("large.txt", largeText))
	return plan
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, plan output.Plan) {
	t.Helper()
	if _, problems := output.Write(t.Context(), dir, plan, nil); len(problems) > 0 {
		t.Fatal(problems)
	}
}

// A client asks one server on loopback.
type client struct {
	*testing.T
	url string
}

func listen(t *testing.T, handler http.Handler) client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return client{t, server.URL}
}

func fromMemory(t *testing.T, plan output.Plan, options Options) client {
	server := New(options)
	server.Show(output.InMemory(plan))
	return listen(t, server)
}

func fromFolder(t *testing.T, dir string, plan output.Plan) client {
	write(t, dir, plan)
	server := New(Options{})
	_, err := server.Follow(dir)
	check(t, err)
	return listen(t, server)
}

type answer struct {
	Status int
	Header http.Header
	Body   string
}

// do sends a request with headers written as "Name: value", and follows no redirect.
func (c client) do(method, path, body string, headers ...string) answer {
	c.Helper()
	request, err := http.NewRequest(method, c.url+path, strings.NewReader(body))
	check(c, err)
	request.Header.Set("Accept-Encoding", "identity")
	for _, header := range headers {
		if name, value, ok := strings.Cut(header, ": "); name == "Host" {
			request.Host = value
		} else if ok {
			request.Header.Set(name, value)
		}
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	check(c, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	check(c, err)
	response.Header.Del("Date")
	return answer{response.StatusCode, response.Header, string(data)}
}

// get also checks that HEAD is the GET without its body.
func (c client) get(path string, headers ...string) answer {
	c.Helper()
	got := c.do("GET", path, "", headers...)
	if diff := cmp.Diff(answer{got.Status, got.Header, ""}, c.do("HEAD", path, "", headers...)); diff != "" {
		c.Errorf("HEAD %s %v differs from GET:\n%s", path, headers, diff)
	}
	return got
}

// want checks the status, and texts that the body or a "Name: value" line has, or with "!" has not.
func (c client) want(got answer, status int, texts ...string) {
	c.Helper()
	var whole strings.Builder
	check(c, got.Header.Write(&whole))
	whole.WriteString("^" + got.Body)
	for _, text := range texts {
		if text, not := strings.CutPrefix(text, "!"); strings.Contains(whole.String(), text) == not {
			c.Errorf("has %q: %v, in\n%.900s", text, not, whole.String())
		}
	}
	if got.Status != status {
		c.Errorf("status %d, want %d, in\n%.900s", got.Status, status, whole.String())
	}
}

func TestAddresses(t *testing.T) {
	for _, base := range []string{"", "/my%20docs"} {
		plan := testPlan("https://acme.test"+base, "1")
		for _, c := range []client{fromMemory(t, plan, Options{}), fromFolder(t, t.TempDir(), plan)} {
			for file, addresses := range map[string]string{
				"index.html":             " / /index.html",
				"index.md":               "/index.md /.md /index.html.md",
				"guide/setup/index.html": "/guide/setup /guide/setup/ /guide/setup.html /guide/setup/?a=b",
				"guide/setup.md": "/guide/setup.md /guide/setup.mdx /guide/setup.html.md /guide/setup.html.mdx " +
					"/guide/setup/.md /guide/setup/index.md /guide/setup/index.html.md",
				"guide/setup.json": "/guide/setup.json",
				"café 1.2.md":      "/caf%C3%A9%201.2.md",
				"sitemap.md":       "/sitemap.md",
				"sitemap/index.md": "/sitemap/index.md /sitemap.mdx",
				"demo/index.html":  "/demo/",
			} {
				for address := range strings.SplitSeq(addresses, " ") {
					c.want(c.get(base+address), 200, "^"+file+"|", "X-Content-Type-Options: nosniff")
				}
			}
			for _, address := range []string{"/.sitegen/manifest.json", "/.sitegen/nginx.conf", "/.sitegen/lock", "/guide", "//index.md", "/guide/../index.md", "/%2e%2e/x", "x/index.md"} {
				if base != "" || address[0] == '/' {
					c.want(c.get(base+address), 404)
				}
			}
			c.want(c.get(base+"/old?a=1"), 301, "Location: "+base+"/guide/setup/?a=1#top")
			c.want(c.get(base+"/old/index.html"), 301)
			c.want(c.get(base+"/old/index.md"), 301, "Location: "+base+"/guide/setup.md")
			c.want(c.get(base+"/older.html"), 301, "Location: https://other.test/")
			c.want(c.get(base+"/demo"), 301, "Location: "+base+"/demo/")
			c.want(c.get(base+"/LICENSE"), 200, "Content-Type: text/plain")
			c.want(c.get(base+"/_theme/a.css"), 200, "Content-Type: text/css", "immutable")
			c.want(c.get(base+"/.well-known/api-catalog"), 200, "Content-Type: application/linkset+json;", "Access-Control-Allow-Origin: *")
			c.want(c.get("/healthz"), 200, "^ok")
			c.want(c.do("PUT", base+"/index.md", ""), 405, "Allow: GET, HEAD, OPTIONS")
			c.want(c.do("OPTIONS", base+"/index.md", ""), 204, "Access-Control-Allow-Origin: *")
			if base != "" {
				c.want(c.get(base+".md"), 200, "^index.md|")
				c.want(c.get("/"), 302, "Location: "+base+"/")
				c.want(c.get("/index.md"), 404)
			}
		}
	}
}

func TestNegotiation(t *testing.T) {
	c := fromMemory(t, testPlan("https://acme.test", "1"), Options{})
	const page, vary, private = "/guide/setup/", "Vary: Accept, ", "Cache-Control: private"
	c.want(c.get(page), 200, "Content-Type: text/html", vary, "!"+private, `Link: <https://acme.test/guide/setup.md>; rel="alternate"`)
	c.want(c.get(page, "Accept: text/markdown"), 200, "^guide/setup.md|", "Content-Type: text/markdown; charset=utf-8", vary, private,
		`Link: <https://acme.test/guide/setup/>; rel="canonical"`, "Access-Control-Allow-Origin: *")
	c.want(c.get(page, "Accept: application/json"), 200, "^guide/setup.json|", vary, private)
	c.want(c.get(page, "Accept: text/plain"), 200, "^guide/setup.md|", "Content-Type: text/plain", private)
	c.want(c.get(page, "Accept: image/png"), 406, vary, "text/markdown")
	c.want(c.get(page, "User-Agent: ClaudeBot/1.0"), 200, "Content-Type: text/markdown")
	c.want(c.get("/guide/setup.md", "User-Agent: ChatGPT-User/1.0"), 200, "Content-Type: text/plain", "User-Agent")
	c.want(c.get("/guide/setup.md", "Accept: text/html"), 200, "Content-Type: text/markdown", "!"+private)
}

func TestValidatorsRangesAndCompression(t *testing.T) {
	plan := testPlan("", "1")
	for _, c := range []client{fromMemory(t, plan, Options{}), fromFolder(t, t.TempDir(), plan)} {
		tags := map[string]bool{}
		for _, variant := range [][2]string{{"/", "text/html"}, {"/", "text/markdown"}, {"/", "text/plain"}, {"/", "application/json"}, {"/large.txt", "*/*"}} {
			path, accept := variant[0], "Accept: "+variant[1]
			plain := c.get(path, accept).Body
			for _, coding := range []string{"identity", "gzip", "gzip, br"} {
				encoding := "Accept-Encoding: " + coding
				got := c.get(path, accept, encoding)
				if decoded := decode(t, got); decoded != plain || coding != "identity" && len(got.Body) >= len(plain) {
					t.Errorf("%v in %s: %d bytes that decode to %d, want %d", variant, coding, len(got.Body), len(decoded), len(plain))
				}
				tag := got.Header.Get("Etag")
				tags[tag] = true
				c.want(c.get(path, accept, encoding, "If-None-Match: \"x\", W/"+tag), 304, "Vary: Accept", "Etag: "+tag)
				c.want(c.get(path, accept, encoding, `If-None-Match: "other"`), 200)
				c.want(c.do("GET", path, "", accept, encoding, `If-Match: "other"`), 412)
				if part := c.get(path, accept, encoding, "Range: bytes=2-5"); part.Status != 206 || part.Body != plain[2:6] {
					t.Errorf("range of %v in %s: %d %q", variant, coding, part.Status, part.Body)
				}
			}
			c.want(c.get(path, accept, "Range: bytes=99999999-"), 416)
		}
		if want := 4*3 + 2; len(tags) != want { // the large file has no brotli form
			t.Errorf("%d different ETags, want %d", len(tags), want)
		}
	}
}

func decode(t *testing.T, got answer) string {
	var reader io.Reader = strings.NewReader(got.Body)
	var err error
	switch got.Header.Get("Content-Encoding") {
	case "br":
		reader = brotli.NewReader(reader)
	case "gzip":
		reader, err = gzip.NewReader(reader)
		check(t, err)
	}
	data, err := io.ReadAll(reader)
	check(t, err)
	return string(data)
}

func TestNotFound(t *testing.T) {
	c := fromMemory(t, testPlan("https://acme.test/docs", "1"), Options{})
	c.want(c.get("/docs/guide/setpu/"), 404, "^404.html|", `<a href="/docs/guide/setup/">&lt;guide/setup&gt;</a></li></ul></main>`, "Vary: Accept, ")
	c.want(c.get("/docs/Setup.md"), 404, "text/markdown", "(https://acme.test/docs/guide/setup.md)", "/docs/llms.txt")
	c.want(c.get("/docs/guide/set-up", "Accept: application/json"), 404, `"suggestions":[{"url":"https://acme.test/docs/guide/setup/"`)
	c.want(c.get("/docs/unheard-of.json"), 404, `"suggestions":[]`, "!unheard")
	c.want(c.get("/docs/x.png", "Accept: image/png"), 404, "text/plain")
}

func TestDoorGetsTheBody(t *testing.T) {
	c := fromMemory(t, testPlan("https://acme.test/docs", "1"), Options{Loopback: true})
	call := `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	headers := []string{"Content-Type: application/json", "Accept: application/json, text/event-stream", "Host: acme.test"}
	c.want(c.do("POST", "/docs/mcp", strings.Repeat(" ", maxBody-len(call))+call, headers...), 200, `"name":"search"`, "nosniff")
	c.want(c.get("/docs/mcp"), 200, "!Access-Control-Allow-Origin")
}

func TestAsHost(t *testing.T) {
	snapshot := output.InMemory(testPlan("https://acme.test/docs", "1"))
	static := listen(t, AsHost(snapshot, config.Static))
	static.want(static.get("/docs/guide/setup/", "Accept: text/markdown"), 200, "text/html", "!Accept, ")
	static.want(static.get("/docs/guide/setup.md"), 200, "text/markdown")
	static.want(static.get("/docs/guide/setup"), 301, "Location: /docs/guide/setup/")
	static.want(static.get("/docs"), 301, "Location: /docs/")
	static.want(static.get("/docs/old/"), 200, "^old/index.html|")
	for _, path := range []string{"/docs/guide/setup.mdx", "/docs/mcp", "/healthz", "/docsindex.md"} {
		static.want(static.get(path), 404, "^404.html|<main></main>")
	}
	nginx := listen(t, AsHost(snapshot, config.Nginx))
	nginx.want(nginx.get("/docs/guide/setup", "Accept: text/markdown"), 200, "^guide/setup.md|", "!Link")
	nginx.want(nginx.get("/docs/guide/setpu.md"), 404, "llms.txt", "!setup.md")
	nginx.want(nginx.get("/docs/mcp"), 404)
	nginx.want(nginx.get("/docs/healthz"), 404)
}

func TestPreviewGuard(t *testing.T) {
	c := fromMemory(t, testPlan("https://acme.test", "1"), Options{Loopback: true, Watch: true})
	for _, path := range []string{"/", "/index.md", "/mcp", "/_api/list", "/healthz", "/missing", liveEventsPath} {
		for _, method := range []string{"GET", "HEAD", "POST", "OPTIONS"} {
			for _, headers := range [][]string{
				{"Host: rebound.test"}, {"Host: localhost.rebound.test"}, {"Host: rebound.test", "X-Forwarded-Host: acme.test"},
				{"Origin: https://other.test"}, {"Origin: null"}, {"Origin: http://127.0.0.1.other.test"},
				{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Mode: no-cors"},
			} {
				c.want(c.do(method, path, "", headers...), 403, "!Access-Control")
			}
		}
	}
	for _, host := range []string{"localhost:1", "[::1]:1", "docs.localhost", "127.0.0.2"} {
		c.want(c.get("/index.md", "Host: "+host), 200, "!Access-Control")
	}
	c.want(c.get("/", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Mode: navigate"), 200)
	c.want(c.get("/index.md", "Origin: http://localhost:3000"), 200, "Access-Control-Allow-Origin: http://localhost:3000")
	c.want(c.get("/index.md", "Host: ACME.test:443", "Origin: https://other.test"), 200, "Access-Control-Allow-Origin: *")

	own := fromMemory(t, testPlan("http://127.0.0.1:8080", "1"), Options{Loopback: true})
	own.want(own.get("/index.md", "Host: 127.0.0.1:8080", "Origin: https://other.test"), 403)
	public := fromMemory(t, testPlan("", "1"), Options{})
	public.want(public.get("/index.md", "Host: any.test", "Origin: https://other.test"), 200, "Access-Control-Allow-Origin: *")
}

// FuzzPath checks that no address gets a private file, a failure, or a redirect off the site.
func FuzzPath(f *testing.F) {
	for _, seed := range []string{"/docs/", "/docs/old.json", "/docs/../.sitegen/nginx.conf", "//other.test/", "/docs//demo", "/docs/\x00\xff.md", "", "*"} {
		f.Add(seed)
	}
	snapshot := output.InMemory(testPlan("https://acme.test/docs", "1"))
	handlers := []http.Handler{AsHost(snapshot, config.Sitegen), AsHost(snapshot, config.Static)}
	f.Fuzz(func(t *testing.T, path string) {
		for _, handler := range handlers {
			got := httptest.NewRecorder()
			handler.ServeHTTP(got, &http.Request{Method: "GET", URL: &url.URL{Path: path}, Header: http.Header{}})
			to := got.Header().Get("Location")
			if got.Code >= 500 && !strings.Contains(path, "_api/") || bytes.Equal(got.Body.Bytes(), []byte("private")) || to != "" && !strings.HasPrefix(to, "/docs/") && !strings.HasPrefix(path, "/docs/older") {
				t.Fatalf("%d, to %q: %.100s", got.Code, to, got.Body)
			}
		}
	})
}
