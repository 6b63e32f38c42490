package wire

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// A URL is an address split where a request splits it. Target is sent as it is, escaped or not.
type URL struct {
	Scheme string // "http" or "https"
	Host   string // with a port unless it is the scheme's own
	Target string // the path and the query
}

// ParseURL splits an absolute address, and drops its fragment. The userinfo may be nil.
func ParseURL(address string) (URL, *url.Userinfo, error) {
	address, _, _ = strings.Cut(address, "#")
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" {
		return URL{}, nil, errors.New("only http and https addresses can be measured")
	}
	if strings.ContainsFunc(rest, func(r rune) bool { return r <= ' ' || r == 0x7f }) {
		return URL{}, nil, errors.New("an address cannot hold a space or a control character; write a space as %20")
	}
	end := strings.IndexAny(rest+"/", "/?")
	authority, err := url.Parse("//" + rest[:end])
	if err != nil || authority.Hostname() == "" {
		return URL{}, nil, errors.New("the address has no valid host")
	}
	host := authority.Hostname()
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	} else if strings.ContainsFunc(host, func(r rune) bool { return r > 0x7f }) {
		if host, err = idna.Lookup.ToASCII(host); err != nil {
			return URL{}, nil, fmt.Errorf("the address has no valid host: %w", err)
		}
	}
	port, err := strconv.ParseUint(cmp.Or(authority.Port(), defaultPort(scheme)), 10, 16)
	if err != nil {
		return URL{}, nil, errors.New("the address has no valid port")
	}
	if port := strconv.Itoa(int(port)); port != defaultPort(scheme) {
		host += ":" + port
	}
	return URL{Scheme: scheme, Host: host, Target: "/" + strings.TrimPrefix(rest[end:], "/")}, authority.User, nil
}

func defaultPort(scheme string) string {
	if scheme == "https" {
		return "443"
	}
	return "80"
}

// Origin returns the scheme, host and port in one spelling.
func (u URL) Origin() string { return u.Scheme + "://" + strings.ToLower(u.Host) }

func (u URL) String() string { return u.Scheme + "://" + u.Host + u.Target }

// Path returns the target without its query.
func (u URL) Path() string {
	path, _, _ := strings.Cut(u.Target, "?")
	return path
}

// HTTP returns the address in net/url's form.
func (u URL) HTTP() *url.URL {
	path, query, _ := strings.Cut(u.Target, "?")
	plain, err := url.PathUnescape(path)
	if err != nil {
		plain = path
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: plain, RawPath: path, RawQuery: query}
}

// Loopback reports whether the host is this machine, whatever any resolver says.
func (u URL) Loopback() bool {
	addr, err := netip.ParseAddr(u.hostname())
	return err == nil && addr.IsLoopback() || isLocalhost(u.hostname())
}

func isLocalhost(name string) bool { return strings.HasSuffix("."+strings.ToLower(name), ".localhost") }

func (u URL) hostname() string { return (&url.URL{Host: u.Host}).Hostname() }

func (u URL) hostPort() string {
	return net.JoinHostPort(u.hostname(), cmp.Or((&url.URL{Host: u.Host}).Port(), defaultPort(u.Scheme)))
}
