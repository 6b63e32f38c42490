package build

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/site"
)

// splitSpec returns the site's folder, and the spec's name in it where path is a file.
func splitSpec(path string) (dir, spec string) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path), filepath.Base(path)
	}
	return path, ""
}

// parse reads every page, side by side. A generated input's File is its name among the pages.
func (r *run) parse(generated []markdown.Input) {
	r.parser = markdown.NewParser(markdown.Options{Tree: r.Tree, Content: r.layout.Content, Flavor: r.layout.Flavor})
	r.sources = slices.Clone(r.layout.Sources)
	for _, in := range generated {
		r.sources = append(r.sources, site.Source{Name: in.File})
	}
	problems := make([]diag.List, len(r.sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range r.sources {
		group.Go(func() error {
			page := &r.sources[i]
			if page.File == "" {
				page.Doc, problems[i] = r.parser.Parse(generated[i-len(r.layout.Sources)])
				return nil
			}
			text, err := r.Tree.ReadText(page.File, markdown.MaxSize)
			page.Doc, problems[i] = r.parser.Parse(markdown.Input{File: page.File, Text: text})
			if err != nil {
				problems[i].Add(diag.New(diag.Mistake, diag.Pos{File: page.File}, "cannot be read: %v", err))
			}
			return nil
		})
	}
	_ = group.Wait()
	r.Problems.Add(slices.Concat(problems...)...)
}
