package agent

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sitegen/internal/config"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
	"sitegen/twins"
)

const instructions = "Call search to find a section, then read with its url to get it as Markdown."

// mcpDoor answers all but POST itself, since the SDK refuses the rest with 405.
func (d *Doors) mcpDoor() http.Handler {
	allowed := []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodDelete, http.MethodOptions}
	if d.Index.MCP.PostOnly {
		allowed = []string{http.MethodPost, http.MethodOptions}
	}
	return methods{allowed, func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodPost:
			d.postMCP(w, r)
		case http.MethodDelete:
			w.WriteHeader(http.StatusNoContent) // there is no session to end
		default:
			d.introduce(w, r)
		}
	}}
}

// introduce answers a GET with the card, or with a stream that has nothing to send.
func (d *Doors) introduce(w http.ResponseWriter, r *http.Request) {
	w.Header().Add("Vary", "Accept")
	accept := strings.ToLower(strings.Join(r.Header.Values("Accept"), ","))
	stream := negotiate.Quality(accept, streamType)
	if !strings.Contains(accept, streamType) || stream == 0 || stream < negotiate.Quality(accept, jsonType) {
		sendTagged(w, r, jsonType, encode(d.serverCard(d.root(r))))
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	// Without a long retry, clients reconnect every second, or give up on the whole connection.
	send(w, r, http.StatusOK, streamType, fmt.Appendf(nil,
		": This MCP server keeps no session and pushes nothing, so this stream ends here.\n: Every call is a POST. A first one:\n: %s\nretry: 86400000\n\n",
		d.firstCall(d.root(r)+mcpPath)))
}

// firstCall returns a curl command that lists the tools, in the simplest revision that is served.
func (d *Doors) firstCall(endpoint string) string {
	const modern = "2026-07-28"
	versions := d.versions()
	command := "curl '" + strings.ReplaceAll(endpoint, "'", "%27") + "'"
	if i := slices.IndexFunc(versions, func(v string) bool { return v < modern }); i >= 0 {
		return fmt.Sprintf(`%s -H 'mcp-protocol-version: %s' --json '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'`, command, versions[i])
	}
	return fmt.Sprintf(`%s -H 'mcp-protocol-version: %s' -H 'mcp-method: tools/list' --json '{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{%q:%q,%q:{}}}}'`,
		command, modern, mcp.MetaKeyProtocolVersion, modern, mcp.MetaKeyClientCapabilities)
}

// versions returns the revisions that are served, newest first.
func (d *Doors) versions() []string {
	chosen := d.Index.MCP.Versions
	return slices.DeleteFunc(config.MCPVersions(), func(v string) bool { return len(chosen) > 0 && !slices.Contains(chosen, v) })
}

func (d *Doors) newMCP() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: d.name(), Title: d.Index.Title, Version: doorsVersion}, &mcp.ServerOptions{
		Instructions:              d.description() + " " + instructions,
		SupportedProtocolVersions: d.versions(),
		// With listChanged off, subscriptions/listen ends at once and holds no connection.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
	})
	for _, t := range d.tools {
		server.AddTool(t.forMCP(), func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text, data, err := t.answer(d.library, request.Params.Arguments)
			if err != nil {
				text = err.Error()
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, StructuredContent: data, IsError: err != nil}, nil
		})
	}
	for page := range d.Index.Listed {
		d.addResource(server, page)
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true,
		// The SDK's check would refuse a reverse proxy on this machine. The server guards previews itself.
		DisableLocalhostProtection: true,
	})
}

// answer is callJSON for a model: a passage as bare Markdown, anything else as JSON and as data.
func (t tool) answer(l *library, object []byte) (text string, data any, err error) {
	result, err := t.callJSON(l, object)
	if err != nil {
		return "", nil, err
	}
	if p, ok := result.(passage); ok {
		return p.text(), nil, nil
	}
	return strings.TrimSpace(string(encode(result))), result, nil
}

func (t tool) forMCP() *mcp.Tool {
	described := &mcp.Tool{
		Name: t.name, Description: t.description, InputSchema: t.inputSchema(),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
	if t.result != reflect.TypeFor[passage]() {
		described.OutputSchema = twins.Schema(t.result)
	}
	return described
}

func (d *Doors) addResource(server *mcp.Server, page *output.Page) {
	uri := d.url(page.Markdown)
	if d.origin == "" {
		uri = "docs://site" + uri // a resource's address is absolute even where the site's is not
	}
	resource := &mcp.Resource{URI: uri, Name: page.Markdown, Title: page.Title, Description: page.Description, MIMEType: negotiate.Markdown.MediaType()}
	server.AddResource(resource, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		text, err := d.Read(page.Markdown)
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: string(text)}}}, err
	})
}
