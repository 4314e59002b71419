package particles

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Particle is a point in the box, whose y grows downward.
type Particle struct {
	Pos dmath.Vec2 `json:"pos"`
	Vel dmath.Vec2 `json:"vel"`
}

// The components of [Plain] and [Windy].
var (
	PlainParticles = kernel.Define[Particle]("particle")
	WindyParticles = kernel.Define[Particle]("windyParticle")
)

// Plain returns the game that needs only basic arithmetic and square roots.
func Plain() kernel.Plugin { return floatGame("particles", PlainParticles, nil) }

// Windy returns the game with a sideways wind that follows a wave. The wave is
// [dmath.Sin] in the real game; pass another to see what one bit does.
func Windy(wave func(float64) float64) kernel.Plugin {
	return floatGame("particles-windy", WindyParticles, wave)
}

// Digest sums up the particles of one component in eight hex digits. It needs
// nothing of Molen, so a program in any language can be compared with it.
func Digest(w *kernel.World, component *kernel.ComponentOf[Particle]) string {
	return digest(w, component, func(p *Particle) [4]uint64 {
		return [4]uint64{
			math.Float64bits(p.Pos[0]), math.Float64bits(p.Pos[1]),
			math.Float64bits(p.Vel[0]), math.Float64bits(p.Vel[1]),
		}
	})
}

func floatGame(name string, component *kernel.ComponentOf[Particle], wave func(float64) float64) kernel.Plugin {
	same := func(p Particle) Particle { return p }
	return game(name, component, same, func(number int64, ps []Particle, acc []dmath.Vec2) {
		repel(ps, acc)
		for i := range ps {
			if wave != nil {
				acc[i][0] += float64(20 * wave(float64(ps[i].Pos[0]*0.01)+float64(float64(number)*dt)))
			}
			acc[i][1] += gravity
			ps[i].move(acc[i])
		}
	})
}

// Each product is wrapped in float64(), or some CPUs would fuse it with the sum.
func repel(ps []Particle, acc []dmath.Vec2) {
	for i := range ps {
		x, y := ps[i].Pos[0], ps[i].Pos[1]
		for j := i + 1; j < len(ps); j++ {
			dx, dy := ps[j].Pos[0]-x, ps[j].Pos[1]-y
			if q := float64(dx*dx) + float64(dy*dy); q < reach*reach && q > 1e-9 {
				distance := dmath.Sqrt(q)
				force := dmath.Vec2{dx, dy}.Scale(float64(float64(push*(reach-distance)) / distance))
				acc[i], acc[j] = acc[i].Sub(force), acc[j].Add(force)
			}
		}
	}
}

func (p *Particle) move(acc dmath.Vec2) {
	for axis, a := range acc {
		vel := float64((p.Vel[axis] + float64(a*dt)) * drag)
		pos := p.Pos[axis] + float64(vel*dt)
		if pos < 0 {
			pos, vel = -pos, -vel
		}
		if pos > side {
			pos, vel = 2*side-pos, -vel
		}
		p.Pos[axis], p.Vel[axis] = pos, vel
	}
}
