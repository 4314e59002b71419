package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

// The shapes that defeat naive designs. Most are timed at a size and at a tenth
// of it. For each piece of work, linear growth gives 1 and quadratic growth 10.
func shapeTrials() []trial {
	return []trial{
		{"shape-cell", func() []row { return []row{perPiece("All bodies in one cell", "contact", 20_000, 2, oneCell)} }},
		{"shape-huge", oneHugeCollider},
		{"shape-deep", func() []row { return []row{perPiece("A hierarchy in one chain", "link", 10_000, 20, deepChain)} }},
		{"shape-timers", timerShapes},
		{"shape-rays", func() []row {
			return []row{
				perPiece("A patch and a raycast in turn", "ray", 20_000, 4, patchAndCast),
				perPiece("A raycast at each collision", "body", 20_000, 4, castOnCollision),
			}
		}},
	}
}

// A shape prepares work of a size. The work returns how many pieces it did.
type shape func(n int) (work func() (pieces int))

// perPiece prepares anew for each round, since most work uses its world up.
func perPiece(title, piece string, n, rounds int, prepare shape) row {
	turnAt := func(size int) turn {
		return func() time.Duration {
			work, pieces := prepare(size), 0
			took := timed(1, func() { pieces = work() })()
			return 1000 * took / time.Duration(pieces)
		}
	}
	t := takeTurns(rounds, turnAt(n/10), turnAt(n))
	small, large := t[0], t[1]
	return row{
		fmt.Sprintf("%s, from %d to %d", title, n/10, n), ratio(large, small), "× the time a " + piece, atMost(2),
		brief(small/1000) + ", then " + brief(large/1000),
	}
}

func warmStep(w *kernel.World, pieces int) func() int {
	step := warmStepper(w)
	return func() int { step(); return pieces }
}

func oneCell(n int) func() int {
	w, contacts := walkersWithin(n, 0.5), 0
	physics.Collisions.On(w, func(*physics.Collision) error { contacts++; return nil })
	return func() int { stepper(w)(); return contacts }
}

// oneHugeCollider is raced against the same world without it.
func oneHugeCollider() []row {
	const n = 20_000
	w := walkersWithin(n, crowdReach(n))
	must.Get(w.Spawn(
		kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{1e9, 0, 0}}),
		physics.Colliders.With(physics.Collider{Shape: physics.AABB, Layer: 1, HalfExtents: kernel.Some(dmath.Vec2{1e9 - 0.99*crowdReach(n), 1e9})}),
	))
	took := race(20, warmStepper(w), warmStepper(walkersWithin(n, crowdReach(n))))
	return []row{{"One huge collider among 20,000 bodies", ratio(took[0], took[1]), "× a step without it", atMost(2), brief(took[0])}}
}

// deepChain spawns each child before its parent, and moves the root every tick.
func deepChain(n int) func() int {
	w := builtInWorld()
	link := func(i int) kernel.ID { return w.ID(fmt.Sprint("link", i)) }
	for i := range n {
		must.Get(w.SpawnAs(link(i), gameplay.Parents.With(gameplay.Parent{ID: link(i + 1)}),
			gameplay.LocalTransforms.With(kernel.Transform{Pos: dmath.Vec3{0, 1, 0}})))
	}
	must.Get(w.SpawnAs(link(n), kernel.Transforms.With(kernel.Transform{})))
	must.Do(gameplay.StartTween(w, link(n), gameplay.Tween{Component: "transform", Path: "pos[0]", To: value.Int(1), Ticks: 100}))
	return warmStep(w, n)
}

func scheduleTimers(w *kernel.World, n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = must.Get(gameplay.Every(w, float64(1+i%60), "beat", value.Value{}))
	}
	return ids
}

func timerShapes() []row {
	const n = 100_000
	cancelling := func(arrange func([]string)) shape {
		return func(n int) func() int {
			w := builtInWorld()
			ids := scheduleTimers(w, n)
			arrange(ids)
			return func() int {
				for _, id := range ids {
					gameplay.CancelTimer(w, id)
				}
				return n
			}
		}
	}
	return []row{
		perPiece("Making timers", "timer", n, 4, func(n int) func() int {
			w := builtInWorld()
			return func() int { return len(scheduleTimers(w, n)) }
		}),
		perPiece("Ticking timers", "timer", n, 4, func(n int) func() int {
			w := builtInWorld()
			scheduleTimers(w, n)
			return warmStep(w, n)
		}),
		perPiece("Cancelling timers, oldest first", "timer", n, 4, cancelling(func([]string) {})),
		perPiece("Cancelling timers, newest first", "timer", n, 4, cancelling(slices.Reverse)),
		perPiece("Cancelling timers at random", "timer", n, 1, cancelling(func(ids []string) {
			rand.New(rand.NewPCG(1, 1)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		})),
	}
}

func lookAhead(w *kernel.World, id kernel.ID) error {
	_, _, err := physics.Raycast(w, kernel.Transforms.View(w, id).Pos, dmath.Vec3{1, 0, 0.3}, 10, physics.AllLayers)
	return err
}

func patchAndCast(n int) func() int {
	w := walkersWithin(n, crowdReach(n))
	ids := w.Select([]string{"transform"}, nil)
	return func() int {
		for _, id := range ids {
			must.Do(kernel.Transforms.Patch(w, id, func(t *kernel.Transform) { t.Pos[0] += 0.1 }))
			must.Do(lookAhead(w, id))
		}
		return n
	}
}

func castOnCollision(n int) func() int {
	w := walkersWithin(n, crowdReach(n))
	physics.Collisions.On(w, func(c *physics.Collision) error { return lookAhead(w, c.A) })
	return warmStep(w, n)
}
