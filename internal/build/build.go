// Package build is the pipeline: read, parse once, resolve, measure, and plan every output.
package build

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/highlight"
	"sitegen/internal/markdown"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/internal/source"
	"sitegen/measure"
)

// Options say which site to build, and how.
type Options struct {
	Dir       string // the site's folder, or an OpenAPI spec alone
	Out       string // where it will be written; "" if it will not
	Flags     config.Flags
	Measuring measure.Settings                    // the zero value reads records only
	Progress  func(stage string, done, total int) // may be nil
}

// A Builder builds one site, again and again, one run at a time. It keeps the work that still holds.
type Builder struct {
	options Options
	code    *highlight.Highlighter
	pages   pageMemory
	model   site.Memory
	specs   referenceMemory
	probes  measure.Memory
	history *site.History // read once: a preview need not follow commits
}

// New returns a builder.
func New(options Options) *Builder {
	if options.Progress == nil {
		options.Progress = func(string, int, int) {}
	}
	return &Builder{options: options, code: highlight.New()}
}

// A Result is a site ready to be written or served. It has a plan only if no problem fails it.
type Result struct {
	Tree     *source.Tree
	Site     *site.Site
	Plan     output.Plan
	Measured Measured
	Problems diag.List

	started time.Time
}

// A run is one pass through the pipeline.
type run struct {
	*Builder
	Result
	config    *config.Config
	layout    *site.Layout
	parser    *markdown.Parser
	sources   []site.Source
	reference reference
	shown     map[*site.Page]measure.Shown
}

// Run goes through the pipeline. It goes on after a problem for as long as it can find more.
func (b *Builder) Run(ctx context.Context) *Result {
	r := &run{Builder: b, Result: Result{started: time.Now()}}
	if !r.read() {
		return &r.Result
	}
	var git sync.WaitGroup
	if b.history == nil {
		git.Go(func() { b.history = site.ReadHistory(ctx, r.Tree, r.layout) })
	}
	r.parse(r.generateReference())
	git.Wait()

	var problems diag.List
	r.Site, problems = r.assemble(r.config, b.history)
	r.Problems.Add(problems...)
	r.measure(ctx)
	if r.Problems.Status() == 0 {
		r.Plan, problems = r.plan(r.Site, r.shown)
		r.Problems.Add(problems...)
	}
	return &r.Result
}

// read finds the config and the pages, and reports whether there is a site to go on with.
func (r *run) read() bool {
	dir, spec := SplitSpec(r.options.Dir)
	var err error
	if r.Tree, err = source.Open(dir); err != nil {
		r.Problems.Add(diag.New(diag.Mistake, diag.Pos{}, "cannot read the folder %s: %v", dir, err))
		return false
	}
	if r.config, r.Problems = config.Load(r.Tree, r.options.Flags); r.config == nil {
		return false
	}
	if spec != "" {
		r.config.OpenAPI = []config.OpenAPI{{Spec: spec, Path: "."}}
		r.layout = &site.Layout{Content: "."}
		return true
	}
	var problems diag.List
	r.layout, problems = site.Discover(r.Tree, r.config, r.options.Out, output.IsBuilt)
	r.Problems.Add(problems...)
	return r.layout != nil && r.checkOut()
}

// checkOut refuses to write the site over its own sources, or among git's files.
func (r *run) checkOut() bool {
	if r.options.Out == "" {
		return true
	}
	refuse := func(why string) bool {
		r.Problems.Add(diag.Wrong("name another folder with --out", "cannot write the site to %s: %s", r.options.Out, why))
		return false
	}
	out := realPath(r.options.Out)
	if strings.Contains(strings.ToLower(filepath.ToSlash(out))+"/", "/.git/") {
		return refuse(".git is git's own folder")
	}
	for _, folder := range []string{r.layout.Content, ".", "static", "templates"} {
		input, _, err := r.Tree.Resolve(folder)
		if within, _ := filepath.Rel(out, input); err == nil && filepath.IsLocal(within) {
			return refuse("it holds the site's own pages or files")
		}
	}
	return true
}

// realPath follows the symlinks in as much of a path as exists.
func realPath(path string) string {
	if followed, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return cmp.Or(followed, path)
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// assemble makes the site's model. A nil history fixes every date.
func (r *run) assemble(cfg *config.Config, history *site.History) (*site.Site, diag.List) {
	s, problems := site.Assemble(site.Input{
		Tree: r.Tree, Config: cfg, Layout: r.layout, Sources: r.sources,
		Files: r.reference.paths(), History: history, Parser: r.parser, Memory: &r.model,
	})
	s.Doors = append(s.Doors, r.reference.doors(s)...)
	return s, problems
}

// SplitSpec returns the site's folder, and the spec's name in it where path is a file.
func SplitSpec(path string) (dir, spec string) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path), filepath.Base(path)
	}
	return path, ""
}
