package space

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

// massProperties are in the body's own frame.
type massProperties struct {
	invMass     float64
	localCenter geom.Vec
	invInertia  geom.Mat
	core, reach float64 // the thinnest collider's radius; from the centre to the furthest point
}

// weigh adds up the colliders that are not sensors. A dynamic body with none has
// the mass 1, and the inertia of a unit cube.
func (s *Space) weigh(b *body) massProperties {
	m := massProperties{core: math.MaxFloat64}
	var mass float64
	var inertia geom.Mat // about the body's origin
	for at := b.colliders; at != 0; at = s.colliders.at[at].next {
		if def := &s.colliders.at[at].def; !def.Sensor && b.def.Kind == Dynamic {
			volume, center, own := def.Shape.Mass()
			rot, part := def.Local.Rot.Mat(), float64(volume*def.Density)
			center = def.Local.Apply(center)
			own.SetTurned(&own, &rot)
			offset := pointInertia(center)
			inertia = inertia.Plus(&own, def.Density)
			inertia = inertia.Plus(&offset, part)
			mass, m.localCenter, m.core = mass+part, m.localCenter.AddScaled(center, part), min(m.core, def.Shape.Core())
		}
	}
	if !(mass > 0) {
		mass, m.localCenter, inertia = 1, geom.Vec{}, geom.Diagonal(geom.V(1.0/6, 1.0/6, 1.0/6))
	}
	m.localCenter = m.localCenter.Scale(float64(1 / mass))
	for at := b.colliders; at != 0; at = s.colliders.at[at].next {
		def := &s.colliders.at[at].def
		m.reach = max(m.reach, def.Local.Pos.Sub(m.localCenter).Len()+def.Shape.Reach())
	}
	if b.def.Kind != Dynamic {
		return m
	}
	if m.invMass = float64(1 / mass); !b.def.LockRot {
		offset := pointInertia(m.localCenter)
		inertia = inertia.Plus(&offset, -mass)
		m.invInertia = inertia.Inverse()
	}
	return m
}

// pointInertia is that of a unit mass at p.
func pointInertia(p geom.Vec) geom.Mat {
	d := p.Dot(p)
	return geom.Mat{X: geom.V(d, 0, 0).AddScaled(p, -p.X), Y: geom.V(0, d, 0).AddScaled(p, -p.Y), Z: geom.V(0, 0, d).AddScaled(p, -p.Z)}
}
