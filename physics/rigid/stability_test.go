package rigid_test

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

// A pile is cubes that are dropped a little, and should end at their places.
type pile struct {
	yard
	ids    []kernel.ID
	places []dmath.Vec3
}

func (p *pile) drop(x float64, layer int, z, density float64) {
	k := float64(layer)
	id := p.put(fmt.Sprint("cube", len(p.ids)), dmath.Vec3{x, k + 0.5 + 0.01*(k+1), z},
		moving+`"collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.5, "hz": 0.5}, "density": %v}`, density)
	p.ids, p.places = append(p.ids, id), append(p.places, dmath.Vec3{x, k + 0.5, z})
}

// standing builds a pile with and without sleep, which could hide a slow fall.
func standing(t *testing.T, seconds int, tolerance float64, build func(*pile)) {
	t.Helper()
	for _, noSleep := range []bool{false, true} {
		p := pile{yard: yardAt(t, yardRate, rigid.Options{NoSleep: noSleep})}
		p.floor()
		build(&p)
		p.run(seconds * yardRate)
		worst := 0.0
		for i, id := range p.ids {
			if worst = max(worst, p.pos(id).Sub(p.places[i]).Norm()); p.asleep(id) == noSleep {
				t.Fatalf("cube %d: asleep is %v", i, p.asleep(id))
			}
		}
		wantNear(t, fmt.Sprint("the furthest from its place, with NoSleep ", noSleep, ","), worst, 0, tolerance)
	}
}

func TestStacksOfTwelveStand(t *testing.T) {
	standing(t, 30, 0.06, func(p *pile) {
		for stack := range 8 {
			askew := 0.01 * float64(stack)
			for layer := range 12 {
				p.drop(2*float64(stack)+p.Rand().Range(-askew, askew), layer, p.Rand().Range(-askew, askew), 1)
			}
		}
	})
}

func TestPyramidOfFifteenLayersStands(t *testing.T) {
	standing(t, 5, 0.06, func(p *pile) {
		for layer := range 15 {
			side := 15 - layer
			along := func(n int) float64 { return 1.05 * float64(2*n-side+1) / 2 }
			for i := range side * side {
				p.drop(along(i%side), layer, along(i/side), 1)
			}
		}
	})
}

func TestBoxRestsOnAHundredthOfItsMass(t *testing.T) {
	standing(t, 30, 0.06, func(p *pile) {
		for i, aside := range []float64{0, 0.05, 0.2} {
			p.drop(3*float64(i), 0, 0, 1)
			p.drop(3*float64(i)+aside, 1, aside/2, 100)
		}
	})
}
