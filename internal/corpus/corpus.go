// Package corpus knows how fixtures lie in folders, and which files go with one.
package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/textfile"
)

const fixtureSuffix = ".replay.json"

// Find returns the fixtures in a folder and below it, leaving out what is hidden
// and node_modules. To find none is an error.
func Find(folder string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(folder, filepath.FromSlash(name))
		if err != nil {
			return fmt.Errorf("%s: %w", file, textfile.WithoutPath(err))
		}
		skipped := name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if !skipped && !entry.IsDir() && strings.HasSuffix(name, fixtureSuffix) {
			files = append(files, file)
		}
		return nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("no fixture in %s: expected files named *%s", folder, fixtureSuffix)
	}
	return files, err
}

// Trace returns where a fixture's trace belongs, and whether it is there.
func Trace(fixture string) (string, bool) { return beside(fixture, ".trace.mrec") }

// Assertions returns where a fixture's assertions belong, and whether they are there.
func Assertions(fixture string) (string, bool) { return beside(fixture, ".assert.json") }

// A file that cannot be read, such as a broken link, counts as there: to pass
// over it would drop a check in silence.
func beside(fixture, suffix string) (string, bool) {
	file := strings.TrimSuffix(strings.TrimSuffix(fixture, ".json"), ".replay") + suffix
	_, err := os.Lstat(file)
	return file, !errors.Is(err, fs.ErrNotExist)
}
