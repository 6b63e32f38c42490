package curl

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"sitegen/internal/diag"
	"sitegen/internal/wire"
)

// UserAgent is sent where curl would send its own. It names no version, so an echo of it never drifts.
const UserAgent = "curl/8 (sitegen)"

const expectAbove = 1 << 20

// A Hop is one request of a command: the first, or one that a redirect leads to.
type Hop struct {
	wire.Request
	command  *Command
	values   Values
	first    string // the origin that credentials are meant for
	user     string
	fromJar  string
	bodyless bool
}

// Request returns the command's first request. Variables without a value stay symbols.
func (c *Command) Request(values Values) (*Hop, error) {
	u, user, err := c.address(values)
	if err != nil {
		return nil, err
	}
	return c.hop(Hop{values: values, first: u.Origin(), user: cmp.Or(values.Expand(c.user), user)}, u)
}

// WithCookies returns the request with a jar's cookies, which go before those that are typed.
func (h *Hop) WithCookies(list string) (*Hop, error) {
	if list == h.fromJar {
		return h, nil
	}
	next := *h
	next.fromJar = list
	return h.command.hop(next, h.URL)
}

// Redirected returns the request that -L makes next, or nil if the answer is the last.
func (h *Hop) Redirected(status int, header wire.Header) (*Hop, error) {
	c, locations := h.command, header.Values("location")
	if !c.Follow || status/100 != 3 || cmp.Or(locations...) == "" {
		return nil, nil
	}
	u, err := c.resolve(h.URL, cmp.Or(locations...))
	if err != nil {
		return nil, err
	}
	next := *h
	if c.upload != nil {
		next.bodyless = next.bodyless || status == http.StatusSeeOther
	} else if status >= 301 && status <= 303 && !slices.Contains(c.keepPost, status) {
		next.bodyless = true
	}
	return c.hop(next, u)
}

func (c *Command) hop(h Hop, u wire.URL) (*Hop, error) {
	h.command = c
	h.Request = wire.Request{Method: http.MethodGet, URL: u, Protocol: c.protocol, Insecure: c.insecure, Roots: c.roots, Decode: c.compressed}
	typed := h.typedHeaders()
	contentType := ""
	switch {
	case c.head:
		h.Method = http.MethodHead
	case h.bodyless:
	case c.upload != nil:
		h.Method, h.Body = http.MethodPut, []byte(c.upload.text)
	case c.form != nil:
		body, boundary := multipart(c.form, h.values)
		h.Method, h.Body = http.MethodPost, []byte(body)
		contentType = cmp.Or(typed.Get("content-type"), "multipart/form-data") + "; boundary=" + boundary
		typed = without(typed, "content-type")
	case c.data != nil && !c.get:
		h.Method, h.Body, contentType = http.MethodPost, []byte(join(c.data, h.values)), "application/x-www-form-urlencoded"
	}
	h.Method = cmp.Or(h.values.Expand(c.method), h.Method)
	h.writeHeader(typed, contentType)
	return &h, h.check()
}

// typedHeaders returns the -H lines that go to this hop. One with no value removes a default.
func (h *Hop) typedHeaders() wire.Header {
	var typed wire.Header
	for _, line := range h.command.headers {
		typed = append(typed, h.values.Expand(line))
	}
	for _, name := range []string{"Content-Type", "Accept"} {
		if h.command.json && !names(typed, name) {
			typed = append(typed, name+": application/json")
		}
	}
	if h.URL.Origin() != h.first {
		typed = without(typed, "authorization", "cookie", "host")
	}
	return typed
}

func names(typed wire.Header, name string) bool {
	return typed.Has(name) || slices.ContainsFunc(typed, func(line string) bool { return strings.EqualFold(line, name+";") })
}

func without(header wire.Header, unwanted ...string) wire.Header {
	return slices.DeleteFunc(header, func(line string) bool {
		name, _ := wire.Split(line)
		return slices.Contains(unwanted, name)
	})
}

// writeHeader puts the lines in curl's order.
func (h *Hop) writeHeader(typed wire.Header, contentType string) {
	c := h.command
	add := func(name, value string) {
		if value != "" && !names(typed, name) {
			h.Header = append(h.Header, name+": "+value)
		}
	}
	addIf := func(wanted bool, name, value string) {
		if wanted {
			add(name, value)
		}
	}
	add("Host", h.URL.Host)
	if i := slices.IndexFunc(typed, func(line string) bool { return wire.Header{line}.Get("host") != "" }); i >= 0 {
		h.Header = append(h.Header, "Host"+typed[i][len("host"):])
	}
	trusted := h.URL.Origin() == h.first
	addIf(trusted && c.bearer != "", "Authorization", "Bearer "+h.values.Expand(c.bearer))
	addIf(trusted && c.bearer == "" && h.user != "", "Authorization", wire.Basic(h.user))
	addIf(c.byteRange != "" && h.Body == nil, "Range", "bytes="+h.values.Expand(c.byteRange))
	add("User-Agent", h.values.Expand(*cmp.Or(c.agent, new(UserAgent))))
	add("Accept", "*/*")
	addIf(c.compressed, "Accept-Encoding", wire.Codings)
	add("Referer", h.values.Expand(*cmp.Or(c.referer, new(""))))
	cookies := h.fromJar
	if trusted && c.cookies != nil {
		cookies = strings.TrimPrefix(cookies+"; "+h.values.Expand(strings.Join(c.cookies, "; ")), "; ")
	}
	add("Cookie", cookies)
	for _, line := range without(slices.Clone(typed), "host") {
		if name, empty := strings.CutSuffix(line, ";"); empty && !strings.ContainsAny(name, ":;") {
			h.Header = append(h.Header, name+":")
		} else if name, value := wire.Split(line); name != "" && value != "" {
			h.Header = append(h.Header, line)
		}
	}
	addIf(h.Body != nil && !h.Header.Has("transfer-encoding"), "Content-Length", strconv.Itoa(len(h.Body)))
	add("Content-Type", contentType)
	addIf(len(h.Body) > expectAbove, "Expect", "100-continue")
}

// check refuses a request that a service could read as two, which would get round the grants.
func (h *Hop) check() error {
	if !httpguts.ValidHeaderFieldName(h.Method) {
		return diag.Wrong("", "the method is not a single word")
	}
	for _, line := range h.Header {
		name, _, _ := strings.Cut(line, ":")
		if strings.ContainsAny(line, "\r\n\x00") || !httpguts.ValidHeaderFieldName(name) {
			return diag.Wrong("", "the header %.40q holds a line break or has no valid name", Readable(name))
		}
	}
	length, coding := h.Header.Get("content-length"), h.Header.Get("transfer-encoding")
	unknown := len(h.values) < len(h.command.Variables) && Symbols(length+string(h.Body)) != nil
	switch {
	case coding != "" && (!strings.EqualFold(coding, "chunked") || length != "" || h.Body == nil):
		return diag.Wrong("", "transfer-encoding can only be chunked, with a body and without content-length")
	case coding == "" && cmp.Or(length, "0") != strconv.Itoa(len(h.Body)) && !unknown:
		return diag.Wrong("leave the header out", "content-length is not the body's length, %d", len(h.Body))
	}
	return nil
}

// Typed returns the header lines that the author chose, for a table. "accept:" is a removed default.
func (h *Hop) Typed() wire.Header {
	typed := slices.DeleteFunc(slices.Clone(h.Header), func(line string) bool {
		name, value := wire.Split(line)
		isDefault := name == "host" || name == "content-length" || name == "expect" || name == "accept" ||
			name == "user-agent" && value == UserAgent || name == "content-type"
		return isDefault && !names(h.typedHeaders(), name)
	})
	for _, name := range []string{"accept", "user-agent"} {
		if !h.Header.Has(name) {
			typed = append(typed, name+":")
		}
	}
	return typed
}
