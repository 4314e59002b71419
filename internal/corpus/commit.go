package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/molen-sim/molen/internal/disk"
)

// A Draft is a complete file that is to replace another in its folder.
type Draft struct {
	File   string
	Target string // with symbolic links resolved
}

// Commit puts the drafts of a fixture and its companions in place, all or none, even
// if the process is killed.
//
// No file system renames several files at once. So each draft first gets a fixed,
// pending name, the fixture's before the others. Renaming the fixture's into place is
// the commit: a pending companion counts only if no pending fixture is there, and
// [Recover] then puts it in place.
func Commit(fixture Draft, companions ...Draft) error {
	return commit(disk.Rename, fixture, companions)
}

func commit(rename func(from, to string) error, fixture Draft, companions []Draft) error {
	err := rename(fixture.File, pending(fixture.Target))
	for _, c := range companions {
		if err == nil {
			err = rename(c.File, pending(c.Target))
		}
	}
	if err == nil {
		err = rename(pending(fixture.Target), fixture.Target)
	}
	if err != nil {
		return err
	}
	for _, c := range companions {
		if err := rename(pending(c.Target), c.Target); err != nil && !errors.Is(err, fs.ErrNotExist) { // a reader may have been first
			return err
		}
	}
	return nil
}

// Recover completes a [Commit] that was cut off after it had replaced the fixture.
// It is called before a fixture's companions are read.
func Recover(fixture string) error {
	if exists(pending(resolved(fixture))) {
		return nil
	}
	for _, target := range recordedWith(fixture) {
		if !exists(pending(target)) {
			continue
		}
		if err := disk.Rename(pending(target), target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Abandon removes what a [Commit] left that failed, or was cut off, before it had
// replaced the fixture. It is called before another.
func Abandon(fixture string) error {
	if !exists(pending(resolved(fixture))) {
		return nil
	}
	for _, target := range append(recordedWith(fixture), resolved(fixture)) { // the fixture's last, or the others would count
		if err := os.Remove(pending(target)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// recordedWith returns the real paths of the companions that recording a fixture writes.
func recordedWith(fixture string) []string {
	checksums, _ := Checksums(fixture)
	trace, _ := Trace(fixture)
	return []string{resolved(checksums), resolved(trace)}
}

func pending(target string) string {
	return filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".pending")
}

func resolved(file string) string {
	if target, err := disk.Real(file); err == nil {
		return target
	}
	return file
}
