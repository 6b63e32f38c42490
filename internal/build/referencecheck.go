package build

import (
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"sitegen/internal/apiref"
	"sitegen/internal/apiref/conform"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/config"
	"sitegen/internal/mdtext"
	"sitegen/internal/site"
	"sitegen/measure"
)

// maxExchanges is the most exchanges that an operation's page takes from other pages.
const maxExchanges = 6

// operation returns the operation that a request calls: at a server of its spec, or else
// at a target or on this machine under a server's base path.
func (ref *reference) operation(method string, u *url.URL) (in *loadedSpec, found *spec.Operation) {
	origin := config.Origin(u)
	for _, loaded := range ref.specs {
		op, own := loaded.Router().Match(method, u)
		if own {
			return loaded, op
		}
		if op != nil && found == nil && conform.IsTarget(origin, ref.targets) {
			in, found = loaded, op
		}
	}
	return in, found
}

// validate returns how an exchange departs from the operation that it calls, if it calls one.
// It is safe for concurrent use.
func (ref *reference) validate(e measure.Exchange) []string {
	loaded, op := ref.operation(e.Method, e.URL)
	if op == nil {
		return nil
	}
	ref.mu.Lock()
	ref.probed[op] = true
	ref.mu.Unlock()
	departures := loaded.Checker().Check(op, conform.Answer{Status: e.Status, Header: e.Header, Body: e.Body, Partial: e.Partial})
	for i, departure := range departures {
		departures[i] = "the answer departs from " + op.Pos.String() + ": " + departure
	}
	return departures
}

// coverage counts the operations that this run's probes called, and all that a probe could call.
func (ref *reference) coverage() (covered, total int) {
	for _, loaded := range ref.specs {
		for _, op := range loaded.Spec.Operations {
			if !op.Webhook {
				total++
			}
		}
	}
	return len(ref.probed), total
}

// An exchangeIndex holds the measurements on the owner's pages by the operation that they call.
type exchangeIndex struct {
	site        *site.Site
	byOperation map[*spec.Operation][]pageMeasurement
}

type pageMeasurement struct {
	measure.Measurement
	page *site.Page
}

func (ref *reference) indexExchanges(s *site.Site, shown map[*site.Page]measure.Shown) exchangeIndex {
	index := exchangeIndex{s, map[*spec.Operation][]pageMeasurement{}}
	for _, page := range s.Pages {
		if page.File == "" || page.Locale != s.Locales[0] {
			continue
		}
		for _, m := range shown[page].Measurements {
			u, err := url.Parse(m.Request.URL)
			if err != nil || m.Transcript.Caption.Local {
				continue
			}
			_, op := ref.operation(m.Request.Method, u)
			if others := index.byOperation[op]; op != nil && len(others) < maxExchanges &&
				!slices.ContainsFunc(others, func(other pageMeasurement) bool { return other.Command == m.Command }) {
				index.byOperation[op] = append(others, pageMeasurement{m, page})
			}
		}
	}
	return index
}

// withExchanges adds an operation's measurements below the slot's heading, or empties the slot.
func (ref *reference) withExchanges(slot apiref.Slot, op *spec.Operation, s *site.Site, shown map[*site.Page]measure.Shown) apiref.Slot {
	ref.mu.Lock()
	defer ref.mu.Unlock()
	if ref.exchanges.site != s {
		ref.exchanges = ref.indexExchanges(s, shown)
	}
	if ref.exchanges.byOperation[op] == nil {
		return apiref.Slot{}
	}
	for _, m := range ref.exchanges.byOperation[op] {
		note := ""
		if m.Note != "" {
			note = ": " + m.Note
		}
		slot.HTML += fmt.Sprintf("<p>From <a href=\"%s\">%s</a>%s</p>\n%s",
			html.EscapeString(s.Href(m.page.Path)), html.EscapeString(m.page.Title), html.EscapeString(note), m.HTML())
		slot.Twin += "\n\nFrom " + mdtext.Link(m.page.Title, s.URL(m.page.MarkdownFile)) + mdtext.Escape(note) + "\n\n" + m.Markdown()
	}
	slot.Twin = strings.TrimLeft(slot.Twin, "\n")
	return slot
}
