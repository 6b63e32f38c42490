package wire

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

// A Client sends requests under the address policy. The zero value uses no proxy.
type Client struct {
	proxy    func(*url.URL) (*url.URL, error)
	resolver *net.Resolver
}

// NewClient returns a client that obeys curl's proxy variables, except for loopback addresses.
func NewClient(getenv func(string) string) *Client {
	all := cmp.Or(getenv("all_proxy"), getenv("ALL_PROXY"))
	config := httpproxy.Config{
		HTTPProxy:  cmp.Or(getenv("http_proxy"), all),
		HTTPSProxy: cmp.Or(getenv("https_proxy"), getenv("HTTPS_PROXY"), all),
		NoProxy:    cmp.Or(getenv("no_proxy"), getenv("NO_PROXY")),
	}
	return &Client{proxy: config.ProxyFunc()}
}

// A ConnectError is a failure that came before any byte of the request was sent.
type ConnectError struct{ Err error }

func (e *ConnectError) Error() string { return e.Err.Error() }
func (e *ConnectError) Unwrap() error { return e.Err }

// dial opens a TCP connection. As in curl, localhost is this machine and no resolver is asked.
func (c *Client) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Control: control, Resolver: c.resolver, KeepAlive: -1}
	host, port, _ := net.SplitHostPort(address)
	if !isLocalhost(host) {
		return dialer.DialContext(ctx, network, address)
	}
	conn, err := dialer.DialContext(ctx, network, "127.0.0.1:"+port)
	if err != nil {
		if conn, err := dialer.DialContext(ctx, network, "[::1]:"+port); err == nil {
			return conn, nil
		}
	}
	return conn, err
}

// proxyFor returns the proxy that a request goes through, or nil, once its host has passed the policy.
func (c *Client) proxyFor(ctx context.Context, u URL) (*url.URL, error) {
	if u.Loopback() {
		return nil, nil
	}
	if err := u.Check(); err != nil || c.proxy == nil {
		return nil, err
	}
	via, err := c.proxy(u.HTTP())
	if via == nil {
		return nil, err
	}
	// The proxy resolves the name, and may be alone in being able to. Check what can be seen from here.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	addrs, _ := c.resolver.LookupNetIP(ctx, "ip", u.hostname())
	for _, addr := range addrs {
		if err := checkAddr(addr); err != nil {
			return nil, err
		}
	}
	return via, nil
}

// connect returns a connection for the request, and the head to write on it.
func (c *Client) connect(ctx context.Context, r *Request) (conn net.Conn, head []byte, err error) {
	head = r.head(r.URL.Target)
	if r.Via != "" {
		conn, err = c.dial(ctx, "tcp", r.Via)
		return conn, head, err
	}
	via, err := c.proxyFor(ctx, r.URL)
	switch {
	case err != nil:
	case via == nil:
		conn, err = c.dial(ctx, "tcp", r.URL.hostPort())
	case via.Scheme != "http" && via.Scheme != "https":
		var socks proxy.Dialer
		if socks, err = proxy.FromURL(via, proxy.Direct); err == nil {
			conn, err = socks.(proxy.ContextDialer).DialContext(ctx, "tcp", r.URL.hostPort())
		}
	case r.URL.Scheme == "http":
		conn, err = c.dialProxy(ctx, via)
		head = r.head(r.URL.String(), proxyHeader(via)...)
	default:
		conn, err = c.tunnel(ctx, via, r.URL.hostPort())
	}
	if err == nil && r.URL.Scheme == "https" {
		config := r.tlsConfig()
		config.ServerName, config.NextProtos = r.URL.hostname(), []string{"http/1.1"}
		conn, err = handshake(ctx, conn, config)
	}
	return conn, head, err
}

func (r *Request) tlsConfig() *tls.Config {
	return &tls.Config{RootCAs: r.Roots, InsecureSkipVerify: r.Insecure}
}

func handshake(ctx context.Context, conn net.Conn, config *tls.Config) (net.Conn, error) {
	secure := tls.Client(conn, config)
	if err := secure.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, err
	}
	return secure, nil
}

func (c *Client) dialProxy(ctx context.Context, via *url.URL) (net.Conn, error) {
	conn, err := c.dial(ctx, "tcp", URL{Scheme: via.Scheme, Host: via.Host}.hostPort())
	if err != nil || via.Scheme == "http" {
		return conn, err
	}
	return handshake(ctx, conn, &tls.Config{ServerName: via.Hostname()})
}

func (c *Client) tunnel(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	conn, err := c.dialProxy(ctx, via)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	connect := Request{Method: "CONNECT", Header: Header{"Host: " + address}}
	_, _ = conn.Write(connect.head(address, proxyHeader(via)...)) // a failure shows in the read
	answer, err := readHead(bufio.NewReader(conn))
	if err == nil && answer.Status/100 != 2 {
		err = fmt.Errorf("the proxy answered %d", answer.Status)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func proxyHeader(via *url.URL) Header {
	header := Header{"Proxy-Connection: Keep-Alive"}
	if via.User != nil {
		password, _ := via.User.Password()
		header = append(header, "Proxy-Authorization: "+Basic(via.User.Username()+":"+password))
	}
	return header
}

// Basic returns the authorization for "user:password".
func Basic(credentials string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(credentials))
}
