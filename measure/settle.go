package measure

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"sitegen/internal/wire"
	"sitegen/measure/curl"
	"sitegen/measure/jsontext"
	"sitegen/measure/redact"
)

// varies stands for a value that is not the same from one answer to the next.
const varies = "(varies)"

// hide returns a reply's answer without its secrets, and all the values that it looked for.
func (s *session) hide(p *probe, r *reply) (answer, redact.Set) {
	hidden := s.hidden
	add := func(value string) {
		// A word such as "invalid" or "dark" is a credential's place holder or a setting, and the answer may use it too.
		if len(value) >= 16 || len(value) >= 6 && strings.ContainsAny(value, "0123456789") && !s.hidden.In(value) {
			hidden = hidden.With(curl.Masked, value)
		}
	}
	for _, value := range p.command.Credentials {
		add(value)
	}
	if token, basic := strings.CutPrefix(r.hop.Header.Get("authorization"), "Basic "); basic {
		hidden = hidden.With(curl.Masked, token)
	}
	for _, cookie := range r.cookies {
		pair, _, _ := strings.Cut(cookie, ";")
		add(pair[strings.Index(pair, "=")+1:])
	}
	for _, name := range p.secret.headers {
		add(r.Header.Get(name))
	}
	for _, path := range p.secret.paths {
		for _, value := range jsontext.Select(r.json(), path) {
			add(jsontext.Plain(value))
		}
	}

	a := r.answer
	a.Header = changeHeader(mask(a.Header, curl.Masked, p.secret.headers...), func(name, value string) string {
		switch {
		case name == "set-cookie" && value != curl.Masked:
			end := strings.Index(value+";", ";")
			return value[:strings.Index(value[:end], "=")+1] + curl.Masked + value[end:]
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

var (
	// transient headers come and go with the way that an answer takes.
	transient = regexp.MustCompile(`^(age|alt-svc|connection|keep-alive|transfer-encoding|via|nel|report-to|reporting-endpoints|server-timing|` +
		`(x-)?(cache|cache-.+|served-by|timer|varnish|proxy-cache|.+-cache(-status)?)|cdn-(cache|cachedat|edge.*|pull.*|request.*|status|uid|proxyver)|` +
		`(cf|fly|akamai|x-amz-cf|x-vercel|x-nf|x-fastly|x-akamai|x-azure|x-msedge|x-envoy|x-github-edge|x-render|rndr)-.+)$`)
	// changing headers are part of an answer, but not their values.
	changing = regexp.MustCompile(`^(date|expires|last-modified|etag|traceparent|tracestate|b3|baggage|sentry-trace|x-b3-.+|x-amz-id-2|x-runtime|` +
		`x-cloud-trace-context|(x-)?ratelimit|.*-(nonce|timestamp|duration|elapsed|latency)(-ms)?|.*(request|req|trace|span|correlation|session|transaction|execution|apigw)[-_]?(id|uuid)|` +
		`.*(response|request|process|processing|execution|service)-(time|ms)(-ms)?|.*rate-?limit.*-(remaining|reset|used)(-.+)?)$`)
	changingPart = regexp.MustCompile(`(?i)\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|('nonce-|\bnonce="|\bboundary="?)[^'";]+|(; *expires=)[^;]+`)
)

// quiet masks what varies in any service's headers.
func (r *run) quiet(name, value string) string {
	if value == curl.Masked || strings.HasPrefix(strings.TrimSpace(value), "$") {
		return value
	}
	if isNoise(name) {
		return varies
	}
	for _, layout := range []string{http.TimeFormat, time.RFC3339} {
		// A date such as Sunset's is a fact. One that is about now is the time of the answer.
		if at, err := time.Parse(layout, value); err == nil && (name == "retry-after" || at.Sub(r.Now).Abs() < time.Hour) {
			return varies
		}
	}
	if len(value) < 16 {
		return value
	}
	return changingPart.ReplaceAllString(value, "$2$3"+varies)
}

func isNoise(name string) bool { return isTransient(name) || changing.MatchString(name) }

func isTransient(name string) bool { return name != "cache-control" && transient.MatchString(name) }
