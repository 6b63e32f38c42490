// Package inspect tells from outside which MCP transport an endpoint speaks.
//
// It goes by answers alone, never by the address. It calls no tool, ends any session that it
// starts, and bounds the time and the bytes of every request.
package inspect

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"sitegen/internal/config"
)

// A Transport is what an endpoint turned out to be.
type Transport string

// The transports, and the reasons why none was found.
const (
	StreamableHTTP Transport = "streamable-http"
	HTTPSSE        Transport = "http+sse"
	AuthRequired   Transport = "auth-required"
	NotMCP         Transport = "not-mcp"
	Inconclusive   Transport = "inconclusive"
	Unreachable    Transport = "unreachable"
)

// Transports returns every class, the most telling first.
func Transports() []Transport {
	return []Transport{StreamableHTTP, HTTPSSE, AuthRequired, Inconclusive, NotMCP, Unreachable}
}

// DefaultTimeout bounds each request of a client that has no timeout of its own.
const DefaultTimeout = 5 * time.Second

// A Report says what one endpoint speaks. It holds no time or session id, so an unchanged
// endpoint gives an equal report.
type Report struct {
	URL       string    `json:"url"`
	Transport Transport `json:"transport"`
	Versions  []string  `json:"versions"`  // the revisions it listed or agreed to, newest first
	PostOnly  bool      `json:"post_only"` // Streamable HTTP that refuses a GET with 405
	Sessions  bool      `json:"sessions"`  // calls are tied to a session id or to a stream
	Evidence  []string  `json:"evidence"`  // a line for each request, in order
}

// Verdict says in one line what the report came to.
func (r Report) Verdict() string {
	verdict := string(r.Transport)
	if r.PostOnly {
		verdict += ", POST only"
	}
	if r.Sessions {
		verdict += ", with sessions"
	}
	if len(r.Versions) > 0 {
		verdict += " (" + strings.Join(r.Versions, ", ") + ")"
	}
	return verdict
}

// An inspection gathers the report of one endpoint.
type inspection struct {
	Report
	client *http.Client
}

// MCP inspects the endpoint at url. Every request goes through client, whose Timeout bounds each.
func MCP(ctx context.Context, client *http.Client, url string) Report {
	bounded := *client
	bounded.Timeout = cmp.Or(client.Timeout, DefaultTimeout)
	bounded.CheckRedirect = keepRequest(client.CheckRedirect)
	in := &inspection{Report{URL: url, Transport: Unreachable, Versions: []string{}}, &bounded}

	if in.discover(ctx) {
		if session := in.initialize(ctx, newestHandshake); session != nil {
			in.confirm(ctx, session)
		} else if !in.finishedSSE() {
			in.listen(ctx, nil)
		}
	}
	slices.Sort(in.Versions)
	in.Versions = slices.Compact(in.Versions)
	slices.Reverse(in.Versions)
	return in.Report
}

// conclude takes a class unless a more telling one has been shown.
func (in *inspection) conclude(class Transport) {
	if order := Transports(); slices.Index(order, class) < slices.Index(order, in.Transport) {
		in.Transport = class
	}
}

func (in *inspection) note(format string, args ...any) {
	in.Evidence = append(in.Evidence, fmt.Sprintf(format, args...))
}

// keepRequest stops at a redirect to another origin, and at one that would turn a POST into a GET,
// which no client survives.
func keepRequest(next func(*http.Request, []*http.Request) error) func(*http.Request, []*http.Request) error {
	return func(req *http.Request, via []*http.Request) error {
		if req.Method != via[0].Method || config.Origin(req.URL) != config.Origin(via[0].URL) || len(via) > 5 {
			return http.ErrUseLastResponse
		}
		if next == nil {
			return nil
		}
		return next(req, via)
	}
}
