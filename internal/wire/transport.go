package wire

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// transport returns a net/http transport that connects as r would.
func (c *Client) transport(r *Request) *http.Transport {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(r.Protocol != HTTP2Only)
	protocols.SetHTTP2(r.Protocol != HTTP1)
	protocols.SetUnencryptedHTTP2(r.Protocol == HTTP2Only)
	return &http.Transport{
		Proxy: func(sent *http.Request) (*url.URL, error) {
			return c.proxyFor(sent.Context(), URL{Scheme: sent.URL.Scheme, Host: sent.URL.Host})
		},
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := c.dial(ctx, network, address)
			if err != nil {
				return nil, &ConnectError{err}
			}
			return conn, nil
		},
		TLSClientConfig: r.tlsConfig(), Protocols: protocols,
		DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: maxHead,
	}
}

func (c *Client) sendHTTP2(ctx context.Context, r *Request) (*Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL.Origin(), bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	request.URL, request.Host, request.Header = r.URL.HTTP(), r.Header.Get("host"), r.Header.HTTP()
	request.Header.Set("User-Agent", r.Header.Get("user-agent")) // empty keeps net/http from adding its own
	answer, err := c.transport(r).RoundTrip(request)             //nolint:bodyclose // Response.Close does
	if err != nil {
		return nil, err
	}
	response := &Response{Protocol: "HTTP/2", Status: answer.StatusCode, Body: answer.Body, close: func() { answer.Body.Close() }}
	if answer.ProtoMajor == 1 {
		response.Protocol = answer.Proto
		_, response.Reason, _ = strings.Cut(answer.Status, " ")
	}
	for _, name := range slices.Sorted(maps.Keys(answer.Header)) {
		for _, value := range answer.Header[name] {
			response.Header = append(response.Header, strings.ToLower(name)+": "+value)
		}
	}
	return response, nil
}

// Confined returns a net/http client that obeys the address policy and reaches one origin only.
// Via is as in a Request.
func (c *Client) Confined(origin URL, via string) *http.Client {
	return &http.Client{Transport: confined{origin.Origin(), via, c.transport(&Request{})}}
}

type confined struct {
	origin, via string
	next        http.RoundTripper
}

func (c confined) RoundTrip(r *http.Request) (*http.Response, error) {
	if to, _, err := ParseURL(r.URL.String()); err != nil || to.Origin() != c.origin {
		return nil, fmt.Errorf("%s is not at %s", r.URL.Redacted(), c.origin)
	}
	sent := r
	if c.via != "" {
		sent = r.Clone(r.Context())
		sent.Host, sent.URL.Scheme, sent.URL.Host = r.URL.Host, "http", c.via
	}
	response, err := c.next.RoundTrip(sent)
	if err == nil {
		response.Request = r
	}
	return response, err
}
