package vehicle

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle/internal/road"
)

const maxGrip = 10

// A Surface says how tyres hold on some ground.
type Surface struct {
	Grip    kernel.Opt[float64] `json:"grip" molen:"min=0,max=10"`   // multiplies the car's; 1
	Rolling kernel.Opt[float64] `json:"rolling" molen:"min=0,max=1"` // adds to the car's; 0
	// Size makes it a patch of this width and length about the entity, at any height.
	// Without one it covers the entity's colliders, which only four wheels touch.
	Size kernel.Opt[dmath.Vec2] `json:"size"`
}

// Validate refuses a patch that could hold no wheel.
func (f Surface) Validate() error {
	if size, ok := f.Size.Get(); ok && !(size[0] >= 0 && size[1] >= 0) {
		return wrong(size, "a width and a length of 0 or more", "size")
	}
	return nil
}

type surfacePatch struct {
	center, left, forward geom.Vec
	size                  dmath.Vec2
	surface               Surface
}

func (s *carSystem) listPatches() {
	s.patches = s.patches[:0]
	for row := range s.surfaces.All() {
		if size, ok := row.A.Size.Get(); ok {
			axes := road.Axes(geom.QuatOf(row.B.Rotation()))
			forward := geom.V(axes.Z.X, 0, axes.Z.Z).Unit(geom.V(0, 0, 1))
			s.patches = append(s.patches, surfacePatch{geom.VecOf(row.B.Pos), geom.V(forward.Z, 0, -forward.X), forward, size, *row.A})
		}
	}
}

func (f *Surface) paint(g *road.Contact) {
	g.Grip, g.Rolling = dmath.Clamp(f.Grip.Or(1), 0, maxGrip), dmath.Clamp(f.Rolling.Or(0), 0, 1)
}

// paintPatches applies the newest patch that holds the point.
func (s *carSystem) paintPatches(g *road.Contact, at geom.Vec) {
	for i := len(s.patches) - 1; i >= 0; i-- {
		p := &s.patches[i]
		if from := at.Sub(p.center).Scale(2); dmath.Abs(from.Dot(p.left)) <= p.size[0] && dmath.Abs(from.Dot(p.forward)) <= p.size[1] {
			p.surface.paint(g)
			return
		}
	}
}

func (s *carSystem) paintCollider(g *road.Contact, hit *rigid.Hit) {
	for _, id := range [...]kernel.ID{hit.ID, hit.Body} {
		if f := Surfaces.View(s.world, id); f != nil && !f.Size.Present() {
			f.paint(g)
			return
		}
	}
}
