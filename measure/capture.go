package measure

import (
	"errors"
	"path"
	"slices"
	"strings"

	"sitegen/measure/curl"
	"sitegen/measure/redact"
)

// capture sets the probe's variable to what its command prints, and hides the value on the whole page.
func (s *session) capture(p *probe, r *reply) error {
	delete(s.known, p.capture)
	value, err := printed(p.command, &r.answer)
	if value = strings.TrimRight(value, "\n"); err != nil {
		return err
	} else if value == "" || value == "null" {
		return errors.New("there is no value to capture in $" + p.capture)
	}
	s.known[p.capture] = value
	if value == s.siteURL || s.siteURL != "" && strings.HasPrefix(value, s.siteURL+"/") {
		return nil // an address on $SITE is public
	}
	if bare := strings.Trim(value, `"`); len(bare) < 4 || bare == "true" || bare == "false" {
		s.hideOnPage(redact.Set{}.WithID("$"+p.capture, value, lastKey(p.command), s.collections(p)...))
	} else {
		s.hideOnPage(redact.Set{}.With("$"+p.capture, bare))
	}
	return nil
}

// collections returns what a captured id is an id of, by the paths that it comes from and goes into.
func (s *sheet) collections(capture *probe) []string {
	names := []string{path.Base(capture.request.URL.Path())}
	for _, p := range s.probes {
		if before, _, found := strings.Cut(p.request.URL.Path(), "/"+curl.Symbol(capture.capture)); found {
			names = append(names, path.Base(before))
		}
	}
	return slices.Compact(names)
}

// lastKey returns the name that a command's jq path ends in, or else "id".
func lastKey(command *curl.Command) string {
	for _, filter := range command.Filters {
		if parts := strings.Split(filter.Path, `"`); len(parts) > 2 {
			return parts[len(parts)-2]
		}
	}
	return "id"
}
