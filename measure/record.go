package measure

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/source"
)

const (
	recordVersion = 1
	maxRecord     = 256 << 20
	draftPrefix   = ".writing-" // of a record that is not yet in its place
)

// A recordFile is a page's record as it is stored.
type recordFile struct {
	Version int      `json:"version"`
	Probes  []*entry `json:"probes"`
}

// A record is a page's entries by their keys.
type record map[string]*entry

// An entry is a probe's settled answer. It is not changed once it is in a record.
type entry struct {
	ID        string             `json:"id"`
	Command   string             `json:"command"`
	Key       string             `json:"key"`
	Rules     string             `json:"rules"`
	Checks    string             `json:"checks,omitempty"`
	Since     string             `json:"since"`
	Elsewhere bool               `json:"another_deployment,omitempty"`
	Answer    answer             `json:"response"`
	Values    map[string]*string `json:"values,omitempty"`  // what the page shows and Answer lacks; nil where the service lacks it too
	History   []past             `json:"history,omitempty"` // newest first
}

// A past is an answer that a probe had.
type past struct {
	Until   string `json:"until"`
	Status  int    `json:"status,omitempty"`
	Changed string `json:"changed"`
}

// serves reports whether the entry holds all that the probe, as it now stands, shows.
func (e *entry) serves(p *probe) bool {
	return e != nil && e.Rules == p.rulesKey && e.Checks == p.checksKey && !slices.ContainsFunc(p.wanted, func(f field) bool {
		_, stored := e.Values[f.String()]
		return !stored && !p.keeps(f, &e.Answer)
	})
}

// value returns a field of the probe's answer, or nil if the answer had none.
func (e *entry) value(p *probe, f field) *string {
	switch {
	case f.kind == "since":
		return &e.Since
	case f.kind == "history":
		var earlier []string
		status := e.Answer.Status
		for _, was := range e.History {
			if was.Status != status {
				earlier, status = append(earlier, fmt.Sprintf("%d until %s", was.Status, was.Until)), was.Status
			}
		}
		return new(strings.Join(earlier, ", "))
	case p.keeps(f, &e.Answer):
		return f.read(&e.Answer)
	}
	return e.Values[f.String()]
}

// named returns the entry of a probe whose command has been edited, by the id that its author gave it.
func (r record) named(p *probe) *entry {
	if p.name == "" {
		return nil
	}
	for _, key := range sortedKeys(r, nil) {
		if r[key].ID == p.id {
			return r[key]
		}
	}
	return nil
}

func readRecord(tree *source.Tree, name string) (record, error) {
	text, err := tree.ReadText(name, maxRecord)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	var file recordFile
	err = json.Unmarshal(text, &file)
	if file.Version > recordVersion {
		return nil, diag.Wrong("upgrade sitegen", "the record has version %d, and this sitegen reads version %d", file.Version, recordVersion)
	}
	if before, _, found := bytes.Cut(text, []byte("\n<<<<<<<")); found {
		problem := diag.New(diag.Mistake, diag.Pos{File: name, Line: 2 + bytes.Count(before, []byte("\n"))}, "the record has a merge conflict")
		return nil, problem.WithHint("take either side, then " + runMeasure)
	}
	if err == nil && (file.Version < 1 || slices.ContainsFunc(file.Probes, func(e *entry) bool { return e == nil || e.Key == "" })) {
		err = errors.New("it has no version, or a probe without a key")
	}
	if err != nil {
		return nil, diag.Wrong("restore the file or delete it, then "+runMeasure, "this is not a record: %v", err)
	}
	r := make(record, len(file.Probes))
	for _, e := range file.Probes {
		r[e.Key] = e
	}
	return r, nil
}

// inRoot opens the repository so that no symlink leads out of it, and returns a name as seen from there.
func inRoot(tree *source.Tree, name string) (*os.Root, string, error) {
	inside, err := filepath.Rel(tree.Root, filepath.Join(tree.Dir, name))
	if err != nil {
		return nil, "", err
	}
	root, err := os.OpenRoot(tree.Root)
	return root, inside, err
}

// writeRecord replaces a record whole or not at all, and reports whether it differed.
func writeRecord(tree *source.Tree, name string, entries []*entry) (bool, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(recordFile{recordVersion, entries}); err != nil {
		return false, err
	}
	if old, err := tree.ReadText(name, maxRecord); err == nil && bytes.Equal(old, text.Bytes()) {
		return false, nil
	}
	root, name, err := inRoot(tree, name)
	if err != nil {
		return false, err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return false, err
	}
	draft := filepath.Join(filepath.Dir(name), draftPrefix+rand.Text())
	file, err := root.Create(draft)
	if err != nil {
		return false, err
	}
	_, err = file.Write(text.Bytes())
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft)
	}
	return err == nil, err
}

// Leftovers returns the records under dir that are not in use, and what a killed run has left there.
// Files that are not records are not among them.
func Leftovers(tree *source.Tree, dir string, inUse map[string]bool) (names []string) {
	entries, _ := tree.ReadDir(dir)
	for _, found := range entries {
		name := path.Join(dir, found.Name())
		switch {
		case found.IsDir():
			names = append(names, Leftovers(tree, name, inUse)...)
		case strings.HasPrefix(found.Name(), draftPrefix):
			// A fresh one may be that of another run, still writing.
			if info, err := found.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
				names = append(names, name)
			}
		case path.Ext(name) == ".json" && !inUse[strings.ToLower(name)]:
			if r, _ := readRecord(tree, name); len(r) > 0 {
				names = append(names, name)
			}
		}
	}
	return names
}

// Remove deletes leftovers, and the folders under dir that this empties.
func Remove(tree *source.Tree, dir string, names []string) (problems diag.List) {
	remove := func(name string) error {
		root, inside, err := inRoot(tree, name)
		if err != nil {
			return err
		}
		defer root.Close()
		return root.Remove(inside)
	}
	for _, name := range names {
		if err := remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems.Add(diag.New(diag.Warning, diag.Pos{File: name}, "cannot be removed: %v", err))
		}
		for name != dir && remove(path.Dir(name)) == nil {
			name = path.Dir(name)
		}
	}
	return problems
}
