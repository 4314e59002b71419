package scaffold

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

func write(dir string, files []file) error {
	var taken []string
	for _, f := range files {
		if obstacle := obstacleTo(filepath.Join(dir, filepath.FromSlash(f.name))); obstacle != "" {
			taken = append(taken, obstacle)
		}
	}
	if taken != nil {
		slices.Sort(taken)
		return fmt.Errorf("nothing was written, as these files are in the way; move them, or choose another folder:\n  %s",
			strings.Join(slices.Compact(taken), "\n  "))
	}
	var made journal
	for _, f := range files {
		target := filepath.Join(dir, filepath.FromSlash(f.name))
		if err := made.file(target, f.data); err != nil {
			return errors.Join(fmt.Errorf("cannot write %s: %w", target, textfile.WithoutPath(err)), made.undo())
		}
	}
	return nil
}

// obstacleTo returns what lies at a path, or a file that lies where one of its folders must, or "".
func obstacleTo(target string) string {
	for path := target; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err != nil {
			continue
		}
		if info, err := os.Stat(path); path == target || err != nil || !info.IsDir() {
			return path
		}
		break
	}
	return ""
}

// A journal makes files and folders, and lists them in that order.
type journal []string

func (j *journal) file(path string, data []byte) error {
	if err := j.folder(filepath.Dir(path)); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) // one may have come since the check
	if err != nil {
		return err
	}
	*j = append(*j, path)
	if _, err := f.Write(data); err != nil {
		f.Close()
		return err
	}
	return f.Close()
}

func (j *journal) folder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return err
	}
	if err := j.folder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	*j = append(*j, path)
	return nil
}

func (j journal) undo() (err error) {
	for _, path := range slices.Backward(j) {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
