package build

import (
	"bytes"
	"io/fs"
	"os"
	"slices"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/parallel"
	"sitegen/internal/site"
)

// clockTick is how far the time stamps of files may lag behind the clock.
const clockTick = 20 * time.Millisecond

// pageMemory keeps the pages of the last run, so that a preview parses only what was saved.
type pageMemory struct {
	options markdown.Options       // that they were parsed with
	pages   map[string]*parsedPage // by name among the pages
}

type parsedPage struct {
	doc       *markdown.Document
	problems  diag.List
	generated markdown.Input
	files     map[string]fs.FileInfo // its source and includes as they were; nil for one that was missing
	read      time.Time
}

// parse reads every page, side by side. A generated input's File is its name among the pages.
func (r *run) parse(generated []markdown.Input) {
	options := markdown.Options{Tree: r.Tree, Content: r.layout.Content, Snippets: r.layout.Snippets(), Flavor: r.layout.Flavor, Now: r.started}
	r.parser = markdown.NewParser(options)
	r.sources = slices.Clone(r.layout.Sources)
	for _, in := range generated {
		r.sources = append(r.sources, site.Source{Name: in.File})
	}
	if last := r.pages.options; last.Flavor != options.Flavor || last.Content != options.Content || !slices.Equal(last.Snippets, options.Snippets) {
		r.pages = pageMemory{options: options}
	}
	parsed := make([]*parsedPage, len(r.sources))
	parallel.For(len(parsed), func(i int) {
		r.options.Progress("reading", i+1, len(parsed))
		if source := r.sources[i]; source.File == "" {
			parsed[i] = r.parseGenerated(generated[i-len(r.layout.Sources)])
		} else {
			parsed[i] = r.parseFile(source)
		}
	})

	var problems diag.List
	r.pages.pages = make(map[string]*parsedPage, len(parsed))
	for i, page := range parsed {
		r.sources[i].Doc, r.pages.pages[r.sources[i].Name] = page.doc, page
		problems.Add(page.problems...)
	}
	r.Problems.Add(markdown.OncePerName(problems)...)
}

func (r *run) parseGenerated(in markdown.Input) *parsedPage {
	if last := r.pages.pages[in.File]; last != nil && last.generated.Origin == in.Origin && bytes.Equal(last.generated.Text, in.Text) {
		return last
	}
	page := &parsedPage{generated: in}
	page.doc, page.problems = r.parser.Parse(in)
	return page
}

func (r *run) parseFile(source site.Source) *parsedPage {
	if last := r.pages.pages[source.Name]; last != nil && last.files[source.File] != nil && r.isCurrent(last) {
		return last
	}
	page := &parsedPage{read: time.Now()}
	text, err := r.Tree.ReadText(source.File, markdown.MaxSize)
	page.doc, page.problems = r.parser.Parse(markdown.Input{File: source.File, Text: text})
	if err != nil {
		page.problems.Add(diag.New(diag.Mistake, diag.Pos{File: source.File}, "cannot be read: %v", err))
	} else if r.options.Out == "" { // a build that is written runs only once
		page.files = map[string]fs.FileInfo{}
		for _, name := range append([]string{source.File}, page.doc.Includes...) {
			_, page.files[name], _ = r.Tree.Resolve(name)
		}
	}
	return page
}

// isCurrent reports whether a page's files are as they were. A time stamp from around the moment
// of reading proves nothing: the file may have been saved again within the same tick of its clock.
func (r *run) isCurrent(page *parsedPage) bool {
	for name, then := range page.files {
		_, now, _ := r.Tree.Resolve(name)
		if then == nil && now == nil {
			continue
		}
		if then == nil || now == nil || !os.SameFile(then, now) || then.Size() != now.Size() || !then.ModTime().Equal(now.ModTime()) {
			return false
		}
		tick := clockTick
		if then.ModTime().Nanosecond() == 0 {
			tick = 2 * time.Second
		}
		if then.ModTime().Add(tick).After(page.read) {
			return false
		}
	}
	return true
}
