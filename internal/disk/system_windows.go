package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

// Virus scanners and indexers hold a file for a moment after it is written.
const (
	retries    = 20
	retryPause = 50 * time.Millisecond
)

var errHeld = errors.New("another program has it open")

// Real returns the absolute path of a file that exists, with all links and junctions
// followed. [filepath.EvalSymlinks] fails on a path through a junction.
func Real(file string) (string, error) {
	handle, err := openShared(file, 0)
	if err != nil {
		return "", err
	}
	defer windows.CloseHandle(handle)
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	n, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], windows.MAX_LONG_PATH, 0)
	if err != nil || n >= windows.MAX_LONG_PATH { // some drivers, such as those of RAM disks, cannot tell
		return filepath.EvalSymlinks(Spelled(file))
	}
	final := windows.UTF16ToString(buffer[:n])
	if share, isShare := strings.CutPrefix(final, `\\?\UNC\`); isShare {
		return `\\` + share, nil
	}
	return Spelled(strings.TrimPrefix(final, `\\?\`)), nil
}

// Open opens a file for reading, in a way that lets [Rename] replace it meanwhile.
func Open(file string) (*os.File, error) {
	handle, err := openShared(file, windows.GENERIC_READ)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), file), nil
}

// openShared opens a file or a folder, and lets others do anything to it.
func openShared(file string, access uint32) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(unlimited(file))
	handle := windows.InvalidHandle
	if err == nil {
		const sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		handle, err = windows.CreateFile(name, access, sharing, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	}
	if err != nil {
		return handle, &fs.PathError{Op: "open", Path: file, Err: err}
	}
	return handle, nil
}

// unlimited returns a path in the form to which MAX_PATH does not apply, if it needs that.
func unlimited(file string) string {
	absolute, err := filepath.Abs(file)
	if err != nil || len(absolute) < windows.MAX_PATH || strings.HasPrefix(absolute, `\\?\`) {
		return file
	}
	if share, isShare := strings.CutPrefix(absolute, `\\`); isShare {
		return `\\?\UNC\` + share
	}
	return `\\?\` + absolute
}

// Rename moves a file over another in its folder. Whoever has that one from [Open] goes
// on reading what it held.
func Rename(from, to string) error {
	return retry(func() error {
		err := os.Rename(from, to)
		if info, missing := os.Lstat(to); isBusy(err) && missing == nil && info.Mode().IsRegular() {
			return replaceOpen(from, to)
		}
		return err
	})
}

// replaceOpen asks for a rename as POSIX has it, which os.Root does and NTFS grants. On
// other disks an open file cannot be replaced, but it can be moved away first.
func replaceOpen(from, to string) error {
	folder, err := os.OpenRoot(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer folder.Close()
	if filepath.Dir(from) == filepath.Dir(to) && folder.Rename(filepath.Base(from), filepath.Base(to)) == nil {
		return nil
	}
	old := filepath.Join(filepath.Dir(to), ".old-"+filepath.Base(to)+"-"+rand.Text()[:6])
	if err := os.Rename(to, old); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return errors.Join(err, os.Rename(old, to))
	}
	_ = os.Remove(old) // it goes when its last reader closes it
	return nil
}

// CheckFree returns an error if another program keeps a file from being replaced.
func CheckFree(file string) error {
	err := retry(func() error {
		handle, err := openShared(file, windows.DELETE)
		if err != nil {
			return err
		}
		return windows.CloseHandle(handle)
	})
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return errHeld
	}
	return nil // of any other obstacle, the rename will tell
}

func isBusy(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

func retry(attempt func() error) error {
	err := attempt()
	for i := 0; i < retries && isBusy(err); i++ {
		time.Sleep(retryPause)
		err = attempt()
	}
	return err
}
