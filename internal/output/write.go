package output

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"sitegen/internal/diag"
)

// A Summary counts what a build did to the folder.
type Summary struct {
	Written, Unchanged, Removed int
	Sizes                       iter.Seq2[string, int64] // of each published file, in the order of their paths
}

// Write renders the plan into dir, side by side. It waits for any other build into dir.
// Progress may be nil.
func Write(ctx context.Context, dir string, plan Plan, progress func(done, total int)) (Summary, diag.List) {
	summary, err := write(ctx, dir, plan, progress)
	if refused, ok := errors.AsType[refusal](err); ok {
		return Summary{}, diag.List(refused)
	} else if err != nil {
		return Summary{}, diag.List{diag.New(diag.Mistake, diag.Pos{}, "cannot write the site to %s: %v", dir, err)}
	}
	return summary, nil
}

// A refusal is an error that already is a list of problems.
type refusal diag.List

func (r refusal) Error() string { return r[0].Error() }

func write(ctx context.Context, dir string, plan Plan, progress func(done, total int)) (Summary, error) {
	out, err := makeFolder(dir)
	if err != nil {
		return Summary{}, err
	}
	lock := flock.New(out.join(lockFile), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return Summary{}, err
	}
	defer lock.Close()

	last, err := out.mend()
	if err != nil {
		return Summary{}, err
	}
	next, summary, err := stage(ctx, out, last, plan, progress)
	if err == nil {
		err = out.checkRoom(last)
	}
	if err == nil {
		err = out.publish(next)
	}
	if err != nil {
		_ = out.discardStage() // the next build tries again
		return Summary{}, err
	}
	summary.Sizes = next.sizes
	summary.Removed, err = out.commit(last, next)
	return summary, err
}

// A folder is the path of a built folder.
type folder string

func (f folder) join(path string) string   { return filepath.Join(string(f), path) }
func (f folder) staged(path string) string { return filepath.Join(string(f), stageDir, path) }

func makeFolder(dir string) (folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Join(dir, OwnDir), 0o777); err != nil {
		return "", err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", err
	}
	out := folder(dir)
	for _, path := range []string{OwnDir, lockFile, stageDir} {
		if info, err := os.Lstat(out.join(path)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return "", fmt.Errorf("%s is a symlink", path)
		}
	}
	return out, nil
}

// mend finishes or forgets a build that was killed, and returns the manifest of what is there.
func (f folder) mend() (*manifest, error) {
	last, _, err := readManifest(f.join(manifestFile))
	if errors.Is(err, fs.ErrNotExist) {
		last = new(manifest)
	} else if err != nil {
		return nil, err
	}
	pending, _, err := readManifest(f.join(pendingFile))
	if errors.Is(err, fs.ErrNotExist) {
		return last, f.discardStage()
	} else if err != nil {
		return nil, err
	}
	if err := f.checkRoom(last); err != nil {
		return nil, err
	}
	_, err = f.commit(last, pending)
	return pending, err
}

// publish is the point of no return.
func (f folder) publish(next *manifest) error {
	data, err := json.Marshal(next)
	if err != nil {
		return err
	}
	data = append(data, '\n')
	if old, err := os.ReadFile(f.join(manifestFile)); err == nil && string(old) == string(data) {
		return nil
	}
	if err := os.WriteFile(f.join(draftFile), data, 0o666); err != nil {
		return err
	}
	return os.Rename(f.join(draftFile), f.join(pendingFile))
}

func (f folder) discardStage() error {
	return errors.Join(os.RemoveAll(f.join(stageDir)), os.RemoveAll(f.join(draftFile)))
}
