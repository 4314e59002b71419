package rigid_test

import (
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

// head returns a body's energy, as the height to which that would lift it.
func (y yard) head(id kernel.ID) float64 {
	b, _, err := rigid.BodyOf(y.World, id)
	y.ok(err)
	return b.Center[1] + (b.Linear.Dot(b.Linear)+b.Angular.Dot(spinMomentum(&b))/b.Mass)/(2*gravity)
}

func spinMomentum(b *rigid.BodyState) dmath.Vec3 {
	return dmath.Vec3{b.Inertia[0].Dot(b.Angular), b.Inertia[1].Dot(b.Angular), b.Inertia[2].Dot(b.Angular)}
}

func TestPerfectBouncesLast(t *testing.T) {
	const cube = `{"type": "cuboid", "hx": 0.5, "hy": 0.5, "hz": 0.5}`
	for _, c := range []struct {
		name, shape            string
		height, friction, tilt float64
	}{
		{"a ball", `{"type": "ball", "radius": 0.5}`, 1.5, 0, 0},
		{"a ball that is swept", `{"type": "ball", "radius": 0.05}`, 8, 0.5, 0},
		{"a cube that lands flat", cube, 4, 0.5, 0},
		{"a cube that tumbles", cube, 2.5, 0, 0.3},
	} {
		for _, rate := range []int{10, 30, 60, 120, 240} {
			y := yardAt(t, rate, rigid.Options{})
			const collider = `"collider3d": {"shape": %s, "restitution": 1, "friction": %v}`
			y.put("floor", dmath.Vec3{0, -1, 0}, collider, `{"type": "cuboid", "hx": 99, "hy": 1, "hz": 99}`, c.friction)
			id := y.put("body", dmath.Vec3{0, c.height, 0}, moving+collider, c.shape, c.friction)
			y.setTurn(id, dmath.Quat{c.tilt, 0, c.tilt / 3, 1}.Unit())
			top := 0.0
			for range 60 * rate {
				y.run(1)
				top = max(top, y.pos(id)[1])
			}
			if left := y.head(id); top > 1.01*c.height || left < 0.95*c.height {
				t.Errorf("%s from %v at %d Hz: it rose to %.3f, and after a minute has the energy for %.3f", c.name, c.height, rate, top, left)
			}
		}
	}
}

// A ball that a sweep stops early in a tick must not keep the speed of the whole tick's fall.
func TestASweptBodyGainsNoEnergy(t *testing.T) {
	for _, rate := range []int{10, 30, 60} {
		for _, restitution := range []float64{0, 0.8} {
			gain, excess := 0.0, 0.0
			for drop := range 20 {
				y, height := yardAt(t, rate, rigid.Options{}), 8+0.05*float64(drop)
				const collider = `"collider3d": {"shape": %s, "restitution": %v}`
				y.put("floor", dmath.Vec3{0, -1, 0}, collider, `{"type": "cuboid", "hx": 99, "hy": 1, "hz": 99}`, restitution)
				id := y.put("ball", dmath.Vec3{0, 0.1 + height, 0}, moving+collider, `{"type": "ball", "radius": 0.1}`, restitution)
				for range 2 * rate {
					y.run(1)
					gain = max(gain, y.head(id)-0.1-height)
				}
				excess = max(excess, y.head(id)-0.1-restitution*restitution*height)
			}
			if gain > 0.02 || excess > 0.02 {
				t.Errorf("at %d Hz with restitution %v it gained the energy for %.3f, and rebounds %.3f too high", rate, restitution, gain, excess)
			}
		}
	}
}
