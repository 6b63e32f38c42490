package measure

import (
	"maps"
	"slices"
	"strings"

	"sitegen/internal/wire"
	"sitegen/measure/curl"
	"sitegen/measure/jsontext"
	"sitegen/measure/redact"
)

// hide returns a reply's answer without its secrets, and all the values that it looked for.
func (s *session) hide(p *probe, r *reply) (answer, redact.Set) {
	marked := slices.Clone(p.command.Credentials)
	for _, name := range p.secret.headers {
		marked = append(marked, r.Header.Values(name)...)
	}
	for _, path := range p.secret.paths {
		marked = append(marked, changeAll(r.selectAll(path), jsontext.Plain)...)
	}
	s.hideOnPage(s.tokens(marked))
	hidden := slices.Concat(s.hidden, s.tokens(s.noteCredentials(p, r)))
	if token, basic := strings.CutPrefix(r.hop.Header.Get("authorization"), "Basic "); basic {
		hidden = hidden.With(curl.Masked, token)
	}

	a := r.answer
	a.Header = changeHeader(mask(a.Header, curl.Masked, p.secret.headers...), func(name, value string) string {
		switch {
		case name == "set-cookie":
			return maskCookie(value)
		case p.capture != "" && p.command.Discard && value == s.known[p.capture]:
			return "$" + p.capture
		case curl.IsCredential(name):
			return curl.Masked
		}
		return value
	})
	a.replaceJSON(curl.Masked, p.secret.paths)
	if a.isStream() {
		a.changeJSON(hidden.Text) // each event on its own, so that it stays JSON
	}
	a.Redirects = maskRedirects(a.Redirects, curl.Masked, p.secret)
	if a = a.rewrite(hidden.Text); !p.onSite {
		a = a.rewrite(maskIssued)
	}
	if a.Body != r.Body {
		a.Header = mask(a.Header, varies, "content-length")
	}
	return a, hidden
}

// noteCredentials returns the cookies and the credential headers of a reply, and the last one of each
// name before it. Keeping all of a page's would cost the square of its probes.
func (s *session) noteCredentials(p *probe, r *reply) (values []string) {
	values = slices.Sorted(maps.Values(s.credentials))
	note := func(name, value string) { s.credentials[name], values = value, append(values, value) }
	for _, cookie := range slices.Concat(strings.Split(p.request.Header.Get("cookie"), ";"), r.cookies) {
		note(cookieToken(cookie))
	}
	for _, line := range r.Header {
		if name, value := wire.Split(line); curl.IsCredential(name) {
			note(name, value[strings.LastIndex(value, " ")+1:])
		}
	}
	return values
}

// tokens returns those of the values that are worth looking for, and that the page does not hide yet.
func (s *session) tokens(values []string) (set redact.Set) {
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		if looksLikeToken(value) && s.hidden.Text(value) != curl.Masked {
			set = set.With(curl.Masked, value)
		}
	}
	return set
}

// hideOnPage hides values in the page's later answers, and in those that it already has.
func (s *session) hideOnPage(values redact.Set) {
	if values == nil {
		return
	}
	s.hidden = slices.Concat(s.hidden, values)
	for _, earlier := range s.trials {
		earlier.hide(values)
	}
}

// hiders returns the other probes that gave the values which are hidden in the record of this one.
// Its answer cannot be taken without theirs.
func (s *sheet) hiders(p *probe) (others []*probe) {
	e := s.stored[p.key]
	if e == nil || len(s.hiding) == 0 {
		return nil
	}
	whole := jsontext.Encode(e.Answer) + jsontext.Encode(e.Values)
	for _, other := range s.hiding {
		captured := other.capture != "" && strings.Contains(whole, "$"+other.capture)
		marked := other.marksSecret() && !p.marksSecret() && strings.Contains(string(e.Answer.Body), curl.Masked)
		if other != p && (captured && other.capture != p.capture || marked) {
			others = append(others, other)
		}
	}
	return others
}

// withholdUnhidden drops each answer that may show a value which a failed probe was to hide.
func (s *sheet) withholdUnhidden() {
	failed := map[*probe]bool{}
	for _, p := range s.hiding {
		if t := s.trials[p]; t != nil && !t.succeeded() {
			failed[p] = true
		}
	}
	if len(failed) == 0 {
		return
	}
	for p, t := range s.trials {
		if t.entry != nil && !failed[p] && slices.ContainsFunc(s.hiders(p), func(other *probe) bool { return failed[other] }) {
			*t = trial{skipped: true}
		}
	}
}

// hide takes values that were captured or marked later out of a trial.
func (t *trial) hide(values redact.Set) {
	for i := range t.problems {
		t.problems[i].Msg = values.Text(t.problems[i].Msg)
	}
	if t.entry == nil {
		return
	}
	t.head = t.head.rewrite(values.Text)
	before := t.entry.Answer.Body
	if t.entry.Answer = t.entry.Answer.rewrite(values.Text); t.entry.Answer.Body != before {
		t.entry.Answer.Header = mask(t.entry.Answer.Header, varies, "content-length")
	}
	for _, value := range t.entry.Values {
		if value != nil {
			*value = values.Text(*value)
		}
	}
}
