// Package wire sends a request byte for byte on a fresh connection, and reads the answer as it came.
//
// net/http adds, drops and reorders headers in both directions, so HTTP/1.1 is written and parsed
// here. Every connection goes through one dialer, which holds the address policy.
package wire

import (
	"bytes"
	"crypto/x509"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// A Header is a message's header lines as they are on the wire, without their line ends.
type Header []string

// Split returns a header line's name in lower case, and its value.
func Split(line string) (name, value string) {
	name, value, _ = strings.Cut(line, ":")
	return strings.ToLower(strings.TrimSpace(name)), strings.Trim(value, " \t")
}

// Values returns the value of each line with that name.
func (h Header) Values(name string) (values []string) {
	for _, line := range h {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(key, name) {
			values = append(values, strings.Trim(value, " \t"))
		}
	}
	return values
}

// Get returns the values with that name as one list.
func (h Header) Get(name string) string { return strings.Join(h.Values(name), ", ") }

// Members returns the words of a header that is a list of them, such as Allow.
func (h Header) Members(name string) []string {
	return strings.Fields(strings.ReplaceAll(h.Get(name), ",", " "))
}

// Has reports whether a line has that name.
func (h Header) Has(name string) bool { return h.Values(name) != nil }

// MediaType returns the content type in lower case, without parameters.
func (h Header) MediaType() string {
	mediaType, _, _ := strings.Cut(h.Get("content-type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// Map returns what Get would for each lower-case name.
func (h Header) Map() map[string]string {
	all := make(map[string]string, len(h))
	for _, line := range h {
		name, value := Split(line)
		if earlier, repeated := all[name]; repeated {
			value = earlier + ", " + value
		}
		all[name] = value
	}
	return all
}

// HTTP returns the header in net/http's form.
func (h Header) HTTP() http.Header {
	header := http.Header{}
	for _, line := range h {
		header.Add(Split(line))
	}
	return header
}

// A Protocol is the HTTP version that a request asks for.
type Protocol int

// The protocols.
const (
	HTTP1     Protocol = iota
	HTTP2              // where TLS negotiates it
	HTTP2Only          // in the clear too
)

// A Request is all that is sent: nothing is added to its header.
type Request struct {
	Method string
	URL    URL
	Header Header
	Body   []byte

	Protocol Protocol
	Insecure bool           // accept any certificate
	Roots    *x509.CertPool // nil for the system's
	Decode   bool           // undo the answer's content coding
	Via      string         // a listener of this process that stands in for the URL's host, without TLS
}

// Safe reports whether the request only reads. A header that asks for another method counts as that method.
func (r *Request) Safe() bool {
	methods := slices.Concat([]string{r.Method},
		r.Header.Values("x-http-method-override"), r.Header.Values("x-http-method"), r.Header.Values("x-method-override"))
	return !slices.ContainsFunc(methods, func(method string) bool {
		return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
	})
}

// head returns the request line and the header.
func (r *Request) head(target string, more ...string) []byte {
	var out bytes.Buffer
	out.WriteString(r.Method + " " + target + " HTTP/1.1\r\n")
	for _, line := range slices.Concat(r.Header, more) {
		out.WriteString(line + "\r\n")
	}
	out.WriteString("\r\n")
	return out.Bytes()
}

// framedBody returns the body in the framing that the header announces.
func (r *Request) framedBody() []byte {
	switch {
	case !r.Header.Has("transfer-encoding"):
		return r.Body
	case len(r.Body) == 0:
		return []byte("0\r\n\r\n")
	}
	return fmt.Appendf(nil, "%x\r\n%s\r\n0\r\n\r\n", len(r.Body), r.Body)
}
