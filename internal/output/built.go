package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/zeebo/xxh3"

	"sitegen/internal/memo"
)

// LargestHeld is the size from which a built file is streamed from the disk.
const LargestHeld = 2 << 20

// OpenBuilt returns a snapshot of the last build in dir. It reads a file when it is first asked
// for, and checks it against the manifest, so it never passes off a later build's file as its own.
func OpenBuilt(dir string) (*Snapshot, error) {
	m, identity, err := readManifest(folder(dir).join(pendingFile))
	if errors.Is(err, fs.ErrNotExist) {
		m, identity, err = readManifest(folder(dir).join(manifestFile))
	}
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Index: m.Index, kept: memo.New[*Content](snapshotBudget)}
	s.has = func(name string) bool {
		e, ok := m.find(name)
		return ok && !e.Private
	}
	s.outdated = func() bool {
		now, err := newestManifest(dir)
		return err != nil || !os.SameFile(now, identity) || !now.ModTime().Equal(identity.ModTime())
	}
	s.load = func(name string) (*Content, error) {
		e, _ := m.find(name)
		// While a build is being moved into place, a file goes from the stage to its own path.
		if content, err := readBuilt(dir, path.Join(stageDir, name)); err == nil && content.Hash == e.Hash {
			return content, nil
		}
		content, err := readBuilt(dir, name)
		switch {
		case err == nil && content.Hash == e.Hash:
		case s.outdated():
			return nil, ErrStale
		case err == nil:
			content.Edited = true
		}
		return content, err
	}
	return s, nil
}

// readBuilt reads a file that no symlink puts outside dir. A large one is left open, and is closed
// by the garbage collector once no response uses it.
func readBuilt(dir, name string) (*Content, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat() // a build may have replaced it since
	if err != nil {
		return nil, err
	}
	if info.Size() >= LargestHeld {
		hash := xxh3.New()
		size, err := io.Copy(hash, file)
		return &Content{Size: size, Hash: hexSum(hash.Sum64()), stream: file}, err
	}
	defer file.Close()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return held(data), err
}
