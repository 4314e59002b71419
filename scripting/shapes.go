package scripting

import (
	"slices"

	"github.com/molen-sim/molen/value"
)

// Scripts write the same few object literals again and again, so their keys are
// sorted once.
type shape struct {
	keys     []string
	prepared value.Keys
}

type shapeKey struct {
	first string
	count int
}

const maxShapes = 1024

func (r *realm) shape(members []value.Member) value.Keys {
	key := shapeKey{count: len(members)}
	if len(members) > 0 {
		key.first = members[0].Key
	}
	s, ok := r.shapes[key]
	if ok && slices.EqualFunc(s.keys, members, func(key string, m value.Member) bool { return key == m.Key }) {
		return s.prepared
	}
	if len(r.shapes) >= maxShapes {
		clear(r.shapes)
	}
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.Key
	}
	r.shapes[key] = shape{keys, value.NewKeys(keys...)}
	return r.shapes[key].prepared
}
