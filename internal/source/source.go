// Package source reads a site's input files, and nothing else.
//
// A name is slash-separated and relative to the site's folder. It may climb with ".." as far as
// the root of the git repository that holds the folder. No name or symlink leads out of that
// root, into .git, or to a .env file.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

// The reasons that a file is refused.
var (
	ErrOutside  = errors.New("it lies outside the site's repository")
	ErrPrivate  = errors.New(".git and .env files are never read")
	ErrTooLarge = errors.New("it is larger than the limit")
)

// Clean returns the name for a path as it is typed on any system.
func Clean(typed string) string { return path.Clean(strings.ReplaceAll(typed, `\`, "/")) }

// A Tree is a site's folder within its repository. It is safe for concurrent use.
type Tree struct {
	Dir  string // the site's folder, absolute and free of symlinks
	Root string // the repository that holds Dir, or Dir itself
	Git  bool   // whether Root is a git repository

	mu      sync.Mutex
	asked   map[string]bool
	folders sync.Map // folder as named → func() (folder without symlinks, error)
}

// Open returns the tree of the site in dir.
func Open(dir string) (*Tree, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, cause(err)
	}
	t := &Tree{Dir: dir, Root: dir, asked: map[string]bool{}}
	for up := dir; ; up = filepath.Dir(up) {
		if _, err := os.Lstat(filepath.Join(up, ".git")); err == nil {
			t.Root, t.Git = up, true
			return t, nil
		}
		if up == filepath.Dir(up) {
			return t, nil
		}
	}
}

// Resolve returns the path that name leads to once symlinks are followed, and what is there.
func (t *Tree) Resolve(name string) (string, fs.FileInfo, error) {
	path := filepath.Join(t.Dir, filepath.FromSlash(name))
	if err := t.admit(path); err != nil {
		return "", nil, err
	}
	followed, info, err := t.follow(path)
	if err == nil && followed != path {
		err = t.admit(followed)
	}
	if err != nil {
		return "", nil, cause(err)
	}
	return followed, info, nil
}

// RealName returns the name of a file once symlinks are followed, or "" if it cannot be read.
func (t *Tree) RealName(name string) string {
	path, _, _ := t.Resolve(name)
	name, _ = filepath.Rel(t.Dir, path)
	return filepath.ToSlash(name)
}

// follow is filepath.EvalSymlinks with each folder looked up once.
func (t *Tree) follow(path string) (string, fs.FileInfo, error) {
	look, known := t.folders.Load(filepath.Dir(path))
	if !known {
		named := filepath.Dir(path)
		look, _ = t.folders.LoadOrStore(named, sync.OnceValues(func() (string, error) { return filepath.EvalSymlinks(named) }))
	}
	folder, err := look.(func() (string, error))()
	if err != nil {
		return "", nil, err
	}
	path = filepath.Join(folder, filepath.Base(path))
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return path, info, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", nil, err
	}
	info, err = os.Stat(path)
	return path, info, err
}

// admit refuses a path that may not be read, and remembers any other.
func (t *Tree) admit(path string) error {
	inside, err := filepath.Rel(t.Root, path)
	if err != nil || !filepath.IsLocal(inside) {
		return ErrOutside
	}
	for part := range strings.SplitSeq(strings.ToLower(inside), string(filepath.Separator)) {
		if part == ".git" || strings.HasPrefix(part, ".env") {
			return ErrPrivate
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.asked[path] = true
	return nil
}

// IsFile reports whether name is a regular file that may be read.
func (t *Tree) IsFile(name string) bool {
	_, info, err := t.Resolve(name)
	return err == nil && info.Mode().IsRegular()
}

// IsDir reports whether name is a folder that may be read.
func (t *Tree) IsDir(name string) bool {
	_, info, err := t.Resolve(name)
	return err == nil && info.IsDir()
}

// ReadDir lists a folder, sorted by name.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	path, _, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(path)
	return entries, cause(err)
}

// Read returns the bytes of a file of at most limit bytes. Its error leaves the name to the caller.
func (t *Tree) Read(name string, limit int64) ([]byte, error) {
	path, info, err := t.Resolve(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > limit:
		return nil, fmt.Errorf("%w of %d MB", ErrTooLarge, limit>>20)
	}
	data, err := os.ReadFile(path)
	return data, cause(err)
}

// Copy writes a file of any size to w.
func (t *Tree) Copy(w io.Writer, name string) error {
	path, _, err := t.Resolve(name)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, file)
	return errors.Join(err, file.Close())
}

// Asked returns every path looked up so far, found or not: what a watcher has to watch.
func (t *Tree) Asked() map[string]bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.asked)
}

// cause drops the absolute path from an error, since problems carry their own file name.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
