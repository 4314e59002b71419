// Package corpus knows how fixtures lie in folders, and which files go with one.
package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/textfile"
)

// How the names of a fixture and of its companions end.
const (
	fixtureSuffix    = ".replay.json"
	checksumsSuffix  = ".checksums"
	traceSuffix      = ".trace.mrec"
	assertionsSuffix = ".assert.json"
)

// Find returns the fixtures in a folder and below it. To find none is an error.
func Find(folder string) ([]string, error) {
	files, err := walk(folder)
	files = slices.DeleteFunc(files, func(file string) bool { return !strings.HasSuffix(file, fixtureSuffix) })
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("no fixture in %s: expected files named *%s", folder, fixtureSuffix)
	}
	return files, err
}

// OnlyRecordings returns the recordings in a folder and below it. It returns none if a
// fixture is there too, or the folder cannot be read. A trace, which goes with a fixture, does not count.
func OnlyRecordings(folder string) []string {
	files, err := walk(folder)
	if err != nil || slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, fixtureSuffix) }) {
		return nil
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return !strings.EqualFold(filepath.Ext(file), filepath.Ext(traceSuffix)) || strings.HasSuffix(file, traceSuffix)
	})
}

// walk returns the files in a folder and below it, leaving out what is hidden and node_modules.
func walk(folder string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(folder, filepath.FromSlash(name))
		if err != nil {
			return fmt.Errorf("%s: %w", file, textfile.WithoutPath(err))
		}
		skipped := name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if !skipped && !entry.IsDir() {
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// Checksums returns where a fixture's checksums belong, and whether they are there.
func Checksums(fixture string) (string, bool) { return beside(fixture, checksumsOf) }

// Companions returns where a fixture's companions belong, without looking at the disk.
func Companions(fixture string) (checksums, trace, assertions string) {
	return checksumsOf(fixture), traceOf(fixture), assertionsOf(fixture)
}

// Trace returns where a fixture's trace belongs, and whether it is there.
func Trace(fixture string) (string, bool) { return beside(fixture, traceOf) }

// Assertions returns where a fixture's assertions belong, and whether they are there.
func Assertions(fixture string) (string, bool) { return beside(fixture, assertionsOf) }

// beside finds a companion. A fixture that is a symbolic link has those of the file
// that it leads to, unless it has one of its own.
func beside(fixture string, companionOf func(string) string) (string, bool) {
	file := companionOf(fixture)
	if info, err := os.Lstat(fixture); err == nil && info.Mode()&fs.ModeSymlink != 0 && !exists(file) {
		file = companionOf(resolved(fixture))
	}
	return file, exists(file)
}

// checksumsOf keeps the whole of any other name than NAME.replay.json, so that
// recording win.json does not replace the checksums of win.replay.json.
func checksumsOf(fixture string) string {
	return strings.TrimSuffix(fixture, fixtureSuffix) + checksumsSuffix
}

func traceOf(fixture string) string      { return stem(fixture) + traceSuffix }
func assertionsOf(fixture string) string { return stem(fixture) + assertionsSuffix }

func stem(fixture string) string {
	return strings.TrimSuffix(strings.TrimSuffix(fixture, ".json"), ".replay")
}

// exists counts a file that cannot be read, such as a broken link, as there: to pass
// over it would drop a check in silence.
func exists(file string) bool {
	_, err := os.Lstat(file)
	return !errors.Is(err, fs.ErrNotExist)
}
