// Package watch waits for a set of files to change.
//
// It watches folders and not files, so it sees a file that is saved by renaming
// another over it, and one that does not exist yet. It also looks at each file
// once a second, since no event tells of an outer folder that is swapped, a link
// to a folder that is moved, or a save on a network drive.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/molen-sim/molen/internal/disk"
)

// maxLinks ends a cycle of symbolic links.
const maxLinks = 40

// A Set is the inputs of one piece of work. Add each before reading it, and no
// change is missed.
type Set struct {
	watcher   *fsnotify.Watcher
	changed   chan struct{}
	pollEvery time.Duration

	mu      sync.Mutex
	entries map[string]fs.FileInfo // by key, as they were when added; nil if absent
	files   map[string]fs.FileInfo // the same, by the paths given to Add
	err     error                  // the first that leaves a file unwatched
}

// NewSet returns an empty set, which must be closed.
func NewSet() (*Set, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	s := &Set{
		watcher: watcher, changed: make(chan struct{}, 1), pollEvery: time.Second,
		entries: map[string]fs.FileInfo{}, files: map[string]fs.FileInfo{},
	}
	go s.listen()
	return s, nil
}

// Close stops watching.
func (s *Set) Close() error { return s.watcher.Close() }

// key folds case, as many file systems do.
func key(path string) string { return strings.ToLower(filepath.Clean(path)) }

// Add watches a file, and whatever it links to. [Set.Wait] reports a failure.
func (s *Set) Add(file string) {
	file, err := filepath.Abs(file)
	s.fail(err)
	s.remember(s.files, file, file)
	for range maxLinks {
		entry := s.addEntry(file)
		if file, err = os.Readlink(entry); err != nil {
			return
		}
		if !filepath.IsAbs(file) {
			file = filepath.Join(filepath.Dir(entry), file)
		}
	}
}

// addEntry watches the nearest folder above a file that exists, and returns the
// real path of the entry there that is the file or would lead to it.
func (s *Set) addEntry(file string) string {
	folder, err := disk.Real(filepath.Dir(file))
	if err != nil && file != filepath.Dir(file) {
		return s.addEntry(filepath.Dir(file))
	}
	entry := filepath.Join(folder, filepath.Base(file))
	s.remember(s.entries, key(folder), folder)
	s.remember(s.entries, key(entry), entry)
	// What cannot be read, or has just gone, is for the reader to report.
	if err := s.watcher.Add(folder); err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
		s.fail(fmt.Errorf("cannot watch %s: %w", folder, err))
	}
	return entry
}

func (s *Set) remember(in map[string]fs.FileInfo, name, path string) {
	info, _ := os.Stat(path)
	_ = os.SameFile(info, info) // Windows looks up which file it is only at the first comparison
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := in[name]; !known {
		in[name] = info
	}
}

func (s *Set) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
}

func (s *Set) listen() {
	for {
		select {
		case event, open := <-s.watcher.Events:
			if !open {
				return
			}
			if !s.matters(event) {
				continue
			}
		case _, open := <-s.watcher.Errors: // events were lost, and any might have mattered
			if !open {
				return
			}
		}
		select {
		case s.changed <- struct{}{}:
		default:
		}
	}
}

func (s *Set) matters(event fsnotify.Event) bool {
	s.mu.Lock()
	before, known := s.entries[key(event.Name)]
	s.mu.Unlock()
	switch {
	case !known:
		return false
	case before == nil || event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename):
		return true
	case before.IsDir():
		return false
	case event.Has(fsnotify.Write):
		return true
	}
	// Indexers and backups set attributes too; only touch and chmod count.
	return differs(event.Name, before)
}

// differs reports whether a path has changed, other than in what a folder holds.
func differs(path string, before fs.FileInfo) bool {
	now, _ := os.Stat(path)
	if now == nil || before == nil {
		return now != before
	}
	return !os.SameFile(now, before) || now.Mode() != before.Mode() ||
		!now.IsDir() && (!now.ModTime().Equal(before.ModTime()) || now.Size() != before.Size())
}

func (s *Set) anyDiffers() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, before := range s.files {
		if differs(path, before) {
			return true
		}
	}
	return false
}

// Wait returns once a file has changed since it was added, and then none has
// for the quiet time.
func (s *Set) Wait(ctx context.Context, quiet time.Duration) error {
	s.mu.Lock()
	err := s.err
	s.mu.Unlock()
	var settled <-chan time.Time
	polls := time.Tick(s.pollEvery)
	for err == nil {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-s.changed:
			settled = time.After(quiet)
		case <-polls:
			if settled == nil && s.anyDiffers() {
				settled = time.After(quiet)
			}
		case <-settled:
			return nil
		}
	}
	return err
}
