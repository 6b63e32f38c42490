package output

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"sitegen/internal/memo"
)

// snapshotBudget is how many bytes of files a snapshot keeps.
const snapshotBudget = 8 << 20

// A Snapshot is one build of a site, ready to serve. It is safe for concurrent use.
type Snapshot struct {
	Index Index

	has      func(path string) bool
	load     func(path string) (*Content, error)
	outdated func() bool
	kept     *memo.Cache[*Content]
	stale    atomic.Bool
}

// Content is a published file. It is never changed, and needs no closing.
type Content struct {
	Size   int64
	Hash   string
	Bytes  []byte // nil if the file is too large to hold
	Edited bool   // it was changed by hand since the build, and may be again
	stream io.ReaderAt
}

func held(data []byte) *Content {
	return &Content{Size: int64(len(data)), Hash: hexSum(xxh3.Hash(data)), Bytes: data}
}

// Reader returns a new reader of the whole file.
func (c *Content) Reader() io.ReadSeeker {
	if c.stream != nil {
		return io.NewSectionReader(c.stream, 0, c.Size)
	}
	return bytes.NewReader(c.Bytes)
}

// ErrStale says that a later build has replaced the file that was asked for.
var ErrStale = errors.New("a later build has replaced it")

// Has reports whether a file is published.
func (s *Snapshot) Has(path string) bool { return s.has(path) }

// Open returns a published file, or fs.ErrNotExist, or ErrStale.
func (s *Snapshot) Open(path string) (*Content, error) {
	if !s.has(path) {
		return nil, fs.ErrNotExist
	}
	return s.kept.Get(path, func() (*Content, int, error) {
		content, err := s.load(path)
		switch {
		case errors.Is(err, ErrStale):
			s.stale.Store(true)
			fallthrough
		case err != nil, content.Edited:
			return content, memo.Forget, err
		case content.stream != nil:
			return content, snapshotBudget / 64, nil // which bounds the open files
		}
		return content, cap(content.Bytes), nil
	})
}

// Read is Open for the bytes. The caller must not change them.
func (s *Snapshot) Read(path string) ([]byte, error) {
	content, err := s.Open(path)
	switch {
	case err != nil:
		return nil, err
	case content.stream != nil:
		return io.ReadAll(content.Reader())
	}
	return content.Bytes, nil
}

// Stale reports whether any read has failed with ErrStale.
func (s *Snapshot) Stale() bool { return s.stale.Load() }

// Outdated reports whether the snapshot's folder no longer holds this build.
func (s *Snapshot) Outdated() bool { return s.outdated() }

// InMemory returns a snapshot that renders each file of the plan when it is first asked for.
func InMemory(plan Plan) *Snapshot {
	files := published(plan.Files)
	batches := map[string]func() (map[string]File, error){}
	for _, batch := range plan.Batches {
		batches[batch.Dir] = sync.OnceValues(func() (map[string]File, error) {
			files, err := batch.Files()
			return published(files), err
		})
	}
	find := func(path string) (file File, err error) {
		file, ok := files[path]
		for dir, batch := range batches {
			if !ok && strings.HasPrefix(path, dir) {
				var files map[string]File
				files, err = batch()
				file, ok = files[path]
			}
		}
		return file, err
	}
	return &Snapshot{
		Index: plan.Index,
		has: func(path string) bool {
			file, err := find(path)
			return file.Write != nil || err != nil
		},
		load: func(path string) (*Content, error) {
			file, err := find(path)
			if err != nil {
				return nil, err
			}
			rendered := new(bytes.Buffer)
			err = file.Write(rendered)
			return held(rendered.Bytes()), err
		},
		outdated: func() bool { return false },
		kept:     memo.New[*Content](snapshotBudget),
	}
}

func published(files []File) map[string]File {
	byPath := make(map[string]File, len(files))
	for _, file := range files {
		if !file.Private {
			byPath[file.Path] = file
		}
	}
	return byPath
}
