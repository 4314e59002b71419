//go:build !windows

package disk

import (
	"os"
	"path/filepath"
)

// Real returns the path of a file that exists, with all links followed. It is absolute if
// the one given is.
func Real(file string) (string, error) {
	file, err := filepath.EvalSymlinks(file)
	if err != nil {
		return "", err
	}
	return Spelled(file), nil
}

// Open opens a file for reading, in a way that lets [Rename] replace it meanwhile.
func Open(file string) (*os.File, error) { return os.Open(file) }

// Rename moves a file over another in its folder. Whoever has that one open goes on
// reading what it held.
func Rename(from, to string) error { return os.Rename(from, to) }

// CheckFree returns an error if another program keeps a file from being replaced, as it
// can only on Windows.
func CheckFree(string) error { return nil }
