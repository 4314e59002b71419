package scene

import (
	"fmt"
	"io/fs"
	"iter"
	"path"
	"strings"

	"github.com/molen-sim/molen/value"
)

// Resolve returns the file that the document at from means by a relative path.
//
// The path may use "..", but must stay inside the folder of the document's
// project; without a project, inside the enclosing git repository, or else Go
// module, or else the document's own folder.
func Resolve(fsys fs.FS, from, relative string, opts Options) (string, error) {
	project, err := FindProject(fsys, path.Dir(from), opts)
	if err != nil {
		return "", err
	}
	l := loader{fsys: fsys, Options: opts, project: project}
	return l.resolve(from, relative)
}

func (l *loader) resolve(from, relative string) (string, error) {
	dir := path.Dir(from)
	file := path.Join(dir, relative)
	if inside(dir, file) {
		return file, nil
	}
	root, called := l.root(dir)
	if !inside(root, file) && !l.inMod(root, from, file) {
		return "", &value.Error{
			Message:  "the path leads outside " + called,
			Expected: fmt.Sprintf("a path inside %q", l.display(root)),
			Received: value.String(relative).Brief(),
		}
	}
	return file, nil
}

// root returns the folder that the documents in dir may not leave.
func (l *loader) root(dir string) (root, called string) {
	if l.project != nil {
		return path.Dir(l.project.Path()), "the project"
	}
	for _, boundary := range [][2]string{{".git", "the git repository"}, {"go.mod", "the Go module"}} {
		for above := range upward(dir) {
			if _, err := fs.Stat(l.fsys, path.Join(above, boundary[0])); err == nil {
				return above, boundary[1]
			}
		}
	}
	return dir, "the document's folder, and no project, git repository or Go module encloses it"
}

func inside(dir, file string) bool {
	return fs.ValidPath(file) && (dir == "." || strings.HasPrefix(file, dir+"/"))
}

// upward yields dir and each folder above it.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// relativeTo returns the path by which the document at from names a file.
func relativeTo(from, file string) string {
	up := ""
	for dir := range upward(path.Dir(from)) {
		if rest, ok := strings.CutPrefix(file, dir+"/"); ok {
			return up + rest
		} else if dir != "." {
			up += "../"
		}
	}
	return up + file
}
