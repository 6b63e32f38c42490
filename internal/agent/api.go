package agent

import (
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"sitegen/twins"
)

// How many bytes of answers are kept, and what keeping one costs besides its body.
const answerBudget, entryCost = 4 << 20, 200

// A failure is the body of any answer that is not a success.
type failure struct {
	Error string `json:"error"`
	Usage string `json:"usage,omitempty" jsonschema:"how to call properly"`
}

type toolList struct {
	Tools []listedTool `json:"tools"`
}

type listedTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Usage       string `json:"usage"`
}

// serveAPI runs the named tool, or lists the tools for no name.
func (d *Doors) serveAPI(w http.ResponseWriter, r *http.Request, name string) {
	if name == "" {
		var list toolList
		for _, t := range d.tools {
			list.Tools = append(list.Tools, listedTool{t.name, t.description, d.usage(t)})
		}
		sendTagged(w, r, jsonType, encode(list))
		return
	}
	t, err := d.findTool(strings.TrimSuffix(name, "/"))
	if err != nil {
		send(w, r, statusOf(err), jsonType, encode(failure{err.Error(), "GET " + d.url(apiPath) + " lists the tools."}))
		return
	}
	body, err := d.answers.Get(t.name+"?"+r.URL.RawQuery, func() ([]byte, int, error) {
		given, err := url.ParseQuery(strings.ReplaceAll(r.URL.RawQuery, ";", "%3B"))
		if err != nil {
			return nil, 0, refuse(http.StatusBadRequest, "The query cannot be read: %v.", err)
		}
		result, err := t.call(d.library, given)
		body := encode(result)
		return body, cap(body) + entryCost, err
	})
	if err != nil {
		send(w, r, statusOf(err), jsonType, encode(failure{err.Error(), d.usage(t)}))
		return
	}
	sendTagged(w, r, jsonType, body)
}

func (d *Doors) usage(t tool) string {
	first := t.params[0].name
	return "GET " + d.url(apiPath+t.name) + "?" + first + "=" + strings.ToUpper(first) + " with " + t.usage()
}

// Operations describes the live doors for openapi.json.
func Operations(withMCP bool) []twins.Operation {
	var all []twins.Operation
	for _, t := range tools() {
		all = append(all, twins.Operation{
			ID: t.name, Path: apiPath + t.name, Summary: t.description,
			Query: t.inputSchema(), Result: t.result, Failure: reflect.TypeFor[failure](),
		})
	}
	all = append(all,
		twins.Operation{ID: "tools", Path: apiPath, Summary: "How to call each tool.", Result: reflect.TypeFor[toolList]()},
		twins.Operation{ID: "a2a", Path: a2aPath, Summary: "The same tools by A2A 1.0 or 0.3.", JSONRPC: true},
		twins.Operation{ID: "agentCard", Path: agentCardPath, Summary: "The A2A agent card.", MediaType: jsonType},
		twins.Operation{ID: "catalog", Path: catalogPath, Summary: "Where the cards are.", Result: reflect.TypeFor[catalog]()})
	if withMCP {
		all = append(all,
			twins.Operation{ID: "mcp", Path: mcpPath, Summary: "The same tools by MCP, over Streamable HTTP with no session.", JSONRPC: true},
			twins.Operation{ID: "serverCard", Path: serverCardPath, Summary: "The MCP server card.", MediaType: serverCardType, Result: reflect.TypeFor[serverCard]()})
	}
	return all
}
