package feed

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Field is an index in [Frame].Fields.
type Field int

type field struct {
	path  string
	read  func(ids []kernel.ID, into []float64) // nil until the world knows the component
	tried int                                   // how many components it knew when that was last looked for
}

// AddField has every later frame hold a number or a boolean of each entity, such as
// "health.hp" or "kinematicBody.vel[0]". A boolean is 0 or 1, and what an entity lacks is NaN.
// It is an error if the world's component is defined in Go and has no such number.
func (f *Feed) AddField(path string) (Field, error) {
	for i, known := range f.fields {
		if known.path == path {
			return Field(i), nil
		}
	}
	added := &field{path: path}
	if err := added.resolve(f); err != nil {
		return 0, err
	}
	f.fields, f.frame.Fields = append(f.fields, added), append(f.frame.Fields, make([]float64, len(f.frame.Entities)))
	unknown(f.frame.Fields[len(f.fields)-1])
	return Field(len(f.fields) - 1), nil
}

func (field *field) resolve(f *Feed) error {
	component, inside, err := f.split(field.path)
	if err == nil && len(inside) == 0 {
		err = fmt.Errorf(`the field %q is a whole component; expected a number in one, such as "health.hp"`, field.path)
	}
	if err != nil || f.world == nil {
		return err
	}
	if column := f.tools.Column(component); column != nil {
		if field.read, err = column.Numbers(inside); err != nil {
			field.read = func(_ []kernel.ID, into []float64) { unknown(into) }
			return value.Within(err, component)
		}
	}
	return nil
}

func (field *field) fill(f *Feed, into []float64) {
	if field.read == nil && f.tools.ComponentCount() != field.tried {
		field.tried = f.tools.ComponentCount()
		_ = field.resolve(f) // nobody can be told now, and no entity has such a number
	}
	if field.read == nil {
		unknown(into)
	} else {
		field.read(f.ids, into)
	}
}

func unknown(numbers []float64) {
	for i := range numbers {
		numbers[i] = math.NaN()
	}
}

var pathShape = regexp.MustCompile(`^[^.\[\]]+(\.[^.\[\]]+|\[\d+\])*$`)

// split parts a path into the name of a component and the keys within that. Names may hold
// dots, so it takes the longest that the world knows.
func (f *Feed) split(path string) (component string, inside []string, err error) {
	if !pathShape.MatchString(path) {
		return "", nil, fmt.Errorf(`cannot read the path %q; expected one such as "health.hp" or "transform.pos[1]"`, path)
	}
	keys := strings.FieldsFunc(path, func(c rune) bool { return c == '.' || c == '[' || c == ']' })
	dotted, _, _ := strings.Cut(path, "[")
	for n := strings.Count(dotted, ".") + 1; n > 1 && f.world != nil; n-- {
		if name := strings.Join(keys[:n], "."); f.tools.Knows(name) {
			return name, keys[n:], nil
		}
	}
	return keys[0], keys[1:], nil
}

// Get returns a component of an entity of the last frame as it is now, or a part of one, such as
// "renderable" or "label.text". With "" it is all of them. What the entity lacks is undefined.
func (f *Feed) Get(h Handle, path string) (value.Value, error) {
	id := f.ID(h)
	if id.IsZero() {
		return value.Value{}, fmt.Errorf("the frame has no entity %d", h)
	}
	if path == "" {
		return f.world.Components(id), nil
	}
	component, inside, err := f.split(path)
	if err != nil {
		return value.Value{}, err
	}
	return shape.PartAt(f.world.Get(id, component), inside), nil
}
