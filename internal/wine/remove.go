package wine

import (
	"errors"
	"os"
	"path/filepath"
)

// RemoveAll is for a test that runs under Wine. Version 8 refuses the call that
// [os.RemoveAll] makes, and with that the folders of testing.T.TempDir.
func RemoveAll(file string) (err error) {
	if info, missing := os.Lstat(file); missing == nil && info.IsDir() {
		entries, _ := os.ReadDir(file) // if it fails, so will Remove
		for _, entry := range entries {
			err = errors.Join(err, RemoveAll(filepath.Join(file, entry.Name())))
		}
	}
	return errors.Join(err, os.Remove(file))
}
