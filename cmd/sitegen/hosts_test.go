package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sitegen/internal/negotiate"
)

func TestHostsServeAlike(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ server, base string }{
		{"sitegen", ""}, {"nginx", ""}, {"caddy", ""}, {"cloudflare", ""},
		{"sitegen", "/My%20docs/v1.0"}, {"nginx", "/My%20docs/v1.0"}, {"caddy", "/My%20docs/v1.0"}, {"cloudflare", "/My%20docs/v1.0"},
		{"sitegen behind nginx", "/docs"}, {"sitegen behind caddy", "/docs"},
	} {
		t.Run(c.server+c.base, func(t *testing.T) {
			t.Parallel()
			d := buildFor(t, strings.Fields(c.server)[0], freeAddr(t), c.base)
			d.start(t, c.server)
			if out := mustRun(t, "", "sitegen", "inspect", "site", d.url); strings.Contains(out, "warn") || !strings.Contains(out, "pass  aliases") {
				t.Errorf("inspect site:\n%s", out)
			}
			d.checkChoices(t)
			d.checkAddresses(t)
			d.checkHeaders(t)
		})
	}
}

// get asks for a path of the site, with headers given as name and value, and follows no redirect.
func (d deployment) get(t *testing.T, path string, headers ...string) (http.Response, string) {
	t.Helper()
	request, _ := http.NewRequest(http.MethodGet, d.url+path, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return *response, string(body)
}

// checkChoices holds a host to negotiate.Choose, on what clients send and on headers made at random.
func (d deployment) checkChoices(t *testing.T) {
	accepts := []string{
		"", "*/*", "text/*", "application/*", "nonsense", "image/png", "text/markdownish", "*/*;q=0", " , ,text/markdown,",
		"text/html", "text/markdown", "application/json", "text/plain", "TEXT/Markdown ; Q=0.5", "text/markdown; charset=utf-8; variant=GFM",
		"text/html,application/xhtml+xml,application/xml;q=0.9,image/webp,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7",
		"text/markdown, text/html, */*", "text/markdown, text/plain;q=0.9, */*;q=0.8", "text/html, text/markdown", "text/html,TEXT/MARKDOWN",
		"text/markdown;q=1.0, text/x-markdown;q=0.9, text/plain;q=0.8, text/html;q=0.7, */*;q=0.1", "text/html, image/gif, *; q=.2, */*; q=.2",
		"text/markdown;q=0.9, text/html", "text/markdown;q=0.9, */*", "text/markdown;q=0.001", "text/markdown;q=0.000", "text/markdown;q=0, */*",
		"text/html;q=0.899, text/markdown;q=0.9", "text/html;q=0.901, text/markdown;q=0.9", "text/html;q=0, */*", "text/*;q=0, */*",
		"text/*;q=0.3, text/plain;q=0.7, */*;q=0.5", "application/*, text/*", "application/json, text/plain, */*", "text/plain, application/json",
		"application/json, text/html", "text/html, application/json", "*/*, application/json", "text/markdown;q=high, application/json",
		"text/html;level=1;q=0.2, application/json;q=0.4", "{env.HOME}/$uri",
	}
	random := rand.New(rand.NewPCG(1, 2))
	ranges := []string{"text/html", "text/markdown", "application/json", "text/plain", "text/*", "application/*", "*/*", "image/png"}
	weights := []string{"", "", ";q=1", ";q=0", ";q=0.5", "; q=0.50", ";q=0.55", ";q=0.555", ";charset=utf-8;q=0.9"}
	for range 100 {
		var parts []string
		for _, i := range random.Perm(len(ranges))[:1+random.IntN(5)] {
			parts = append(parts, ranges[i]+weights[random.IntN(len(weights))])
		}
		accepts = append(accepts, strings.Join(parts, ", "))
	}
	agents := []string{"curl/8", "Mozilla/5.0 (compatible; ClaudeBot/1.0)", "ChatGPT-User/1.0"}
	for i, accept := range accepts {
		for j, agent := range agents {
			if i > 3 && j != i%3 && j > 0 {
				continue
			}
			response, _ := d.get(t, "/guide/setup/", "Accept", accept, "User-Agent", agent)
			want := fmt.Sprint("200 ", negotiate.Choose(accept, agent).ContentType())
			if want == "200 " {
				want = "406 " + negotiate.Text.ContentType()
			}
			if got := fmt.Sprint(response.StatusCode, " ", response.Header.Get("Content-Type")); got != want {
				t.Errorf("Accept: %s from %s gives %s, want %s", accept, agent, got, want)
			}
		}
	}
}

func (d deployment) checkAddresses(t *testing.T) {
	const markdown, json = "text/markdown", "application/json"
	site, _ := url.Parse(d.url)
	base := site.EscapedPath()
	cases := []struct{ path, accept, want string }{ // a file, "301 LOCATION", or "404 TYPE"
		{"", markdown, "index.md"}, {"/", json, "index.json"}, {"/.md", "", "index.md"},
		{"/guide/setup", "", "guide/setup/index.html"}, {"/guide/setup.html", markdown, "guide/setup.md"},
		{"/guide/setup/index.html", markdown, "guide/setup.md"}, {"/guide/setup/index.json", "", "guide/setup.json"},
		{"/guide/setup.md", "text/html", "guide/setup.md"}, {"/v1.2", markdown, "v1.2.md"},
		{"/guide/package.json", "", "guide/package.json/index.html"}, {"/guide/package.json.mdx", "", "guide/package.json.md"},
		{"/guide/%C3%9Cber%20uns", json, "guide/Über uns.json"}, {"/guide/100%25%20$5%20%7Bx%7D/", markdown, "guide/100% $5 {x}.md"},
		{"/guide/Why%20%22a%2520b%22%3F/", markdown, `guide/Why "a%20b"?.md`},
		{"/sitemap/", markdown, "sitemap/index.md"}, {"/sitemap.md", "", "sitemap.md"}, {"/changes", json, "changes/index.json"},
		{"/mcp/", markdown, "mcp.md"}, {"/demo/", markdown, "demo/index.html"}, {"/demo", "", "301 " + base + "/demo/"},
		{"/.well-known/security.txt", "", ".well-known/security.txt"}, {"/logo.svg", "image/*", "logo.svg"}, {"/saved%2520as.txt", "", "saved%20as.txt"},
		{"/" + negotiate.APICatalog, "", negotiate.APICatalog},
		{"/old/name/", "", "301 " + base + "/guide/setup/"}, {"/old/name.md", "", "301 " + base + "/guide/setup.md"},
		{"/old/name.json?a=1", "", "301 " + base + "/guide/setup.json?a=1"}, {"/older.html?a=1", "", "301 " + base + "/guide/setup/?a=1#steps"},
		{"/gone%20$1%20%7Ba%7D/", "", "301 https://elsewhere.test/$uri/{http.request.host}?a=1"},
		{"/old/name%3F%0Da", "", "404 text/html"},
		{"/nothing", "", "404 text/html"}, {"/nothing/", markdown, "404 text/markdown"}, {"/nothing.md", "", "404 text/markdown"},
		{"/nothing.json", "", "404 application/json"}, {"/nothing", "text/plain", "404 text/plain"}, {"/documents/", json, "404 application/json"},
		{"/.sitegen/manifest.json", json, "404 application/json"}, {"/%2Esitegen/manifest.json", json, "404 application/json"},
		{"/demo/..%2F.sitegen/manifest.json", json, "404 application/json"}, {"/_headers", "", "404 text/html"},
	}
	if base != "" {
		cases = append(cases, struct{ path, accept, want string }{".md", "", "index.md"})
	}
	for _, c := range cases {
		response, body := d.get(t, c.path, "Accept", c.accept)
		mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
		location, _ := url.PathUnescape(response.Header.Get("Location"))
		got := fmt.Sprint(response.StatusCode, " ", mediaType)
		if location != "" {
			got = fmt.Sprint(response.StatusCode, " ", strings.Replace(location, site.Path, base, 1))
		}
		file, err := os.ReadFile(filepath.Join(d.out, c.want))
		if err == nil && response.StatusCode == http.StatusOK && body == string(file) && response.Header.Get("Content-Type") == negotiate.ContentType(c.want) {
			continue
		}
		if got != c.want || response.StatusCode == http.StatusNotFound && !strings.Contains(strings.ToLower(body), "not found") {
			t.Errorf("%s with Accept: %s gives %s %.60q, want %s", c.path, c.accept, got, body, c.want)
		}
	}
}

func (d deployment) checkHeaders(t *testing.T) {
	themed, _ := filepath.Glob(filepath.Join(d.out, "_theme", "*.css"))
	for _, c := range []struct{ path, header, value, name, want string }{
		{"/guide/setup/", "Accept", "text/html", "Cache-Control", negotiate.CacheDefault},
		{"/guide/setup/", "Accept", "text/markdown", "Cache-Control", negotiate.CachePrivate},
		{"/guide/setup/", "Origin", "http://" + d.addr, "Access-Control-Allow-Origin", ""},
		{"/guide/setup/", "Accept-Encoding", "gzip", "Content-Encoding", "gzip"},
		{"/guide/setup.md", "User-Agent", "ChatGPT-User/1.0", "Content-Type", negotiate.Text.ContentType()},
		{"/guide/setup.md", "Accept", "*/*", "Cache-Control", negotiate.CacheDefault},
		{"/_theme/" + filepath.Base(themed[0]), "Accept", "*/*", "Cache-Control", negotiate.CacheImmutable},
		{"/logo.svg", "Accept", "*/*", "X-Content-Type-Options", "nosniff"},
		{"/nothing", "Accept", "*/*", "X-Content-Type-Options", "nosniff"},
		{"/nothing", "Range", "bytes=0-1", "Content-Range", ""},
	} {
		if response, _ := d.get(t, c.path, c.header, c.value); response.Header.Get(c.name) != c.want {
			t.Errorf("%s with %s: %s has %s: %s, want %q", c.path, c.header, c.value, c.name, response.Header.Get(c.name), c.want)
		}
	}
	if response, _ := d.get(t, "/guide/setup.json", "Origin", "http://"+d.addr); response.Header.Get("Access-Control-Allow-Origin") == "" {
		t.Error("a script may not read a twin")
	}
	first, _ := d.get(t, "/guide/setup/", "Accept", "text/markdown")
	again, _ := d.get(t, "/guide/setup/", "Accept", "text/markdown", "If-None-Match", first.Header.Get("Etag"))
	if again.StatusCode != http.StatusNotModified || !strings.HasPrefix(again.Header.Get("Vary"), "Accept,") {
		t.Errorf("a known ETag gives %s with Vary: %s", again.Status, again.Header.Get("Vary"))
	}
}
