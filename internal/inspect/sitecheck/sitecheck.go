// Package sitecheck checks a deployed site from outside, as a program that reads it would.
//
// A site is held to what it advertises: a static host need not negotiate, but one whose llms.txt says
// that it does must. Of other origins, only the doors that llms.txt names are asked.
package sitecheck

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"sitegen/internal/parallel"
)

// A Status is how a check came out.
type Status string

// The statuses. Only Fail fails a site.
const (
	Pass Status = "pass"
	Skip Status = "skip"
	Warn Status = "warn"
	Fail Status = "fail"
)

// A Finding is one fault, or the outcome of a check that found none.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	URL    string `json:"url"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// The checks, in the order of the report.
const (
	address     = "address"
	indexes     = "indexes"
	links       = "links"
	twins       = "twins"
	mediaTypes  = "media-types"
	aliases     = "aliases"
	negotiation = "negotiation"
	vary        = "vary"
	cache       = "cache"
	head        = "head"
	notFound    = "not-found"
	doors       = "doors"
)

const (
	mostLinks = 1000 // that are followed; more are sampled evenly
	atOnce    = 8
)

// An inspection is one run against one site.
type inspection struct {
	ctx    context.Context
	client *http.Client
	root   string // where the site was found; ends in a slash
	built  string // the address that it was built for, which may be another

	llms       string // the text of llms.txt
	negotiates bool   // by its own word, or by its home page's answer
	answersAll bool   // with a page, even where there is none

	mu       sync.Mutex
	tried    map[string]int
	findings []Finding
}

// Run inspects the site at an address, and at most the given number of its pages in depth.
// It returns an error only if the site does not answer at all.
func Run(ctx context.Context, client *http.Client, site *url.URL, pages int) ([]Finding, error) {
	in := &inspection{ctx: ctx, client: client, tried: map[string]int{}}
	home := in.fetch(http.MethodGet, folder(site), browser)
	if home.err != nil {
		return nil, home.err
	}
	if home.status >= 500 || home.status == http.StatusTooManyRequests {
		return nil, fmt.Errorf("%s %s", home.url, home)
	}
	in.locate(home, folder(site))
	in.negotiates = in.fetch(http.MethodGet, uncached(in.root), markdownType).is(markdownType)
	found := in.checkIndexes(home)
	parallel.Each(spread(found.pages, pages), atOnce, in.checkPage)
	parallel.Each(spread(found.links, mostLinks), atOnce, in.checkLink)
	in.checkNotFound()
	parallel.Each(found.doors, atOnce, in.checkDoor)
	return in.report(), ctx.Err()
}

// locate learns where the site is, and the address that its links were written for.
func (in *inspection) locate(home *answer, asked string) {
	in.root = asked
	// A move to https or to www takes the site along; a move to its first page does not.
	if final, err := url.Parse(home.url); err == nil {
		root, _ := url.Parse(asked)
		root.Scheme, root.Host = final.Scheme, final.Host
		in.root = root.String()
	}
	in.built = in.root
	if !in.expect(address, home.ok() && home.is(htmlType), home.url, "the home page "+home.String(),
		"give the address of the home page, with its sub-path") {
		return
	}
	canonical, err := url.Parse(home.resolve(headLinks(home.body)["canonical"]))
	if err == nil && home.url == in.root && !strings.HasPrefix(folder(canonical), in.root) {
		if canonical.Scheme+"://"+canonical.Host+"/" == originOf(in.root) {
			in.expect(address, false, in.root, "the site was built for "+canonical.String(), "build it with --url "+strings.TrimSuffix(in.root, "/"))
			return
		}
		in.built = folder(canonical)
		in.add(Finding{address, Warn, in.root, "the site was built for " + in.built + "; links to there were tried here",
			"unless this is a preview, build it with --url " + strings.TrimSuffix(in.root, "/")})
	}
}

// own returns where one of the site's addresses is to be asked, or "" for another site's.
func (in *inspection) own(link string) string {
	link, _, _ = strings.Cut(link, "#")
	if rest, ok := strings.CutPrefix(link, in.built); ok {
		return in.root + rest
	}
	if strings.HasPrefix(link, originOf(in.root)) {
		return link
	}
	return ""
}

// expect counts one try of a check, notes a failure unless it holds, and returns whether it does.
func (in *inspection) expect(check string, holds bool, url, detail, fix string) bool {
	if !holds {
		in.add(Finding{check, Fail, url, detail, fix})
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.tried[check]++
	return holds
}

func (in *inspection) add(finding Finding) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.findings = append(in.findings, finding)
}

// report returns the findings check by check, with a line for each check that found nothing.
func (in *inspection) report() (all []Finding) {
	slices.SortFunc(in.findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.Detail, b.Detail)) })
	in.findings = slices.Compact(in.findings)
	for _, check := range []string{address, indexes, links, twins, mediaTypes, aliases, negotiation, vary, cache, head, notFound, doors} {
		own := slices.DeleteFunc(slices.Clone(in.findings), func(f Finding) bool { return f.Check != check })
		switch {
		case len(own) > 0:
			all = append(all, own...)
		case in.tried[check] == 0:
			all = append(all, Finding{Check: check, Status: Skip, URL: in.root, Detail: "not offered by this site"})
		default:
			all = append(all, Finding{Check: check, Status: Pass, URL: in.root, Detail: fmt.Sprintf("%d tried", in.tried[check])})
		}
	}
	return all
}

// spread returns at most n of the items, evenly spaced from the first.
func spread[T any](items []T, n int) []T {
	picked := make([]T, min(n, len(items)))
	for i := range picked {
		picked[i] = items[i*len(items)/len(picked)]
	}
	return picked
}

func folder(u *url.URL) string {
	return u.Scheme + "://" + u.Host + strings.TrimRight(strings.TrimSuffix(u.EscapedPath(), "/index.html"), "/") + "/"
}

// originOf returns an absolute address up to the first slash of its path.
func originOf(link string) string { return strings.Join(strings.SplitN(link, "/", 4)[:3], "/") + "/" }
