// Package conform holds a service's answers against its spec.
package conform

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sitegen/internal/apiref/spec"
	"sitegen/internal/config"
	"sitegen/internal/wire"
)

// A Router finds the operation that a request calls. It is safe for concurrent use.
type Router struct {
	routes map[routeKey][]route
}

type routeKey struct {
	method   string
	segments int
}

// A route is an operation at one of its servers.
type route struct {
	op       *spec.Operation
	origin   string
	segments []segment
}

// A segment of a path is fixed text, or a pattern if it holds a parameter.
type segment struct {
	fixed   string
	pattern func() *regexp.Regexp
}

// NewRouter returns the router of a spec.
func NewRouter(s *spec.Spec) *Router {
	r, known := &Router{routes: map[routeKey][]route{}}, map[string]segment{}
	for _, op := range s.Operations {
		for _, server := range op.Servers {
			origin, base := SplitServer(server)
			to := route{op: op, origin: origin}
			for _, text := range split(base + op.Route()) {
				if _, ok := known[text]; !ok {
					known[text] = newSegment(text)
				}
				to.segments = append(to.segments, known[text])
			}
			if key := (routeKey{op.Method, len(to.segments)}); !op.Webhook {
				r.routes[key] = append(r.routes[key], to)
			}
		}
	}
	return r
}

// SplitServer returns a server's origin, which is "" if it is relative or cannot be read, and its base path.
func SplitServer(server string) (origin, base string) {
	scheme, rest, absolute := strings.Cut(server, "//")
	host, base, _ := strings.Cut(rest, "/")
	if !absolute {
		if host, base, _ = strings.Cut(server, "/"); !strings.ContainsAny(strings.Trim(host, "."), ".:") {
			host, base = "", strings.TrimLeft(server, "./")
		}
	}
	if scheme = strings.ToLower(scheme); scheme != "http:" {
		scheme = "https:"
	}
	if u, err := url.Parse(scheme + "//" + host); err == nil && u.Hostname() != "" && !strings.ContainsAny(host, "<>\"") {
		origin = config.Origin(u)
	}
	return origin, strings.TrimSuffix("/"+base, "/")
}

func split(path string) []string {
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	for i, text := range segments {
		if plain, err := url.PathUnescape(text); err == nil {
			segments[i] = plain
		}
	}
	return segments
}

func newSegment(text string) segment {
	const hole = "\x00"
	holed := spec.ExpandPath(text, func(string) string { return hole })
	if holed == text {
		return segment{fixed: text}
	}
	return segment{strings.ReplaceAll(holed, hole, ""), sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(holed, "")), hole, ".+") + "$")
	})}
}

// Match returns the operation at a method and path, and whether the origin is that of its server.
// Fixed text wins over a parameter, from the left.
func (r *Router) Match(method string, u *url.URL) (op *spec.Operation, own bool) {
	path, origin := split(u.EscapedPath()), config.Origin(u)
	var best []int
	for _, candidate := range r.routes[routeKey{method, len(path)}] {
		rank, fits := candidate.rank(path, u.Query())
		if fits && candidate.origin == origin {
			rank[0] = 1
		}
		if fits && slices.Compare(rank, best) > 0 {
			op, own, best = candidate.op, rank[0] == 1, rank
		}
	}
	return op, own
}

// rank says how closely a route describes a request. Its first place is left for the origin.
func (r route) rank(path []string, query url.Values) (rank []int, fits bool) {
	for i, s := range r.segments {
		if s.pattern == nil && s.fixed != path[i] || s.pattern != nil && !s.pattern().MatchString(path[i]) {
			return nil, false
		}
	}
	rank = []int{0}
	for _, s := range r.segments {
		rank = append(rank, len(s.fixed))
	}
	_, typed, _ := strings.Cut(r.op.Path, "?")
	needed, _ := url.ParseQuery(typed)
	for name, values := range needed {
		if !query.Has(name) || values[0] != query.Get(name) && !strings.Contains(values[0], "{") {
			return nil, false
		}
	}
	return append(rank, len(needed)), true
}

// IsTarget reports whether probes may go to an origin: it is one of the targets, or on this machine.
func IsTarget(origin string, targets []string) bool {
	if slices.Contains(targets, origin) {
		return true
	}
	u, _, err := wire.ParseURL(origin)
	return err == nil && u.Loopback()
}
