package serve

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"sitegen/internal/agent"
	"sitegen/internal/config"
	"sitegen/internal/memo"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
)

// A build is a snapshot with what it takes to find things in it.
type build struct {
	*output.Snapshot
	host config.Host
	id   string // names the build to the pages that reload themselves; "" if they do not

	origin, base string // of the site's url; base is escaped
	basePath     string // base, unescaped
	publicHost   string // "" if the url is missing or local

	pages     map[string]*output.Page
	twins     map[string]*output.Page // by the file of each form
	redirects map[string]*output.Redirect
	doors     *agent.Doors
	replies   *memo.Cache[*reply]
	compressors
	warnOnce sync.Once
}

func newBuild(snapshot *output.Snapshot, host config.Host, watch bool) *build {
	index := &snapshot.Index
	b := &build{
		Snapshot: snapshot, host: host, doors: agent.New(snapshot), replies: memo.New[*reply](replyBudget),
		pages:     make(map[string]*output.Page, len(index.Pages)),
		twins:     make(map[string]*output.Page, 3*len(index.Pages)),
		redirects: make(map[string]*output.Redirect, len(index.Redirects)),
	}
	if watch {
		b.id = rand.Text()
	}
	b.origin, b.base = config.SplitURL(index.URL)
	if u, err := url.Parse(b.origin + b.base); err == nil {
		b.basePath = u.Path
		if !isLoopback(hostname(u.Host)) {
			b.publicHost = hostname(u.Host)
		}
	}
	for i := range index.Pages {
		page := &index.Pages[i]
		b.pages[page.Path], b.twins[page.HTML], b.twins[page.Markdown], b.twins[page.JSON] = page, page, page, page
	}
	for i, redirect := range index.Redirects {
		if stem, ok := strings.CutSuffix(redirect.From, ".html"); ok {
			b.redirects[stem+"/"] = &index.Redirects[i]
		}
		b.redirects[redirect.From] = &index.Redirects[i]
	}
	return b
}

// href returns the escaped, root-relative address of a path of the site.
func (b *build) href(path string) string { return b.base + config.EscapePath(path) }

// answer sends nothing if it returns an error.
func (b *build) answer(x *exchange) error {
	err := b.route(x)
	if errors.Is(err, fs.ErrNotExist) {
		x.reset()
		return b.notFound(x)
	}
	return err
}

// route looks a request up in the build's lists. No part of its path ever reaches the disk.
func (b *build) route(x *exchange) error {
	full := x.request.URL.Path
	address, inSite := strings.CutPrefix(full, b.basePath)
	path, rooted := strings.CutPrefix(address, "/")
	if !b.host.Negotiates() {
		if !inSite || !rooted && address != "" {
			return fs.ErrNotExist
		}
		return b.routeFiles(x, path)
	}
	rooted = rooted && inSite

	if rooted && b.Has(path) && !b.isPageOrStub(path) {
		return b.serveFile(x, path)
	}
	page, form, isPage := negotiate.Resolve(address, b.pages)
	isPage = isPage && inSite
	if b.host == config.Sitegen {
		if full == "/healthz" || rooted && path == "healthz" {
			if readOnly(x) {
				x.send(http.StatusOK, negotiate.Text.ContentType(), []byte("ok\n"))
			}
			return nil
		}
		channel, inner := cutChannel(path)
		if door := b.doors.Route(inner, isPage && reads(x.request)); rooted && door != nil {
			x.form, x.channel = "door", channel
			return x.enter(door, b.Snapshot)
		}
		// The indexes and the twins are doors too.
		if rooted && channel != "" && !isPage && b.Has(inner) && formOf(inner) != negotiate.HTML {
			x.channel = channel
			return b.serveFile(x, inner)
		}
	}
	if isPage {
		return b.servePage(x, page, form)
	}
	if to, form, ok := negotiate.Resolve(address, b.redirects); inSite && ok {
		redirect(x, http.StatusMovedPermanently, pick(form, to.HTML, to.Markdown, to.JSON))
		return nil
	}
	if full == "/" && !inSite {
		redirect(x, http.StatusFound, b.href(""))
		return nil
	}
	return b.routeFiles(x, path)
}

// cutChannel takes c/CHANNEL/ off a path that starts so.
func cutChannel(path string) (channel, inner string) {
	rest, copied := strings.CutPrefix(path, "c/")
	if channel, inner, _ = strings.Cut(rest, "/"); !copied || channel == "" {
		return "", path
	}
	return channel, inner
}

func (b *build) serveFile(x *exchange, file string) error {
	return b.serve(x, variant{file: file, page: b.twins[file], form: negotiate.Label(formOf(file), x.header("User-Agent"))})
}

// isPageOrStub reports whether a file is a page's HTML, whose address negotiates, or stands in for
// a redirect on hosts that have none.
func (b *build) isPageOrStub(file string) bool {
	folder, ok := strings.CutSuffix(file, "index.html")
	return ok && (b.pages[folder] != nil || b.redirects[folder] != nil) || b.redirects[file] != nil
}

// routeFiles does what any file server does.
func (b *build) routeFiles(x *exchange, path string) error {
	full := x.request.URL.Path
	switch {
	case full != b.basePath+"/"+path && full != b.basePath:
		return fs.ErrNotExist
	case b.Has(path):
	case strings.HasSuffix(full, "/") && b.Has(path+"index.html"):
		path += "index.html"
	case full == b.basePath:
		redirect(x, http.StatusMovedPermanently, b.href(""))
		return nil
	case b.Has(path + "/index.html"):
		redirect(x, http.StatusMovedPermanently, b.href(path+"/"))
		return nil
	case b.Has(path + ".html"):
		path += ".html"
	default:
		return fs.ErrNotExist
	}
	return b.serve(x, variant{file: path, form: formOf(path)})
}

func (b *build) servePage(x *exchange, page *output.Page, form negotiate.Form) error {
	v := variant{page: page, negotiated: form == negotiate.None, form: negotiate.Label(form, x.header("User-Agent"))}
	if v.negotiated {
		v.form = negotiate.Choose(x.header("Accept"), x.header("User-Agent"))
	}
	if v.form != negotiate.None {
		v.file = pick(v.form, page.HTML, page.Markdown, page.JSON)
		return b.serve(x, v)
	}
	if readOnly(x) {
		x.Header().Set("Vary", negotiate.VaryNegotiated)
		x.refuse(http.StatusNotAcceptable, negotiate.NotAcceptable)
	}
	return nil
}

func pick(form negotiate.Form, html, markdown, json string) string {
	switch form {
	case negotiate.Markdown, negotiate.Text:
		return markdown
	case negotiate.JSON:
		return json
	}
	return html
}

func formOf(file string) negotiate.Form {
	if strings.HasSuffix(file, ".html") {
		return negotiate.HTML
	}
	return negotiate.Asked(file)
}

func reads(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

// readOnly reports whether the request is a GET or a HEAD, and answers it if it is not.
func readOnly(x *exchange) bool {
	const methods = "GET, HEAD, OPTIONS"
	if reads(x.request) {
		return true
	}
	header := x.Header()
	header.Set("Allow", methods)
	if x.request.Method != http.MethodOptions {
		x.refuse(http.StatusMethodNotAllowed, "This address takes "+methods+".")
		return false
	}
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("Access-Control-Allow-Methods", methods)
	header.Set("Access-Control-Allow-Headers", "*")
	x.WriteHeader(http.StatusNoContent)
	return false
}

func redirect(x *exchange, status int, to string) {
	if !readOnly(x) {
		return
	}
	if query := x.request.URL.RawQuery; query != "" && !strings.Contains(to, "?") {
		address, fragment, found := strings.Cut(to, "#")
		if to = address + "?" + query; found {
			to += "#" + fragment
		}
	}
	x.Header().Set("Location", to)
	x.Header().Set("Access-Control-Allow-Origin", "*")
	x.refuse(status, "Moved to "+to)
}
