package config

import (
	"net/url"
	"strings"
)

// SplitURL returns a site address's origin and its sub-path, which is escaped and has no trailing slash.
func SplitURL(address string) (origin, base string) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return "", ""
	}
	return u.Scheme + "://" + u.Host, strings.TrimRight(u.EscapedPath(), "/")
}

// EscapePath returns the address of a path of the site, such as "guide/a b/", from the end of the sub-path on.
func EscapePath(path string) string { return (&url.URL{Path: "/" + path}).EscapedPath() }

// Origin returns the scheme and host of an address, in one spelling.
func Origin(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}
