package space

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
)

// A Filter says which colliders a query can find.
type Filter struct {
	Mask    uint16
	Skip    []kernel.ID // colliders, or bodies with all their colliders
	Sensors bool
}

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
	for _, slot := range s.sift(f) {
		c := &s.colliders.at[slot]
		if hit, ok := c.def.Shape.Raycast(&c.frame, origin, dir, maxDist, solid); ok && (!found || hit.Distance < best.Distance) {
			best, found = Hit{hit, c.id, s.bodies.at[c.body].id}, true
		}
	}
	return best, found
}

// Cast is [Space.Raycast] for a convex shape.
func (s *Space) Cast(shape *collide.Shape, from *geom.Frame, dir geom.Vec, maxDist float64, f *Filter) (best Hit, found bool) {
	box := shape.Bounds(from)
	box = box.Grown(margin)
	s.found = s.tree.AppendAlong(s.found[:0], box.Min.Add(box.Max).Scale(0.5), dir, maxDist, box.Max.Sub(box.Min).Scale(0.5))
	for _, slot := range s.sift(f) {
		c := &s.colliders.at[slot]
		if hit, ok := s.scratch[0].Cast(shape, from, dir, maxDist, c.def.Shape, &c.frame); ok && (!found || hit.Distance < best.Distance) {
			best, found = Hit{hit, c.id, s.bodies.at[c.body].id}, true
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
	for _, slot := range s.sift(f) {
		c := &s.colliders.at[slot]
		if sc.frame, sc.hint = at.Within(&c.frame), 0; !c.box.Overlaps(&box) {
			continue
		}
		for i := range sc.Collide(c.def.Shape, shape, &sc.frame, within, &sc.hint, &sc.made) {
			t := touchOf(&sc.made[i], &c.frame)
			t.Collider, t.Body = c.id, s.bodies.at[c.body].id
			out = append(out, t)
		}
	}
	return out
}
