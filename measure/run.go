package measure

import (
	"context"
	"maps"
	"net"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/parallel"
	"sitegen/internal/source"
	"sitegen/internal/wire"
	"sitegen/measure/redact"
)

// A run is what the pages share.
type run struct {
	Options
	policy
	today   string
	secrets redact.Set

	client   *wire.Client
	origins  sync.Map  // the origin that is dialled → *origin
	patience time.Time // until when a service may be starting
	site     *http.Server
	done     atomic.Int64
	total    int
}

func newRun(options Options) (*run, diag.List) {
	r := &run{Options: options, today: options.Now.UTC().Format(time.DateOnly)}
	for _, secret := range r.Secrets {
		r.secrets = r.secrets.WithSecret("$"+secret.Name, secret.Value)
	}
	var problems diag.List
	r.policy, problems = newPolicy(options)
	return r, problems
}

func (r *run) close() {
	if r.site != nil {
		r.site.Close()
	}
}

// choose marks the probes to send, and reports any that the grants do not cover.
func (r *run) choose(sheets []*sheet) (problems diag.List) {
	var names, ids []string
	for _, s := range sheets {
		names = append(names, s.Name)
		if len(r.Pages) > 0 && !slices.ContainsFunc(r.Pages, s.isNamed) {
			continue
		}
		for _, p := range s.probes {
			ids = append(ids, p.id)
			p.chosen = (len(r.IDs) == 0 || slices.Contains(r.IDs, p.id) || slices.Contains(r.IDs, p.name)) && !s.remembers(p)
		}
		s.addPrerequisites()
		for _, p := range s.probes {
			if p.due() {
				s.preflight(p)
				r.total++
			}
		}
	}
	for _, name := range r.Pages {
		if !slices.ContainsFunc(sheets, func(s *sheet) bool { return s.isNamed(name) }) {
			problems.Add(diag.Wrong(diag.DidYouMean(name, names), "--page %s: no such page has probes", name))
		}
	}
	for _, id := range r.IDs {
		if !slices.Contains(ids, id) {
			problems.Add(diag.Wrong(diag.DidYouMean(id, ids), "--id %s: no probe has that id", id))
		}
	}
	return problems
}

// isNamed reports whether name is the page's file or address, a folder above it, or a pattern for it.
func (s *sheet) isNamed(name string) bool {
	name = strings.Trim(source.Clean(name), "/")
	return slices.ContainsFunc([]string{s.File, s.Name, strings.TrimSuffix(s.Name, path.Ext(s.Name))}, func(own string) bool {
		matches, _ := path.Match(name, own)
		return matches || own == name || strings.HasPrefix(own, name+"/")
	})
}

func (r *run) send(ctx context.Context, sheets []*sheet) diag.List {
	r.client, r.patience = wire.NewClient(r.Getenv), time.Now().Add(r.Wait)
	if slices.ContainsFunc(sheets, (*sheet).needsSite) {
		if err := r.openSite(); err != nil {
			return diag.List{diag.From(err, diag.Mistake)}
		}
	}
	parallel.Each(sheets, sideBySide, func(s *sheet) { s.measure(ctx) })
	if r.Mode == InMemory {
		remembered := map[string]record{}
		maps.Copy(remembered, r.Memory.records)
		for _, s := range sheets {
			remembered[s.Record] = s.answered
		}
		r.Memory.records = remembered
	}
	if ctx.Err() != nil {
		return diag.List{diag.New(diag.Failure, diag.Pos{}, "interrupted; the records of unfinished pages are as they were")}
	}
	return nil
}

func (r *run) openSite() error {
	address, handler, err := r.Site.Open()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	r.siteURL, r.siteVia = address, listener.Addr().String()
	r.site = &http.Server{Handler: handler, ReadHeaderTimeout: defaultTimeout}
	go r.site.Serve(listener) //nolint:errcheck // it ends with the run
	return nil
}
