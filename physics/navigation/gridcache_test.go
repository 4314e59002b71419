package navigation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

// provideTiles gives a world tiles that a function turns from floor to wall, and back.
func provideTiles(w *kernel.World, side int) (flip func(column, row int)) {
	cells, log := make([]physics.Cell, side*side), []physics.CellChange{}
	kernel.Provide(w, &physics.Tiles{
		Origin: dmath.Vec2{-3, -3}, CellSize: dmath.Vec2{1.5, 1.5}, Columns: side, Rows: side,
		Cell:    func(column, row int) physics.Cell { return cells[row*side+column] },
		Version: func() uint64 { return uint64(len(log)) },
		Changes: func(version uint64) ([]physics.CellChange, bool) { return log[version:], version%50 != 49 },
	})
	return func(column, row int) {
		cell := &cells[row*side+column]
		log = append(log, physics.CellChange{Column: column, Row: row, Old: *cell, New: physics.Cell{Kind: physics.SolidCell - cell.Kind}})
		*cell = log[len(log)-1].New
	}
}

func TestAGridThatFollowsChangesEqualsANewOne(t *testing.T) {
	const side = 24
	r, w := rand.New(rand.NewPCG(2, 5)), must.Get(kernel.New(kernel.Config{}, physics.Plugin(), Plugin()))
	flip, grid := provideTiles(w, side), must.Get(w.Spawn(Grids.With(Grid{Size: [2]int32{side, side}})))
	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	keptRegions := 0
	for turn := range 1500 {
		id := w.ID(fmt.Sprint("o", r.IntN(30)))
		set := func(component, data string, args ...any) {
			if !w.Exists(id) {
				must.Get(w.SpawnAs(id))
			}
			must.Do(w.Set(id, component, value.MustParse(fmt.Sprintf(data, args...))))
		}
		switch kind := r.IntN(40); {
		case kind < 12:
			set("transform", `{"pos": [%v, 0, %v]}`, float64(r.IntN(2*side))/2, float64(r.IntN(2*side))/2)
		case kind < 20:
			set("navObstacle", `{"halfExtents": [0.4, %v]%s}`, 0.4+float64(r.IntN(3)*r.IntN(3)), [...]string{"", "", `, "cost": 3`, `, "cost": 7`}[r.IntN(4)])
		case kind < 24:
			set("collider", `{"shape": "circle", "layer": %d, "mask": 0, "isStatic": true}`, r.IntN(3))
		case kind < 26:
			w.Remove(id, [...]string{"transform", "navObstacle", "collider"}[r.IntN(3)])
		case kind < 27:
			w.Destroy(id)
		case kind < 37:
			flip(r.IntN(side), r.IntN(side))
		case kind < 38:
			must.Do(Grids.Patch(w, grid, func(g *Grid) { g.Colliders = kernel.Some(r.Uint32N(4)) }))
		case kind < 39:
			must.Do(w.Snapshot(&snapshot))
		default:
			must.Do(w.Restore(&snapshot))
		}
		kept, fresh := must.Get(surveyed(w)), newGridCache(w)
		must.Get(fresh.update())
		if kept.hasRegions {
			keptRegions++
		}
		if problem := compareGrids(kept, fresh); problem != "" {
			t.Fatalf("turn %d: %s", turn, problem)
		}
		// The new cache's fields and search have never been used before.
		from, to := dmath.Vec2{side * r.Float64(), side * r.Float64()}, dmath.Vec2{side * r.Float64(), side * r.Float64()}
		ask := func(s *gridCache) string {
			kernel.Provide(w, s)
			return fmt.Sprint(must.Get(Path(w, from, to)), must.Get(Flow(w, []dmath.Vec2{from}, to)))
		}
		if want, got := ask(fresh), ask(kept); got != want {
			t.Fatalf("turn %d: got %s, want %s", turn, got, want)
		}
		fresh.journal.Suspend()
	}
	if keptRegions < 750 {
		t.Errorf("the regions lasted through only %d of 1,500 changes", keptRegions)
	}
}

func compareGrids(kept, fresh *gridCache) (problem string) {
	if !slices.Equal(kept.costs, fresh.costs) || !slices.Equal(kept.moves, fresh.moves) {
		return "the costs or the moves differ"
	}
	if kept.charges.footprints != fresh.charges.footprints || kept.charges.covered != fresh.charges.covered {
		return "a script would be charged differently"
	}
	fresh.findExits()
	toFresh, toKept := map[int32]int32{0: 0}, map[int32]int32{0: 0}
	for cell := range int32(len(kept.costs)) {
		a, b := kept.region(cell), fresh.region(cell)
		if _, known := toFresh[a]; !known {
			toFresh[a] = b
		}
		if _, known := toKept[b]; !known {
			toKept[b] = a
		}
		if toFresh[a] != b || toKept[b] != a || kept.exit(cell) != fresh.exits[cell] {
			return fmt.Sprint("the region or the exit differs at cell ", cell)
		}
	}
	kept.isPlain(1, 1, 1, 1)
	fresh.countRough()
	if !slices.Equal(kept.rough, fresh.rough) {
		return "the counts of rough cells differ"
	}
	return ""
}
