package kernel_test

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

func TestWideQueriesFetchEachTerm(t *testing.T) {
	w := newWorld(kernel.Plugin{Name: "movers", Components: []kernel.Component{velocities}})
	for i := range 3 {
		x := float64(i)
		must.Get(w.Spawn(
			bodies.With(Body{X: x}), velocities.With(Velocity{dmath.Vec3{10 + x}}), marks.With(struct{}{}),
			kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{20 + x}}), bags.With(Bag{Items: []float64{30 + x}}),
		))
	}
	marks.Remove(w, w.ID("e1"))
	three := kernel.Query3(w, bodies.Write(), velocities.Read(), kernel.Transforms.Read(), kernel.With(marks))
	four := kernel.Query4(w, bodies.Write(), velocities.Read(), kernel.Transforms.Read(), bags.Read(), kernel.Without(marks))
	log := new(diary)
	must.Do(stepWith(w, func() error {
		three.Columns(func(b []Body, v []Velocity, t []kernel.Transform) {
			for i := range b {
				b[i].X += v[i].V[0] + t[i].Pos[0]
			}
		})
		four.Columns(func(b []Body, _ []Velocity, _ []kernel.Transform, bag []Bag) {
			for i := range b {
				b[i].X -= bag[i].Items[0]
			}
		})
		for row := range three.All() {
			log.add(fmt.Sprint(w.Name(row.ID), ":", row.A.X, row.B.V[0], row.C.Pos[0]))
		}
		for row := range four.All() {
			log.add(fmt.Sprint(w.Name(row.ID), ":", row.A.X, row.B.V[0], row.C.Pos[0], row.D.Items[0]))
		}
		return nil
	}))
	same(t, log.take(), "e0:30 10 20 e2:36 12 22 e1:-30 11 21 31")
}
