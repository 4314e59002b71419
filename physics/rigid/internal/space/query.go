package space

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/broad"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
)

// A Filter says which colliders a query can find.
type Filter struct {
	Mask    uint16
	Skip    []kernel.ID // colliders, or bodies with all their colliders
	Only    kernel.ID   // the one body to find, if not zero
	Sensors bool

	// With Counting, a query adds its work to Work, in the unit of [collide.Scratch].
	// It counts only colliders whose own boxes it meets. The tree offers others too,
	// and which those are depends on its history.
	Counting bool
	Work     int64
}

// What a collider adds to [Filter].Work: for being found, and for each vertex in a
// test of two shapes.
const (
	workPerCandidate = 8
	workPerVertex    = 4
)

// countCandidates counts what is in s.found, before the filter is applied.
func (s *Space) countCandidates(f *Filter, meets func(*geom.Box) bool) {
	if !f.Counting {
		return
	}
	for _, slot := range s.found {
		if meets(&s.colliders.at[slot].box) {
			f.Work += workPerCandidate + int64(len(f.Skip)/8)
		}
	}
}

func pairWork(a, b *collide.Shape) int64 { return workPerVertex * int64(a.Vertices()+b.Vertices()) }

// A Hit is where a ray or a moving shape meets a collider.
type Hit struct {
	collide.Hit
	Collider, Body kernel.ID
}

// A Touch is a place where a shape is in or near a collider.
type Touch struct {
	Collider, Body kernel.ID
	Point, Normal  geom.Vec // on the collider, and out of it
	Separation     float64
}

// BodyInfo describes a body.
type BodyInfo struct {
	Kind            Kind
	Pose, Last      geom.Pose // now, and after the last step
	Center          geom.Vec  // of mass
	Mass            float64   // 0 unless it is dynamic
	InvInertia      geom.Mat
	Linear, Angular geom.Vec
}

// Body describes an entity's body.
func (s *Space) Body(id kernel.ID) (BodyInfo, bool) {
	b := &s.bodies.at[s.bodyOf[id]]
	if !b.present {
		return BodyInfo{}, false
	}
	info := BodyInfo{Kind: b.def.Kind, Pose: b.pose, Last: b.pose, Center: b.pose.Apply(b.localCenter), Linear: b.motion.Linear, Angular: b.motion.Angular}
	if b.known {
		info.Last = b.memory.Last
	}
	if b.def.Kind == Dynamic {
		rot := b.pose.Rot.Mat()
		info.Mass = float64(1 / b.invMass)
		info.InvInertia.SetTurned(&b.invInertia, &rot)
	}
	return info, true
}

// Collider returns the definition of an entity's collider.
func (s *Space) Collider(id kernel.ID) (*ColliderDef, bool) {
	c := &s.colliders.at[s.colliderOf[id]]
	return &c.def, c.present
}

// sift keeps of found what the filter lets through, in creation order.
func (s *Space) sift(f *Filter) []int32 {
	kept := s.found[:0]
	for _, slot := range s.found {
		c := &s.colliders.at[slot]
		if !f.Only.IsZero() && s.bodies.at[c.body].id != f.Only {
			continue
		}
		if c.def.Layer&f.Mask != 0 && (f.Sensors || !c.def.Sensor) && !slices.Contains(f.Skip, c.id) && !slices.Contains(f.Skip, s.bodies.at[c.body].id) {
			kept = append(kept, slot)
		}
	}
	slices.SortFunc(kept, func(a, b int32) int { return cmp.Compare(s.colliders.at[a].rank, s.colliders.at[b].rank) })
	return kept
}

// Raycast returns the nearest hit, and of several the oldest collider's.
func (s *Space) Raycast(origin, dir geom.Vec, maxDist float64, solid bool, f *Filter) (best Hit, found bool) {
	s.found = s.tree.AppendAlong(s.found[:0], origin, dir, maxDist, geom.Vec{})
	meets := func(box *geom.Box) bool { return broad.Meets(box, origin, dir, maxDist, geom.Vec{}) }
	s.countCandidates(f, meets)
	sc := &s.scratch[0]
	for _, slot := range s.sift(f) {
		c := &s.colliders.at[slot]
		sc.Work = 0
		if hit, ok := sc.Raycast(c.def.Shape, &c.frame, origin, dir, maxDist, solid); ok && (!found || hit.Distance < best.Distance) {
			best, found = Hit{hit, c.id, s.bodies.at[c.body].id}, true
		}
		if f.Counting && meets(&c.box) {
			f.Work += sc.Work
		}
	}
	return best, found
}

// Cast is [Space.Raycast] for a convex shape.
func (s *Space) Cast(shape *collide.Shape, from *geom.Frame, dir geom.Vec, maxDist float64, f *Filter) (best Hit, found bool) {
	box := shape.Bounds(from)
	box = box.Grown(margin)
	center, half := box.Min.Add(box.Max).Scale(0.5), box.Max.Sub(box.Min).Scale(0.5)
	s.found = s.tree.AppendAlong(s.found[:0], center, dir, maxDist, half)
	meets := func(box *geom.Box) bool { return broad.Meets(box, center, dir, maxDist, half) }
	s.countCandidates(f, meets)
	sc := &s.scratch[0]
	for _, slot := range s.sift(f) {
		c := &s.colliders.at[slot]
		sc.Work = 0
		if hit, ok := sc.Cast(shape, from, dir, maxDist, c.def.Shape, &c.frame); ok && (!found || hit.Distance < best.Distance) {
			best, found = Hit{hit, c.id, s.bodies.at[c.body].id}, true
		}
		if f.Counting && meets(&c.box) {
			f.Work += sc.Work + pairWork(shape, c.def.Shape)
		}
	}
	return best, found
}

// AppendTouches appends, in creation order, the deepest point of each manifold that
// a shape has with a collider.
func (s *Space) AppendTouches(out []Touch, shape *collide.Shape, at *geom.Frame, within float64, f *Filter) []Touch {
	box, sc := shape.Bounds(at), &s.scratch[0]
	box = box.Grown(within)
	s.found = s.tree.AppendOverlaps(s.found[:0], &box)
	s.countCandidates(f, box.Overlaps)
	for _, slot := range s.sift(f) {
		c := &s.colliders.at[slot]
		if sc.frame, sc.hint = at.Within(&c.frame), 0; !c.box.Overlaps(&box) {
			continue
		}
		sc.Work = 0
		for i := range sc.Collide(c.def.Shape, shape, &sc.frame, within, &sc.hint, &sc.made) {
			t := touchOf(&sc.made[i], &c.frame)
			t.Collider, t.Body = c.id, s.bodies.at[c.body].id
			out = append(out, t)
		}
		f.Work += sc.Work + pairWork(shape, c.def.Shape)
	}
	return out
}
