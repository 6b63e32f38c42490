package measure

import (
	"slices"
	"strings"

	"sitegen/measure/curl"
	"sitegen/measure/jsontext"
	"sitegen/measure/redact"
)

// hide returns a reply's answer without its secrets, and all the values that it looked for.
func (s *session) hide(p *probe, r *reply) (answer, redact.Set) {
	// What the page marks or types as a credential stays hidden in its later answers too.
	lasting := slices.Clone(p.command.Credentials)
	for _, name := range p.secret.headers {
		lasting = append(lasting, r.Header.Values(name)...)
	}
	for _, path := range p.secret.paths {
		lasting = append(lasting, changeAll(jsontext.Select(r.json(), path), jsontext.Plain)...)
	}
	s.hidden = withTokens(s.hidden, lasting)
	hidden := withTokens(s.hidden, changeAll(r.cookies, func(cookie string) string {
		pair, _, _ := strings.Cut(cookie, ";")
		return pair[strings.Index(pair, "=")+1:]
	}))
	if token, basic := strings.CutPrefix(r.hop.Header.Get("authorization"), "Basic "); basic {
		hidden = hidden.With(curl.Masked, token)
	}

	a := r.answer
	a.Header = changeHeader(mask(a.Header, curl.Masked, p.secret.headers...), func(name, value string) string {
		switch {
		case name == "set-cookie" && value != curl.Masked:
			end := strings.Index(value+";", ";")
			return value[:strings.Index(value[:end], "=")+1] + curl.Masked + value[end:]
		case p.capture != "" && p.command.Discard && value == s.known[p.capture]:
			return "$" + p.capture
		case curl.IsCredential(name):
			return curl.Masked
		}
		return value
	})
	a.changeJSON(func(text string) string { return jsontext.Replace(text, curl.Masked, p.secret.paths...) })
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

// withTokens adds the values that look like tokens. A word such as "invalid" or "dark" is an
// example or a setting, and an answer may well use it for something else.
func withTokens(hidden redact.Set, values []string) redact.Set {
	for _, value := range values {
		if (len(value) >= 16 || len(value) >= 6 && strings.ContainsAny(value, "0123456789")) && hidden.Text(value) != curl.Masked {
			hidden = hidden.With(curl.Masked, value)
		}
	}
	return hidden
}

const (
	tokenName   = `(?:(?:access|refresh|id|auth|session|api|bearer)[_-]?token|(?:client|api)[_-]?secret|(?:api|secret)[_-]?key|password)`
	tokenInJSON = `(?:["_]` + tokenName + `|"(?:token|jwt|secret))\\*"\s*:\s*\\*"`
	tokenInForm = `(?:^|[?&#])` + tokenName + `=`
)

// issuedToken matches a long value under a name that says it is a credential.
var issuedToken = lazy(`(?i)(` + tokenInJSON + `|` + tokenInForm + `)(?:[\w.~+/=%-]|\\+/|\\+u00\w\w){16,}`)

// maskIssued hides the tokens that a service hands out, which the page may neither capture nor mark.
func maskIssued(text string) string {
	// The pattern is slow, and most texts hold none of its words.
	lower := strings.ToLower(text)
	if !slices.ContainsFunc([]string{"token", "secret", "key", "password", "jwt"}, func(word string) bool { return strings.Contains(lower, word) }) {
		return text
	}
	return issuedToken().ReplaceAllString(text, "${1}"+curl.Masked)
}

// hide takes values that were captured later out of a trial.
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
