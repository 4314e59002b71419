package playback

import (
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Mirror is a run's state, kept up from its trace: by entity, an object of
// components. The entity "" is the world.
type Mirror map[string]value.Value

// A Place is one component of an entity, or with no component the entity itself.
type Place struct{ Entity, Component string }

// EntityCounter is the component of the world that numbers spawned entities.
const EntityCounter = "nextEntitySeq"

// NewMirror returns the mirror of a state. No trace follows the scripts' variables, or agents' progress.
func NewMirror(s *kernel.State) Mirror {
	m := Mirror{"": s.Providers.With(value.M(EntityCounter, value.Int(s.NextEntity)), value.Member{Key: tooldata.VariablesKey}, value.Member{Key: "$navigation"})}
	for _, e := range s.Entities {
		m[e.ID] = e.Components
	}
	return m
}

// State is the inverse of [NewMirror], as far as a trace follows a state: it has no RNG and no
// queue, and its entities are in the order of their ids.
func (m Mirror) State(tick int64) *kernel.State {
	s := &kernel.State{Tick: tick, Providers: m[""].With(value.Member{Key: EntityCounter})}
	for _, id := range slices.Sorted(maps.Keys(m)) {
		if id != "" {
			s.Entities = append(s.Entities, kernel.Entity{ID: id, Components: m[id]})
		}
	}
	return s
}

// Apply makes a write. A nil mirror stays nil.
func (m Mirror) Apply(w tooldata.Write) {
	switch {
	case m == nil:
	case w.Component != "":
		m[w.Entity] = m[w.Entity].With(value.M(w.Component, w.Value))
	case w.Value.Defined():
		m[w.Entity] = value.Object()
	default:
		delete(m, w.Entity)
	}
}

// ApplyActs makes the writes among some acts.
func (m Mirror) ApplyActs(acts []mrec.Act) {
	for _, act := range acts {
		if act.Kind == mrec.Wrote {
			m.Apply(act.Write)
		}
	}
}

// At returns {} for an entity itself, whatever it holds.
func (m Mirror) At(p Place) value.Value {
	components := m[p.Entity]
	if p.Component == "" && components.Defined() {
		return value.Object()
	}
	return components.Get(p.Component)
}

// placesOf lists all that any of the mirrors holds for an entity.
func placesOf(entity string, mirrors ...Mirror) []Place {
	names := []string{""}
	for _, m := range mirrors {
		for name := range m[entity].Members() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var places []Place
	for _, name := range slices.Compact(names) {
		places = append(places, Place{entity, name})
	}
	return places
}

// AllPlaces lists all that either mirror holds.
func AllPlaces(a, b Mirror) (places []Place) {
	entities := append(slices.Sorted(maps.Keys(a)), slices.Sorted(maps.Keys(b))...)
	slices.Sort(entities)
	for _, entity := range slices.Compact(entities) {
		places = append(places, placesOf(entity, a, b)...)
	}
	return places
}

// writesToBecome returns the writes that would turn m into s.
func (m Mirror) writesToBecome(s *kernel.State) (writes []tooldata.Write) {
	goal := NewMirror(s)
	for _, p := range AllPlaces(m, goal) {
		implied := p == Place{} || p.Component != "" && !goal[p.Entity].Defined()
		if now := goal.At(p); !implied && !value.Identical(m.At(p), now) {
			writes = append(writes, tooldata.Write{Entity: p.Entity, Component: p.Component, Value: now})
		}
	}
	return writes
}
