// Package disk does what file systems do differently: it tells which names mean one
// file, follows links and junctions, and replaces a file that is being read.
package disk

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/text/lettercase"
)

// Locate returns the root of a file's drive, and its name there as an fs.FS takes it.
// However the file is typed, both are as the disk spells them.
func Locate(file string) (root, name string, err error) {
	absolute, err := filepath.Abs(file)
	volume := filepath.VolumeName(absolute)
	root = volume + string(filepath.Separator)
	if strings.HasSuffix(volume, ":") {
		root = strings.ToUpper(root)
	}
	name = strings.TrimPrefix(filepath.ToSlash(absolute[len(volume):]), "/")
	if name == "" {
		name = "."
	}
	return root, lettercase.Spelled(os.DirFS(root), name), err
}

// Spelled returns a path in the letter case that the disk has. One that needs no
// correction is returned as it is.
func Spelled(file string) string {
	clean := filepath.Clean(file)
	start := filepath.VolumeName(clean) // and then the root, or the steps upward
	name := filepath.ToSlash(clean[len(start):])
	for _, step := range []string{"/", "../"} {
		for strings.HasPrefix(name, step) {
			start, name = start+step, name[len(step):]
		}
	}
	spelled := lettercase.Spelled(os.DirFS(start+"."), name)
	if name == "" || spelled == name {
		return file
	}
	return filepath.FromSlash(start + spelled)
}

// Same reports whether two paths mean one file, or would once it is written.
func Same(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	if filepath.Clean(a) == filepath.Clean(b) || sameExisting(a, b) {
		return true
	}
	folder, nameA, nameB := filepath.Dir(a), filepath.Base(a), filepath.Base(b)
	return lettercase.Alike(nameA, nameB) && sameExisting(folder, filepath.Dir(b)) && (nameA == nameB || confuses(folder, nameA, nameB))
}

func sameExisting(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// confuses tries out whether a folder takes one name for the other. The system does not
// settle that: Linux mounts disks that ignore case, and macOS has some that heed it.
func confuses(folder, a, b string) bool {
	trial, err := os.MkdirTemp(folder, ".tmp-")
	if err != nil {
		return false // neither file can be written, then
	}
	defer os.Remove(trial)
	a, b = filepath.Join(trial, a), filepath.Join(trial, b)
	defer os.Remove(a)
	return os.WriteFile(a, nil, 0o600) == nil && sameExisting(a, b)
}
