package curl

import (
	"cmp"
	"net/http"
	"net/http/cookiejar"
	"path"
	"slices"
	"strings"

	"sitegen/internal/wire"
)

// A Jar is what curl's -c would write and -b read, the newest cookie first. It is never changed, so it can be shared.
type Jar []cookie

type cookie struct {
	name, domain, path string
	pair               string         // as it was set
	alone              http.CookieJar // holds only this one, and so says where it goes
}

// jarName returns "" for the names that only switch cookies on.
func jarName(file string) string {
	if file == "" || file == "-" || file == "/dev/null" {
		return ""
	}
	return path.Clean(file)
}

// With returns the jar after an answer from an address.
func (j Jar) With(from wire.URL, header wire.Header) Jar {
	j = slices.Clone(j)
	for _, line := range header.Values("set-cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, _, _ := strings.Cut(pair, "=")
		set, err := http.ParseSetCookie(name + "=;" + attributes) // net/http refuses values that curl keeps
		if err != nil {
			continue
		}
		c := cookie{
			name: name, pair: strings.TrimSpace(pair),
			domain: strings.TrimPrefix(cmp.Or(set.Domain, from.HTTP().Hostname()), "."), path: cmp.Or(set.Path, path.Dir(from.Path())),
		}
		c.alone, _ = cookiejar.New(nil)
		c.alone.SetCookies(from.HTTP(), []*http.Cookie{set})
		if i := slices.IndexFunc(j, func(old cookie) bool { return old.name == c.name && old.domain == c.domain && old.path == c.path }); i >= 0 {
			j[i] = c
		} else {
			j = slices.Insert(j, 0, c)
		}
	}
	return j
}

// For returns the value of the Cookie header for an address, in curl's order.
func (j Jar) For(to wire.URL) string {
	sent := slices.DeleteFunc(slices.Clone(j), func(c cookie) bool { return c.alone.Cookies(to.HTTP()) == nil })
	slices.SortStableFunc(sent, func(a, b cookie) int {
		return cmp.Or(len(b.path)-len(a.path), len(b.domain)-len(a.domain), len(b.name)-len(a.name))
	})
	return strings.Join(sent.Pairs(), "; ")
}

// Pairs returns each cookie as name=value.
func (j Jar) Pairs() (pairs []string) {
	for _, c := range j {
		pairs = append(pairs, c.pair)
	}
	return pairs
}
