package output

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// OwnDir is the folder, within a built one, that is never served.
const OwnDir = ".sitegen"

// What sitegen keeps there for itself.
const (
	manifestFile = OwnDir + "/manifest.json"
	pendingFile  = OwnDir + "/pending.json"
	draftFile    = OwnDir + "/pending.tmp"
	lockFile     = OwnDir + "/lock"
	stageDir     = OwnDir + "/stage"
)

const manifestVersion = 1

// A manifest lists what one build wrote. It holds no time and no path of the machine.
type manifest struct {
	Version int     `json:"version"`
	Index   Index   `json:"index"`
	Files   []entry `json:"files"` // sorted by path
}

type entry struct {
	Path    string `json:"path"`
	Size    int64  `json:"size"`
	Hash    string `json:"hash"`
	Key     string `json:"key,omitempty"` // a digest of File.Key, or of Batch.Key
	Batch   string `json:"batch,omitempty"`
	Private bool   `json:"private,omitempty"`
}

func (m *manifest) find(path string) (entry, bool) {
	i, ok := slices.BinarySearchFunc(m.Files, path, func(e entry, path string) int { return strings.Compare(e.Path, path) })
	if !ok {
		return entry{}, false
	}
	return m.Files[i], true
}

func (m *manifest) sizes(yield func(string, int64) bool) {
	for _, e := range m.Files {
		if !e.Private && !yield(e.Path, e.Size) {
			return
		}
	}
}

func byPath(a, b entry) int { return strings.Compare(a.Path, b.Path) }

// readManifest returns the manifest in a file, and what identifies that file.
func readManifest(name string) (*manifest, fs.FileInfo, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	m := new(manifest)
	err = json.NewDecoder(file).Decode(m)
	switch {
	case m.Version > manifestVersion:
		return nil, nil, fmt.Errorf("%s has version %d, and this sitegen reads up to %d: upgrade sitegen", name, m.Version, manifestVersion)
	case err != nil, m.Version < 1, !slices.IsSortedFunc(m.Files, byPath),
		slices.ContainsFunc(m.Files, func(e entry) bool { return !isLocal(e.Path) }):
		return nil, nil, fmt.Errorf("%s is damaged: delete the built folder and build again", name)
	}
	return m, info, nil
}

func hexSum(sum uint64) string { return fmt.Sprintf("%016x", sum) }

func keyDigest(key string) string {
	if key == "" {
		return ""
	}
	return hexSum(xxh3.HashString(key))
}

// newestManifest identifies the file that describes the last build in dir.
func newestManifest(dir string) (fs.FileInfo, error) {
	if info, err := os.Stat(folder(dir).join(pendingFile)); err == nil {
		return info, nil
	}
	return os.Stat(folder(dir).join(manifestFile))
}

// IsBuilt reports whether dir is the output of a build.
func IsBuilt(dir string) bool {
	_, err := newestManifest(dir)
	return err == nil
}

// DefaultDir returns where the site in dir is built to: public, unless that is someone else's.
func DefaultDir(dir string) string {
	public := filepath.Join(dir, "public")
	entries, err := os.ReadDir(public)
	taken := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
	if IsBuilt(public) || errors.Is(err, fs.ErrNotExist) || err == nil && !taken {
		return public
	}
	return filepath.Join(dir, "_site")
}
