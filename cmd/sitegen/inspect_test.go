package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"sitegen/internal/inspect"
	"sitegen/internal/testenv"
)

const (
	everyRevision  = " (2026-07-28, 2025-11-25, 2025-06-18, 2025-03-26, 2024-11-05)"
	olderRevisions = " (2025-11-25, 2025-06-18, 2025-03-26, 2024-11-05)"
)

// An mcpPeer is an endpoint whose nature is known.
type mcpPeer struct {
	path     string
	handler  http.Handler
	verdict  string
	evidence string // a part of it
}

func sdkServer(t testing.TB, versions ...string) (*mcp.Server, func(*http.Request) *mcp.Server) {
	server := mcp.NewServer(&mcp.Implementation{Name: "peer", Version: "1"}, &mcp.ServerOptions{SupportedProtocolVersions: versions})
	mcp.AddTool(server, &mcp.Tool{Name: "never"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		t.Error("a tool was called")
		return nil, nil, nil
	})
	return server, func(*http.Request) *mcp.Server { return server }
}

func statelessPeer(t testing.TB, versions ...string) http.Handler {
	_, server := sdkServer(t, versions...)
	return mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: true})
}

// cannedPeer gives one answer to everything. A stream stays open.
func cannedPeer(status int, header, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		name, value, _ := strings.Cut(header, ": ")
		w.Header().Set(name, value)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		if value == "text/event-stream" {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}
}

// peerExcept lets odd answer the requests whose body holds text.
func peerExcept(text string, odd, usual http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		if strings.Contains(string(body), text) {
			odd.ServeHTTP(w, r)
		} else {
			usual.ServeHTTP(w, r)
		}
	}
}

func servePeers(t testing.TB, peers []mcpPeer) string {
	mux := http.NewServeMux()
	for _, peer := range peers {
		mux.Handle(peer.path, peer.handler)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func checkPeers(t *testing.T, origin, timeout string, peers []mcpPeer) {
	command := exec.Command("sitegen", "inspect", "mcp", "--json", "--timeout", timeout)
	for _, peer := range peers {
		command.Args = append(command.Args, origin+peer.path)
	}
	out, err := command.Output()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != len(peers) {
		t.Fatalf("%v: %s", err, out)
	}
	for i, peer := range peers {
		var report inspect.Report
		if err := json.Unmarshal([]byte(lines[i]), &report); err != nil {
			t.Fatal(err)
		}
		evidence := strings.Join(report.Evidence, "\n")
		if report.URL != origin+peer.path || report.Verdict() != peer.verdict || !strings.Contains(evidence, peer.evidence) {
			t.Errorf("%s is %s, want %s with %q in:\n%s", report.URL, report.Verdict(), peer.verdict, peer.evidence, evidence)
		}
	}
}

func TestInspectMCPTellsGoServersAndMocksApart(t *testing.T) {
	t.Parallel()
	const asJSON, asStream = "Content-Type: application/json", "Content-Type: text/event-stream"
	stateful, sessions := sdkServer(t)
	_, legacy := sdkServer(t)
	old, locked := statelessPeer(t, "2025-03-26"), cannedPeer(401, "WWW-Authenticate: Bearer", "")
	bearer := auth.RequireBearerToken(nil, &auth.RequireBearerTokenOptions{ResourceMetadataURL: "http://127.0.0.1/meta"})
	elsewhere := servePeers(t, []mcpPeer{{path: "/", handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a request went to another origin")
	})}})
	refusal := `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"no","data":{"supported":["2025-03-26"]}}}`
	peers := []mcpPeer{
		{"/sse", statelessPeer(t), "streamable-http, POST only" + everyRevision, "POST tools/list: 200 text/event-stream, a result"},
		{"/sessions", mcp.NewStreamableHTTPHandler(sessions, nil), "streamable-http, with sessions" + olderRevisions, "DELETE the session: 204"},
		{"/newest", statelessPeer(t, "2026-07-28"), "streamable-http, POST only (2026-07-28)", ""},
		{"/older", old, "streamable-http, POST only (2025-03-26)", "error -32022"},
		{"/mcp", mcp.NewSSEHandler(legacy, nil), "http+sse, with sessions (2024-11-05)", "on the stream: the result of initialize"},
		{"/crashes", peerExcept("discover", cannedPeer(500, asJSON, ""), old), "streamable-http, POST only (2025-03-26)", "500"},
		{"/no-counter-offer", peerExcept(`"protocolVersion":"2025-11-25"`, cannedPeer(200, asJSON, refusal), old), "streamable-http, POST only (2025-03-26)", "-32602"},
		{"/moved", http.RedirectHandler("/sse", http.StatusTemporaryRedirect), "streamable-http, POST only" + everyRevision, ""},
		{"/bearer", bearer(old), "auth-required", "resource_metadata http://127.0.0.1/meta"},
		{"/scope", cannedPeer(403, `WWW-Authenticate: Bearer error="insufficient_scope"`, ""), "auth-required", "unconfirmed"},
		{"/locked-list", peerExcept("tools/list", locked, old), "auth-required, POST only (2025-03-26)", ""},
		{"/foreign", cannedPeer(200, asStream, "event: endpoint\ndata: "+elsewhere+"/\n\n"), "http+sse, with sessions", "is not followed"},
		{"/html", cannedPeer(200, "Content-Type: text/html", "<!doctype html>"), "not-mcp", "a mismatch"},
		{"/json", cannedPeer(200, asJSON, `{"ok":true}`), "not-mcp", "a mismatch"},
		{"/any-result", cannedPeer(200, asJSON, `{"jsonrpc":"2.0","id":1,"result":{}}`), "not-mcp", ""},
		{"/a2a", a2asrv.NewJSONRPCHandler(a2asrv.NewHandler(nil)), "not-mcp", "error -32601"},
		{"/gone/sse", http.NotFoundHandler(), "not-mcp", "404"},
		{"/busy", cannedPeer(429, "Retry-After: 1", ""), "inconclusive", "429"},
		{"/forbidden", cannedPeer(403, asJSON, "{}"), "inconclusive", "403"},
		{"/away", http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect), "inconclusive", "redirects to " + elsewhere},
		{"/login", http.RedirectHandler("/html", http.StatusFound), "inconclusive", "redirects to /html"},
	}
	checkPeers(t, servePeers(t, peers), "1m", peers)
	for range stateful.Sessions() {
		t.Error("a session was left open")
	}
}

func TestInspectMCPGivesUpOnServersThatHang(t *testing.T) {
	t.Parallel()
	peers := []mcpPeer{
		{"/hangs", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}), "unreachable", "no answer in time"},
		{"/silent", cannedPeer(200, "Content-Type: text/event-stream", ": wait\n\n"), "inconclusive", "then no answer in time"},
		{"/buffered", peerExcept("jsonrpc", http.NotFoundHandler(), cannedPeer(200, "Content-Type: text/event-stream", "")), "inconclusive", "then no answer in time"},
		{"/ticker", peerExcept("jsonrpc", http.NotFoundHandler(), cannedPeer(200, "Content-Type: text/event-stream", "data: 1\n\n")), "not-mcp", "no endpoint event"},
	}
	checkPeers(t, servePeers(t, peers), "1s", peers)
}

func TestInspectMCPTellsTypeScriptServersApart(t *testing.T) {
	t.Parallel()
	node := exec.CommandContext(t.Context(), testenv.Peer(t, "node"), "testdata/inspectmcp/servers.mjs", testenv.NodeModule(t, "@modelcontextprotocol/sdk"))
	out, _ := node.StdoutPipe()
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() })
	origin, _ := bufio.NewReader(out).ReadString('\n')
	checkPeers(t, strings.TrimSpace(origin), "1m", []mcpPeer{
		{path: "/stateless", verdict: "streamable-http (2025-11-25)"},
		{path: "/sessions", verdict: "streamable-http, with sessions (2025-11-25)", evidence: "DELETE the session: 200"},
		{path: "/events", verdict: "http+sse, with sessions (2024-11-05)", evidence: "GET for a stream: 200 text/event-stream, an endpoint event"},
		{path: "/any-method", verdict: "http+sse, with sessions (2024-11-05)", evidence: "POST server/discover: 200 text/event-stream, an endpoint event"},
	})
}

func TestInspectMCPBoundsItsRequestsToAnOrigin(t *testing.T) {
	t.Parallel()
	var running atomic.Int32
	origin := servePeers(t, []mcpPeer{{path: "/", handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if running.Add(1) > 8 {
			t.Error("more than 8 requests at a time")
		}
		time.Sleep(time.Millisecond)
		running.Add(-1)
		http.NotFound(w, r)
	})}})
	peers := make([]mcpPeer, 500)
	for i := range peers {
		peers[i] = mcpPeer{path: fmt.Sprint("/", i), verdict: "not-mcp"}
	}
	checkPeers(t, origin, "1m", peers)
}

func TestInspectMCPScripts(t *testing.T) {
	origin := servePeers(t, []mcpPeer{{path: "/mcp", handler: statelessPeer(t, "2026-07-28")}})
	closed := httptest.NewServer(nil)
	closed.Close()
	runScripts(t, "inspectmcp", scriptCommands{
		// "peers FILE" sets $PEER and $CLOSED, and saves the file with them expanded, a BOM and CRLF.
		"peers": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Setenv("PEER", origin)
			ts.Setenv("CLOSED", closed.URL)
			list := strings.NewReplacer("$PEER", origin, "$CLOSED", closed.URL, "\n", "\r\n").Replace(ts.ReadFile(args[0]))
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("\uFEFF"+list), 0o666))
		},
	})
}
