package measure

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sitegen/internal/wire"
	"sitegen/measure/curl"
)

// varies stands for a value that is not the same from one answer to the next.
const varies = "(varies)"

// settle returns the entry for a reply: what is left of its safe answer without what varies or is not shown.
func (s *session) settle(p *probe, r *reply, a answer) *entry {
	a.replaceJSON(varies, p.varies.paths)
	for _, pattern := range p.varies.patterns {
		a.Body = body(maskMatches(string(a.Body), pattern))
	}
	if a.Remark == heldOpen {
		a.Body = body(opening(string(a.Body)))
	}
	a.Header = changeHeader(mask(a.Header, varies, p.varies.headers...), s.quiet)
	a.Redirects = changeAll(maskRedirects(a.Redirects, varies, p.varies), func(redirect string) string { return s.quiet("location", redirect) })
	if p.lengthVaries || r.Header.Has("content-encoding") {
		a.Header = mask(a.Header, varies, "content-length", "content-md5", "content-digest", "repr-digest", "digest")
	}
	if p.usesSite {
		a = s.withoutSite(p, a)
	}
	if a.isBinary() || r.stillEncoded() && a.Body != "" {
		a.Body, a.Remark = "", fmt.Sprintf("binary, %d bytes, sha256 %.6x", len(a.Body), sha256.Sum256([]byte(a.Body)))
		if p.command.Discard || p.onSite || r.Header.Has("content-encoding") {
			a.Remark = "binary" // how a body is compressed is no part of it
		}
	}
	a = a.rewrite(func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") })

	e := &entry{ID: p.id, Command: p.command.Shown, Key: p.key, Rules: p.rulesKey, Checks: p.checksKey, Elsewhere: r.elsewhere, Answer: narrow(p, a)}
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

// maskMatches writes (varies) for each match of a pattern, from its \K on if it has one.
func maskMatches(text string, pattern *regexp.Regexp) string {
	var out strings.Builder
	from, kept := 0, max(pattern.SubexpIndex(keptGroup), 0)
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if start := max(match[0], match[2*kept]); start < match[1] {
			out.WriteString(text[from:start] + varies)
			from = match[1]
		}
	}
	return out.String() + text[from:]
}

// maskRedirects treats the redirects that were followed as the location headers that they were.
func maskRedirects(redirects []string, with string, m masks) []string {
	if !slices.Contains(m.headers, "location") {
		return redirects
	}
	return changeLocations(redirects, func(string) string { return with })
}

func changeLocations(redirects []string, change func(string) string) []string {
	return changeAll(redirects, func(redirect string) string {
		status, location, _ := strings.Cut(redirect, " ")
		return status + " " + change(location)
	})
}

func changeHeader(header wire.Header, change func(name, value string) string) wire.Header {
	return changeAll(header, func(line string) string {
		name, value := wire.Split(line)
		if changed := change(name, value); changed != value {
			asSent, _, _ := strings.Cut(line, ":")
			return asSent + ": " + changed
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
