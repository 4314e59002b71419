package particles

import (
	"github.com/molen-sim/molen/dmath/fixed"
	"github.com/molen-sim/molen/kernel"
)

type vec = fixed.Vec2[fixed.Q16]

// A FixedParticle is a [Particle] in Q16.16.
type FixedParticle struct {
	Pos fixed.Vec2[fixed.Q16] `json:"pos"`
	Vel fixed.Vec2[fixed.Q16] `json:"vel"`
}

// FixedParticles is the component of [Fixed].
var FixedParticles = kernel.Define[FixedParticle]("fixedParticle")

// Fixed returns [Plain] in fixed point. It rounds differently, so the two part
// ways within seconds.
func Fixed() kernel.Plugin {
	from := func(p Particle) FixedParticle {
		return FixedParticle{
			Pos: vec{fixed.ToQ16(p.Pos[0]), fixed.ToQ16(p.Pos[1])},
			Vel: vec{fixed.ToQ16(p.Vel[0]), fixed.ToQ16(p.Vel[1])},
		}
	}
	step, keep := fixed.ToQ16(dt), fixed.ToQ16(drag)
	return game("particles-fixed", FixedParticles, from, func(_ int64, ps []FixedParticle, acc []vec) {
		repelFixed(ps, acc)
		for i := range ps {
			acc[i][1] += gravity * fixed.One16
			ps[i].move(acc[i], step, keep)
		}
	})
}

// FixedDigest is [Digest] for [Fixed], with each number as a 64-bit integer.
func FixedDigest(w *kernel.World) string {
	return digest(w, FixedParticles, func(p *FixedParticle) [4]uint64 {
		return [4]uint64{uint64(p.Pos[0]), uint64(p.Pos[1]), uint64(p.Vel[0]), uint64(p.Vel[1])}
	})
}

// Squared distances and the force per unit of distance outgrow Q16, so they are Q32.
func repelFixed(ps []FixedParticle, acc []vec) {
	for i := range ps {
		x, y := ps[i].Pos[0], ps[i].Pos[1]
		for j := i + 1; j < len(ps); j++ {
			dx, dy := ps[j].Pos[0]-x, ps[j].Pos[1]-y
			if q := dx.MulWide(dx) + dy.MulWide(dy); q < reach*reach*fixed.One32 && q > fixed.One32/1e9 {
				distance := q.Sqrt()
				f := (push * (reach*fixed.One32 - distance)).Div(distance)
				force := vec{dx.Q32().Mul(f).Q16(), dy.Q32().Mul(f).Q16()}
				acc[i], acc[j] = acc[i].Sub(force), acc[j].Add(force)
			}
		}
	}
}

func (p *FixedParticle) move(acc vec, step, keep fixed.Q16) {
	const wall = side * fixed.One16
	p.Vel = p.Vel.Add(acc.Scale(step)).Scale(keep)
	p.Pos = p.Pos.Add(p.Vel.Scale(step))
	for axis := range p.Pos {
		if p.Pos[axis] < 0 {
			p.Pos[axis], p.Vel[axis] = -p.Pos[axis], -p.Vel[axis]
		}
		if p.Pos[axis] > wall {
			p.Pos[axis], p.Vel[axis] = 2*wall-p.Pos[axis], -p.Vel[axis]
		}
	}
}
