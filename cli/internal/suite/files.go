package suite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/disk"
)

// WithRecordings replaces each folder that has recordings and no fixture with those recordings.
func WithRecordings(args []string) (files []string) {
	for _, arg := range args {
		found := corpus.OnlyRecordings(arg)
		if len(found) == 0 {
			found = []string{arg}
		}
		files = append(files, found...)
	}
	return files
}

// Files returns each input once, in an order that is the same on every
// machine, however its shell sorts a pattern.
func Files(args []string) (files []string, err error) {
	for _, arg := range args {
		found := []string{filepath.Clean(arg)}
		if info, missing := os.Stat(arg); missing == nil && info.IsDir() {
			if found, err = corpus.Find(arg); err != nil {
				return nil, err
			}
		}
		files = append(files, found...)
	}
	slices.SortFunc(files, func(a, b string) int { return strings.Compare(filepath.ToSlash(a), filepath.ToSlash(b)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file string) bool {
		absolute, _ := filepath.Abs(disk.Spelled(file))
		again := seen[absolute]
		seen[absolute] = true
		return again
	}), nil
}
