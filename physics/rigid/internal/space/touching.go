package space

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
)

const (
	sameNormal = 0.9995 // the cosine within which two manifolds are reported as one
	kinNormal  = 0.9    // and within which one is the other, a step later
)

// A Contact is where one of a body's colliders touches another, along one normal.
type Contact struct {
	Own, Collider, Body kernel.ID
	Normal              geom.Vec   // out of the other
	Points              []geom.Vec // on the other
	Force               geom.Vec   // on the body's own, as the last step ended
}

// Contacts returns what touches an entity's body, or else its collider, in creation order.
// The places are worked out from the picture, and the forces are from the memory.
func (s *Space) Contacts(id kernel.ID, dt float64, f *Filter) (all []Contact) {
	var own []int32
	if b := &s.bodies.at[s.bodyOf[id]]; b.present {
		for at := b.colliders; at != 0; at = s.colliders.at[at].next {
			own = append(own, at)
		}
		slices.SortFunc(own, func(a, b int32) int { return cmp.Compare(s.colliders.at[a].rank, s.colliders.at[b].rank) })
	} else if slot := s.colliderOf[id]; s.colliders.at[slot].present {
		own = append(own, slot)
	}
	rate := float64(float64(solver.SubSteps(dt)) / dt)
	for _, slot := range own {
		c := &s.colliders.at[slot]
		if c.def.Sensor {
			continue
		}
		s.found = s.tree.AppendOverlaps(s.found[:0], &c.box)
		s.countCandidates(f, c.box.Overlaps)
		for _, near := range s.sift(f) {
			if s.mayTouch(c, &s.colliders.at[near]) {
				found := s.contactsBetween(c, &s.colliders.at[near], f)
				s.addForces(found, slot, near, rate)
				all = append(all, found...)
			}
		}
	}
	return all
}

func (s *Space) mayTouch(a, b *collider) bool {
	return !b.def.Sensor && a.body != b.body && a.def.Layer&b.def.Mask != 0 && b.def.Layer&a.def.Mask != 0 && a.box.Overlaps(&b.box) &&
		max(s.bodies.at[a.body].def.Kind, s.bodies.at[b.body].def.Kind) != Fixed && !s.jointed(a.body, b.body)
}

// contactsBetween tests two colliders in one order, so that each sees what the other does.
func (s *Space) contactsBetween(own, other *collider, f *Filter) (found []Contact) {
	within := slop
	if s.bodies.at[own.body].def.Kind == Kinematic || s.bodies.at[other.body].def.Kind == Kinematic {
		within = margin // a character keeps a gap
	}
	a, b, sc := other, own, &s.scratch[0]
	if a.reach < b.reach || a.reach == b.reach && a.rank > b.rank {
		a, b = b, a
	}
	sc.frame, sc.hint, sc.Work = b.frame.Within(&a.frame), collide.Bumps, 0
	n := sc.Collide(a.def.Shape, b.def.Shape, &sc.frame, within, &sc.hint, &sc.made)
	f.Work += sc.Work + pairWork(a.def.Shape, b.def.Shape)
	for _, m := range sc.made[:n] {
		normal := a.frame.Rot.Apply(m.Normal)
		if a == own {
			normal = normal.Neg()
		}
		to := mostAlike(found, normal, sameNormal)
		if to == nil {
			found = append(found, Contact{Own: own.id, Collider: other.id, Body: s.bodies.at[other.body].id, Normal: plainVec(normal)})
			to = &found[len(found)-1]
		}
		for _, p := range m.Points[:m.Count] {
			if a == own {
				p.OnA = p.OnB
			}
			to.Points = append(to.Points, plainVec(a.frame.Apply(p.OnA)))
		}
	}
	return found
}

func mostAlike(contacts []Contact, normal geom.Vec, least float64) (best *Contact) {
	for i := range contacts {
		if cos := contacts[i].Normal.Dot(normal); cos > least {
			best, least = &contacts[i], cos
		}
	}
	return best
}

// addForces shares out the impulses that two colliders' contact remembers.
func (s *Space) addForces(to []Contact, own, other int32, subStepRate float64) {
	small, large := own, other // whose list of pairs is likely the longer
	if s.colliders.at[small].reach > s.colliders.at[large].reach {
		small, large = large, small
	}
	p := &s.pairs.at[s.pairOf(small, large)]
	c, sign := &s.contacts.at[p.contact], 1.0
	if p.ends[0] == own {
		sign = -1
	}
	for i := range int32(c.Manifolds) {
		m := s.manifoldOf(c, i)
		normal := s.colliders.at[p.ends[0]].frame.Rot.Apply(m.Normal)
		impulse := m.Slide
		for _, pt := range m.Points[:m.Count] {
			impulse = impulse.AddScaled(normal, pt.Impulse)
		}
		if found := mostAlike(to, normal.Scale(sign), kinNormal); found != nil {
			found.Force = plainVec(found.Force.AddScaled(impulse.Limit(maxImpulse), float64(sign*subStepRate)))
		}
	}
}
