package measure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/internal/wire"
	"sitegen/measure/redact"
)

// A policy says where requests go, and which of them may be sent.
type policy struct {
	targets          []target // the longest address first
	writable         []string // targets' names and origins
	grants           []grant
	siteURL, siteVia string
}

// A target is an origin that the config names.
type target struct {
	name     string
	address  wire.URL
	from, to string // with --target: the start of a public address, and what takes its place
}

// A grant is a secret and the origins that may be sent it.
type grant struct {
	name, value string
	origins     []string
	spellings   redact.Set
}

// A route is the way that one request takes.
type route struct {
	target
	url wire.URL // where it is sent
	via string
}

func newPolicy(options Options) (p policy, problems diag.List) {
	wrong := func(hint, format string, args ...any) {
		problems.Add(diag.Wrong(hint, format, args...))
	}
	names := slices.Sorted(maps.Keys(options.Targets))
	for name := range options.Substitutes {
		if !slices.Contains(names, name) {
			wrong(diag.DidYouMean(name, names), "--target %s: sitegen.toml has no such target", name)
		}
	}
	for _, name := range names {
		address, _, err := wire.ParseURL(options.Targets[name])
		t := target{name: name, address: address}
		if substitute, given := options.Substitutes[name]; given && err == nil {
			if err := t.substitute(substitute); err != nil {
				wrong("write it like --target "+name+"=http://127.0.0.1:9000", "--target %s: %v", name, err)
			}
		}
		p.targets = append(p.targets, t)
	}
	slices.SortStableFunc(p.targets, func(a, b target) int { return len(b.address.Target) - len(a.address.Target) })

	for _, name := range options.AllowWrites {
		if u, _, err := wire.ParseURL(name); err == nil && u.Target == "/" {
			name = u.Origin()
		} else if !slices.Contains(names, name) {
			wrong(cmp.Or(diag.DidYouMean(name, names), "an origin is written like http://127.0.0.1:9000, with no path"),
				"--allow-writes %s: that is neither a target nor an origin", name)
		}
		p.writable = append(p.writable, name)
	}
	for _, secret := range options.Secrets {
		if p.grant(secret.Name) == nil {
			p.grants = append(p.grants, grant{name: secret.Name, value: secret.Value, spellings: redact.Set{}.With("", secret.Value)})
		}
		g := p.grant(secret.Name)
		g.origins = append(g.origins, secret.Origin)
	}
	return p, problems
}

func (p *policy) grant(name string) *grant {
	if i := slices.IndexFunc(p.grants, func(g grant) bool { return g.name == name }); i >= 0 {
		return &p.grants[i]
	}
	return nil
}

// route finds the way to a public address. A probe of $SITE stays on it; no other ever reaches it.
func (p *policy) route(u wire.URL, onSite bool) (route, error) {
	if site, _, err := wire.ParseURL(p.siteURL); onSite && err == nil && site.Origin() == u.Origin() {
		return route{url: u, via: p.siteVia}, nil
	}
	here := func(t target) bool { return t.address.Origin() == u.Origin() }
	i := slices.IndexFunc(p.targets, func(t target) bool { return here(t) && isUnder(u.Target, t.address.Target) })
	if i < 0 {
		i = slices.IndexFunc(p.targets, here)
	}
	way := route{url: u}
	if i >= 0 {
		way.target = p.targets[i]
	}
	if public := u.Origin() + u.Target; way.to != "" {
		if !isUnder(public, way.from) {
			return way, diag.Wrong("", "--target %s stands in for %s only, and this address is outside it", way.name, way.from)
		}
		way.url, _, _ = wire.ParseURL(way.to + public[len(way.from):])
	}
	if err := way.url.Check(); err != nil {
		return way, diag.Wrong("", "%v", err)
	}
	if i < 0 && !u.Loopback() {
		return way, diag.Wrong(fmt.Sprintf("add [targets.NAME] with url = %q to sitegen.toml", u.Origin()), "%s is not a target", u.Origin())
	}
	return way, nil
}

func isUnder(address, start string) bool {
	rest, found := strings.CutPrefix(address, strings.TrimRight(start, "/"))
	return found && (rest == "" || rest[0] == '/' || rest[0] == '?')
}

// admit checks a request against the grants. Secrets are the names of those that it holds.
func (p *policy) admit(request *wire.Request, way route, secrets []string) error {
	origin := way.url.Origin()
	covers := func(name string) bool { return name == way.name || name == origin || name == request.URL.Origin() }
	if !request.Safe() && way.via == "" && !slices.ContainsFunc(p.writable, covers) {
		return diag.Wrong("grant it with --allow-writes "+cmp.Or(way.name, origin), "%s may change something at %s", request.Method, origin)
	}
	for _, name := range secrets {
		switch g := p.grant(name); {
		case g == nil:
			return diag.Wrong(fmt.Sprintf("take it from the environment with --secret %s@%s, or set it on the page", name, origin), "$%s has no value", name)
		case !slices.Contains(g.origins, origin):
			return diag.Wrong(fmt.Sprintf("if that is meant, add --secret %s@%s", name, origin), "$%s is not granted to %s", name, origin)
		case !strings.EqualFold(request.Header.Get("host"), request.URL.Host):
			// Behind one CDN, another Host is another owner's service.
			return diag.Wrong("", "$%s is not sent with a Host header of the page's choosing", name)
		}
	}
	return nil
}

// secretsIn names the secrets that text holds in any encoding.
func (p *policy) secretsIn(text string) (names []string) {
	for _, g := range p.grants {
		if g.spellings.In(text) {
			names = append(names, g.name)
		}
	}
	return names
}
