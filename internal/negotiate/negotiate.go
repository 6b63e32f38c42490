// Package negotiate decides which form of a page a request gets, from its path and its headers.
//
// It is pure: strings in, a choice out. It also holds the tables that sitegen serve and the
// generated host configs share, so that a site answers alike wherever it is deployed.
package negotiate

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Form is one of the ways to have a page.
type Form int

// The forms, in the server's order of preference. Text is the Markdown twin labelled text/plain.
const (
	None Form = iota
	HTML
	Markdown
	JSON
	Text
)

func (f Form) String() string { return [...]string{"", "html", "markdown", "json", "text"}[f] }

// MediaType returns the form's type as Accept names it.
func (f Form) MediaType() string {
	return [...]string{"", "text/html", "text/markdown", "application/json", "text/plain"}[f]
}

// ContentType returns the form's Content-Type.
func (f Form) ContentType() string {
	return ContentType([...]string{"", ".html", ".md", ".json", ".txt"}[f])
}

// Choose returns the form that a page's address gives, or None if none is acceptable.
//
// The highest quality wins (RFC 9110, section 12.5.1). Among equals a named text/markdown comes
// first, then the type that is named first. Where only wildcards speak, people get HTML and AI
// fetchers Markdown.
func Choose(accept, userAgent string) Form {
	best, bestMatch := None, match{}
	matches := rank(accept, [...]string{HTML.MediaType(), Markdown.MediaType(), JSON.MediaType(), Text.MediaType()})
	for i, m := range matches {
		form := HTML + Form(i)
		if form == Markdown && m.precision == named {
			m.position = 0
		}
		if m.quality > 0 && cmp.Or(cmp.Compare(m.quality, bestMatch.quality), m.precision-bestMatch.precision, bestMatch.position-m.position) > 0 {
			best, bestMatch = form, m
		}
	}
	if best == HTML && bestMatch.precision != named && matches[Markdown-HTML].quality == bestMatch.quality && isFetcher(userAgent) {
		best = Markdown
	}
	return Label(best, userAgent)
}

// Label returns the form as this client can take it: some refuse Markdown that says what it is.
func Label(form Form, userAgent string) Form {
	if form == Markdown && strings.Contains(userAgent, PlainTextFetcher) {
		return Text
	}
	return form
}

func isFetcher(userAgent string) bool {
	return slices.ContainsFunc(Fetchers(), func(name string) bool { return strings.Contains(userAgent, name) })
}

// Quality returns how much an Accept header wants a media type, from 0 to 1.
func Quality(accept, mediaType string) float64 { return rank(accept, [4]string{mediaType})[0].quality }

// A match is the most precise range of an Accept header that covers a type.
type match struct {
	precision, position int
	quality             float64
}

// The precisions: */*, text/* and text/html.
const (
	anyType = iota + 1
	anySubtype
	named
)

// rank matches each type. A header with no range that can be read counts as */*.
func rank(accept string, types [4]string) (matches [4]match) {
	position := 0
	for mediaRange, quality := range weighted(accept) {
		kind, subtype, ok := strings.Cut(mediaRange, "/")
		if !ok || kind == "" || subtype == "" {
			continue
		}
		position++
		for i, mediaType := range types {
			m := match{position: position, quality: quality}
			switch ourKind, _, _ := strings.Cut(mediaType, "/"); {
			case strings.EqualFold(mediaRange, mediaType):
				m.precision = named
			case subtype == "*" && strings.EqualFold(kind, ourKind):
				m.precision = anySubtype
			case mediaRange == "*/*":
				m.precision = anyType
			default:
				continue
			}
			if m.precision > matches[i].precision || m.precision == matches[i].precision && quality > matches[i].quality {
				matches[i] = m
			}
		}
	}
	if position == 0 {
		return rank("*/*", types)
	}
	return matches
}

// Encoding returns the content coding to use: "br", "gzip", or "" for none.
// Brotli is left out for bodies that are compressed as they are sent.
func Encoding(acceptEncoding string, brotli bool) string {
	br, gzip, identity, other := -1.0, -1.0, 0.0, 0.0
	for coding, quality := range weighted(acceptEncoding) {
		switch strings.ToLower(coding) {
		case "br":
			br = quality
		case "gzip", "x-gzip":
			gzip = quality
		case "identity":
			identity = quality
		case "*":
			other = quality
		}
	}
	if gzip < 0 {
		gzip = other
	}
	switch {
	case brotli && br > 0 && br >= max(gzip, identity):
		return "br"
	case gzip > 0 && gzip >= identity:
		return "gzip"
	}
	return ""
}

// weighted yields each element of a header's list with its q. It passes over other parameters,
// and over an element whose q cannot be read, where a strict parser would refuse the whole header.
func weighted(header string) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for header != "" {
			var element, parameter string
			element, header = cutUnquoted(header, ',')
			value, parameters := cutUnquoted(element, ';')
			quality, err := 1.0, error(nil)
			for parameters != "" {
				parameter, parameters = cutUnquoted(parameters, ';')
				if name, q, _ := strings.Cut(parameter, "="); strings.EqualFold(strings.TrimSpace(name), "q") {
					quality, err = strconv.ParseFloat(strings.TrimSpace(q), 64)
					break
				}
			}
			if err == nil && quality >= 0 && !yield(strings.TrimSpace(value), min(quality, 1)) {
				return
			}
		}
	}
}

// cutUnquoted is strings.Cut that looks past quoted strings.
func cutUnquoted(s string, separator byte) (before, after string) {
	quoted := false
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '"':
			quoted = !quoted
		case s[i] == '\\' && quoted:
			i++
		case s[i] == separator && !quoted:
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}
