package replay

import (
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A mirror is a run's state, kept up from its trace: by entity, an object of
// components. The entity "" is the world.
type mirror map[string]value.Value

// A place is one component of an entity, or with no component the entity itself.
type place struct{ entity, component string }

const entityCounter = "nextEntitySeq"

func newMirror(s *kernel.State) mirror {
	m := mirror{"": s.Providers.With(value.M(entityCounter, value.Int(s.NextEntity)))}
	for _, e := range s.Entities {
		m[e.ID] = e.Components
	}
	return m
}

func (m mirror) apply(w tooldata.Write) {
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

func (m mirror) follow(acts []mrec.Act) {
	for _, act := range acts {
		if act.Kind == mrec.Wrote {
			m.apply(act.Write)
		}
	}
}

// at returns {} for an entity itself, whatever it holds.
func (m mirror) at(p place) value.Value {
	components := m[p.entity]
	if p.component == "" && components.Defined() {
		return value.Object()
	}
	return components.Get(p.component)
}

// placesOf lists all that any of the mirrors holds for an entity.
func placesOf(entity string, mirrors ...mirror) []place {
	names := []string{""}
	for _, m := range mirrors {
		for name := range m[entity].Members() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var places []place
	for _, name := range slices.Compact(names) {
		places = append(places, place{entity, name})
	}
	return places
}

// allPlaces lists all that either mirror holds.
func allPlaces(a, b mirror) (places []place) {
	entities := append(slices.Sorted(maps.Keys(a)), slices.Sorted(maps.Keys(b))...)
	slices.Sort(entities)
	for _, entity := range slices.Compact(entities) {
		places = append(places, placesOf(entity, a, b)...)
	}
	return places
}

// writesToBecome returns the writes that would turn m into s.
func (m mirror) writesToBecome(s *kernel.State) (writes []tooldata.Write) {
	goal := newMirror(s)
	for _, p := range allPlaces(m, goal) {
		implied := p == place{} || p.component != "" && !goal[p.entity].Defined()
		if now := goal.at(p); !implied && !value.Identical(m.at(p), now) {
			writes = append(writes, tooldata.Write{Entity: p.entity, Component: p.component, Value: now})
		}
	}
	return writes
}
