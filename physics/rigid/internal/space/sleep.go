package space

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	restSpeed   = 0.05 // of a body's fastest point
	restSeconds = 0.5
)

// list puts a body among those that are awake, and its pairs among the active.
func (s *Space) list(slot int32) {
	b := &s.bodies.at[slot]
	if b.listed {
		return
	}
	b.listed, s.awake, s.awakeMixed = true, append(s.awake, slot), true
	for on := b.colliders; on != 0; on = s.colliders.at[on].next {
		for at := s.colliders.at[on].pairs; at != 0; at = s.pairs.at[at].next[s.pairs.at[at].side(on)] {
			s.activate(at)
		}
	}
}

// wake wakes the bodies in waking, and all the dynamic ones that rest on those or
// hang from them. Each body adds to the list at most once.
func (s *Space) wake() {
	for i := 0; i < len(s.waking); i++ {
		slot := s.waking[i]
		b := &s.bodies.at[slot]
		if b.def.Kind == Fixed {
			continue
		}
		if s.list(slot); !b.motion.Asleep {
			continue
		}
		if b.motion.Asleep, b.motion.Rest = false, 0; b.def.Kind != Dynamic {
			continue
		}
		for on := b.colliders; on != 0; on = s.colliders.at[on].next {
			for at := s.colliders.at[on].pairs; at != 0; {
				p := &s.pairs.at[at]
				side := p.side(on)
				if at = p.next[side]; s.contacts.at[p.contact].Manifolds > 0 {
					s.stirSleeper(s.colliders.at[p.ends[1-side]].body)
				}
			}
		}
		s.stirJoined(b)
	}
	s.waking = s.waking[:0]
}

func (s *Space) stirSleeper(slot int32) {
	if b := &s.bodies.at[slot]; b.def.Kind == Dynamic && b.motion.Asleep {
		s.waking = append(s.waking, slot)
	}
}

// tidyAwake leaves in awake the bodies that are, in creation order, and gives each
// its place in the solver.
func (s *Space) tidyAwake() {
	kept := s.awake[:0]
	for _, slot := range s.awake {
		if b := &s.bodies.at[slot]; b.motion.Asleep || b.def.Kind == Fixed {
			b.listed, b.index = false, 0
		} else {
			kept = append(kept, slot)
			if index := int32(len(kept)); b.index != index { // a write would take the body from its thread's cache
				b.index = index
			}
		}
	}
	if s.awake = kept; !s.awakeMixed {
		return
	}
	slices.SortFunc(kept, func(a, b int32) int { return cmp.Compare(s.bodies.at[a].rank, s.bodies.at[b].rank) })
	for i, slot := range kept {
		s.bodies.at[slot].index = int32(i + 1)
	}
	s.awakeMixed = false
}

// An island is a node of a union-find over the solver's bodies.
type island struct {
	parent   int32
	restless bool
}

func (s *Space) root(i int32) int32 {
	for s.islands[i].parent != i {
		s.islands[i].parent = s.islands[s.islands[i].parent].parent
		i = s.islands[i].parent
	}
	return i
}

func (s *Space) unite(a, b int32) {
	if a != 0 && b != 0 {
		a, b = s.root(a), s.root(b)
		a, b = min(a, b), max(a, b)
		s.islands[b].parent, s.islands[a].restless = a, s.islands[a].restless || s.islands[b].restless
	}
}

// doze puts to sleep each island whose bodies have all been at rest. A kinematic
// body keeps its island awake while it moves, and sleeps as soon as it stops.
func (s *Space) doze() {
	s.islands = append(s.islands[:0], island{})
	drowsy := false
	for i, slot := range s.awake {
		b := &s.bodies.at[slot]
		rested := b.motion.Rest >= restSeconds
		if b.def.Kind == Kinematic {
			rested = b.motion.Linear == (geom.Vec{}) && b.motion.Angular == (geom.Vec{})
			b.motion.Asleep = rested
		} else if rested {
			drowsy = s.sleeps
		}
		s.islands = append(s.islands, island{int32(i + 1), !rested})
	}
	if !drowsy {
		return
	}
	for i := range s.solver.Contacts {
		if c := &s.solver.Contacts[i]; c.Count > 0 {
			s.unite(c.A, c.B)
		}
	}
	for i := range s.solver.Joints {
		s.unite(s.solver.Joints[i].A, s.solver.Joints[i].B)
	}
	for i, slot := range s.awake {
		if !s.islands[s.root(int32(i+1))].restless {
			s.bodies.at[slot].motion = Motion{Asleep: true}
		}
	}
}
