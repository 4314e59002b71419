package platformer

import (
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/planar"
	"github.com/molen-sim/molen/physics/internal/rig"
)

const corner = `{
	"floor": {"transform": {"pos": [0, -1, 0]}, "platformSolid": {"halfExtents": [9, 1]}},
	"wall": {"transform": {"pos": [3, 0, 0]}, "platformSolid": {"halfExtents": [1, 9]}},
	"first": {"transform": {"pos": [0, 1, 5]}, "platformBody": {"halfExtents": [1, 1]}, "platformIntent": {"move": 1}},
	"second": {"transform": {"pos": [-5, 1, 0]}, "platformBody": {"halfExtents": [1, 1], "grounded": true},
	           "platformSolid": {"halfExtents": [1, 1]}, "platformIntent": {"move": 0, "jump": true}}
}`

func TestFingerprint(t *testing.T) { rig.WantFingerprint(t, Plugin()) }

func TestPatchesPrecedeEventsAndCancelRemovals(t *testing.T) {
	w := rig.New(t, corner, physics.Plugin(), Plugin()).Record()
	stop := physics.Collisions.On(w.World, func(*physics.Collision) error {
		w.Want("first.transform.pos", "[1,1,5]")
		w.Remove(w.ID("first"), "platformBody")
		for _, name := range []string{"transform", "platformBody", "platformIntent"} {
			w.Remove(w.ID("second"), name)
		}
		return nil
	})
	w.Run(1)
	stop()
	w.WantEvents(`collision {"a":"first","b":"wall","normal":[-1,0,0]}`, `collision {"a":"first","b":"floor","normal":[0,1,0]}`)
	w.Want("first.platformBody", "undefined")
	w.Want("second.transform.pos", "[-5,2,0]")
	w.Want("second.platformBody.vel", "[0,4]")
	w.Want("second.platformIntent.jump", "false")
}

func TestSteadyStepDoesNotAllocate(t *testing.T) {
	rig.New(t, corner, physics.Plugin(), Plugin()).WantNoAllocation()
}

func TestRatesMustBePositive(t *testing.T) {
	w := rig.New(t, corner, physics.Plugin(), Plugin())
	physics.PlatformBodies.Edit(w.World, w.ID("first")).Gravity = kernel.Some(-1.0)
	rig.WantError(t, w.Step(), `"first": platformBody.gravity is -1`)
}

// sweepPlainly tests every solid, along axis 0 or 1.
func sweepPlainly(s *solids, at, half dmath.Vec2, axis int, move float64) (_ float64, hit int) {
	hit, across := planar.None, 1-axis
	back, front := at[axis]-half[axis], at[axis]+half[axis]
	for i := range s.Len() {
		solid := s.At(i)
		lo, hi, blocks := solid.Centre.Sub(solid.Half), solid.Centre.Add(solid.Half), solid.Layer == blocking
		switch {
		case at[across]+half[across] <= lo[across] || at[across]-half[across] >= hi[across]:
		case blocks && move > 0 && front <= lo[axis] && front+move >= lo[axis]:
			move, hit = (lo[axis]-at[axis])-half[axis], i
		case axis == 0 && blocks && move < 0 && back >= hi[0] && back+move <= hi[0],
			axis == 1 && move <= 0 && back >= hi[1]-1e-9 && back+move <= hi[1]:
			move, hit = (hi[axis]-at[axis])+half[axis], i
		}
	}
	return move, hit
}

func TestSweepsMatchBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	// Tenths make edges meet, give or take a rounding.
	tenths := func(lo, hi int) float64 { return float64(float64(lo+r.IntN(hi-lo)) / 10) }
	var s solids
	shapes := s.Edit(300)
	for i := range shapes {
		shapes[i] = planar.Shape{Centre: dmath.Vec2{tenths(-99, 99), tenths(-99, 99)}, Half: dmath.Vec2{tenths(1, 9), tenths(1, 9)}, Layer: 1 << r.IntN(2)}
	}
	s.IDs = make([]kernel.ID, len(shapes))
	id, hits := rig.New(t, `{}`).ID("body"), 0
	for range 10_000 {
		at, half := dmath.Vec2{tenths(-99, 99), tenths(-99, 99) - float64(float64(r.IntN(3))*0.5e-9)}, dmath.Vec2{tenths(1, 9), tenths(1, 9)}
		b, move := box{id, at[0], at[1], half[0], half[1]}, float64(tenths(-9, 9)*float64(1+20*r.IntN(2)))
		for axis, sweep := range []func(*box, float64) (float64, int){s.sweepX, s.sweepY} {
			want, wantHit := sweepPlainly(&s, at, half, axis, move)
			if got, hit := sweep(&b, move); got != want || hit != wantHit {
				t.Fatalf("%+v by %v on axis %d: got %v and solid %d, want %v and %d", b, move, axis, got, hit, want, wantHit)
			}
			if wantHit != planar.None {
				hits++
			}
		}
	}
	if hits < 5000 {
		t.Fatalf("only %d sweeps hit anything", hits)
	}
}
