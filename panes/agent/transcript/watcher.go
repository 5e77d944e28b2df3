package transcript

import (
	"os"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"magmux/panes/agent"
)

// A watcher watches files, and never their directories: kqueue would open every file in one.
type watcher struct {
	notifier *fsnotify.Watcher
	// files has the file that each path referred to when its watch was added.
	files map[string]os.FileInfo
	// failed is true if a path is not watched, because its file is missing or the system's watch limit was reached.
	failed bool
}

// setPaths sets the watched paths, and reports whether it added a watch for a new path or a replaced file.
func (w *watcher) setPaths(paths []string) (added bool) {
	w.failed = false
	if w.notifier == nil && len(paths) > 0 {
		notifier, err := fsnotify.NewWatcher()
		if err != nil {
			w.failed = true
			return false
		}
		w.notifier, w.files = notifier, map[string]os.FileInfo{}
	}
	for path, watched := range w.files {
		current, _ := os.Stat(path) // SameFile is false for nil
		if !slices.Contains(paths, path) || !os.SameFile(watched, current) {
			w.remove(path)
		}
	}
	for _, path := range paths {
		if w.files[path] != nil {
			continue
		}
		info, err := os.Stat(path)
		if err != nil || w.notifier.Add(path) != nil {
			w.failed = true
			continue
		}
		w.files[path], added = info, true
	}
	return added
}

func (w *watcher) remove(path string) {
	_ = w.notifier.Remove(path) // the system removes the watch of a deleted file itself
	delete(w.files, path)
}

// wait blocks until a watched file changes, retry fires, or a receive from queries completes.
func (w *watcher) wait(
	queries <-chan agent.TranscriptQuery, retry <-chan time.Time,
) (query agent.TranscriptQuery, received, isOpen bool) {
	var events chan fsnotify.Event
	var overflows chan error
	if w.notifier != nil {
		events, overflows = w.notifier.Events, w.notifier.Errors
	}
	select {
	case query, isOpen = <-queries:
		return query, true, isOpen
	case e := <-events:
		if e.Has(fsnotify.Remove | fsnotify.Rename) {
			w.remove(e.Name) // its replacement may have the same inode number
		}
	case <-overflows: //nolint:errcheck // the next read covers any lost events
	case <-retry:
	}
	return query, false, true
}

func (w *watcher) close() {
	if w.notifier != nil {
		_ = w.notifier.Close()
	}
}
