package site

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/molen-sim/molen/internal/atomicfile"
)

const ledgerName = ".molen-export.json"

// A ledger has the digests of what export has put at each path. A file with
// any other content is somebody's work.
type ledger struct {
	Format string              `json:"format"`
	Files  map[string][]string `json:"files"`
}

const ledgerFormat = "molen/export@1"

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Write puts the site in a folder. If that would replace a file which an export
// did not write, or which was edited since, it writes nothing. It deletes nothing.
func (s Site) Write(dir string) error {
	known, err := readLedger(dir)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(s))
	var obstacles []error
	for _, name := range names {
		known.Files[name] = append(known.Files[name], digest(s[name]))
		obstacles = append(obstacles, replaceable(filepath.Join(dir, name), known.Files[name]))
	}
	if err := errors.Join(obstacles...); err != nil {
		return fmt.Errorf("%w\nnothing was written: move what is in the way, or choose another folder", err)
	}
	// Until all are written, the ledger owns both versions, so an export that was cut short can be run again.
	if err := known.write(dir); err != nil {
		return err
	}
	for _, name := range names {
		if err := put(filepath.Join(dir, name), s[name]); err != nil {
			return err
		}
		known.Files[name] = []string{digest(s[name])}
	}
	return known.write(dir)
}

func replaceable(file string, own []string) error {
	info, err := os.Lstat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is in the way, and is not a plain file", file)
	case info.Mode()&0o222 == 0: // a rename would not mind
		return fmt.Errorf("%s is read-only", file)
	}
	data, err := os.ReadFile(file)
	if err == nil && !slices.Contains(own, digest(data)) {
		return fmt.Errorf("%s was not written by molen export, or has been edited since", file)
	}
	return err
}

func readLedger(dir string) (l ledger, err error) {
	file := filepath.Join(dir, ledgerName)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return ledger{ledgerFormat, map[string][]string{}}, nil
	}
	if err == nil && (json.Unmarshal(data, &l) != nil || l.Format != ledgerFormat || l.Files == nil) {
		err = fmt.Errorf("%s is not a list that molen export wrote; move it, or choose another folder", file)
	}
	return l, err
}

func (l ledger) write(dir string) error {
	data, err := json.MarshalIndent(l, "", "  ")
	if err != nil {
		return err
	}
	return put(filepath.Join(dir, ledgerName), append(data, '\n'))
}

func put(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return atomicfile.CannotWrite(file, err)
	}
	return atomicfile.Write(file, data)
}
