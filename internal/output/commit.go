package output

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"sitegen/internal/diag"
)

// eachMove calls move for each staged file, and for each staged folder that can be moved whole,
// with what is in its place, or nil. So a first build takes a rename for each name at its top only.
func (f folder) eachMove(dir string, move func(path string, inPlace fs.FileInfo) error) error {
	entries, err := os.ReadDir(f.staged(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		name := path.Join(dir, entries[i].Name())
		switch inPlace, statErr := os.Lstat(f.join(name)); {
		case statErr != nil:
			err = move(name, nil)
		case inPlace.IsDir() && entries[i].IsDir():
			err = f.eachMove(name, move)
		default:
			err = move(name, inPlace)
		}
	}
	return err
}

// checkRoom refuses a stage that would replace anything that the last build did not write.
func (f folder) checkRoom(last *manifest) error {
	const shown = 10
	var foreign []string
	wrote := f.wrote(last)
	err := f.eachMove("", func(path string, inPlace fs.FileInfo) error {
		if inPlace == nil {
			return nil
		}
		return filepath.WalkDir(f.join(path), func(name string, found fs.DirEntry, err error) error {
			if err == nil && !found.IsDir() && (!found.Type().IsRegular() || !wrote(name)) {
				foreign = append(foreign, name)
			}
			return err
		})
	})
	if err != nil || len(foreign) == 0 {
		return err
	}
	var problems refusal
	for _, name := range foreign[:min(shown, len(foreign))] {
		problems = append(problems, diag.New(diag.Mistake, diag.Pos{File: name}, "sitegen did not write this, and will not overwrite it").
			WithHint("move it away, or choose another folder with --out"))
	}
	if more := len(foreign) - shown; more > 0 {
		problems = append(problems, diag.New(diag.Mistake, diag.Pos{File: foreign[shown]}, "from this one on, %d more are in the way", more))
	}
	return problems
}

// wrote returns a test of whether the last build wrote a file, in any spelling that the disk equates.
func (f folder) wrote(last *manifest) func(name string) bool {
	spellings := sync.OnceValue(func() map[string]string {
		byFolded := make(map[string]string, len(last.Files))
		for _, e := range last.Files {
			byFolded[fold(e.Path)] = e.Path
		}
		return byFolded
	})
	return func(name string) bool {
		inside, _ := filepath.Rel(string(f), name)
		path := filepath.ToSlash(inside)
		if _, ok := last.find(path); ok {
			return true
		}
		found, _ := os.Lstat(name)
		written, _ := os.Lstat(f.join(spellings()[fold(path)]))
		return os.SameFile(found, written)
	}
}

// commit turns the last build into the next. It can be run again from any point.
func (f folder) commit(last, next *manifest) (removed int, err error) {
	for _, e := range last.Files {
		if _, kept := next.find(e.Path); !kept && f.isPlain(e.Path) {
			if err := f.remove(e.Path); err != nil {
				return removed, err
			}
			removed++
		}
	}
	err = f.eachMove("", func(path string, inPlace fs.FileInfo) error {
		if inPlace != nil && inPlace.IsDir() { // checkRoom found no file in it that is still there
			if err := os.RemoveAll(f.join(path)); err != nil {
				return err
			}
		}
		return os.Rename(f.staged(path), f.join(path))
	})
	if err != nil {
		return removed, err
	}
	if err := os.Rename(f.join(pendingFile), f.join(manifestFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return removed, err
	}
	return removed, f.discardStage()
}

// isPlain reports whether removing path can harm nothing else: no symlink is on the way to it,
// and it is a regular file or already gone.
func (f folder) isPlain(file string) bool {
	for name := file; name != "."; name = path.Dir(name) {
		info, err := os.Lstat(f.join(name))
		if err == nil && (name == file && !info.Mode().IsRegular() || name != file && !info.IsDir()) {
			return false
		}
	}
	return true
}

// remove deletes a file, and the folders that this leaves empty.
func (f folder) remove(file string) error {
	if err := os.Remove(f.join(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if err := os.Remove(f.join(dir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return nil
}
