package serve

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// guardPreview refuses a request that a web page could have made to read a local preview: through
// a name of its own that resolves to this machine, or from its own origin. A request under the
// site's public host comes through a reverse proxy, and is no preview.
func (x *exchange) guardPreview(b *build) bool {
	host := hostname(x.request.Host)
	if x.preview = b == nil || host == "" || host != b.publicHost; !x.preview {
		return true
	}
	foreign := x.header("Sec-Fetch-Site") == "cross-site" && x.header("Sec-Fetch-Mode") == "no-cors" // a script or img tag
	if origin := x.header("Origin"); origin != "" {
		u, err := url.Parse(origin)
		foreign = err != nil || !isLoopback(hostname(u.Host))
	}
	switch {
	case host != "" && !isLoopback(host):
		x.refuse(http.StatusForbidden, "This is a local preview, and answers only as localhost or as the host of the site's url. "+
			"Behind a reverse proxy, build or serve the site with --url set to its public address.")
	case foreign:
		x.refuse(http.StatusForbidden, "This is a local preview, and answers only pages that come from this machine.")
	default:
		return true
	}
	return false
}

// narrowOrigins replaces "any origin" with the one that guardPreview let in.
func (x *exchange) narrowOrigins() {
	const allow = "Access-Control-Allow-Origin"
	header := x.Header()
	if origin := x.header("Origin"); origin == "" {
		delete(header, allow)
	} else if header[allow] != nil {
		header.Set(allow, origin)
		header.Add("Vary", "Origin")
	}
}

func hostname(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}

func isLoopback(host string) bool {
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
