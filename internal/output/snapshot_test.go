package output

import (
	"errors"
	"io/fs"
	"testing"
)

func wantRead(t *testing.T, s *Snapshot, path, want string, wantErr error) {
	t.Helper()
	if got, err := s.Read(path); string(got) != want || !errors.Is(err, wantErr) {
		t.Errorf("Read(%q) = %q, %v; want %q, %v", path, got, err, want, wantErr)
	}
}

func TestInMemoryIsLazy(t *testing.T) {
	batches := 0
	s := InMemory(Plan{
		Files: []File{textFile("a", "1"), {Path: "b", Write: nil}, {Path: "host", Private: true, Write: textFile("", "").Write}},
		Batches: []Batch{{Dir: "shards/", Files: func() ([]File, error) {
			batches++
			return []File{textFile("shards/0", "0")}, nil
		}}},
	})
	wantRead(t, s, "a", "1", nil)
	wantRead(t, s, "host", "", fs.ErrNotExist)
	before := batches
	wantRead(t, s, "shards/0", "0", nil)
	wantRead(t, s, "shards/1", "", fs.ErrNotExist)
	if before != 0 || batches != 1 {
		t.Errorf("the batch was made %d times before it was needed, and %d in all", before, batches)
	}
}

func TestBuiltFolderIsWholeMidCommit(t *testing.T) {
	dir := t.TempDir()
	build(t, dir, texts{"moved": "1", "waiting": "1", "same": "1"}.plan())
	old, err := OpenBuilt(dir)
	check(t, err)
	interrupt(t, dir, texts{"moved": "2", "waiting": "2", "same": "1"}.plan(), "moved")
	wantRead(t, old, "waiting", "1", nil)
	wantRead(t, old, "moved", "", ErrStale)

	next, err := OpenBuilt(dir)
	check(t, err)
	wantRead(t, next, "moved", "2", nil)
	wantRead(t, next, "waiting", "2", nil)
	wantRead(t, next, "same", "1", nil)
}
