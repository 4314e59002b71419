package kernel_test

import (
	"testing"
	"time"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

type Velocity struct {
	V dmath.Vec3 `json:"v"`
}

var velocities = kernel.Define[Velocity]("velocity")

const movers = 5000

type moving = kernel.Rows2[kernel.Transform, Velocity]

func moverWorld(move func(*moving)) *kernel.World {
	w := newWorld(kernel.Plugin{Name: "movers", Components: []kernel.Component{velocities}})
	for range movers {
		must(w.Spawn(kernel.Transforms.With(kernel.Transform{}), velocities.With(Velocity{dmath.Vec3{1, 2, 3}})))
	}
	q := kernel.Query2(w, kernel.Transforms.Write(), velocities.Read())
	check(w.AddSystem("move", func(*kernel.Tick) error {
		move(q)
		return nil
	}))
	return w
}

func moveInOrder(q *moving) {
	for row := range q.All() {
		row.A.Pos[0] += row.B.V[0]
		row.A.Pos[1] += row.B.V[1]
		row.A.Pos[2] += row.B.V[2]
	}
}

func moveColumns(q *moving) { q.Columns(moveSlices) }

//go:noinline
func moveSlices(transforms []kernel.Transform, speeds []Velocity) {
	for i := range transforms {
		t, v := &transforms[i], &speeds[i]
		t.Pos[0] += v.V[0]
		t.Pos[1] += v.V[1]
		t.Pos[2] += v.V[2]
	}
}

func TestMovingAllocatesNothing(t *testing.T) {
	for name, move := range map[string]func(*moving){"in order": moveInOrder, "by column": moveColumns} {
		t.Run(name, func(t *testing.T) {
			w := moverWorld(move)
			same(t, testing.AllocsPerRun(9, func() { check(w.Step()) }), 0)
			same(t, kernel.Transforms.View(w, w.Find("e4999")).Pos, dmath.Vec3{10, 20, 30})
		})
	}
}

// BenchmarkMove adds velocity to 5,000 transforms, in turn with a loop over plain
// slices. "loop" is the query alone, and "step" has the finiteness check too.
// Ratios are of the best times, which other processes disturb least. A column
// pass checks as it goes.
func BenchmarkMove(b *testing.B) {
	b.Run("order", func(b *testing.B) { benchmarkMove(b, moveInOrder) })
	b.Run("columns", func(b *testing.B) { benchmarkMove(b, moveColumns) })
}

func benchmarkMove(b *testing.B, move func(*moving)) {
	plain, loop, step := time.Hour, time.Hour, time.Hour
	best := func(so *time.Duration, run func()) {
		start := time.Now()
		run()
		*so = min(*so, time.Since(start))
	}
	w := moverWorld(func(q *moving) { best(&loop, func() { move(q) }) })
	transforms, speeds := make([]kernel.Transform, movers), make([]Velocity, movers)
	for i := range speeds {
		speeds[i].V = dmath.Vec3{1, 2, 3}
	}
	for b.Loop() {
		for range 4 { // so that each side also runs with its data in the cache
			best(&plain, func() { moveSlices(transforms, speeds) })
		}
		for range 4 {
			best(&step, func() { check(w.Step()) })
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(plain)/movers, "plain-ns/row")
	b.ReportMetric(float64(loop)/float64(plain), "loop/plain")
	b.ReportMetric(float64(step)/float64(plain), "step/plain")
}
