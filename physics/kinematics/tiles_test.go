package kinematics

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/rig"
	"github.com/molen-sim/molen/value"
)

var room = []string{"########", "#......#", "#......#", "#......#", "###.####", "###.####", "########"}

func tiled(t testing.TB, entities string, rows []string) *rig.World {
	w := world(t, entities, NoGround)
	kernel.Provide(w.World, &physics.Tiles{
		Entity: w.ID("map"), CellSize: dmath.Vec2{1, 1}, Columns: len(rows[0]), Rows: len(rows), Layer: 1,
		Cell: func(column, row int) physics.Cell {
			if rows[row][column] == '#' {
				return physics.Cell{Kind: physics.SolidCell}
			}
			return physics.Cell{}
		},
	})
	return w
}

func body(shape string, x, z, vx, vz, bounce float64) string {
	return fmt.Sprintf(`{"transform": {"pos": [%v, 0, %v]}, "collider": {"shape": %s, "layer": 1, "mask": 1},
		"kinematicBody": {"vel": [%v, 0, %v], "slide": true, "bounce": %v}}`, x, z, shape, vx, vz, bounce)
}

func position(w *rig.World, id string) dmath.Vec3 {
	return kernel.Transforms.View(w.World, w.ID(id)).Pos
}

func TestMovesAmongTiles(t *testing.T) {
	for name, c := range map[string][9]float64{ // position, velocity, bounce; then position and velocity
		"along a wall":     {1.5, 1.5, 16, -4, 0, 5.5, 1.5, 16, 0},
		"into a corner":    {2, 2, 1e9, -1e9, 0, 6.5, 1.5, 0, 0},
		"down a corridor":  {3.5, 2, 0, 40, 0, 3.5, 5.5, 0, 0},
		"out of a wall":    {0.75, 2.5, 0, 0, 0, 1.5, 2.5, 0, 0},
		"off a seam":       {2.5, 2, 4, -4, 1, 3.5, 2, 4, 4},
		"back from corner": {2, 2, -4, -4, 1, 2, 2, 4, 4},
		"at half speed":    {2, 2.5, -4, 0, 0.5, 1.75, 2.5, 2, 0},
	} {
		for _, shape := range []string{`"circle"`, `"box"`} {
			w := tiled(t, `{"b": `+body(shape, c[0], c[1], c[2], c[3], c[4])+`}`, room)
			w.Run(1)
			pos, vel := position(w, "b"), physics.KinematicBodies.View(w.World, w.ID("b")).Vel
			if !(pos.Sub(dmath.Vec3{c[5], 0, c[6]}).Norm()+vel.Sub(dmath.Vec3{c[7], 0, c[8]}).Norm() < 1e-8) {
				t.Errorf("%s, %s: at %v with velocity %v, want %v", name, shape, pos, vel, c[5:])
			}
		}
	}
}

func TestOneCollisionNamesTheCell(t *testing.T) {
	w := tiled(t, `{"b": `+body(`"box"`, 3.75, 2, 0, -8, 0)+`}`, room).Record()
	w.Run(1)
	w.WantEvents(`collision {"a":"b","b":"map","normal":[0,0,1],"cell":[3,0]}`)
}

func TestBoxSlidesAlongBoxesAndStopsAtACircle(t *testing.T) {
	fixed := func(shape string, x, z int) string {
		return fmt.Sprintf(`{"transform": {"pos": [%d, 0, %d]}, "collider": {"shape": %q, "layer": 1, "mask": 0}}`, x, z, shape)
	}
	w := world(t, fmt.Sprintf(`{"w2": %s, "w1": %s, "w0": %s, "post": %s, "b": %s}`,
		fixed("aabb", 2, 0), fixed("aabb", 1, 0), fixed("aabb", 0, 0), fixed("circle", 3, 1), body(`"box"`, 0, 1, 400, -300, 0)), NoGround)
	w.Run(1)
	w.Want("b.transform.pos", "[2,0,1]")
}

// clearance is the brute-force distance from a point, or a box, to the nearest wall along the farther axis or as the crow flies.
func clearance(rows []string, at dmath.Vec3, isBox bool) float64 {
	least := math.Inf(1)
	for z, row := range rows {
		for x := range row {
			dx, dz := max(math.Abs(at[0]-float64(x)-0.5)-0.5, 0), max(math.Abs(at[2]-float64(z)-0.5)-0.5, 0)
			if row[x] == '#' && isBox {
				least = min(least, max(dx, dz))
			} else if row[x] == '#' {
				least = min(least, math.Hypot(dx, dz))
			}
		}
	}
	return least
}

func TestACrowdStaysInItsRoom(t *testing.T) {
	rows := []string{"##########", "#........#", "#..#.....#", "#...#....#", "#........#", "#......#.#", "#........#", "#........#", "##########"}
	for seed := range uint64(20) {
		r, w := rand.New(rand.NewPCG(seed, 1)), tiled(t, `{}`, rows)
		sizes := make([]float64, 24)
		for i := range sizes {
			sizes[i] = []float64{0.01, 0.3, 0.5, 0.9}[r.IntN(4)]
			shape := fmt.Sprintf([]string{`"circle", "radius": %v`, `"box", "halfExtents": [%[1]v, %[1]v]`}[i%2], sizes[i])
			_, err := w.SpawnJSON(w.ID(fmt.Sprint("b", i)), value.MustParse(body(shape, 2+6*r.Float64(), 2+5*r.Float64(), 0, 0, float64(r.IntN(3))/2)))
			w.Must(err)
		}
		for range 40 {
			speeds := make([]float64, len(sizes))
			for i := range sizes {
				vel := dmath.Vec3{r.NormFloat64(), 0, r.NormFloat64()}.Scale([]float64{1, 10, 1e5}[r.IntN(3)])
				w.Must(w.Patch(w.ID(fmt.Sprint("b", i)), "kinematicBody", value.M("vel", value.Numbers(vel[:]...))))
				speeds[i] = vel.Norm()
			}
			w.Run(1)
			for i, size := range sizes {
				id := fmt.Sprint("b", i)
				at, speed := position(w, id), physics.KinematicBodies.View(w.World, w.ID(id)).Vel.Norm()
				if min(at[0], at[2]) < 1 || at[0] > 9 || at[2] > 8 || clearance(rows, at, i%2 == 1) < size-1e-8 || speed > speeds[i]*(1+1e-12) {
					t.Fatalf("seed %d: %s, of size %v, is at %v, and went from speed %v to %v", seed, id, size, at, speeds[i], speed)
				}
			}
		}
	}
}

func TestCastsAgreeWithMarching(t *testing.T) {
	r, w := rand.New(rand.NewPCG(1, 1)), tiled(t, `{}`, room)
	for i := range 400 {
		from, dir := dmath.Vec3{1.5 + 5*r.Float64(), 0, 1.5 + 2*r.Float64()}, dmath.Vec3{r.NormFloat64(), 0, r.NormFloat64()}
		radius, want := float64(i%2)*(0.05+0.4*r.Float64()), 0.0
		for gap := 1.0; gap > 1e-11; want += gap {
			gap = clearance(room, from.Add(dir.Scale(want/dir.Norm())), false) - radius
		}
		ray, ok, err := physics.Raycast(w.World, from, dir, 99, 1)
		if radius > 0 {
			var cast physics.CastHit
			cast, ok, err = physics.CastCircle(w.World, from, radius, dir, 99, 1)
			ray.Distance = cast.Distance
		}
		if err != nil || !ok || math.Abs(ray.Distance-want) > 1e-6 {
			t.Fatalf("radius %v from %v along %v: %v (%v, %v), want %v", radius, from, dir, ray.Distance, ok, err, want)
		}
	}
}

func TestVerbs(t *testing.T) {
	w := tiled(t, `{"b": `+body(`"box"`, 2, 2.5, 0, 0, 0)+`}`, room)
	for _, c := range []struct {
		verb            int
		arguments, want string
	}{
		{0, `[[2, 0, 2.5], [1, 1]]`, `["b"]`},
		{0, `[[2, 0, 2.5], [1.1, 1]]`, `["b","map"]`},
		{0, `[[3, 0, 2.5], [0.5, 1]]`, `[]`},
		{0, `[[2, 0, 2.5], [9, 9], 2]`, `[]`},
		{1, `[[2, 0, 2.5], 0.5, [1, 0, 0], 9]`, `{"id":"map","distance":4.5,"point":[7,0,2.5],"normal":[-1,0,0],"cell":[7,2]}`},
		{1, `[[5, 0, 2.5], 0.5, [-1, 0, 0], 9]`, `{"id":"b","distance":2,"point":[2.5,0,2.5],"normal":[1,0,0]}`},
		{1, `[[5, 0, 2.5], 0.5, [-1, 0, 0], 1]`, `null`},
	} {
		var arguments []value.Value
		for _, a := range value.MustParse(c.arguments).Elements() {
			arguments = append(arguments, a)
		}
		if got, err := verbs[c.verb].Call(w.World, arguments); err != nil || got.String() != c.want {
			t.Errorf("%s%s is %v (%v), want %s", verbs[c.verb].Name(), c.arguments, got, err, c.want)
		}
	}
}

func TestNoPushTakesASweptBodyThroughAWall(t *testing.T) {
	const wall = `{"transform": {"pos": [0, 0, 0]}, "collider": {"shape": "aabb", "halfExtents": [0.01, 9], "layer": 1, "mask": 1}}`
	for name, small := range map[string]string{
		"a box":                 body(`"box", "halfExtents": [0.1, 0.1]`, 0.2, 0, 0, 0, 0),
		"a circle that bounces": body(`"circle", "radius": 0.1`, 0.2, 0, 0, 0, 0.5),
	} {
		w := world(t, fmt.Sprintf(`{"wall": %s, "small": %s, "large": %s}`, wall, small, body(`"box", "halfExtents": [1, 1]`, 1.02, 0, 0, 0, 0)), NoGround)
		for range 5 {
			w.Run(1)
			if x := position(w, "small")[0]; x < 0.11-1e-9 {
				t.Fatalf("%s was pushed to x = %v", name, x)
			}
		}
	}
}

func TestAGiantBodyOnAVastMapCanBeInterrupted(t *testing.T) {
	reads := 0
	interrupt := func() error {
		if reads > 0 {
			return context.Canceled
		}
		return nil
	}
	w := must.Get(kernel.New(kernel.Config{Interrupt: interrupt}, physics.Plugin(), Plugin(NoGround)))
	kernel.Provide(w, &physics.Tiles{
		CellSize: dmath.Vec2{1, 1}, Columns: 2000, Rows: 2000, Layer: 1,
		Cell: func(int, int) physics.Cell { reads++; return physics.Cell{} },
	})
	must.Get(w.SpawnJSON(kernel.ID{}, value.MustParse(body(`"circle", "radius": 1e6`, 0, 0, 1, 0, 0))))
	if err := w.Step(); !errors.Is(err, kernel.ErrInterrupted) || reads > 100_000 {
		t.Errorf("got %v after %d cells", err, reads)
	}
}
