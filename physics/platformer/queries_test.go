package platformer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/rig"
	"github.com/molen-sim/molen/value"
)

func TestQueries(t *testing.T) {
	w := world(t, bodyAt("p", 1.5, 1.5, 0.5, 0.5, 0, ""), solidAt("ramp", 22, 1, 2, 1, `, "slope": [0, 1]`), solidAt("zone", 1.5, 1.5, 1, 1, `, "sensor": true`))
	withTiles(w, dmath.Vec2{}, unit, " --   ", "     #", "######")
	const ray, circle, overlap = 0, 1, 2
	want := func(verb int, arguments, want string) {
		t.Helper()
		var list []value.Value
		for _, v := range value.MustParse("[" + arguments + "]").Elements() {
			list = append(list, v)
		}
		got, err := verbs[verb].Call(w.World, list)
		if err != nil {
			rig.WantError(t, err, want)
		} else if got.String() != want {
			t.Errorf("%s(%s) is %v, want %s", verbs[verb].Name(), arguments, got, want)
		}
	}
	want(ray, `[1.5,1.5,7], [0,-3,0], 9`, `{"id":"map","distance":0.5,"point":[1.5,1,7],"normal":[0,1,0],"cell":[1,0]}`)
	want(ray, `[1.5,1.5,0], [0,1,0], 1e300`, `null`)
	want(ray, `[1.5,9,0], [0,-1,0], 9`, `{"id":"map","distance":6,"point":[1.5,3,0],"normal":[0,1,0],"cell":[1,2]}`)
	want(ray, `[1.5,9,0], [0,-1,0], 9, {"oneWay": false}`, `{"id":"p","distance":7,"point":[1.5,2,0],"normal":[0,1,0]}`)
	want(ray, `[0.5,0.5,0], [1,0,0], 9`, `null`)
	want(ray, `[2.5,1,0], [1,0,0], 9`, `{"id":"map","distance":2.5,"point":[5,1,0],"normal":[-1,0,0],"cell":[5,1]}`)
	want(ray, `[1,1,0], [0,0,1], 9`, `dir is`)
	want(circle, `[1.5,1.5,0], 0.5, [1,0,0], 9`, `{"id":"map","distance":3,"point":[5,1.5,0],"normal":[-1,0,0],"cell":[5,1]}`)
	want(circle, `[27,9,0], 5, [0,-1,0], 9`, `{"id":"ramp","distance":3,"point":[24,2,0],"normal":[0.6,0.8,0]}`)
	want(overlap, `[1.5,1.5,0], [0.5,0.5]`, `["p"]`)
	want(overlap, `[1.5,1.4,0], [0.5,0.5], {"sensors": true, "exclude": ["p"]}`, `["zone","map"]`)
	want(overlap, `[20.5,1.5,0], [0.5,0.5]`, `[]`)
	want(overlap, `[0,0,0], [1,1], {"body": true}`, `bodies`)
	kernel.Transforms.Edit(w.World, w.ID("p")).Pos[0] = 20.5
	want(overlap, `[20.5,1.5,0], [0.5,0.5]`, `["p"]`)
}

// A ray is checked against points along it.
func TestRaysStopAtTheFirstTile(t *testing.T) {
	r, size, hits := rand.New(rand.NewPCG(1, 5)), dmath.Vec2{0.7, 1.3}, 0
	rows := strings.Split("  #  /` |a    ## |   cd   |#      b|  /#    |####  ##", "|")
	w := withTiles(world(t), dmath.Vec2{}, size, rows...)
	for range 300 {
		origin, dir := dmath.Vec3{between(r, -1, 7), between(r, -1, 9), 0}, dmath.Vec3{between(r, -1, 1), between(r, -1, 1), 0}
		dir = dir.Div(dmath.Hypot(dir[0], dir[1], 0))
		inside := func(distance float64) bool {
			at := origin.Add(dir.Scale(distance))
			return depthIn(rows, size, box{x: at[0], y: at[1], halfWidth: 1e-9, halfHeight: 1e-9}) > 0
		}
		if inside(0) {
			continue
		}
		hit, ok, err := Raycast(w.World, origin, dir, 6, Filter{})
		w.Must(err)
		if !ok {
			hit.Distance = 6
		} else if hits++; !inside(hit.Distance + 1e-7) {
			t.Fatalf("from %v along %v: nothing is at %+v", origin, dir, hit)
		}
		for distance := 0.0; distance < hit.Distance-1e-6; distance += 0.02 {
			if inside(distance) {
				t.Fatalf("from %v along %v: missed a tile at %v", origin, dir, distance)
			}
		}
	}
	if hits < 50 {
		t.Errorf("only %d rays hit", hits)
	}
}

func TestQueriesThatFollowChangesAgreeWithAScan(t *testing.T) {
	w, r := world(t), rand.New(rand.NewPCG(2, 5))
	anywhere := func() dmath.Vec3 { return dmath.Vec3{float64(r.IntN(20)), float64(r.IntN(20)), 0} }
	for turn := range 2000 {
		id, half := w.ID(fmt.Sprint("u", r.IntN(150))), dmath.Vec2{float64(1 + r.IntN(2)), 1}
		switch kind := r.IntN(10); {
		case !w.Exists(id):
			must.Get(w.SpawnAs(id, kernel.Transforms.With(kernel.Transform{Pos: anywhere()})))
		case kind == 0:
			w.Destroy(id)
		case kind == 1:
			physics.PlatformSolids.Remove(w.World, id)
		case kind < 5:
			w.Must(physics.PlatformSolids.Set(w.World, id, physics.PlatformSolid{HalfExtents: half}))
		case kind < 7:
			w.Must(physics.PlatformBodies.Set(w.World, id, physics.PlatformBody{HalfExtents: half}))
		default:
			w.Must(kernel.Transforms.Set(w.World, id, kernel.Transform{Pos: anywhere()}))
		}
		at, want := anywhere(), []kernel.ID{}
		for id := range w.Entities() {
			solid, _ := physics.PlatformSolids.Get(w.World, id)
			body, _ := physics.PlatformBodies.Get(w.World, id)
			wide, apart := max(solid.HalfExtents[0], body.HalfExtents[0]), kernel.Transforms.View(w.World, id).Pos.Sub(at)
			if wide > 0 && dmath.Abs(apart[0]) < wide+2 && dmath.Abs(apart[1]) < 3 {
				want = append(want, id)
			}
		}
		if got := must.Get(OverlapBox(w.World, at, dmath.Vec2{2, 2}, Filter{})); !slices.Equal(got, want) {
			t.Fatalf("turn %d: the box overlaps %v, want %v", turn, got, want)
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
	w := must.Get(kernel.New(kernel.Config{Interrupt: interrupt}, physics.Plugin(), Plugin()))
	kernel.Provide(w, &physics.Tiles{
		Plane: physics.XY, CellSize: unit, Columns: 2000, Rows: 2000,
		Cell: func(int, int) physics.Cell { reads++; return physics.Cell{} },
	})
	must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{}), physics.PlatformBodies.With(physics.PlatformBody{HalfExtents: dmath.Vec2{1e6, 1e6}})))
	if err := w.Step(); !errors.Is(err, kernel.ErrInterrupted) || reads > 100_000 {
		t.Errorf("got %v after %d cells", err, reads)
	}
}
