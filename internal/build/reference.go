package build

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"sitegen/internal/apiref"
	"sitegen/internal/apiref/conform"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
)

// reference is the API reference of a run.
type reference struct {
	specs   []*loadedSpec
	pages   map[string]*apiref.Page // by name among the pages
	targets []string                // their origins, sorted

	mu        sync.Mutex
	probed    map[*spec.Operation]bool
	exchanges exchangeIndex
}

// referenceMemory keeps loaded specs and their pages between runs.
type referenceMemory map[config.OpenAPI]*loadedSpec

// A loadedSpec is a spec's pages, with all that they were made from.
type loadedSpec struct {
	*apiref.Reference // nil if the spec cannot be read
	folder            string
	parsedPage        // its problems, and its files as they were
	overview          string
	targets           []string
	links             sync.Map // descriptionLink → string
}

// A descriptionLink is a link without a scheme, and the file of the spec that holds it.
type descriptionLink struct{ dest, file string }

// generateReference loads the specs and returns their pages, each with its name among the pages as File.
func (r *run) generateReference() (inputs []markdown.Input) {
	if len(r.config.OpenAPI) == 0 {
		return nil
	}
	ref, places, kept := &r.reference, r.sitePlaces(), referenceMemory{}
	ref.pages, ref.probed = map[string]*apiref.Page{}, map[*spec.Operation]bool{}
	for _, target := range r.config.Targets {
		origin, _ := conform.SplitServer(target.URL)
		ref.targets = append(ref.targets, origin)
	}
	ref.targets = slices.Compact(slices.Sorted(slices.Values(ref.targets)))
	for i, api := range r.config.OpenAPI {
		at := r.config.Pos("openapi." + strconv.Itoa(i) + ".spec")
		if at.Line == 0 {
			at = diag.Pos{}
		}
		if slices.ContainsFunc(r.config.OpenAPI[:i], func(other config.OpenAPI) bool { return strings.EqualFold(other.Path, api.Path) }) {
			r.Problems.Add(diag.New(diag.Mistake, at, "two specs have the path %q", api.Path).WithHint("give each its own path"))
			continue
		}
		loaded := r.specs[api]
		if loaded == nil || !r.stillHolds(loaded, places) {
			loaded = r.loadSpec(api, at, places)
		}
		if r.Problems.Add(loaded.problems...); loaded.Reference == nil {
			continue
		}
		kept[api], ref.specs = loaded, append(ref.specs, loaded)
		for j, page := range loaded.Pages {
			name := path.Join(api.Path, page.Name)
			ref.pages[name] = &loaded.Pages[j]
			inputs = append(inputs, markdown.Input{File: name, Text: page.Text, Generated: true, Origin: page.Origin})
		}
	}
	r.specs = kept
	return inputs
}

func (r *run) loadSpec(api config.OpenAPI, at diag.Pos, places *sitePlaces) *loadedSpec {
	loaded := &loadedSpec{folder: api.Path, overview: places.overview(api.Path), targets: r.reference.targets}
	loaded.read, loaded.files = time.Now(), map[string]fs.FileInfo{}
	s, files, problems := spec.Load(r.Tree, api.Spec, at)
	for _, name := range files {
		_, loaded.files[name], _ = r.Tree.Resolve(name)
	}
	if loaded.problems = problems; s == nil {
		return loaded
	}
	loaded.Reference = apiref.Generate(s, apiref.Options{
		Overview: loaded.overview, Measure: api.Measure, Targets: loaded.targets,
		Link: func(dest string, in diag.Pos) string {
			link := descriptionLink{dest, in.File}
			to := places.find(link, api.Path)
			loaded.links.Store(link, to)
			return to
		},
	})
	loaded.problems.Add(loaded.Problems...)
	return loaded
}

// stillHolds reports whether a spec of an earlier run would give the same pages now.
func (r *run) stillHolds(loaded *loadedSpec, places *sitePlaces) bool {
	for link, to := range loaded.links.Range {
		if places.find(link.(descriptionLink), loaded.folder) != to {
			return false
		}
	}
	return r.isCurrent(&loaded.parsedPage) && loaded.overview == places.overview(loaded.folder) && slices.Equal(loaded.targets, r.reference.targets)
}
