package scene

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An addition is the arguments of [kernel.Scene].AddEntities.
type addition struct {
	from kernel.File
	add  func(kernel.SceneEntities) error
}

func (c *configurer) ReadFiles(parse func(kernel.File) error, place ...string) error {
	c.loader.contentPaths = append(c.loader.contentPaths, place)
	return c.withFile(place, func(name string) error {
		file, err := c.loader.open(c.doc.file, name)
		if err != nil {
			return err
		}
		return c.loader.naming(name, parse(file))
	})
}

func (c *configurer) AddEntities(from kernel.File, add func(kernel.SceneEntities) error) {
	c.set.additions = append(c.set.additions, addition{from, add})
}

// open reads a file that may name others. They have the root of the document at owner.
func (l *loader) open(owner, name string) (kernel.File, error) {
	l.note(name)
	text, err := textfile.Read(l.fsys, name)
	return kernel.File{Name: l.display(name), Text: text, Open: func(relative string) (_ kernel.File, err error) {
		next := path.Join(path.Dir(name), relative)
		if root, _ := l.root(path.Dir(owner)); !inside(root, next) && !l.inMod(root, name, next) {
			if next, err = l.resolve(name, relative); err != nil {
				return kernel.File{}, err
			}
		}
		return l.open(owner, next)
	}}, l.naming(name, err)
}

// withoutContentPaths blanks the names of the files whose plugins identify what is in them.
func (l *loader) withoutContentPaths(scene value.Value) value.Value {
	if len(l.contentPaths) == 0 {
		return scene
	}
	return document.MapPaths(scene, l.settings, func(file string, place []string) string {
		if slices.ContainsFunc(l.contentPaths, func(other []string) bool { return slices.Equal(other, place) }) {
			return ""
		}
		return file
	})
}

// An adder is the [kernel.SceneEntities] that plugins see.
type adder struct {
	set        *entitySet
	vocabulary *vocabulary
	taken      map[string]bool
	bytes      int64
	text       []byte
}

// addFromPlugins appends the entities that plugins make.
func (c *entitySet) addFromPlugins(v *vocabulary) error {
	if len(v.additions) == 0 {
		return nil
	}
	a := &adder{set: c, vocabulary: v, taken: map[string]bool{}}
	for _, e := range c.entities {
		a.taken[e.id] = true
	}
	for _, addition := range v.additions {
		if err := addition.add(a); err != nil {
			return fmt.Errorf("%s: %w", addition.from.Name, err)
		}
	}
	return nil
}

func (a *adder) Prefab(name string) (value.Value, error) {
	if b, ok := a.set.prefabs[name]; ok {
		return b.components, b.err
	}
	names := a.set.names
	if types := a.set.types; types != nil {
		if types.types[name] != nil {
			return types.components(name)
		}
		names = slices.Concat(names, types.ids)
	}
	return value.Value{}, unknown("prefab", name, names)
}

func (a *adder) Knows(component string) bool {
	return a.vocabulary.isBuiltIn(component) || has(a.vocabulary.custom, component)
}

func (a *adder) Has(component string) bool {
	return slices.ContainsFunc(a.set.entities, func(e entity) bool { return e.components.Get(component).Defined() })
}

func (a *adder) Check(components value.Value) error {
	var errs []error
	for _, issue := range a.vocabulary.checker.CheckEntity(components) {
		errs = append(errs, issue)
	}
	return errors.Join(errs...)
}

func (a *adder) Add(id string, components value.Value) error {
	if id != "" && a.taken[id] {
		return fmt.Errorf("the id %q is taken by another entity of the scene", id)
	}
	if reservedID.MatchString(id) {
		return fmt.Errorf("the id %q has a form that is reserved", id)
	}
	a.text = components.AppendJSON(a.text[:0])
	if a.bytes += int64(len(a.text)); a.bytes > maxInheritedByEntities {
		return inheritsTooMuch(maxInheritedByEntities)
	}
	if err := a.Check(components); err != nil {
		return err
	}
	a.taken[id], a.set.entities = true, append(a.set.entities, entity{id, blueprint{components: components}})
	return nil
}
