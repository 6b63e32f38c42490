package measure

import (
	"cmp"
	"strings"

	"sitegen/internal/wire"
)

// sitePath stands in a record for the sub-path of $SITE, which --url may change.
const sitePath = "${SITE_PATH}"

// withoutSite returns an answer that is the same wherever the site is, and however long its pages are.
// It has $SITE for the site's address, and $$SITE where the text itself says $SITE.
func (s *sheet) withoutSite(p *probe, a answer) answer {
	a = a.rewrite(func(text string) string {
		return replaceWhole(strings.ReplaceAll(text, "$SITE", "$$SITE"), s.siteURL, "$SITE")
	})
	if !p.onSite && !p.dynamic() { // it only mentions the site
		return a
	}
	unrooted := func(location string) string { return movePath(location, subPath(s.siteURL), sitePath) }
	a.Redirects = changeLocations(a.Redirects, unrooted)
	a.Header = changeHeader(a.Header, func(name, value string) string {
		switch start, _, found := strings.Cut(value, "/"); {
		case name == "content-range" && found:
			return start + "/" + varies
		case name == "location":
			return unrooted(value)
		}
		return value
	})
	return a
}

var siteMention = lazy(`\$\$SITE|\$SITE\b|\$\{SITE(_PATH)?\}`)

// withSite undoes withoutSite, with the address that the site now has.
func (s *sheet) withSite(p *probe, text string) string {
	if !p.usesSite {
		return text
	}
	return siteMention().ReplaceAllStringFunc(text, func(found string) string {
		switch found {
		case "$$SITE":
			return "$SITE"
		case sitePath:
			return subPath(s.Site.Shown)
		}
		return cmp.Or(s.Site.Shown, found)
	})
}

// subPath returns the path of an address, without a final slash.
func subPath(address string) string {
	u, _, _ := wire.ParseURL(address)
	return strings.TrimSuffix(u.Target, "/")
}
