package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"sitegen/internal/diag"
)

// bufferSize is how much of a file is held in memory. Nearly every page fits, and takes one write.
const bufferSize = 512 << 10

// A stager renders the files that differ from the last build into the stage.
type stager struct {
	out     folder
	last    *manifest
	folders sync.Map // those made in the stage

	mu       sync.Mutex
	taken    claims
	entries  []entry
	summary  Summary
	problems diag.List
}

// stage returns the plan's manifest once every file of it is either staged or already in place.
func stage(ctx context.Context, out folder, last *manifest, plan Plan, progress func(done, total int)) (*manifest, Summary, error) {
	s := &stager{out: out, last: last, taken: make(claims, len(plan.Files)), entries: make([]entry, 0, len(plan.Files))}
	if !s.claim(plan.Files) {
		return nil, Summary{}, refusal(s.problems)
	}
	total := len(plan.Batches) + len(plan.Files)
	var started atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), total) {
		group.Go(func() (err error) {
			w := &worker{stager: s, buffer: make([]byte, 0, bufferSize), hash: xxh3.New()}
			for n := int(started.Add(1)); n <= total && err == nil; n = int(started.Add(1)) {
				// Batches and the indexes at the plan's end take longest, so they go first.
				if n <= len(plan.Batches) {
					err = w.stageBatch(plan.Batches[n-1])
				} else {
					err = w.stageFile(plan.Files[total-n], "")
				}
				if progress != nil {
					progress(n, total)
				}
				if err == nil {
					err = context.Cause(ctx)
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, Summary{}, err
	}
	if len(s.problems) > 0 {
		return nil, Summary{}, refusal(s.problems)
	}
	slices.SortFunc(s.entries, byPath)
	return &manifest{Version: manifestVersion, Index: plan.Index, Files: s.entries}, s.summary, nil
}

// claim reports whether the files can be written beside those claimed before.
func (s *stager) claim(files []File) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.problems)
	for _, file := range files {
		s.problems.Add(s.taken.add(file)...)
	}
	return len(s.problems) == before
}

func (s *stager) record(count *int, entries ...entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = append(s.entries, entries...)
	*count += len(entries)
}

// fail notes that a file could not be rendered. The build goes on, to find the other such files.
func (s *stager) fail(path string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.problems.Add(Problem(path, err))
}

// Problem words the error of a file's Write.
func Problem(path string, err error) diag.Problem {
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		return problem
	}
	return diag.New(diag.Mistake, diag.Pos{}, "cannot make %s: %v", path, err)
}

// A worker stages one file at a time, and is the writer that the file is rendered to.
type worker struct {
	*stager
	buffer  []byte
	scratch []byte // for reading what the last build wrote
	hash    *xxh3.Hasher

	path    string
	size    int64
	file    *os.File // nil until the buffer is first flushed
	diskErr error
}

func (w *worker) stageBatch(batch Batch) error {
	key := keyDigest(batch.Key)
	var kept []entry
	var files []File
	for _, e := range w.last.Files {
		if e.Batch == batch.Dir {
			kept, files = append(kept, e), append(files, File{Path: e.Path, Private: e.Private})
		}
	}
	if key != "" && len(kept) > 0 && !slices.ContainsFunc(kept, func(e entry) bool { return e.Key != key || !w.intact(e) }) {
		w.claim(files)
		w.record(&w.summary.Unchanged, kept...)
		return nil
	}
	files, err := batch.Files()
	if err != nil {
		w.fail(batch.Dir, err)
		return nil
	}
	if !w.claim(files) {
		return nil
	}
	for _, file := range files {
		file.Key = batch.Key
		if err := w.stageFile(file, batch.Dir); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) stageFile(file File, batch string) error {
	old, _ := w.last.find(file.Path)
	e := entry{Path: file.Path, Size: old.Size, Hash: old.Hash, Key: keyDigest(file.Key), Batch: batch, Private: file.Private}
	if e.Key != "" && e.Key == old.Key && w.intact(old) {
		w.record(&w.summary.Unchanged, e)
		return nil
	}

	w.path, w.size, w.file, w.buffer = file.Path, 0, nil, w.buffer[:0]
	w.hash.Reset()
	renderErr := file.Write(w)
	_, _ = w.hash.Write(w.buffer)
	e.Size, e.Hash = w.size, hexSum(w.hash.Sum64())
	same := e.Size == old.Size && e.Hash == old.Hash && w.intact(old)
	if !same && renderErr == nil {
		w.flush()
	}
	if w.file != nil {
		w.diskErr = errors.Join(w.diskErr, w.file.Close())
		if same {
			w.diskErr = errors.Join(w.diskErr, os.Remove(w.file.Name()))
		}
	}
	switch {
	case w.diskErr != nil:
		if pathErr, ok := errors.AsType[*fs.PathError](w.diskErr); ok {
			return fmt.Errorf("%s: %w", file.Path, pathErr.Err)
		}
	case renderErr != nil:
		w.fail(file.Path, renderErr)
	case same:
		w.record(&w.summary.Unchanged, e)
	default:
		w.record(&w.summary.Written, e)
	}
	return w.diskErr
}

func (w *worker) Write(p []byte) (int, error)       { return gather(w, p) }
func (w *worker) WriteString(s string) (int, error) { return gather(w, s) }

// gather adds to the buffer, which goes to the stage each time that it is full.
func gather[T []byte | string](w *worker, data T) (int, error) {
	for rest := data; len(rest) > 0; {
		if len(w.buffer) == bufferSize {
			_, _ = w.hash.Write(w.buffer)
			if w.flush(); w.diskErr != nil {
				return 0, w.diskErr
			}
		}
		n := min(len(rest), bufferSize-len(w.buffer))
		w.buffer, rest = append(w.buffer, rest[:n]...), rest[n:]
	}
	w.size += int64(len(data))
	return len(data), nil
}

func (w *worker) flush() {
	if w.file == nil && w.diskErr == nil {
		w.file, w.diskErr = w.create(w.out.staged(w.path))
	}
	if w.diskErr == nil {
		_, w.diskErr = w.file.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
}

// nonblock means nothing to a regular file, but spares the four fcntl calls that os makes without it.
const nonblock = syscall.O_NONBLOCK

func (s *stager) create(name string) (*os.File, error) {
	dir := filepath.Dir(name)
	if _, made := s.folders.Load(dir); !made {
		// MkdirAll looks twice before it makes anything, and the parent is nearly always there.
		if os.Mkdir(dir, 0o777) != nil {
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return nil, err
			}
		}
		s.folders.Store(dir, true)
	}
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|nonblock, 0o666)
}

// intact reports whether the folder still holds the bytes that the entry describes.
func (w *worker) intact(e entry) bool {
	name := w.out.join(e.Path)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() != e.Size {
		return false
	}
	file, err := os.OpenFile(name, os.O_RDONLY|nonblock, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	if w.scratch == nil {
		w.scratch = make([]byte, bufferSize)
	}
	w.hash.Reset()
	_, err = io.CopyBuffer(w.hash, io.LimitReader(file, e.Size), w.scratch)
	return err == nil && hexSum(w.hash.Sum64()) == e.Hash
}
