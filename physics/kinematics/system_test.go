package kinematics

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/rig"
	"github.com/molen-sim/molen/value"
)

const ballAndWall = `{
	"wall": {"transform": {"pos": [3, 0, 0]}, "collider": {"shape": "aabb", "halfExtents": [1, 9], "layer": 1, "mask": 0}},
	"ball": {"transform": {"pos": [0, 0, 0]}, "collider": {"shape": "circle", "radius": 1, "layer": 0, "mask": 1},
	         "kinematicBody": {"vel": [8, 0, 0], "slide": true}},
	"last": {"transform": {"pos": [0, 0, 50]}, "collider": {"shape": "circle", "layer": 0, "mask": 0},
	         "kinematicBody": {"vel": [0, -4, 0], "slide": true}}
}`

func world(t testing.TB, entities string, ground Ground) *rig.World {
	return rig.New(t, entities, physics.Plugin(), Plugin(ground))
}

func TestFingerprintHoldsForEveryGround(t *testing.T) {
	for ground := range Terrain + 1 {
		rig.WantFingerprint(t, Plugin(ground))
	}
}

func TestGrounds(t *testing.T) {
	for ground, want := range map[Ground]string{NoGround: "[0,-1,50]", Flat: "[0,0,50]", Terrain: "[0,0,50]"} {
		w := world(t, ballAndWall, ground)
		w.Run(1)
		w.Want("last.transform.pos", want)
	}
}

func TestListenersActBeforeThePatch(t *testing.T) {
	w := world(t, ballAndWall, NoGround).Record()
	ball, last := w.ID("ball"), w.ID("last")
	physics.Collisions.On(w.World, func(*physics.Collision) error {
		w.Want("ball.transform.pos", "[0,0,0]")
		w.Must(w.Set(ball, "transform", value.MustParse(`{"pos": [7, 7, 7], "teleport": true}`)))
		w.Must(w.Set(ball, "kinematicBody", value.MustParse(`{"vel": [7, 7, 7], "slide": false}`)))
		w.Must(w.Patch(last, "transform", value.M("pos", value.Numbers(9, 9, 9))))
		for _, id := range []kernel.ID{ball, last} {
			w.Remove(id, "transform")
			w.Remove(id, "kinematicBody")
		}
		return nil
	})
	w.Run(1)
	w.WantEvents(`collision {"a":"ball","b":"wall","normal":[-1,0,0]}`)
	w.Want("ball.transform", `{"pos":[1,0,0],"teleport":true}`)
	w.Want("ball.kinematicBody", `{"vel":[0,0,0],"slide":false}`)
	w.Want("last.transform.pos", "[9,8,9]")
	w.Want("last.kinematicBody", "undefined") // unchanged, so never patched
}

func TestSkipsAreReportedOnceAcrossRestores(t *testing.T) {
	const entities = `{
		"bare": {"transform": {}, "kinematicBody": {"vel": [1, 0, 0], "slide": true}},
		"post": {"transform": {}, "kinematicBody": {"vel": [1, 0, 0], "slide": true},
		         "collider": {"shape": "circle", "layer": 0, "mask": 0, "isStatic": true}}
	}`
	reports := []string{
		`kinematics-error {"entity":"bare","code":"no-circle-collider"}`,
		`kinematics-error {"entity":"post","code":"static-body"}`,
	}
	w := world(t, entities, NoGround).Record()
	var start kernel.Snapshot
	w.Must(w.Snapshot(&start))
	w.Run(2)
	w.WantEvents(reports...)
	w.Must(w.Restore(&start))
	w.Run(2)
	w.WantEvents(reports...)

	state, err := w.Save()
	w.Must(err)
	fresh := world(t, `{}`, NoGround).Record()
	fresh.Must(fresh.Load(state))
	fresh.Run(1)
	fresh.WantEvents()

	state.Providers = value.MustParse(`{"$kinematics": [1]}`)
	rig.WantError(t, fresh.Load(state), "an entity id")
}

func TestFaults(t *testing.T) {
	w := world(t, ballAndWall, NoGround)
	physics.KinematicBodies.Edit(w.World, w.ID("ball")).Vel[0] = 1e200
	rig.WantError(t, w.Step(), `"ball": its speed is too large`)

	w = world(t, ballAndWall, NoGround)
	physics.Colliders.Edit(w.World, w.ID("ball")).Radius = kernel.Some(0.0)
	rig.WantError(t, w.Step(), `"ball": collider.radius is 0`)

	_, err := kernel.New(kernel.Config{}, Plugin(Flat))
	rig.WantError(t, err, "needs physics.Plugin")
}

// crowd is a walled arena of walkers and blocks, which has the pace and the
// density of the benchmark scene of that name.
func crowd(t testing.TB, walkers int) *rig.World {
	w := world(t, `{}`, Flat)
	r := rand.New(rand.NewPCG(1, 1))
	between := func(lo, hi float64) float64 { return dmath.Lerp(lo, hi, r.Float64()) }
	reach := float64(1.4 * math.Sqrt(float64(walkers)))
	spawn := func(x, z float64, parts ...kernel.Part) {
		_, err := w.Spawn(append(parts, kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{x, 0, z}}))...)
		w.Must(err)
	}
	block := func(x, z float64) kernel.Part {
		return physics.Colliders.With(physics.Collider{Shape: physics.AABB, Layer: 1, HalfExtents: kernel.Some(dmath.Vec2{x, z})})
	}
	for _, at := range []float64{-reach - 1, 0, reach + 1} {
		spawn(at, 0, block(0.5, reach+2))
		spawn(0, at, block(reach+2, 0.5))
	}
	for range walkers * 6 / 100 {
		spawn(between(-reach, reach), between(-reach, reach), block(between(0.4, 2), between(0.4, 2)))
	}
	for range walkers {
		// The rig's ticks are 7.5 times as long, so the speeds are that much less.
		vel := dmath.Vec3{between(-5, 5), 0, between(-5, 5)}.Div(7.5)
		spawn(between(-reach, reach), between(-reach, reach),
			physics.Colliders.With(physics.Collider{Layer: 2, Mask: 3, Radius: kernel.Some(between(0.3, 0.5))}),
			physics.KinematicBodies.With(physics.KinematicBody{Vel: vel, Slide: true}))
	}
	return w
}

func TestSteadyStepDoesNotAllocate(t *testing.T) { crowd(t, 500).WantNoAllocation() }

func BenchmarkCrowd(b *testing.B) {
	for _, walkers := range []int{5_000, 100_000, 1_000_000} {
		b.Run(strconv.Itoa(walkers), func(b *testing.B) {
			w := crowd(b, walkers)
			w.Run(2)
			for b.Loop() {
				w.Run(1)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*walkers), "ns/body")
		})
	}
}
