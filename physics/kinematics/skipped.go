package kinematics

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Skips is the event "kinematics-error", emitted once for each entity name.
var Skips = kernel.DefineEvent[Skip]("kinematics-error")

// A Skip says that an entity has a kinematicBody and cannot be moved.
type Skip struct {
	Entity kernel.ID `json:"entity"`
	Code   string    `json:"code"` // "no-circle-collider" or "static-body"
}

// A load and a step warn in the same words, so that a run says each once.
const (
	noCircle       = `never moves, since it has no circle collider, nor one of the shape "box" (an "aabb" stays put)`
	staticCollider = "never moves, since its collider is static"
)

// skipped remembers who has been reported. Listeners can turn a report into
// state, so it is saved; Molen JS does not hash it, so neither do we.
type skipped struct {
	world *kernel.World
	ids   map[kernel.ID]bool
	names []value.Value // in the order of the reports
	saved value.Value   // names as an array, which may lag behind

	warned []string // the codes that have drawn a warning, which is no part of state
}

func (s *skipped) provider() kernel.Provider {
	return kernel.Provider{Name: "$kinematics", Unhashed: true, Save: s.save, Load: s.load}
}

func (s *skipped) report(id kernel.ID, code string) error {
	if s.ids[id] {
		return nil
	}
	s.ids[id], s.names = true, append(s.names, value.String(s.world.Name(id)))
	if !slices.Contains(s.warned, code) { // a game may spawn such bodies by the thousand
		s.warned = append(s.warned, code)
		reason := noCircle
		if code == "static-body" {
			reason = staticCollider
		}
		s.world.Warn(fmt.Sprintf("entity %q: its kinematicBody %s", s.world.Name(id), reason))
	}
	return Skips.Emit(s.world, Skip{id, code})
}

func (s *skipped) save() value.Value {
	if !s.saved.Defined() || s.saved.Len() != len(s.names) {
		s.saved = value.Array(s.names...)
	}
	return s.saved
}

func (s *skipped) load(saved value.Value) (commit func(), err error) {
	if value.Same(saved, s.save()) {
		return func() {}, nil
	}
	if saved.Kind() != value.KindArray {
		return nil, value.Mismatch("an array of entity ids", saved)
	}
	for _, name := range saved.Elements() {
		if name.Text() == "" {
			return nil, value.Mismatch("an entity id", name)
		}
	}
	return func() {
		clear(s.ids)
		s.names, s.saved = s.names[:0], saved
		for _, name := range saved.Elements() {
			s.ids[s.world.ID(name.Text())], s.names = true, append(s.names, name)
		}
	}, nil
}
