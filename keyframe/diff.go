package keyframe

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// WorldEntity stands for the entity in a [Difference] that is about no entity.
const WorldEntity = "$world"

// A Difference is one component, or one member of the [WorldEntity], that two
// keyframes disagree on.
type Difference struct {
	Entity, Component string
	Before, After     value.Value // undefined where it is absent
}

var worldFields = []string{"engine", "tick", "tickRate", "rng", "nextEntitySeq", "entityOrder", "commands", "plugins"}

// Diff lists what differs: first in the world, then by entity and component in
// string order. As the state hash does, it ignores the seed, the identity, member
// order and the sign of zero.
func Diff(before, after *Keyframe) (differences []Difference) {
	for _, field := range worldFields {
		a, b := before.worldField(field), after.worldField(field)
		if !value.Equal(a, b) {
			differences = append(differences, Difference{WorldEntity, field, wrapped(a), wrapped(b)})
		}
	}
	old, now := before.entities.object(), after.entities.object()
	for _, id := range keysOfEither(old, now) {
		for _, name := range keysOfEither(old.Get(id), now.Get(id)) {
			if a, b := old.Get(id).Get(name), now.Get(id).Get(name); !value.Equal(a, b) {
				differences = append(differences, Difference{id, name, a, b})
			}
		}
	}
	return differences
}

func (k *Keyframe) worldField(name string) value.Value {
	v := k.header.Get(name)
	if name == "plugins" && v.Defined() {
		return v.With(value.Member{Key: identityKey}, value.Member{Key: matchKey})
	}
	return value.Merge(value.Null(), v)
}

func wrapped(v value.Value) value.Value { return value.Object(value.M("value", v)) }

func keysOfEither(a, b value.Value) (keys []string) {
	for _, object := range [...]value.Value{a, b} {
		for key := range object.Members() {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, value.Compare)
	return slices.Compact(keys)
}

// String returns the difference as one line that is safe for a terminal.
func (d Difference) String() string {
	line := fmt.Sprintf("changed %s.%s: %v -> %v", d.Entity, d.Component, d.Before, d.After)
	if !d.Before.Defined() {
		line = "added " + d.Entity + "." + d.Component
	} else if !d.After.Defined() {
		line = "removed " + d.Entity + "." + d.Component
	}
	return document.Escape(line)
}
