package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sitegen/twins"
)

// serveDoors builds copies of electron, serves them on the first core, and returns the address and the folder.
func (b *bench) serveDoors(copies int) (site, out string) {
	address, out := freeAddress(), b.dir()
	site = "http://" + address
	b.run(b.sitegen(), "build", filepath.Join(b.corpus("electron", copies), "sitegen"), "--out", out, "--host", "sitegen", "--url", site)
	b.start(site+"/healthz", "taskset", "-c", "0", b.sitegen(), "serve", out, "--addr", address, "--log", "off")
	return site, out
}

func listings(out string) []twins.Listing {
	var all twins.Documents
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(out, "documents.json"))), &all))
	return all.Documents
}

// wrkScript returns the arguments that make wrk run a Lua script.
func (b *bench) wrkScript(lua, address string) []string {
	script := filepath.Join(b.dir(), "script.lua")
	check(os.WriteFile(script, []byte(lua), 0o666))
	return []string{"-s", script, address}
}

// Search asks in turn for each title, and the start of each description. A second q, which is
// ignored, keeps every request out of the cache of answers.
func (b *bench) Search() {
	site, out := b.serveDoors(34)
	pages := listings(out)
	var paths strings.Builder
	for _, page := range pages[:300] {
		words := strings.Fields(page.Description + " it")
		for _, query := range []string{page.Title, strings.Join(words[:min(3, len(words))], " ")} {
			fmt.Fprintf(&paths, "%q,", "/_api/search?q="+url.QueryEscape(query))
		}
	}
	searches := b.wrkScript(`paths, n = {`+paths.String()+`}, 0
		function request() n = n + 1; return wrk.format(nil, paths[n % #paths + 1] .. "&q=" .. n) end`, site)
	plain, search := b.wrk(pages[len(pages)/2].URL), b.wrk(searches...)
	b.row(fmt.Sprintf("search on %d pages", len(pages)), fmt.Sprintf("%.0f a second", search), fmt.Sprintf("a plain page, %.0f", plain), search/plain, "0.1")
}

// MCP calls read, beside a server made of the SDK alone that returns the same text.
func (b *bench) MCP() {
	site, out := b.serveDoors(1)
	pages := listings(out)
	page := pages[slices.IndexFunc(pages, func(p twins.Listing) bool { return p.Title == "Context Isolation" })]
	bare := httptest.NewServer(bareMCP(string(must(os.ReadFile(filepath.Join(out, strings.TrimPrefix(page.Twins.Markdown, site)))))))
	defer bare.Close()

	// The bare server runs in this process, which is put on the same one core for the while.
	pid := fmt.Sprint(os.Getpid())
	cores := strings.Fields(b.run("taskset", "-p", pid))
	b.run("taskset", "-apc", "0", pid)
	defer b.run("taskset", "-ap", cores[len(cores)-1], pid)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))

	call := fmt.Sprintf(`wrk.method = "POST"
		wrk.headers = {["Content-Type"] = "application/json", Accept = "application/json, text/event-stream", ["Mcp-Protocol-Version"] = "2025-11-25"}
		wrk.body = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","arguments":{"path":%q}}}'`, page.URL)
	var ours, theirs float64
	for range 3 {
		ours, theirs = max(ours, b.wrk(b.wrkScript(call, site+"/mcp")...)), max(theirs, b.wrk(b.wrkScript(call, bare.URL)...))
	}
	b.row("MCP `tools/call` of `read`", fmt.Sprintf("%.0f a second", ours), fmt.Sprintf("a bare go-sdk tool, %.0f", theirs), ours/theirs, "0.9")
}

// Inspect classifies 2,000 MCP endpoints, beside a curl that only asks each for its server card.
func (b *bench) Inspect() {
	site, _ := b.serveDoors(1)
	urls := make([]string, 2000)
	for i := range urls {
		urls[i] = fmt.Sprintf("%s/c/listing%d/mcp", site, i)
	}
	best := fastest(2,
		func() { b.run(b.sitegen(), append([]string{"inspect", "mcp"}, urls...)...) },
		func() { b.curlLoop(urls) })
	b.row("`inspect mcp`, 2,000 endpoints", milliseconds(best[0]), "a shell loop of curl "+milliseconds(best[1]), ratio(best[1], best[0]), "")
}

func bareMCP(text string) http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "bare"}, nil)
	tool := &mcp.Tool{Name: "read", InputSchema: json.RawMessage(`{"type":"object"}`)}
	server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}
