package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/text/textfile"
)

const (
	shelfFolder   = ".molen-play"
	maxTakes      = 50 // in memory, and on each shelf
	maxShelfBytes = 256 << 20
)

// A shelf is a folder of recordings that nobody has saved. It is there only while it holds
// some, and git ignores it. It is reached through an os.Root, which follows no link outward.
type shelf struct{ root, folder string }

// shelvesOf returns a project's own shelf, and the one for when that cannot be written.
func shelvesOf(project string) []shelf {
	shelves := []shelf{{project, shelfFolder}}
	if cache, err := os.UserCacheDir(); err == nil {
		shelves = append(shelves, shelf{cache, filepath.Join("molen", fmt.Sprintf("play-%016x", xxh3.HashString(project)))})
	}
	return shelves
}

func (s shelf) path(name string) string { return filepath.Join(s.root, s.folder, name) }

func (s shelf) open() (*os.Root, error) {
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenRoot(s.folder)
}

func (s shelf) create() error {
	if err := os.MkdirAll(s.root, 0o700); err != nil { // a new account has no cache yet
		return err
	}
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(s.folder, 0o755); err != nil {
		return err
	}
	return root.WriteFile(filepath.Join(s.folder, ".gitignore"), []byte("*\n"), 0o644)
}

// write makes a file hold data, of which it was given the first bytes before. It goes on from
// what is really there, so it mends a file that was deleted, or cut short by a full disk.
func (s shelf) write(name string, data []byte, given int64) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot write in %s: %w", display(s.path("")), textfile.WithoutPath(err))
		}
	}()
	var size int64
	if info, err := os.Lstat(s.path(name)); err == nil {
		size = info.Size()
	} else if err := s.create(); err != nil {
		return err
	}
	from := min(size, given)
	if from == int64(len(data)) {
		return nil
	}
	folder, err := s.open()
	if err != nil {
		return err
	}
	defer folder.Close()
	file, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data[from:], from)
	if err == nil {
		err = cmp.Or(file.Truncate(int64(len(data))), file.Sync())
	}
	if err = cmp.Or(err, file.Close()); err == nil && size == 0 {
		s.prune(name)
	}
	return err
}

// files returns the recordings, the last written first.
func (s shelf) files() (files []fs.FileInfo) {
	folder, err := s.open()
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := fs.ReadDir(folder.FS(), ".")
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && strings.HasSuffix(info.Name(), recordingExtension) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(b.ModTime().Compare(a.ModTime()), cmp.Compare(b.Name(), a.Name()))
	})
	return files
}

// prune removes the oldest recordings beyond the limits. If another viewer is still
// playing one of those, it writes that again.
func (s shelf) prune(spared string) {
	var bytes int64
	for i, info := range s.files() {
		bytes += info.Size()
		if (i >= maxTakes || bytes > maxShelfBytes) && info.Name() != spared {
			s.remove(info.Name())
		}
	}
}

func (s shelf) read(name string) ([]byte, error) {
	folder, err := s.open()
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if info, err := folder.Stat(name); err == nil && info.Size() > maxShelfBytes {
		return nil, errors.New("it is too large to open here; name it to molen view")
	}
	return folder.ReadFile(name)
}

// remove takes the folder away with its last recording. What cannot be removed does no harm.
func (s shelf) remove(name string) {
	if s == (shelf{}) {
		return
	}
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return
	}
	defer root.Close()
	if err := root.Remove(filepath.Join(s.folder, name)); err == nil && len(s.files()) == 0 {
		_ = root.Remove(filepath.Join(s.folder, ".gitignore"))
		_ = root.Remove(s.folder)
	}
}
