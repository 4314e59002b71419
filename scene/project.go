package scene

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/text/lettercase"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// A Project is a checked project.json: what a game's scenes have in common.
type Project struct {
	doc    *source
	scenes map[string]string // name → file
}

// FindProject returns the project that opts names, or else the nearest one in
// dir or above it, or else nil. It leaves warnings to [Load].
func FindProject(fsys fs.FS, dir string, opts Options) (*Project, error) {
	opts.Warn = nil
	l := loader{fsys: lettercase.Exact(fsys, dir, opts.Project), Options: opts}
	if err := l.findProject(dir); err != nil {
		return nil, err
	}
	return l.project, nil
}

// Path returns the project's file.
func (p *Project) Path() string { return p.doc.file }

// Scene returns the file that the project lists under a name. A nil project
// lists none.
func (p *Project) Scene(name string) (file string, ok bool) {
	if p != nil {
		file, ok = p.scenes[name]
	}
	return file, ok
}

// DefaultScene returns the name of the project's default scene, or "".
func (p *Project) DefaultScene() string {
	if p == nil {
		return ""
	}
	return p.doc.Get("defaultScene").Text()
}

// Scenes returns the names of the project's scenes, in listed order.
func (p *Project) Scenes() []string {
	if p == nil {
		return nil
	}
	return keys(p.doc.Get("scenes"))
}

func (l *loader) findProject(dir string) error {
	if l.Project != "" {
		return l.readProject(l.Project)
	}
	root, _ := l.root(dir)
	for above := range upward(dir) {
		file := path.Join(above, "project.json")
		if inside(root, file) { // where one might yet be written
			l.input(file)
		}
		if l.mayBeProject(file) {
			return l.readProject(file)
		}
	}
	return nil
}

// mayBeProject passes over the project.json of other tools. One that does not
// parse counts as ours: to run without its types would change the hash.
func (l *loader) mayBeProject(file string) bool {
	if info, err := fs.Stat(l.fsys, file); err != nil || info.IsDir() {
		return false
	}
	doc, _, err := textfile.JSON(l.fsys, file)
	return err != nil || strings.HasPrefix(doc.Get("format").Text(), "molen/")
}

func (l *loader) readProject(file string) error {
	doc, err := l.read("project", file)
	if err != nil {
		return err
	}
	return l.adoptProject(doc)
}

func (l *loader) adoptProject(doc *source) (err error) {
	l.project = &Project{doc: doc, scenes: map[string]string{}}
	for name, relative := range doc.Get("scenes").Members() {
		l.project.scenes[name], err = l.resolve(doc.file, relative.Text())
		doc.flag(err, "scenes", name)
		if err == nil && l.project.scenes[name] == l.asked { // the caller may have it from here
			if err := l.misspelled(doc.file, l.asked); err != nil {
				return err
			}
		}
	}
	if name := doc.Get("defaultScene"); name.Defined() && !doc.Get("scenes").Get(name.Text()).Defined() {
		doc.flag(unknown("scene", name.Text(), l.project.Scenes()), "defaultScene")
	}
	checkReservations(doc)
	checkMigrations(doc)
	l.checkSetup(doc)
	checkPackSources(doc)
	return l.report(doc)
}

func checkReservations(project *source) {
	reservations := project.Get("reservations")
	for i, r := range reservations.Elements() {
		for j := range i {
			if other := reservations.At(j); clashes(r, other) || clashes(other, r) {
				project.flag(reserved(other), "reservations", strconv.Itoa(i), "namespace")
				break
			}
		}
	}
}

// clashes reports whether claim's namespace lies in one that another owner has.
func clashes(claim, reservation value.Value) bool {
	return claim.Get("owner").Text() != reservation.Get("owner").Text() &&
		strings.HasPrefix(claim.Get("namespace").Text()+".", reservation.Get("namespace").Text()+".")
}

func reserved(reservation value.Value) error {
	return errors.New("the namespace overlaps " + reservation.Get("namespace").Brief() +
		", which is reserved for " + reservation.Get("owner").Brief())
}

// unknown returns the issue for a name that refers to nothing.
func unknown(what, name string, known []string) error {
	return &value.Error{Message: fmt.Sprintf("unknown %s %q", what, name), Hint: spell.Hint(name, known)}
}

func keys(object value.Value) []string {
	names := make([]string, object.Len())
	for i := range names {
		names[i] = object.Key(i)
	}
	return names
}
