package sitecheck

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sitegen/internal/negotiate"
)

const (
	hostFix  = "deploy the config that sitegen build --host writes, or build with --host static"
	cacheFix = "have the cache key on Accept, or not store answers marked private"
)

// checkPage checks one page in each of its forms.
func (in *inspection) checkPage(url string) {
	page := in.fetch(http.MethodGet, url, browser)
	if !in.expect(links, page.ok(), url, "the page "+page.String(), publishFix) {
		return
	}
	if page.is(markdownType, jsonType) {
		in.expect(cache, false, url, "a browser's request "+page.String(), cacheFix+"; then purge it")
		return
	}
	in.expect(mediaTypes, page.is(htmlType), url, "the page "+page.String(), fmt.Sprintf(mediaTypeFix, ".html", htmlType))
	in.checkHead(page, browser)

	named := headLinks(page.body)
	twinURL := in.own(page.resolve(named[markdownType]))
	if !in.expect(twins, named[markdownType] != "" && twinURL != "", url, "the page names no Markdown twin on this site",
		`keep <link rel="alternate" type="text/markdown"> in the page's template`) {
		return
	}
	twin := in.fetch(http.MethodGet, twinURL, anything)
	if !in.checkFile(twins, twin, "the Markdown twin") ||
		!in.expect(twins, len(bytes.TrimSpace(twin.body)) > 0, twinURL, "the Markdown twin is empty", publishFix) {
		return
	}
	in.checkHead(twin, anything)
	dataURL := in.own(page.resolve(named[jsonType]))
	hasData := named[jsonType] != "" && dataURL != ""
	if hasData {
		if data := in.fetch(http.MethodGet, dataURL, anything); in.checkFile(twins, data, "the JSON twin") {
			in.expect(twins, json.Valid(data.body), dataURL, "the JSON twin is not JSON", publishFix)
		}
	}
	if strings.Contains(in.llms, "`.html.md`") {
		in.checkAliases(page, twin)
	}
	if in.negotiates {
		in.checkNegotiation(page, twin, hasData)
	}
}

// checkHead checks that HEAD answers as the GET did.
func (in *inspection) checkHead(get *answer, accept string) {
	const fix = "have the host, and any proxy before it, answer HEAD as GET without the body"
	a := in.fetch(http.MethodHead, get.url, accept)
	if !in.expect(head, a.status == get.status && a.is(get.mediaType()), get.url, fmt.Sprintf("HEAD %s, but GET %s", a, get), fix) {
		return
	}
	length := a.header.Get("Content-Length")
	in.expect(head, length == "" || length == strconv.Itoa(len(get.body)) || len(get.body) == maxBody, get.url,
		fmt.Sprintf("HEAD gives a length of %s, but GET %d bytes", length, len(get.body)), fix)
}

// checkAliases asks for the twin at the other addresses that programs guess.
func (in *inspection) checkAliases(page, twin *answer) {
	stem := strings.TrimSuffix(page.url, "/")
	for _, alias := range negotiate.Aliases() {
		suffix := alias.Suffix
		// The home page has no name to add to, and where a twin has moved another file has its name.
		if alias.Form != negotiate.Markdown || suffix[0] != '/' && twin.url != stem+".md" {
			continue
		}
		a := in.fetch(http.MethodGet, stem+suffix, anything)
		in.expect(aliases, a.ok() && bytes.Equal(a.body, twin.body), stem+suffix, "the alias is not the twin: it "+a.String(), hostFix)
	}
}

func (in *inspection) checkNegotiation(page, twin *answer, hasData bool) {
	url := uncached(page.url)
	markdown := in.fetch(http.MethodGet, url, markdownType)
	if !in.expect(negotiation, markdown.ok() && markdown.is(markdownType), page.url, "Accept: text/markdown "+markdown.String(), hostFix) {
		return
	}
	in.expect(negotiation, bytes.Equal(markdown.body, twin.body), page.url, "Accept: text/markdown gives other text than the twin", publishFix)
	after := in.fetch(http.MethodGet, url, browser)
	if !in.expect(cache, after.is(htmlType), page.url, "after a request for Markdown, a browser's "+after.String(), cacheFix) {
		return
	}
	tag := markdown.header.Get("Etag")
	in.expect(cache, tag == "" || tag != page.header.Get("Etag"), page.url, "the HTML and the Markdown have one ETag", "give each form its own")
	for _, a := range []*answer{page, markdown} {
		varies := strings.FieldsFunc(strings.ToLower(strings.Join(a.header.Values("Vary"), ",")), func(r rune) bool { return r == ',' || r == ' ' })
		in.expect(vary, slices.Contains(varies, "accept") || slices.Contains(varies, "*"), page.url,
			"the answer in "+a.mediaType()+" has no Vary: Accept", "send it with every form, and see that no proxy replaces it")
	}
	choices := [][2]string{{"text/markdown, text/html, */*", markdownType}, {"text/markdown;q=0, text/html", htmlType}, {anything, htmlType}}
	if hasData {
		choices = append(choices, [2]string{jsonType, jsonType})
	}
	for _, choice := range choices {
		a := in.fetch(http.MethodGet, uncached(page.url), choice[0])
		in.expect(negotiation, a.ok() && a.is(choice[1]), page.url, fmt.Sprintf("Accept: %s %s, not %s", choice[0], a, choice[1]), hostFix)
	}
}

// checkNotFound asks for a page that cannot exist.
func (in *inspection) checkNotFound() {
	url := in.root + "no-such-page-" + strings.ToLower(rand.Text()[:8]) + "/"
	a := in.fetch(http.MethodGet, url, browser)
	in.answersAll = a.ok()
	if in.expect(notFound, a.absent(), url, "a page that does not exist "+a.String(), "have the host send 404.html with status 404") &&
		strings.Contains(in.llms, "`Accept: text/markdown`") {
		a = in.fetch(http.MethodGet, uncached(url), markdownType)
		in.expect(notFound, a.absent() && a.is(markdownType, plainType), url, "asked for as Markdown, a page that does not exist "+a.String(), hostFix)
	}
}
