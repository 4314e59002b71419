package kernel_test

import (
	"testing"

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
