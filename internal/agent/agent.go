// Package agent offers a site's six tools by GET, MCP and A2A.
//
// The tools are defined once, in tools.go, and every door and openapi.json is derived from that
// list. They read only a snapshot's published files, so a source folder and a built one answer
// alike. No tool needs a key, keeps state between calls, or sends a request.
package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"sitegen/internal/memo"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
)

// The paths of the doors.
const (
	apiPath        = "_api/"
	mcpPath        = "mcp"
	serverCardPath = "mcp/server-card"
	a2aPath        = "a2a"
	agentCardPath  = ".well-known/agent-card.json"
	catalogPath    = ".well-known/ai-catalog.json"
)

const jsonType, streamType, serverCardType = "application/json", "text/event-stream", "application/mcp-server-card+json"

// doorsVersion is the version of the tools. Sitegen's own would make every upgrade drift in the
// records of a site that measures its doors.
const doorsVersion = "1.0.0"

// Doors are the live doors of one snapshot.
type Doors struct {
	*library
	answers  *memo.Cache[[]byte] // of GET
	mcp, a2a func() http.Handler
}

// New returns the doors of a snapshot. It is cheap: work is put off until a door is used.
func New(snapshot *output.Snapshot) *Doors {
	d := &Doors{library: newLibrary(snapshot), answers: memo.New[[]byte](answerBudget)}
	d.mcp, d.a2a = sync.OnceValue(d.newMCP), sync.OnceValue(d.newA2A)
	return d
}

// Route returns the door at a path of the site (no sub-path, no leading slash), or nil. With readsPage
// the request would otherwise get a page, which keeps every address at which no door has an answer to it.
// A door sets its own CORS headers and answers HEAD itself; the caller guards a local preview and limits the body.
func (d *Doors) Route(path string, readsPage bool) http.Handler {
	if !readsPage {
		path = strings.TrimSuffix(path, "/") // some clients add one to an endpoint
	}
	switch withMCP := d.Index.MCP.Enabled; {
	case strings.HasPrefix(path, apiPath), path+"/" == apiPath:
		return readOnly(func(w http.ResponseWriter, r *http.Request) { d.serveAPI(w, r, path[min(len(path), len(apiPath)):]) })
	case path == mcpPath && withMCP:
		return d.mcpDoor()
	case path == serverCardPath && withMCP:
		return cardDoor(d, serverCardType, d.serverCard)
	case path == a2aPath && !readsPage:
		return methods{[]string{http.MethodPost, http.MethodOptions}, d.serveA2A}
	case path == agentCardPath:
		return cardDoor(d, jsonType, d.agentCard)
	case path == catalogPath:
		return cardDoor(d, jsonType, d.catalog)
	}
	return nil
}

// methods is a door that any origin may use, with the methods that it takes.
type methods struct {
	allowed []string
	serve   http.HandlerFunc
}

func readOnly(serve http.HandlerFunc) methods {
	return methods{[]string{http.MethodGet, http.MethodHead, http.MethodOptions}, serve}
}

func (m methods) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header["Access-Control-Allow-Origin"] = []string{"*"}
	if r.Method != http.MethodOptions && slices.Contains(m.allowed, r.Method) {
		m.serve(w, r)
		return
	}
	allowed := strings.Join(m.allowed, ", ")
	header.Set("Allow", allowed)
	if r.Method != http.MethodOptions {
		send(w, r, http.StatusMethodNotAllowed, jsonType, encode(failure{Error: "This address takes " + allowed + "."}))
		return
	}
	header.Set("Access-Control-Allow-Methods", allowed)
	// The wildcard does not cover Authorization, which some clients always send.
	header.Set("Access-Control-Allow-Headers", "Content-Type, Authorization, Mcp-Protocol-Version, Mcp-Method, Mcp-Name, Mcp-Session-Id, A2A-Version, *")
	header.Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
}

// cardDoor returns a door that gives a document made from the site's absolute address.
func cardDoor[T any](d *Doors, contentType string, document func(root string) T) http.Handler {
	return readOnly(func(w http.ResponseWriter, r *http.Request) {
		sendTagged(w, r, contentType, encode(document(d.root(r))))
	})
}

// root returns the site's address with its final slash. A site without one is where it was asked for.
func (d *Doors) root(r *http.Request) string {
	scheme := "http://"
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https://"
	}
	return cmp.Or(d.origin, scheme+r.Host) + d.base + "/"
}

// sendTagged answers 200, or 304 to a client that has the body.
func sendTagged(w http.ResponseWriter, r *http.Request, contentType string, body []byte) {
	tag := `"` + strconv.FormatUint(xxh3.Hash(body), 36) + `"`
	w.Header()["Etag"], w.Header()["Cache-Control"] = []string{tag}, []string{negotiate.CachePrivate}
	if known := r.Header.Get("If-None-Match"); known == "*" || strings.Contains(known, tag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	send(w, r, http.StatusOK, contentType, body)
}

// send states the length, so that a HEAD has the headers of its GET.
func send(w http.ResponseWriter, r *http.Request, status int, contentType string, body []byte) {
	w.Header()["Content-Type"], w.Header()["Content-Length"] = []string{contentType}, []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	if r.Method != http.MethodHead {
		_, _ = w.Write(body) // the client has gone
	}
}

func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // every value is of this package's making
	return out.Bytes()
}
