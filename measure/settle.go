package measure

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"sitegen/internal/wire"
	"sitegen/measure/curl"
	"sitegen/measure/jsontext"
	"sitegen/measure/redact"
)

// varies stands for a value that is not the same from one answer to the next.
const varies = "(varies)"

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
	a = a.rewrite(hidden.Text)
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

func (a *answer) changeJSON(change func(string) string) {
	if a.isStream() {
		a.Body = body(changeData(string(a.Body), change))
	} else {
		a.Body = body(change(a.json()))
	}
}

// settle returns the entry for a reply: what is left of its safe answer without what varies or is not shown.
func (s *session) settle(p *probe, r *reply, a answer) *entry {
	a.changeJSON(func(text string) string { return jsontext.Replace(text, varies, p.varies.paths...) })
	for _, pattern := range p.varies.patterns {
		a.Body = body(pattern.ReplaceAllLiteralString(string(a.Body), varies))
	}
	if a.Remark == heldOpen {
		a.Body = body(opening(string(a.Body)))
	}
	a.Header = changeHeader(mask(a.Header, varies, p.varies.headers...), s.quiet)
	a.Redirects = changeAll(a.Redirects, func(redirect string) string { return s.quiet("location", redirect) })
	if s.lengthVaries(p, r) {
		a.Header = mask(a.Header, varies, "content-length", "content-md5", "content-digest", "repr-digest", "digest")
	}
	if p.usesSite {
		a = a.rewrite(s.withoutSite)
		a.Header = changeHeader(a.Header, func(name, value string) string {
			if start, _, found := strings.Cut(value, "/"); found && name == "content-range" {
				return start + "/" + varies
			}
			return value
		})
	}
	if a.isBinary() {
		a.Body, a.Remark = "", fmt.Sprintf("binary, %d bytes, sha256 %.6x", len(a.Body), sha256.Sum256([]byte(a.Body)))
		if p.command.Discard || p.onSite || r.Header.Has("content-encoding") {
			a.Remark = "binary" // how a body is compressed is no part of it
		}
	}
	a = a.rewrite(func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") })

	e := &entry{ID: p.id, Command: p.command.Shown, Key: p.key, Rules: p.rulesKey, Elsewhere: r.elsewhere, Answer: narrow(p, a)}
	if text := string(e.Answer.Body); len(text) > maxKept {
		e.Answer.Body, e.Answer.Remark = body(strings.ToValidUTF8(text[:maxKept], "")), cut
	} else if line := strings.TrimSuffix(text, "\n"); line != text && strings.IndexAny(line, "{[") == 0 && !strings.Contains(line, "\n") {
		e.Answer.Body = body(line) // so that it can be stored as JSON
	}
	for _, f := range p.wanted {
		if !p.keeps(f, &e.Answer) {
			if e.Values == nil {
				e.Values = map[string]*string{}
			}
			if e.Values[f.String()] = f.read(&a); e.Values[f.String()] != nil {
				*e.Values[f.String()] = shorten(*e.Values[f.String()], maxKept)
			}
		}
	}
	return e
}

// lengthVaries reports whether the length of the probe's body says nothing of what is recorded.
func (s *sheet) lengthVaries(p *probe, r *reply) bool {
	if p.onSite || p.command.Filters != nil || p.varies.touchBody() || p.secret.touchBody() || r.Header.Has("content-encoding") {
		return true
	}
	return r.hop.Method == http.MethodHead && slices.ContainsFunc(s.probes, func(other *probe) bool {
		return other.request.URL == p.request.URL && (other.varies.touchBody() || other.secret.touchBody())
	})
}

// withoutSite writes $SITE for the site's address, and $$SITE where the text itself says $SITE.
func (s *sheet) withoutSite(text string) string {
	return replaceWhole(strings.ReplaceAll(text, "$SITE", "$$SITE"), s.siteURL, "$SITE")
}

func changeHeader(header wire.Header, change func(name, value string) string) wire.Header {
	return changeAll(header, func(line string) string {
		name, value := wire.Split(line)
		if changed := change(name, value); changed != value {
			return line[:strings.Index(line, ":")] + ": " + changed
		}
		return line
	})
}

func mask(header wire.Header, with string, names ...string) wire.Header {
	return changeHeader(header, func(name, value string) string {
		if slices.Contains(names, name) && value != curl.Masked {
			return with
		}
		return value
	})
}
