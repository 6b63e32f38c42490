package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sitegen/internal/config"
)

const (
	modern          = "2026-07-28" // the first revision without a handshake
	newestHandshake = "2025-11-25"
	lastSSE         = "2024-11-05"

	requestID     = "1"
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	initialized   = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)

func request(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":{%s}}`, requestID, method, params)
}

func initializeRequest(version string) string {
	return request("initialize", fmt.Sprintf(`"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"sitegen-inspect","version":"1"}`, version))
}

// call posts one request to the endpoint and notes the answer. An endpoint event is followed.
// The exchange is closed, and nil if nothing answered.
func (in *inspection) call(ctx context.Context, method string, header http.Header, body string) (*exchange, message, error) {
	label := "POST " + method
	x, err := in.send(ctx, label, http.MethodPost, in.URL, header, body)
	if err != nil {
		return nil, message{}, err
	}
	defer x.close()
	in.conclude(x.class())
	m, err := x.read()
	switch {
	case err != nil:
		in.conclude(Inconclusive)
		in.note("%s: %s, then %s", label, x, reason(err))
	case m.endpoint != "":
		in.followEndpoint(ctx, label, x, m.endpoint)
	case m.Error != nil:
		in.note("%s: %s, error %d", label, x, m.Error.Code)
	case m.Result != nil:
		in.note("%s: %s, a result", label, x)
	case x.StatusCode/100 == 2:
		in.note("%s: %s, a mismatch: no readable JSON-RPC", label, x)
	default:
		in.note("%s: %s", label, x)
	}
	return x, m, nil
}

// discover asks in the way of 2026-07-28, and reports whether there is more to learn.
func (in *inspection) discover(ctx context.Context) bool {
	const method = "server/discover"
	meta := fmt.Sprintf(`"_meta":{%q:%q,%q:{}}`, mcp.MetaKeyProtocolVersion, modern, mcp.MetaKeyClientCapabilities)
	_, m, err := in.call(ctx, method, http.Header{versionHeader: {modern}, "Mcp-Method": {method}}, request(method, meta))
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return false
	}
	var result struct{ SupportedVersions []string }
	_ = json.Unmarshal(m.Result, &result) // another shape lists none
	listed := revisions(result.SupportedVersions)
	if m.Error != nil {
		switch m.Error.Code {
		case mcp.CodeUnsupportedProtocolVersion:
			listed = m.supported()
		case mcp.CodeHeaderMismatch, mcp.CodeMissingRequiredClientCapabilities:
			in.conclude(Inconclusive)
		}
	}
	if len(listed) > 0 {
		in.conclude(StreamableHTTP)
		in.Versions = listed
	}
	return !in.finishedSSE()
}

// A session is a handshake that the endpoint accepted.
type session struct {
	version string
	header  http.Header
	list    string // a method that it says it has, and that changes nothing
}

// initialize asks in the way of the revisions with a handshake, and returns nil if that fails.
func (in *inspection) initialize(ctx context.Context, version string) *session {
	x, m, _ := in.call(ctx, "initialize", nil, initializeRequest(version))
	s := m.session()
	if s == nil {
		// Some servers refuse a newer revision instead of making a counter-offer.
		if older := slices.DeleteFunc(m.supported(), func(v string) bool { return v >= version }); len(older) > 0 && version == newestHandshake {
			return in.initialize(ctx, slices.Max(older))
		}
		return nil
	}
	if id := x.Header.Get(sessionHeader); id != "" {
		in.Sessions = true
		s.header.Set(sessionHeader, id)
	}
	return s
}

// confirm uses a session as a client would, and ends it.
func (in *inspection) confirm(ctx context.Context, s *session) {
	in.conclude(StreamableHTTP)
	in.tell(ctx, "POST notifications/initialized", http.MethodPost, in.URL, s.header, initialized)
	x, m, _ := in.call(ctx, s.list, s.header, request(s.list, ""))
	if m.Result != nil || len(in.Versions) == 0 {
		in.Versions = append(in.Versions, s.version)
	}
	if x != nil && x.class() == AuthRequired {
		in.Transport = AuthRequired
	}
	in.listen(ctx, s.header)
	if in.Sessions {
		in.tell(context.WithoutCancel(ctx), "DELETE the session", http.MethodDelete, in.URL, s.header, "")
	}
}

// tell sends a request whose body does not matter, and returns the closed exchange or nil.
func (in *inspection) tell(ctx context.Context, label, method, address string, header http.Header, body string) *exchange {
	x, err := in.send(ctx, label, method, address, header, body)
	if err == nil {
		x.close()
		in.note("%s: %s", label, x)
	}
	return x
}

// listen asks for a stream. That of Streamable HTTP may stay silent for ever, so it is not read.
func (in *inspection) listen(ctx context.Context, header http.Header) {
	const label = "GET for a stream"
	x, err := in.send(ctx, label, http.MethodGet, in.URL, header, "")
	if err != nil {
		return
	}
	defer x.close()
	in.conclude(x.class())
	if len(in.Versions) > 0 && in.Transport != HTTPSSE {
		in.PostOnly = x.StatusCode == http.StatusMethodNotAllowed
	} else if x.mediaType == eventStream {
		switch m, err := x.read(); {
		case m.endpoint != "":
			in.followEndpoint(ctx, label, x, m.endpoint)
		case err != nil && x.events == 0: // as HTTP+SSE is behind a proxy that buffers
			in.conclude(Inconclusive)
			in.note("%s: %s, then %s", label, x, reason(err))
		default:
			in.note("%s: %s, no endpoint event", label, x)
		}
		return
	}
	in.note("%s: %s", label, x)
}

// followEndpoint makes the handshake of HTTP+SSE, whose replies come on the stream that is open.
func (in *inspection) followEndpoint(ctx context.Context, label string, stream *exchange, endpoint string) {
	in.conclude(HTTPSSE)
	in.Sessions = true
	from := stream.Request.URL
	to, err := from.Parse(endpoint)
	if err != nil || config.Origin(to) != config.Origin(from) {
		in.note("%s: %s, an endpoint event that leads to another origin and is not followed", label, stream)
		return
	}
	in.note("%s: %s, an endpoint event", label, stream)
	x := in.tell(ctx, "POST initialize to that endpoint", http.MethodPost, to.String(), nil, initializeRequest(lastSSE))
	if x == nil || x.StatusCode/100 != 2 {
		if x != nil && x.class() == AuthRequired {
			in.Transport = AuthRequired
		}
		return
	}
	m, _ := stream.read()
	s := m.session()
	if s == nil {
		in.note("on the stream: no result of initialize")
		return
	}
	in.note("on the stream: the result of initialize")
	in.Versions = append(in.Versions, s.version)
	in.tell(ctx, "POST notifications/initialized to that endpoint", http.MethodPost, to.String(), nil, initialized)
}

func (in *inspection) finishedSSE() bool { return in.Transport == HTTPSSE && len(in.Versions) > 0 }

// session reads the result of initialize, and returns nil for anything else.
func (m message) session() *session {
	var result struct {
		ProtocolVersion string
		ServerInfo      *struct{}
		Capabilities    map[string]json.RawMessage
	}
	if json.Unmarshal(m.Result, &result) != nil || result.ServerInfo == nil || !isRevision(result.ProtocolVersion) {
		return nil
	}
	s := &session{version: result.ProtocolVersion, header: http.Header{versionHeader: {result.ProtocolVersion}}, list: "ping"}
	for _, feature := range []string{"prompts", "resources", "tools"} {
		if result.Capabilities[feature] != nil {
			s.list = feature + "/list"
		}
	}
	return s
}

// supported returns the revisions that a refusal offers instead.
func (m message) supported() []string {
	var data struct{ Supported []string }
	if m.Error == nil || json.Unmarshal(m.Error.Data, &data) != nil {
		return nil
	}
	return revisions(data.Supported)
}

func revisions(listed []string) []string {
	return slices.DeleteFunc(listed, func(v string) bool { return !isRevision(v) })
}

func isRevision(version string) bool {
	_, err := time.Parse(time.DateOnly, version)
	return err == nil
}
