package kernel_test

import (
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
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
		must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{}), velocities.With(Velocity{dmath.Vec3{1, 2, 3}})))
	}
	q := kernel.Query2(w, kernel.Transforms.Write(), velocities.Read())
	must.Do(w.AddSystem("move", func(*kernel.Tick) error {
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
			same(t, testing.AllocsPerRun(9, func() { must.Do(w.Step()) }), 0)
			same(t, kernel.Transforms.View(w, w.Find("e4999")).Pos, dmath.Vec3{10, 20, 30})
		})
	}
}

// A spawn goes straight into its table if that has had as many rows before.
func TestASpawnMovesNoRowAndJoinsNoPass(t *testing.T) {
	for _, spare := range []int{0, 10, 100} {
		w := newWorld()
		first := must.Get(w.Spawn(bodies.With(Body{})))
		for i := range spare {
			must.Get(w.Spawn(bodies.With(Body{X: float64(i)})))
		}
		for _, id := range slices.Collect(w.Entities())[1:] {
			w.Destroy(id)
		}
		must.Do(stepWith(w, func() error {
			p := bodies.Edit(w, first)
			for range 50 {
				same(t, bodies.View(w, must.Get(w.Spawn(bodies.With(Body{X: 7})))).X, 7)
			}
			p.X = 1
			kernel.Query1(w, bodies.Write()).Columns(func(rows []Body) {
				for i := range rows {
					rows[i].X++
				}
			})
			return nil
		}))
		for row := range kernel.Query1(w, bodies.Read()).All() {
			same(t, row.A.X, map[bool]float64{true: 2, false: 7}[row.ID == first])
		}
	}
}

func TestAChecksumInsideASystemLeavesNoTrace(t *testing.T) {
	var sums [2]uint64
	for i := range sums {
		w := newWorld()
		first := must.Get(w.Spawn(bodies.With(Body{X: 1})))
		must.Get(w.Spawn(bodies.With(Body{X: 2})))
		must.Do(stepWith(w, func() error {
			must.Do(marks.Set(w, first, struct{}{}))
			if bodies.Edit(w, first).X++; i == 1 {
				w.Checksum()
			}
			return nil
		}))
		sums[i] = w.Checksum()
	}
	same(t, sums[1], sums[0])
}

func TestAFlatSpawnAllocatesNothing(t *testing.T) {
	w := newWorld()
	same(t, testing.AllocsPerRun(1000, func() { w.Destroy(must.Get(w.Spawn(bodies.With(Body{X: 1})))) }), 0)
}

func TestALargeShuffledWorldKeepsCreationOrder(t *testing.T) {
	w := newWorld()
	var want, got []kernel.ID
	for i := range 50_000 {
		want = append(want, must.Get(w.Spawn(bodies.With(Body{X: float64(i)}))))
	}
	for i := 0; i < len(want); i += 7 {
		w.Destroy(want[i])
	}
	want = slices.DeleteFunc(want, func(id kernel.ID) bool { return !w.Exists(id) })
	must.Do(stepWith(w, func() error {
		for row := range kernel.Query1(w, bodies.Read()).All() {
			same(t, row.A, bodies.View(w, row.ID))
			got = append(got, row.ID)
		}
		return nil
	}))
	same(t, slices.Equal(got, want), true)
}

// A walk takes adjacent rows in one stride, and looks up no table while it knows of one only.
func TestAWalkFindsEachRowHoweverTheyLie(t *testing.T) {
	for name, disturb := range map[string]func(w *kernel.World, i int, id kernel.ID){
		"in one run": func(*kernel.World, int, kernel.ID) {},
		"with a gap": func(w *kernel.World, i int, id kernel.ID) {
			if i == 700 {
				w.Destroy(id)
			}
		},
		"in two tables": func(w *kernel.World, i int, id kernel.ID) {
			if i >= 192 && i < 1000 || i%400 == 399 {
				must.Do(velocities.Set(w, id, Velocity{}))
			}
		},
		"with one row astray in each place of a word": func(w *kernel.World, i int, id kernel.ID) {
			if i%129 == 1 { // a row that leaves and returns takes the last place
				must.Do(velocities.Set(w, id, Velocity{}))
				velocities.Remove(w, id)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(kernel.Plugin{Name: "movers", Components: []kernel.Component{velocities}})
			for i := range 129 * 64 {
				must.Get(w.Spawn(bodies.With(Body{X: float64(i)})))
			}
			for i, id := range slices.Collect(w.Entities()) {
				disturb(w, i, id)
			}
			var got []kernel.ID
			must.Do(stepWith(w, func() error {
				for row := range kernel.Query1(w, bodies.Read()).All() {
					same(t, row.A, bodies.View(w, row.ID))
					got = append(got, row.ID)
				}
				return nil
			}))
			same(t, slices.Equal(got, slices.Collect(w.Entities())), true)
		})
	}
}
