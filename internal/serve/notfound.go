package serve

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"sitegen/internal/config"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
)

// notFound answers 404 in the form asked for. It never repeats the address, which anyone can choose.
func (b *build) notFound(x *exchange) error {
	form := negotiate.HTML
	address, userAgent := x.request.URL.Path, x.header("User-Agent")
	var near []*output.Page
	if b.host == config.Sitegen {
		near = b.near(strings.TrimPrefix(address, b.basePath))
	}
	if b.host.Negotiates() {
		form = cmp.Or(negotiate.Label(negotiate.Asked(address), userAgent), negotiate.Choose(x.header("Accept"), userAgent), negotiate.Text)
		x.Header().Set("Vary", negotiate.VaryNegotiated)
	}
	var body []byte
	switch form {
	case negotiate.HTML:
		page, err := b.Read("404.html")
		if errors.Is(err, fs.ErrNotExist) {
			page = []byte("<!doctype html><title>Page not found</title><h1>Page not found</h1>")
		} else if err != nil {
			return err
		}
		body = b.missingHTML(page, near)
	default:
		suggestions := make([]negotiate.Suggestion, len(near))
		for i, p := range near {
			suggestions[i] = negotiate.Suggestion{URL: b.origin + b.href(pick(form, p.Path, p.Markdown, p.Path)), Title: p.Title}
		}
		body = negotiate.NotFound(form, b.origin+b.href(""), suggestions)
		x.Header().Set("Access-Control-Allow-Origin", "*")
	}
	x.form = form.String()
	x.send(http.StatusNotFound, form.ContentType(), body)
	return nil
}

func (b *build) missingHTML(page []byte, near []*output.Page) []byte {
	if len(near) > 0 {
		list := []byte(`<ul class="near-pages">`)
		for _, p := range near {
			list = fmt.Appendf(list, `<li><a href="%s">%s</a></li>`, html.EscapeString(b.href(p.Path)), html.EscapeString(p.Title))
		}
		page = insert(page, string(list)+"</ul>", "</article>", "</main>", "</body>")
	}
	if b.id != "" {
		page = withLiveScript(page, b.id)
	}
	return page
}

// insert puts markup before the first of the end tags that the page has, or else at its end.
func insert(page []byte, markup string, endTags ...string) []byte {
	at := len(page)
	for _, tag := range endTags {
		if i := bytes.LastIndex(page, []byte(tag)); i >= 0 {
			at = i
			break
		}
	}
	return slices.Concat(page[:at], []byte(markup), page[at:])
}

// near returns the pages whose last name is like the address's, the likest whole path first.
func (b *build) near(address string) []*output.Page {
	const longest, most = 200, 5
	if len(address) > longest {
		return nil
	}
	stem := address
	for _, alias := range negotiate.Aliases() {
		if cut, ok := strings.CutSuffix(address, alias.Suffix); ok && len(cut) < len(stem) {
			stem = cut
		}
	}
	stem = strings.ToLower(strings.Trim(stem, "/"))
	name := path.Base(stem)
	typos := max(1, len(name)/3)

	type candidate struct {
		page     *output.Page
		distance int
	}
	var found []candidate
	for page := range b.Index.Listed {
		other := strings.ToLower(strings.TrimSuffix(page.Path, "/"))
		otherName := path.Base(other)
		shorter, longer := min(len(name), len(otherName)), max(len(name), len(otherName))
		oneHoldsOther := shorter >= 4 && (strings.Contains(otherName, name) || strings.Contains(name, otherName))
		if oneHoldsOther || longer-shorter <= typos && levenshtein.ComputeDistance(name, otherName) <= typos+min(1, shorter/4) {
			found = append(found, candidate{page, levenshtein.ComputeDistance(stem, other)})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return a.distance - b.distance })
	var pages []*output.Page
	for _, c := range found[:min(most, len(found))] {
		pages = append(pages, c.page)
	}
	return pages
}
