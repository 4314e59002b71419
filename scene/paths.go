package scene

import (
	"cmp"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/text/lettercase"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// Resolve returns the file that the document at from means by a relative path.
//
// The path may use "..", but must stay inside the folder of the document's
// project; without a project, inside the enclosing git repository, or else Go
// module, or else the document's own folder.
func Resolve(fsys fs.FS, from, relative string, opts Options) (string, error) {
	l, err := loaderAt(fsys, from, opts)
	if err != nil {
		return "", err
	}
	file, err := l.resolve(from, relative)
	return file, cmp.Or(err, l.misspelled(from, file))
}

// Root returns the highest folder that the paths of the document in a file may reach.
func Root(fsys fs.FS, file string, opts Options) (string, error) {
	l, err := loaderAt(fsys, file, opts)
	if err != nil {
		return path.Dir(file), err
	}
	if root, _ := l.root(path.Dir(file)); inside(root, file) {
		return root, nil
	}
	return path.Dir(file), nil
}

// ResolveOverlay is [Resolve] for an overlay that a fixture or a recording names. One
// called mod.json may lie outside the root, and its folder is then a root of its own.
func ResolveOverlay(fsys fs.FS, from, relative string, opts Options) (string, error) {
	l, err := loaderAt(fsys, from, opts)
	if err != nil {
		return "", err
	}
	file, err := l.resolveOverlay(from, relative)
	return file, cmp.Or(err, l.misspelled(from, file))
}

// ResolveFixture returns the scene of the fixture at from, and opts with the fixture's
// overlays before their own. An overlay that both name counts once, as one of opts.
// A *value.Error is about the fixture.
func ResolveFixture(fsys fs.FS, from string, f *replay.Fixture, opts Options) (string, Options, error) {
	l, err := loaderAt(fsys, from, opts)
	if err != nil {
		return "", opts, err
	}
	file, err := l.resolve(from, f.Scene)
	if err != nil {
		return "", opts, value.Within(err, "scene")
	}
	overlays := make([]string, len(f.Overlays))
	for i, relative := range f.Overlays {
		if overlays[i], err = l.resolveOverlay(from, relative); err != nil {
			return "", opts, value.Within(err, "overlays", strconv.Itoa(i))
		}
	}
	for _, named := range append([]string{file}, overlays...) {
		if err := l.misspelled(from, named); err != nil {
			return "", opts, err
		}
	}
	return file, opts.after(overlays), nil
}

// misspelled returns the error that Linux would give on opening a file that the document at
// from names in the wrong letter case, or else nil. It is for a name that leaves this
// package, since one that comes back as an argument is taken as it is.
func (l *loader) misspelled(from, file string) error {
	exact := lettercase.Exact(l.fsys, from)
	if _, err := fs.Stat(l.fsys, file); err != nil {
		return nil //nolint:nilerr // whoever opens it says that
	}
	_, err := fs.Stat(exact, file)
	return l.naming(file, textfile.Missing(exact, file, textfile.WithoutPath(err)))
}

// after returns the options with those of the overlays that they lack before their own.
func (o Options) after(overlays []string) Options {
	overlays = slices.DeleteFunc(overlays, func(file string) bool { return slices.Contains(o.Overlays, file) })
	o.Overlays = append(overlays, o.Overlays...)
	return o
}

// loaderAt returns a loader that knows the project of the document in a file.
func loaderAt(fsys fs.FS, file string, opts Options) (*loader, error) {
	project, err := FindProject(fsys, path.Dir(file), opts)
	return &loader{fsys: fsys, Options: opts, project: project}, err
}

// modFile is the name by which an overlay outside the project lets a fixture or
// a recording, which may be a stranger's, name it.
const modFile = "mod.json"

func (l *loader) resolveOverlay(from, relative string) (string, error) {
	if file := path.Join(path.Dir(from), relative); path.Base(file) == modFile && fs.ValidPath(file) {
		return file, nil
	}
	return l.resolve(from, relative)
}

func (l *loader) resolve(from, relative string) (string, error) {
	dir := path.Dir(from)
	file := path.Join(dir, relative)
	if m, _ := l.packs.holding(from); m != nil && !inside(m.root, file) {
		return "", &value.Error{Message: "the path leads outside the pack", Expected: "a path inside " + m.ID(), Received: value.String(relative).Brief()}
	} else if m != nil || inside(dir, file) {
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

// allowModFile lets the scene reach a file that an overlay names in its own folder.
func (l *loader) allowModFile(over layer, file string) {
	if over.role == overlayRole && inside(path.Dir(over.file), file) {
		l.modFiles = append(l.modFiles, file)
	}
}

// inMod reports whether a path that leaves root is a mod's own: one that its
// overlay gave, or one between two files in its folder.
func (l *loader) inMod(root, from, file string) bool {
	if !inside(root, from) && slices.ContainsFunc(l.Overlays, func(overlay string) bool {
		return inside(path.Dir(overlay), from) && inside(path.Dir(overlay), file)
	}) {
		return true
	}
	return slices.Contains(l.modFiles, file)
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
