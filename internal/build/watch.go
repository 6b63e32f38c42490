package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long the files must be still before a run: an editor saves in several steps.
const settle = 8 * time.Millisecond

// Watch builds again whenever an input of the last run changes, and hands each result to built.
// It returns when ctx ends.
func (b *Builder) Watch(ctx context.Context, last *Result, built func(*Result)) error {
	notify, err := fsnotify.NewBufferedWatcher(1024)
	if err != nil {
		return err
	}
	defer notify.Close()
	w := &watcher{notify: notify, due: time.NewTimer(0), inputs: map[string]bool{}, covered: map[string]bool{}, folders: map[string]bool{}}
	w.due.Stop()
	for err = w.follow(last); err == nil; {
		select {
		case <-ctx.Done():
			return nil
		case event := <-notify.Events:
			if w.matters(event) {
				w.due.Reset(settle)
			}
		case <-notify.Errors: // events were lost, and a run looks at every file anyway
			w.due.Reset(settle)
		case <-w.due.C:
			result := b.Run(ctx)
			if ctx.Err() != nil {
				return nil
			}
			built(result)
			err = w.follow(result)
		}
	}
	return err
}

// A watcher watches the folders of the inputs, since saving by rename replaces the files themselves.
type watcher struct {
	notify  *fsnotify.Watcher
	due     *time.Timer
	inputs  map[string]bool // every path that a run has looked for, found or not
	covered map[string]bool // the inputs that are there and watched
	folders map[string]bool // those that are watched
}

// follow adds the inputs of a run.
func (w *watcher) follow(result *Result) error {
	if result.Tree == nil {
		return nil
	}
	if result.Site != nil {
		for _, asset := range result.Site.Assets {
			result.Tree.IsFile(asset.File) // it is read only when it is served
		}
	}
	watched := maps.Clone(w.folders) // what changed in these during the run is among the events that wait
	for path := range result.Tree.Asked() {
		if w.covered[path] {
			continue
		}
		info, err := os.Stat(path)
		w.inputs[path], w.covered[path] = true, err == nil
		if err != nil || !info.IsDir() {
			path = filepath.Dir(path)
		}
		if err == nil && !watched[path] && info.ModTime().After(result.started.Add(-clockTick)) && info.ModTime().Before(time.Now()) {
			w.due.Reset(settle) // it changed before it was watched
		}
		if err := w.watch(path, result.Tree.Root); err != nil {
			return err
		}
	}
	return nil
}

// watch watches a folder, and those above it within the repository to see it come and go.
func (w *watcher) watch(folder, root string) error {
	for ; !w.folders[folder] && strings.HasPrefix(folder, root); folder = filepath.Dir(folder) {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			w.inputs[folder] = true
			continue
		}
		if err := w.notify.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot watch %s: %w", folder, err)
		}
		w.folders[folder] = true
	}
	return nil
}

func (w *watcher) matters(event fsnotify.Event) bool {
	comesOrGoes := event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)
	if comesOrGoes {
		w.forget(event.Name)
	}
	name := filepath.Base(event.Name)
	isScratch := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasSuffix(name, "~")
	return w.inputs[event.Name] && event.Op != fsnotify.Chmod || comesOrGoes && !isScratch && w.inputs[filepath.Dir(event.Name)]
}

// forget lets a folder that came or went, and those in it, be watched anew.
func (w *watcher) forget(path string) {
	for folder := range w.folders {
		if folder == path || strings.HasPrefix(folder, path+string(filepath.Separator)) {
			_ = w.notify.Remove(folder) // the watch may have gone with the folder
			delete(w.folders, folder)
			clear(w.covered)
		}
	}
}
