package measure

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sitegen/internal/wire"
)

// substitute sends the target to another origin, or, where that has a path, to that path in place of its own.
func (t *target) substitute(address string) error {
	u, user, err := wire.ParseURL(address)
	if err != nil || user != nil || strings.Contains(u.Target, "?") {
		return cmp.Or(err, errors.New("the address cannot hold a password or a query"))
	}
	t.from, t.to = t.address.Origin(), strings.TrimRight(u.Origin()+u.Target, "/")
	if t.to != u.Origin() {
		t.from = strings.TrimRight(t.from+t.address.Target, "/")
	}
	if t.from == t.to {
		t.from, t.to = "", ""
	}
	return nil
}

// outgoing returns the request as it goes out.
func (way route) outgoing(request wire.Request) *wire.Request {
	if i := slices.Index(request.Header, "Host: "+request.URL.Host); i >= 0 && way.to != "" {
		request.Header = slices.Clone(request.Header)
		request.Header[i] = "Host: " + way.url.Host
	}
	request.URL, request.Via = way.url, way.via
	return &request
}

// mapBack writes the public address wherever an answer that came this way names a substitute.
func (p *policy) mapBack(a answer, way route) answer {
	// Of targets that share a substitute, the one that was asked is meant. A longer address outranks its start.
	targets := slices.DeleteFunc(append([]target{way.target}, p.targets...), func(t target) bool { return t.to == "" })
	longestFirst := slices.SortedStableFunc(slices.Values(targets), func(a, b target) int { return len(b.to) - len(a.to) })
	a = a.rewrite(func(text string) string {
		for _, t := range longestFirst {
			text = replaceAddress(text, t.to, t.from)
			text = replaceAddress(text, "ws"+strings.TrimPrefix(t.to, "http"), "ws"+strings.TrimPrefix(t.from, "http"))
		}
		for _, t := range targets {
			// A bare name such as "api" is also a word.
			if to, _, _ := wire.ParseURL(t.to); strings.ContainsAny(to.Host, ".:") {
				text = replaceWhole(text, to.Host, t.address.Host)
			}
		}
		return text
	})
	a.Header = changeHeader(a.Header, func(name, value string) string {
		if name == "location" {
			return movePath(value, subPath(way.to), subPath(way.from))
		}
		return value
	})
	return a
}

// movePath puts another start on a location that is a path under old.
func movePath(location, old, with string) string {
	if !strings.HasPrefix(location, "/") || strings.HasPrefix(location, "//") || !isUnder(location, old) {
		return location
	}
	if location = with + location[len(old):]; location == "" || location[0] == '?' {
		return "/" + location
	}
	return location
}

// replaceAddress replaces an address as it stands, as JSON may escape it, and inside a query.
func replaceAddress(text, old, with string) string {
	text = replaceWhole(text, old, with)
	text = replaceWhole(text, strings.ReplaceAll(old, "/", `\/`), strings.ReplaceAll(with, "/", `\/`))
	inQuery := func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, ":", "%3A"), "/", "%2F") }
	return replaceWhole(text, inQuery(old), inQuery(with))
}

// replaceWhole leaves old alone where it is only the start of a longer port, host or folder.
func replaceWhole(text, old, with string) string {
	parts := strings.Split(text, old)
	for i, after := range parts[1:] {
		if after != "" && (isWordByte(after[0]) || after[0] == '-') {
			parts[i+1] = old + after
		} else {
			parts[i+1] = with + after
		}
	}
	return strings.Join(parts, "")
}
