package navigation

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

// A footprint is a box with rounded corners that raises the cost of cells.
type footprint struct {
	centre, half dmath.Vec2
	radius       float64
	cost         uint8 // 0 for a wall
}

// footprints follows the obstacles and the static colliders of a world.
type footprints struct {
	obstacles *kernel.Rows2[kernel.Transform, Obstacle]
	colliders *kernel.Rows2[kernel.Transform, physics.Collider] // nil without physics.Plugin
	journal   *kernel.Journal                                   // nil until there is a grid
	changes   kernel.Changes

	laid    map[footprintOwner]*laidFootprint
	listing uint64 // how often all have been listed
}

type footprintOwner struct {
	id         kernel.ID
	isCollider bool
}

type laidFootprint struct {
	footprint
	listing uint64 // the last that had it
}

func newFootprints(w *kernel.World) footprints {
	f := footprints{obstacles: kernel.Query2(w, kernel.Transforms.Read(), Obstacles.Read()), laid: map[footprintOwner]*laidFootprint{}}
	if slices.ContainsFunc(w.Plugins(), func(p kernel.Plugin) bool { return slices.Contains(p.Components, kernel.Component(physics.Colliders)) }) {
		f.colliders = kernel.Query2(w, kernel.Transforms.Read(), physics.Colliders.Read())
	}
	return f
}

// followFootprints lays and lifts the footprints that have changed. With all, it looks at every one.
func (s *gridCache) followFootprints(all bool) {
	if s.journal == nil {
		followed := []kernel.Component{kernel.Transforms, Obstacles}
		if s.colliders != nil {
			followed = append(followed, physics.Colliders)
		}
		s.journal = s.world.NewJournal(followed...)
	}
	s.journal.Take(&s.changes)
	if all || s.changes.Lost {
		s.listFootprints()
	} else {
		for _, id := range s.changes.IDs {
			s.followEntity(id)
		}
	}
	s.changes = kernel.Changes{IDs: s.changes.IDs[:0]}
	s.journal.SetLimit(fewChanges + s.candidates())
}

func (s *gridCache) usesColliders() bool { return s.colliders != nil && s.grid.Colliders.Or(0) != 0 }

// candidates counts the components that listFootprints may look at.
func (s *gridCache) candidates() int {
	if s.usesColliders() {
		return Obstacles.Count(s.world) + physics.Colliders.Count(s.world)
	}
	return Obstacles.Count(s.world)
}

func (s *gridCache) listFootprints() {
	s.listing++
	listed := 0
	for row := range s.obstacles.All() {
		s.lay(footprintOwner{row.ID, false}, s.ofObstacle(row.A, row.B))
		listed++
	}
	if s.usesColliders() {
		for row := range s.colliders.All() {
			if s.blocks(row.B) {
				s.lay(footprintOwner{row.ID, true}, s.ofCollider(row.A, row.B))
				listed++
			}
		}
	}
	if listed == len(s.laid) {
		return
	}
	for owner, f := range s.laid { //dmath:allow lifting only subtracts from counts
		if f.listing != s.listing {
			s.lift(owner)
		}
	}
}

func (s *gridCache) followEntity(id kernel.ID) {
	w := s.world
	at := kernel.Transforms.View(w, id)
	placed := at != nil && w.Exists(id)
	if o := Obstacles.View(w, id); placed && o != nil {
		s.lay(footprintOwner{id, false}, s.ofObstacle(at, o))
	} else {
		s.lift(footprintOwner{id, false})
	}
	if !s.usesColliders() {
		return
	}
	if c := physics.Colliders.View(w, id); placed && c != nil && s.blocks(c) {
		s.lay(footprintOwner{id, true}, s.ofCollider(at, c))
	} else {
		s.lift(footprintOwner{id, true})
	}
}

func (s *gridCache) ofObstacle(at *kernel.Transform, o *Obstacle) footprint {
	return footprint{ground(at), o.HalfExtents.Or(dmath.Vec2{}), o.Radius.Or(0) + s.grid.Clearance.Or(0), min(o.Cost.Or(0), maxCost)}
}

func (s *gridCache) blocks(c *physics.Collider) bool {
	return c.IsStatic.Or(false) && dmath.Uint32(c.Layer)&s.grid.Colliders.Or(0) != 0
}

func (s *gridCache) ofCollider(at *kernel.Transform, c *physics.Collider) footprint {
	b := footprint{centre: ground(at), radius: s.grid.Clearance.Or(0)}
	if c.Shape == physics.Circle {
		b.radius += c.Radius.Or(defaultRadius)
	} else {
		b.half = c.HalfExtents.Or(dmath.Vec2{defaultRadius, defaultRadius})
	}
	return b
}

func (s *gridCache) lay(owner footprintOwner, b footprint) {
	f := s.laid[owner]
	switch {
	case f == nil:
		f = &laidFootprint{}
		s.laid[owner] = f
		s.charges.covered += s.paint(b, 1)
	case f.footprint != b:
		s.charges.covered += s.paint(b, 1) - s.paint(f.footprint, -1)
	}
	*f = laidFootprint{b, s.listing}
}

func (s *gridCache) lift(owner footprintOwner) {
	if f := s.laid[owner]; f != nil {
		s.charges.covered -= s.paint(f.footprint, -1)
		delete(s.laid, owner)
	}
}

// paint adds 1 or -1 to the count of each cell that a footprint overlaps. To touch one is not
// enough. It returns how many cells it looked at.
func (s *gridCache) paint(b footprint, by int32) (cells int64) {
	s.charges.footprints += uint64(int64(by)) * b.digest()
	if len(s.covers[b.cost]) == 0 {
		s.covers[b.cost] = zeroed(s.covers[b.cost], len(s.bare))
	}
	counts := s.covers[b.cost]
	reach, halfCell := b.half.Add(dmath.Vec2{b.radius, b.radius}), float64(s.side/2)
	left, near := s.locate(b.centre.Sub(reach))
	right, far := s.locate(b.centre.Add(reach))
	for row := near; row <= far; row++ {
		for cell := row*s.width + left; cell <= row*s.width+right; cell++ {
			apart := s.centre(cell).Sub(b.centre)
			gapX, gapZ := dmath.Abs(apart[0])-b.half[0]-halfCell, dmath.Abs(apart[1])-b.half[1]-halfCell
			if overlaps := max(gapX, gapZ) < 0 || (dmath.Vec2{max(gapX, 0), max(gapZ, 0)}).Norm() < b.radius; !overlaps {
				continue
			}
			before := counts[cell]
			counts[cell] += by
			if (before == 0 || counts[cell] == 0) && !s.manyTouched() {
				s.touched = append(s.touched, cell)
			}
		}
	}
	return int64(max(far-near+1, 0)) * int64(max(right-left+1, 0))
}
