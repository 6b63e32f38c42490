package build

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/inspect"
	"sitegen/internal/output"
	"sitegen/internal/serve"
	"sitegen/internal/site"
	"sitegen/measure"
)

// Measured is what the probes of a run came to.
type Measured struct {
	Sent                bool // whether the run came as far as sending
	Outcomes            []measure.Outcome
	Written, Removed    int // records
	Covered, Operations int // of the specs
}

// measure fills r.shown from records or from the services, and adds their history to r.Site.Changes.
func (r *run) measure(ctx context.Context) {
	settings := r.options.Measuring
	sending := settings.Mode != measure.Read
	// A site with a mistake sends nothing, but the mistakes of its fences are still to be found.
	if sending && slices.ContainsFunc(r.Problems, func(p diag.Problem) bool { return p.Kind == diag.Mistake }) {
		settings.Mode, settings.Preview, sending = measure.Read, true, false
	}
	var owners []*site.Page
	var pages []measure.Page
	records := r.recordNames()
	for _, page := range r.Site.Pages {
		if page.Fallback == nil && len(page.Doc.Probes)+len(page.Doc.Values) > 0 {
			owners, pages = append(owners, page), append(pages, probesOf(page, records[page.Name]))
		}
	}
	if pages == nil && !sending {
		return
	}
	results, problems := measure.Run(ctx, pages, r.measureOptions(settings))
	r.Problems.Add(problems...)
	r.keepResults(owners, results)
	if r.Measured.Sent = sending && (r.Measured.Outcomes != nil || problems.Status() == 0); !r.Measured.Sent {
		return
	}
	if settings.Pages == nil && settings.IDs == nil {
		r.Measured.Covered, r.Measured.Operations = r.reference.coverage()
		if r.Problems.Status() == 0 {
			r.cleanRecords(records)
		}
	}
}

func (r *run) recordsDir() string { return path.Join(r.layout.Content, "_measured") }

// recordNames gives a record to each source that has probes, and to each draft, which may have.
func (r *run) recordNames() map[string]string {
	names, taken := map[string]string{}, map[string]bool{}
	for _, source := range r.sources {
		if len(source.Doc.Probes)+len(source.Doc.Values) == 0 && !source.Doc.Meta.Draft {
			continue
		}
		name := strings.TrimSuffix(source.Name, path.Ext(source.Name))
		if taken[name] {
			name = source.Name
		}
		names[source.Name], taken[name] = path.Join(r.recordsDir(), name+".json"), true
	}
	return names
}

func probesOf(page *site.Page, record string) measure.Page {
	out := measure.Page{Name: page.Name, File: page.File, Record: record}
	for _, probe := range page.Doc.Probes {
		out.Fences = append(out.Fences, measure.Fence{Pos: probe.Pos, Options: probe.Options, Text: probe.Text})
	}
	for _, value := range page.Doc.Values {
		out.Values = append(out.Values, measure.Value{Pos: value.Pos, Expr: value.Expr})
	}
	return out
}

func (r *run) measureOptions(settings measure.Settings) measure.Options {
	targets := map[string]string{}
	for name, target := range r.config.Targets {
		targets[name] = target.URL
	}
	return measure.Options{
		Settings: settings, Tree: r.Tree, Targets: targets, Memory: &r.probes, Now: time.Now(),
		Site:    measure.Site{Shown: r.config.URL, Open: r.openSite},
		Inspect: inspectMCP, Validate: r.reference.validate,
		Highlight: func(out *bytes.Buffer, lang, code string) { r.code.Write(out, lang, code, nil) },
		Progress:  func(done, total int) { r.options.Progress("measuring", done, total) },
	}
}

func (r *run) keepResults(owners []*site.Page, results []measure.PageResult) {
	r.shown = map[*site.Page]measure.Shown{}
	for i, result := range results {
		r.shown[owners[i]] = result.Shown
		r.Measured.Outcomes = append(r.Measured.Outcomes, result.Outcomes...)
		if result.Written {
			r.Measured.Written++
		}
		for _, change := range result.Changes {
			if !owners[i].Unlisted() {
				r.Site.Changes = append(r.Site.Changes, site.Change{Time: change.Day, Page: owners[i], Kind: "measured", Summary: change.Summary})
			}
		}
	}
	slices.SortStableFunc(r.Site.Changes, func(a, b site.Change) int { return b.Time.Compare(a.Time) })
	for _, page := range r.Site.Pages {
		if page.Fallback != nil {
			r.shown[page] = r.shown[page.Fallback]
		}
	}
}

// cleanRecords removes the records of pages that have no probes any more.
func (r *run) cleanRecords(records map[string]string) {
	inUse := map[string]bool{}
	for _, name := range records {
		inUse[strings.ToLower(name)] = true
	}
	leftovers := measure.Leftovers(r.Tree, r.recordsDir(), inUse)
	switch r.options.Measuring.Mode {
	case measure.Record:
		r.Problems.Add(measure.Remove(r.Tree, r.recordsDir(), leftovers)...)
		r.Measured.Removed = len(leftovers)
	case measure.Check:
		for _, name := range leftovers {
			r.Problems.Add(diag.New(diag.Warning, diag.Pos{File: name}, "no page has these probes any more").WithHint("sitegen measure removes the file"))
		}
	}
}

// openSite builds $SITE: the site with no probe output and no dates, so that its records settle.
// It has the url of the config file, so that neither --url nor serve's own address changes an answer.
func (r *run) openSite() (string, http.Handler, error) {
	cfg, _ := config.Load(r.Tree, config.Flags{})
	local := *r.config
	local.URL = cmp.Or(cmp.Or(cfg, r.config).URL, "http://site.localhost")
	s, _ := r.assemble(&local, nil) // its problems are the real site's, and reported there
	plan, problems := r.plan(s, nil)
	for _, problem := range problems {
		if problem.Kind == diag.Mistake {
			return "", nil, problem
		}
	}
	return local.URL, serve.AsHost(output.InMemory(plan), local.Host), nil
}

func inspectMCP(ctx context.Context, client *http.Client, url string) measure.Inspection {
	report := inspect.MCP(ctx, client, url)
	found := measure.Inspection{Transport: string(report.Transport), Versions: report.Versions, PostOnly: report.PostOnly, Sessions: report.Sessions}
	if report.Transport == inspect.Unreachable || report.Transport == inspect.Inconclusive {
		found.Outage = string(report.Transport) + ": " + strings.Join(report.Evidence, "; ")
	}
	return found
}
