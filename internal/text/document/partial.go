package document

import (
	"slices"

	"github.com/molen-sim/molen/value"
)

// CheckPath returns nil if v is a path as documents write them.
func CheckPath(v value.Value) error { return filePath.Check(v) }

// IsComponentMap reports whether v would pass as an entity of a keyframe.
func IsComponentMap(v value.Value) bool {
	for i := range v.Len() {
		if !componentMap.item.admits(v.At(i)) {
			return false
		}
	}
	return componentMap.admits(v)
}

// extensibleSchema returns the JSON Schema of a scene's file, which need be
// whole only if it extends nothing.
func (s *Shape) extensibleSchema() value.Value {
	return s.partial().Schema().With(
		value.M("if", value.MustParse(`{"required":["extends"]}`)),
		value.M("else", s.Schema()),
	)
}

// partial returns the shape of what may be merged over a value of this one.
func (s *Shape) partial() *Shape {
	if s.kind != value.KindObject {
		return s
	}
	part := *s
	part.rule, part.stated = nil, nil
	part.fields, part.variants = slices.Clone(s.fields), slices.Clone(s.variants)
	for i, f := range part.fields {
		part.fields[i].optional, part.fields[i].shape = true, f.shape.partial()
		if f.key == "scripts" { // merged by id, where other arrays are replaced
			part.fields[i].shape = List(f.shape.item.partial(), 0)
		}
	}
	for i, variant := range part.variants {
		part.variants[i] = variant.partial()
	}
	if s.item != nil {
		part.item = s.item.partial()
	}
	return &part
}
