package inspect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/tmaxmax/go-sse"

	"sitegen/internal/version"
)

const (
	maxBody     = 8 << 20
	eventStream = "text/event-stream"
)

// An exchange is a response that is still open.
type exchange struct {
	*http.Response
	mediaType string
	nextEvent func() (sse.Event, error, bool)
	stop      func()
	events    int // read so far
}

// send makes one request. It notes, under label, why there is no answer if there is none.
func (in *inspection) send(ctx context.Context, label, method, address string, header http.Header, body string) (*exchange, error) {
	req, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	var resp *http.Response
	if err == nil {
		if header != nil {
			req.Header = header.Clone()
		}
		req.Header.Set("User-Agent", "sitegen/"+version.String())
		req.Header.Set("Accept", eventStream)
		if method == http.MethodPost {
			req.Header.Set("Accept", "application/json, "+eventStream)
			req.Header.Set("Content-Type", "application/json")
		}
		resp, err = in.client.Do(req) //nolint:bodyclose // exchange.close does
	}
	if err != nil {
		in.note("%s: %s", label, reason(err))
		return nil, err
	}
	x := &exchange{Response: resp}
	x.mediaType, _, _ = mime.ParseMediaType(resp.Header.Get("Content-Type"))
	x.nextEvent, x.stop = iter.Pull2(sse.Read(io.LimitReader(resp.Body, maxBody), &sse.ReadConfig{MaxEventSize: maxBody}))
	return x, nil
}

func (x *exchange) close() {
	x.stop()
	x.Body.Close()
}

// String gives the status with what explains it.
func (x *exchange) String() string {
	text := strings.TrimSpace(fmt.Sprintf("%d %s", x.StatusCode, clip(x.mediaType)))
	if to := x.Header.Get("Location"); to != "" && x.StatusCode/100 == 3 {
		text += ", redirects to " + clip(strings.Split(to, "?")[0])
	}
	if challenge, ok := x.bearer(); ok {
		text += ", Bearer challenge with resource_metadata " + cmp.Or(clip(challenge.Params["resource_metadata"]), "missing, so MCP is unconfirmed")
	}
	return text
}

func (x *exchange) bearer() (oauthex.Challenge, bool) {
	challenges, _ := oauthex.ParseWWWAuthenticate(x.Header.Values("WWW-Authenticate"))
	for _, challenge := range challenges {
		if strings.EqualFold(challenge.Scheme, "bearer") {
			return challenge, true
		}
	}
	return oauthex.Challenge{}, false
}

// class is what the status alone shows.
func (x *exchange) class() Transport {
	_, bearer := x.bearer()
	switch status := x.StatusCode; {
	case status == http.StatusUnauthorized, status == http.StatusForbidden && bearer:
		return AuthRequired
	case status == http.StatusForbidden, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout,
		status >= 500 && status != http.StatusNotImplemented, status/100 == 3:
		return Inconclusive
	}
	return NotMCP
}

// A message is what a response came to: a JSON-RPC reply, an endpoint event, or neither.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  json.RawMessage `json:"result"`
	Error   *jsonrpc.Error  `json:"error"`

	endpoint string
}

// read returns the reply to a request, or an endpoint event. It does not wait for the end of
// the body. A body with neither gives the zero message; the error is for one that broke off.
func (x *exchange) read() (message, error) {
	if x.mediaType != eventStream {
		return decode(io.LimitReader(x.Body, maxBody))
	}
	for {
		event, err, ok := x.nextEvent()
		if !ok || err != nil {
			return message{}, err
		}
		x.events++
		if event.Type == "endpoint" && x.StatusCode == http.StatusOK {
			return message{endpoint: strings.TrimSpace(event.Data)}, nil
		}
		if m, _ := decode(strings.NewReader(event.Data)); m.Version != "" {
			return m, nil
		}
	}
}

func decode(r io.Reader) (message, error) {
	var m message
	if err := json.NewDecoder(r).Decode(&m); timedOut(err) {
		return message{}, err
	}
	if m.Version == "2.0" && (m.Error != nil || m.Result != nil && string(m.ID) == requestID) {
		return m, nil
	}
	return message{}, nil
}

func timedOut(err error) bool {
	netErr, ok := errors.AsType[net.Error](err)
	return ok && netErr.Timeout()
}

// reason words a failure without the ports and addresses that change from run to run.
func reason(err error) string {
	if timedOut(err) {
		return "no answer in time"
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot resolve " + dns.Name
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err.Error()
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err.Error()
	}
	return err.Error()
}

// clip shortens text that came from the endpoint.
func clip(text string) string { return fmt.Sprintf("%.200s", strings.Join(strings.Fields(text), " ")) }
