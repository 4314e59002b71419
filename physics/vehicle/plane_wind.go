package vehicle

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/value"
)

// A Wind moves the air that aircraft fly in. The winds of all entities add up.
type Wind struct {
	Velocity dmath.Vec3          `json:"velocity"`
	Gust     kernel.Opt[float64] `json:"gust" molen:"min=0,max=100"` // the most that gusts add along a level axis
	// Radius keeps it to an upright column about the entity, as for a thermal.
	Radius kernel.Opt[float64] `json:"radius" molen:"positive"`
}

const maxWind = 200

// Validate says whether the wind is within its limit.
func (n Wind) Validate() error {
	if speed := geom.VecOf(n.Velocity).Len(); !(speed <= maxWind) {
		return value.Within(value.Mismatch("a speed of at most 200", value.Number(min(speed, 1e300))), "velocity")
	}
	return nil
}

// windAt returns the air's velocity at a place. Gusts depend on the time alone, so
// they need no state and draw no random number.
func (s *planeSystem) windAt(at geom.Vec, seconds float64) (sum geom.Vec) {
	wave := func(slow, fast float64) float64 {
		return float64(0.6*dmath.Sin(float64(slow*seconds))) + float64(0.4*dmath.Sin(float64(fast*seconds)))
	}
	for row := range s.winds.All() {
		strength := 1.0
		if radius, ok := row.A.Radius.Get(); ok {
			centre, _ := kernel.Transforms.Get(s.world, row.ID)
			out := float64(geom.V(at.X-centre.Pos[0], 0, at.Z-centre.Pos[2]).Len() / radius)
			if !(out < 1) {
				continue
			}
			strength -= float64(out * out)
		}
		v := geom.VecOf(row.A.Velocity)
		if gust := row.A.Gust.Or(0); gust > 0 {
			v = v.AddScaled(geom.V(wave(0.53, 1.71), float64(wave(0.83, 2.39)/2), wave(0.41, 1.37)), gust)
		}
		sum = sum.AddScaled(v, strength)
	}
	return sum.Limit(maxWind)
}
