package sitecheck

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"sitegen/internal/version"
)

const (
	htmlType     = "text/html"
	markdownType = "text/markdown"
	jsonType     = "application/json"
	plainType    = "text/plain"

	browser  = "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8"
	anything = "*/*"

	maxBody = 32 << 20
)

// An answer is what came back, or why nothing did.
type answer struct {
	url    string // after redirects
	status int
	header http.Header
	body   []byte
	err    error
}

// fetch asks for an address, uncompressed so that lengths can be compared.
func (in *inspection) fetch(method, link, accept string) *answer {
	request, err := http.NewRequestWithContext(in.ctx, method, link, nil)
	if err != nil {
		return &answer{url: link, err: err}
	}
	request.Header = http.Header{"Accept": {accept}, "Accept-Encoding": {"identity"}, "User-Agent": {"sitegen/" + version.String()}}
	response, err := in.client.Do(request)
	if err != nil {
		return &answer{url: link, err: err}
	}
	defer response.Body.Close()
	a := &answer{url: response.Request.URL.String(), status: response.StatusCode, header: response.Header}
	if !a.is("text/event-stream") { // which may never end
		a.body, a.err = io.ReadAll(io.LimitReader(response.Body, maxBody))
	}
	return a
}

// uncached returns an address of the same page that no reader uses. Asking it for Markdown first
// shows a careless cache without leaving Markdown in it for everyone else.
func uncached(page string) string {
	page, _, _ = strings.Cut(page, "?")
	return page + "?inspect=" + rand.Text()
}

func (a *answer) ok() bool { return a.err == nil && a.status == http.StatusOK }

func (a *answer) absent() bool { return a.status == http.StatusNotFound || a.status == http.StatusGone }

func (a *answer) mediaType() string {
	name, _, _ := mime.ParseMediaType(a.header.Get("Content-Type"))
	return name
}

func (a *answer) is(mediaTypes ...string) bool { return slices.Contains(mediaTypes, a.mediaType()) }

// isHTML goes by the bytes, for a host that answers every address with a page.
func (a *answer) isHTML() bool {
	start := strings.ToLower(string(bytes.TrimSpace(a.body[:min(len(a.body), 256)])))
	return strings.HasPrefix(start, "<!doctype html") || strings.HasPrefix(start, "<html")
}

// String completes a sentence about what was asked for.
func (a *answer) String() string {
	if a.err != nil {
		return fmt.Sprintf("did not answer (%v)", a.err)
	}
	return fmt.Sprintf("answered %d with %s", a.status, cmp.Or(a.mediaType(), "no media type"))
}

// resolve makes a link in the answer absolute.
func (a *answer) resolve(link string) string {
	base, err := url.Parse(a.url)
	if err == nil {
		base, err = base.Parse(link)
	}
	if err != nil {
		return link
	}
	return base.String()
}

// headLinks returns a page's canonical address under "canonical", and its alternates by media type.
func headLinks(page []byte) map[string]string {
	found := map[string]string{}
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		tag := tokens.Token()
		if tag.Type == html.StartTagToken && tag.Data == "body" {
			break
		}
		attrs := map[string]string{}
		for _, attr := range tag.Attr {
			attrs[attr.Key] = attr.Val
		}
		key := attrs["rel"]
		if key == "alternate" {
			key = attrs["type"]
		}
		if tag.Data == "link" && found[key] == "" {
			found[key] = attrs["href"]
		}
	}
	return found
}
