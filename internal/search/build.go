package search

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"sitegen/internal/markdown"
	"sitegen/internal/output"
)

//go:embed search.js
var script string

const (
	packSize      = 24 << 10
	maxStoredText = 16 << 10 // of a section, for its snippet; all of it is indexed
)

// A Locale is the pages of one language.
type Locale struct {
	Lang  string
	Pages []Page
}

// A Page is what is searched of a page.
type Page struct {
	Path        string // escaped, relative to the site's root
	Title       string
	Description string             // "" if it was taken from the text
	Sections    []markdown.Section // the text before the first heading, then one a heading
	Hash        string             // changes whenever Sections do

	// Complete, if set, returns Sections with more text. It is not called for an index that is up to date.
	Complete func() []markdown.Section
}

func (p Page) sectionCount() int { return max(1, len(p.Sections)) }

func (p Page) section(i int) [fieldCount]string {
	fields := [fieldCount]string{pathField: p.Path, titleField: p.Title}
	if i < len(p.Sections) {
		fields[textField] = p.Sections[i].Body
	}
	if i > 0 {
		fields[idField], fields[headingField] = p.Sections[i].ID, p.Sections[i].Text
	} else if !strings.Contains(fields[textField], p.Description) {
		fields[textField] = p.Description + "\n" + fields[textField]
	}
	return fields
}

// stored is section as a pack holds it. A heading with no text of its own borrows the start of what follows.
func (p Page) stored(i int) [fieldCount]string {
	fields, limit := p.section(i), maxStoredText
	for _, next := range p.Sections[min(i+1, len(p.Sections)):min(i+4, len(p.Sections))] {
		if strings.TrimSpace(fields[textField]) == "" {
			fields[textField], limit = next.Body, 2*snippetLength
		}
	}
	if text := fields[textField]; len(text) > limit {
		fields[textField] = strings.ToValidUTF8(text[:limit], "")
	}
	return fields
}

// Batch returns the index of the locales, the default first, with the browser's script.
func Batch(locales []Locale) output.Batch {
	hash := xxh3.New()
	fmt.Fprint(hash, script)
	var langs []string
	for _, locale := range locales {
		langs = append(langs, locale.Lang)
		fmt.Fprint(hash, locale.Lang)
		for _, page := range locale.Pages {
			fmt.Fprintf(hash, "%s\x00%s\x00%s\x00%s\x00", page.Path, page.Title, page.Description, page.Hash)
		}
	}
	key := strconv.FormatUint(hash.Sum64(), 36)

	return output.Batch{Dir: Dir, Key: key, Files: func() ([]output.File, error) {
		files := []output.File{fileOf(Dir+"search.js", []byte(script))}
		for i, locale := range locales {
			dir, t := langDir(langs, i), table{Version: formatVersion, Build: key, Langs: langs, Packs: []int{}}
			pages := slices.Clone(locale.Pages)
			for n, page := range pages {
				if page.Complete != nil {
					pages[n].Sections = page.Complete()
				}
			}
			for n, shard := range shards(weighAll(pages)) {
				t.Shards = append(t.Shards, shard.firstKey)
				files = append(files, fileOf(dir+shardFile(n), shard.data))
			}
			for n, pack := range packs(pages) {
				t.Packs = append(t.Packs, pack.count)
				files = append(files, output.File{Path: dir + packFile(n), Write: pack.write})
			}
			files = append(files, output.File{Path: dir + tableFile, Write: func(w io.Writer) error { return json.NewEncoder(w).Encode(t) }})
		}
		return files, nil
	}}
}

func fileOf(path string, data []byte) output.File {
	return output.File{Path: path, Write: func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

// weighAll weighs runs of pages side by side, and counts the sections. Each weigher learns the
// vocabulary anew, so a small site gets only one.
func weighAll(pages []Page) (weighers []*weigher, sections int32) {
	weighers = make([]*weigher, min(runtime.GOMAXPROCS(0), 1+len(pages)/500))
	var group sync.WaitGroup
	for i := range weighers {
		run, first := pages[i*len(pages)/len(weighers):(i+1)*len(pages)/len(weighers)], sections
		group.Go(func() { weighers[i] = weigh(run, first) })
		for _, page := range run {
			sections += int32(page.sectionCount())
		}
	}
	group.Wait()
	return weighers, sections
}

// A pack is count sections, from section start of the first of pages.
type pack struct {
	pages        []Page
	start, count int
}

func packs(pages []Page) []pack {
	var all []pack
	size := 0
	for p, page := range pages {
		// Ending early at a page lets the packs after an edit fall back into step, and stay unwritten.
		full := len(all) == 0 || size > packSize*3/4
		for i := range page.sectionCount() {
			more := 0
			for _, field := range page.stored(i) {
				more += len(field)
			}
			if full || size+more > packSize {
				all, size, full = append(all, pack{pages: pages[p:], start: i}), 0, false
			}
			size += more
			all[len(all)-1].count++
		}
	}
	return all
}

func (p pack) write(w io.Writer) error {
	for page, i := 0, p.start; p.count > 0; p.count-- {
		for _, field := range p.pages[page].stored(i) {
			_, err := io.WriteString(w, strings.ReplaceAll(field, string(fieldEnd), " "))
			_, endErr := io.WriteString(w, string(fieldEnd))
			if err := cmp.Or(err, endErr); err != nil {
				return err
			}
		}
		if i++; i == p.pages[page].sectionCount() {
			page, i = page+1, 0
		}
	}
	return nil
}
