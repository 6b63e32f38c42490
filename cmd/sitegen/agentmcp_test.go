package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sitegen/internal/config"
	"sitegen/internal/testenv"
)

func TestMCPEndpointAnswersEachMethod(t *testing.T) {
	t.Parallel()
	const card, stream = `"supportedProtocolVersions":["2026-07-28"`, "\nretry: 86400000\n\n"
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	const unknown = `{"jsonrpc":"2.0","id":1,"method":"no/such","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
	rows := []struct {
		method, headers, body string
		status                int
		holds                 string
	}{
		{"POST", "Accept: application/json", list, 200, `"name":"measurements"`},
		{"POST", "Mcp-Protocol-Version: 2026-07-28\nMcp-Method: no/such", unknown, 404, "-32601"},
		{"POST", "", `{"jsonrpc":"2.0","method":"notifications/initialized"}`, 202, ""},
		{"POST", "", `{"jsonrpc":"2.0","id":"a","method":"no/such"}`, 200, `"id":"a","error":{"code":-32601`},
		{"POST", "", `{"jsonrpc":`, 400, `"id":null,"error":{"code":-32700`},
		{"POST", "Content-Type: text/plain", list, 415, `"id":1,"error":{"code":-32600`},
		{"POST", "", "[" + list + "]", 200, `[{"jsonrpc":"2.0","id":1,"result"`},
		{"POST", "", "[" + strings.Repeat(list+",", 50) + list + "]", 400, "limit of 50"},
		{"POST", "Origin: https://evil.example", list, 403, "local preview"},
		{"GET", "", "", 200, card},
		{"GET", "Accept: */*", "", 200, card},
		{"GET", "Accept: application/json, text/event-stream;q=0.9", "", 200, card},
		{"GET", "Accept: text/event-stream;q=0", "", 200, card},
		{"GET", "Accept: text/event-stream", "", 200, stream},
		{"GET", "Accept: application/json, Text/Event-Stream", "", 200, stream},
		{"DELETE", "", "", 204, ""},
		{"OPTIONS", "Origin: http://localhost:1", "", 204, ""},
		{"PUT", "", "", 405, ""},
	}
	for setting, allow := range map[string]string{"false": "GET, HEAD, POST, DELETE, OPTIONS", "true": "POST, OPTIONS"} {
		site := serveForTest(t, agentSite(t, "[mcp]\npost_only = "+setting)).url
		for _, row := range rows {
			if !strings.Contains(allow, row.method) {
				row.status, row.holds = 405, ""
			}
			headers := strings.Split(strings.TrimSpace("Content-Type: application/json\n"+row.headers), "\n")
			got := askDoor(t, row.method, site+"/mcp", row.body, headers...)
			if got.status != row.status || !strings.Contains(got.body, row.holds) || got.status == 405 && got.header.Get("Allow") != allow ||
				row.method == "OPTIONS" && got.header.Get("Access-Control-Allow-Methods") != allow {
				t.Errorf("post_only = %s, %v gives %v", setting, row, got)
			}
			alike := map[string]doorAnswer{"the channel's copy": askDoor(t, row.method, site+"/c/listing/mcp", row.body, headers...)}
			if row.method == "GET" {
				head := askDoor(t, "HEAD", site+"/mcp", "", headers...)
				head.body += got.body
				alike["HEAD"] = head
			}
			for name, other := range alike {
				if diff := cmp.Diff(got, other, cmp.AllowUnexported(doorAnswer{})); diff != "" {
					t.Errorf("post_only = %s, %v differs from %s:\n%s", setting, row, name, diff)
				}
			}
		}
	}
}

func TestMCPStreamSpellsOutACallThatWorks(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	for _, versions := range []string{"[]", "['2026-07-28']"} {
		site := serveForTest(t, agentSite(t, "[mcp]\nversions = "+versions)).url
		_, arguments, _ := strings.Cut(askDoor(t, "GET", site+"/mcp", "", "Accept: text/event-stream").body, ": curl ")
		out, err := exec.Command("sh", "-c", "curl -s "+strings.Split(arguments, "\n")[0]).Output()
		if !strings.Contains(string(out), `"name":"search"`) {
			t.Errorf("%s gives %s, %v", arguments, out, err)
		}
	}
}

func TestMCPWithTheGoClient(t *testing.T) {
	t.Parallel()
	for _, version := range config.MCPVersions() {
		site := serveForTest(t, agentSite(t, "[mcp]\nversions = ['"+version+"']")).url
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: site + "/mcp"}, nil)
		if err != nil {
			t.Fatal(version, err)
		}
		tools, err := session.ListTools(t.Context(), nil)
		if err != nil || len(tools.Tools) != 6 || session.InitializeResult().ProtocolVersion != version {
			t.Fatal(version, err, tools)
		}
		for _, call := range []struct {
			tool      string
			arguments map[string]any
			holds     string
			fails     bool
		}{
			{"search", map[string]any{"q": "retries", "limit": 1}, "/guide/setup/#proxy", false},
			{"read", map[string]any{"path": "guide/setup/#proxy"}, "## Proxy\n\nIt retries.\n", false},
			{"read", map[string]any{"path": "long"}, "call read again with offset", false},
			{"list", nil, `"title":"Home"`, false},
			{"read", map[string]any{"path": []int{1}}, "Its arguments: path (required)", true},
		} {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: call.tool, Arguments: call.arguments})
			if err != nil || result.IsError != call.fails || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, call.holds) {
				t.Errorf("%s: %v gives %v, %v", version, call, result, err)
			}
		}
		resource, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: site + "/guide/setup.md"})
		if err != nil || resource.Contents[0].Text != askDoor(t, "GET", site+"/guide/setup.md", "").body {
			t.Errorf("%s: the resource is %v, %v", version, resource, err)
		}
		session.Close()
	}
}

func TestMCPWithTheTypeScriptClient(t *testing.T) {
	t.Parallel()
	node, sdk := testenv.Peer(t, "node"), testenv.NodeModule(t, "@modelcontextprotocol/sdk")
	const want = "changes ok\nlist ok\nmeasurements ok\noutline ok\nread ok\nsearch ok\ntext/markdown title: Setup\n"
	for _, config := range []string{"", "[mcp]\npost_only = true"} {
		out, err := exec.Command(node, "testdata/agent/client.mjs", sdk, serveForTest(t, agentSite(t, config)).url+"/mcp").CombinedOutput()
		if string(out) != want {
			t.Errorf("%v:\n%s", err, out)
		}
	}
}

// The other scenarios need tools and resources of the suite's own.
func TestMCPConformance(t *testing.T) {
	t.Parallel()
	node, suite := testenv.Peer(t, "node"), testenv.NodeModule(t, ".bin/conformance")
	endpoint := serveForTest(t, agentSite(t, "")).url + "/mcp"
	const either = "tools-list resources-list dns-rebinding-protection "
	for version, scenarios := range map[string]string{
		"2025-11-25": either + "server-initialize ping",
		"2026-07-28": either + "caching http-header-validation sep-2164-resource-not-found server-sse-multiple-streams",
	} {
		for scenario := range strings.FieldsSeq(scenarios) {
			run := exec.Command(node, suite, "server", "--url", endpoint, "--scenario", scenario, "--spec-version", version)
			run.Dir = t.TempDir()
			if out, err := run.CombinedOutput(); err != nil || !strings.Contains(string(out), " 0 failed") {
				t.Errorf("%s under %s: %v\n%s", scenario, version, err, out)
			}
		}
	}
}

func TestA2AWithTheGoClient(t *testing.T) {
	t.Parallel()
	card, err := agentcard.DefaultResolver.Resolve(t.Context(), serveForTest(t, agentSite(t, "")).url)
	if err != nil || len(card.Skills) != 6 {
		t.Fatal(card, err)
	}
	client, err := a2aclient.NewFromCard(t.Context(), card)
	if err != nil {
		t.Fatal(err)
	}
	for want, part := range map[string]*a2a.Part{
		"/guide/setup/#proxy": a2a.NewTextPart("How many retries are there?"),
		"## Proxy\n":          a2a.NewDataPart(map[string]any{"skill": "read", "path": "guide/setup"}),
		`"id":"proxy"`:        a2a.NewTextPart(`{"skill": "outline", "path": "guide/setup"}`),
		"read needs path":     a2a.NewDataPart(map[string]any{"skill": "read"}),
	} {
		var got string
		if reply, err := client.SendMessage(t.Context(), &a2a.SendMessageRequest{Message: a2a.NewMessage(a2a.MessageRoleUser, part)}); err != nil {
			got = err.Error()
		} else {
			got = reply.(*a2a.Message).Parts[0].Text()
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
