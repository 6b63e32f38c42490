package wire

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/zlib"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

func parse(t *testing.T, address string) URL {
	t.Helper()
	u, _, err := ParseURL(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// Nothing is dialled here: control is what the dialer asks once it has resolved a name.
func TestAddressPolicy(t *testing.T) {
	for host, refused := range map[string]bool{
		"169.254.169.254": true, "169.254.0.1": true, "[fe80::1]": true, "[::ffff:169.254.169.254]": true, "[64:ff9b::a9fe:a9fe]": true,
		"[fd00:ec2::254]": true, "100.100.100.200": true, "224.0.0.1": true,
		"127.0.0.1": false, "[::1]": false, "10.0.0.1": false, "192.0.2.1": false, "[2001:db8::1]": false,
	} {
		if got := errors.Is(control("tcp", host+":80", nil), ErrRefused); got != refused {
			t.Errorf("%s once resolved: refused is %v", host, got)
		}
		if got := errors.Is(parse(t, "http://"+host).Check(), ErrRefused); got != refused {
			t.Errorf("%s as typed: refused is %v", host, got)
		}
	}
	for _, host := range []string{"2852039166", "0xa9fea9fe", "0251.0376.0251.0376", "169.254.43518", "169.254.169.254.", "[fe80::1%25eth0]"} {
		if parse(t, "http://"+host).Check() == nil {
			t.Errorf("%s is not refused", host)
		}
	}
	for host, loopback := range map[string]bool{
		"LOCALHOST:1": true, "api.localhost": true, "127.1.2.3": true, "[::1]": true,
		"localhost.acme.test": false, "notlocalhost": false, "127.0.0.1.acme.test": false, "127.0.0.1@acme.test": false, "0.0.0.0": false,
	} {
		if parse(t, "http://"+host).Loopback() != loopback {
			t.Errorf("%s: loopback is not %v", host, loopback)
		}
	}
}

func fetch(t *testing.T, c *Client, r Request) (*Response, string, error) {
	t.Helper()
	r.Method, r.Header = http.MethodGet, Header{"Host: " + r.URL.Host}
	response, err := c.Send(t.Context(), &r)
	if err != nil {
		return nil, "", err
	}
	defer response.Close()
	body, err := io.ReadAll(response.Body)
	return response, string(body), err
}

// canned answers every request with the same bytes.
func canned(t *testing.T, answer string) URL {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(conn, answer)
		conn.Close()
	}))
	t.Cleanup(server.Close)
	return parse(t, server.URL)
}

func TestAnswerIsReadAsItCame(t *testing.T) {
	u := canned(t, "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 Fine\r\nETag: x\r\nPragma: no-cache\r\nx-long: a\r\n b\r\n"+
		"Transfer-Encoding: chunked\r\nConnection: close\r\n\r\n2\r\nhi\r\n1\r\n!\r\n0\r\nTrailer: 1\r\n\r\n")
	response, body, err := fetch(t, &Client{}, Request{URL: u})
	want := Header{"ETag: x", "Pragma: no-cache", "x-long: a b", "Transfer-Encoding: chunked", "Connection: close"}
	if err != nil || response.Reason != "Fine" || !slices.Equal(response.Header, want) || body != "hi!" {
		t.Errorf("got %+v, %q, %v", response, body, err)
	}
}

func TestCodings(t *testing.T) {
	for _, c := range []struct {
		name string
		pack func(io.Writer) io.WriteCloser
	}{
		{"br", func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) }},
		{"zstd", func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z }},
		{"deflate", func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }},
		{"deflate", func(w io.Writer) io.WriteCloser { z, _ := flate.NewWriter(w, 1); return z }},
	} {
		var packed bytes.Buffer
		packer := c.pack(&packed)
		fmt.Fprint(packer, "hello")
		packer.Close()
		u := canned(t, "HTTP/1.0 200 OK\r\nContent-Encoding: "+c.name+"\r\n\r\n"+packed.String())
		if _, body, err := fetch(t, &Client{}, Request{URL: u, Decode: true}); body != "hello" || err != nil {
			t.Errorf("%s: got %q, %v", c.name, body, err)
		}
		if _, body, _ := fetch(t, &Client{}, Request{URL: u}); body != packed.String() {
			t.Errorf("%s was decoded unasked", c.name)
		}
	}
}

func secureServer(t *testing.T) (*httptest.Server, *x509.CertPool) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto, r.UserAgent()) }))
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	return server, roots
}

func TestTLS(t *testing.T) {
	server, roots := secureServer(t)
	u := parse(t, server.URL)
	for _, c := range []struct {
		request Request
		want    string
	}{
		{Request{URL: u, Roots: roots}, "HTTP/1.1"},
		{Request{URL: u, Insecure: true}, "HTTP/1.1"},
		{Request{URL: u, Roots: roots, Protocol: HTTP2}, "HTTP/2.0"},
		{Request{URL: u}, ""},
		{Request{URL: u, Protocol: HTTP2}, ""},
	} {
		if _, body, err := fetch(t, &Client{}, c.request); body != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c.request, body, err)
		}
	}
}

func TestProxyVariables(t *testing.T) {
	server, roots := secureServer(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			fmt.Fprint(w, r.RequestURI, " ", r.Header.Get("Proxy-Authorization"))
			return
		}
		// Every tunnel ends at the test's own server.
		far, _ := net.Dial("tcp", server.Listener.Addr().String())
		near, _, _ := http.NewResponseController(w).Hijack()
		defer far.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go io.Copy(near, far) //nolint:errcheck // it ends with the tunnel
		_, _ = io.Copy(far, near)
	}))
	defer proxy.Close()
	env := map[string]string{"http_proxy": strings.Replace(proxy.URL, "//", "//a:b@", 1), "ALL_PROXY": proxy.URL, "no_proxy": "direct.invalid"}
	client := NewClient(func(name string) string { return env[name] })
	client.resolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no DNS in tests") }}

	for want, r := range map[string]Request{
		"http://example.com/a?b Basic YTpi": {URL: parse(t, "http://example.com/a?b")},
		"HTTP/1.1":                          {URL: parse(t, "https://example.com/"), Roots: roots},
		"HTTP/2.0":                          {URL: parse(t, "https://example.com/"), Roots: roots, Protocol: HTTP2},
	} {
		if _, body, err := fetch(t, client, r); body != want {
			t.Errorf("got %q, %v; want %q", body, err, want)
		}
	}
	for _, address := range []string{"http://direct.invalid", "http://127.0.0.1:1", "http://api.localhost"} {
		if via, err := client.proxyFor(t.Context(), parse(t, address)); via != nil || err != nil {
			t.Errorf("%s goes through %v, %v", address, via, err)
		}
	}
	if _, err := client.proxyFor(t.Context(), parse(t, "http://169.254.169.254")); !errors.Is(err, ErrRefused) {
		t.Errorf("a proxy would be asked for a link-local address: %v", err)
	}
}

func TestConfinedClientStaysAtItsOrigin(t *testing.T) {
	other := canned(t, "HTTP/1.1 204 No Content\r\n\r\n")
	own := canned(t, "HTTP/1.1 302 Found\r\nLocation: "+other.String()+"\r\n\r\n")
	response, err := new(Client).Confined(own, "").Get(own.String())
	if err == nil {
		response.Body.Close()
		t.Error("the redirect to another origin was followed")
	}
}

func FuzzReadHead(f *testing.F) {
	f.Add("HTTP/1.1 200 OK\r\nContent-Length: 2\r\na: b\r\n c\r\n\r\nhi")
	f.Add("HTTP/1.0 404\nTransfer-Encoding: chunked\n\n1\r\na\r\n0\r\n\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		in := bufio.NewReader(strings.NewReader(text))
		response, err := readHead(in)
		if err != nil {
			return
		}
		if response.Status < 100 || response.Status > 999 || slices.ContainsFunc(response.Header, func(line string) bool { return !strings.Contains(line, ":") || strings.Contains(line, "\n") }) {
			t.Errorf("accepted %+v", response)
		}
		if body, err := unframe(in, response); err == nil {
			_, _ = io.Copy(io.Discard, body)
		}
	})
}
