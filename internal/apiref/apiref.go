// Package apiref turns an OpenAPI spec into Markdown pages: an overview, and a page for each
// tag, operation, webhook and named schema.
//
// The pages enter the pipeline like any other. What only one form of a page has, such as the
// folds and the "try it" form of the HTML, is left to slots, so a twin is plain Markdown.
package apiref

import (
	"sync"

	"sitegen/internal/apiref/conform"
	"sitegen/internal/apiref/prose"
	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/diag"
	"sitegen/internal/parallel"
)

// SpecFile is the name of the bundled spec in the reference's folder.
const SpecFile = "openapi.json"

// Options say how a reference fits into its site.
type Options struct {
	Overview string   // the name of the overview's page in the reference's folder
	Measure  bool     // probe the GET operations that need no invented value
	Targets  []string // the origins that probes may go to, sorted

	// Link returns the address, from the reference's folder, for a link without a scheme
	// in a description. It returns "" if the site has no such place.
	Link func(dest string, in diag.Pos) string
}

// A Reference is the pages of one spec, and the means to hold a service against it.
type Reference struct {
	Spec     *spec.Spec
	Title    string
	Server   string // the first, if it is absolute
	Pages    []Page // the overview is first
	Problems diag.List

	Router  func() *conform.Router
	Checker func() *conform.Checker
}

// A Page is generated Markdown, front matter included.
type Page struct {
	Name      string // in the reference's folder, such as "pets/list-pets.md"
	Origin    diag.Pos
	Text      []byte
	Slots     []Slot // in the order of the page's slot fences
	Operation *spec.Operation
}

// A generator holds what all the pages of a reference share.
type generator struct {
	Options
	*contents
	spec    *spec.Spec
	schemas *schema.Reader
	prose   *prose.Cleaner

	// Many pages repeat the same text.
	cleaned    sync.Map // descriptionKey → string
	fieldTexts sync.Map // subject → string

	mu       sync.Mutex
	unlinked diag.List
}

// Generate writes the pages of a spec.
func Generate(s *spec.Spec, options Options) *Reference {
	g := &generator{Options: options, contents: arrange(s), spec: s, schemas: schema.NewReader(s), prose: prose.New()}
	jobs := []func() Page{g.overviewPage}
	for i, group := range g.groups {
		jobs = append(jobs, func() Page { return g.groupPage(group, i) })
	}
	for i, op := range s.Operations {
		jobs = append(jobs, func() Page { return g.operationPage(op, i) })
	}
	for _, e := range s.Schemas() {
		jobs = append(jobs, func() Page { return g.schemaPage(e) })
	}
	if len(s.Schemas()) > 0 {
		jobs = append(jobs, g.schemaIndex)
	}
	ref := &Reference{
		Spec: s, Title: g.title(), Pages: make([]Page, len(jobs)),
		Router:  sync.OnceValue(func() *conform.Router { return conform.NewRouter(s) }),
		Checker: sync.OnceValue(func() *conform.Checker { return conform.NewChecker(s) }),
	}
	if origin, base := conform.SplitServer(spec.ServerURL(s.Root.Get("servers").First())); origin != "" {
		ref.Server = origin + base
	}
	parallel.For(len(jobs), func(i int) { ref.Pages[i] = jobs[i]() })
	ref.Problems = g.unlinkedProblem()
	return ref
}

// unlinkedProblem is one warning for all the links that were written for some other site.
func (g *generator) unlinkedProblem() diag.List {
	links := g.unlinked.Sorted()
	if len(links) == 0 {
		return nil
	}
	problem := diag.New(diag.Warning, links[0].Pos, "the link to %s leads nowhere on this site, so only its text is shown", links[0].Msg)
	if len(links) > 1 {
		problem = diag.New(diag.Warning, links[0].Pos, "%d links, first %s, lead nowhere on this site, so only their text is shown", len(links), links[0].Msg)
	}
	return diag.List{problem.WithHint("write the whole address, from https://")}
}
