package tilemap_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/molen-sim/molen/content/tilemap"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/navigation"
)

func TestReadingAndChangingTiles(t *testing.T) {
	w := build(t, plainMap, liveWalls)
	m, hash, sum := must.Get(tilemap.Of(w)), w.Hash(), w.Checksum()
	want(t, *must.Get(m.Get("Walls", 2, 0)), `{t:2 ramp x {"slope":"0, 0.5"}}`)
	check(t, m.Set("Walls", 1, 1, "ramp", "yd"))
	check(t, m.Set("Walls", 0, 0, "", ""))
	want(t, must.Get(m.Find("Walls", "ramp")), "[[2 0] [1 1]]")
	want(t, must.Get(w.Save()).Providers.Get("tilemap"), `{"Walls":{"0,0":"","1,1":"t:2yd"}}`)
	want(t, []bool{m.IsWall(0, 0), m.IsWall(1, 1), w.Hash() == hash, w.Checksum() == sum}, "[false true false false]")
	check(t, m.Set("Walls", 1, 1, "", ""))
	check(t, m.Set("Walls", 0, 0, "t:0", ""))
	want(t, []bool{w.Hash() == hash, w.Checksum() == sum}, "[true true]")

	for message, err := range map[string]error{
		"outside the map":       m.Set("Walls", 4, 0, "t:0", ""),
		`did you mean "ramp"?`:  m.Set("Walls", 0, 0, "rump", ""),
		"has no tile 5":         m.Set("Walls", 0, 0, "t:5", ""),
		`does not list "Floor"`: m.Set("Floor", 0, 0, "t:0", ""),
	} {
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %s", err, message)
		}
	}
}

func TestCellsAndPositions(t *testing.T) {
	for view, center := range map[string]string{"top": "[3 0 23.5]", "side": "[3 16.5 0]"} {
		m := must.Get(tilemap.Of(build(t, plainMap, `"tilemap": {"tileSize": 2, "origin": [10, 20], "view": "`+view+`"}`)))
		want(t, m.Center(-4, 3), center)
		column, row := m.CellAt(m.Center(-4, 3))
		want(t, []int32{column, row}, "[-4 3]")
	}
}

// A world that is changed and rolled back at random must always be like one loaded from its save.
func TestChangesSurviveSnapshotsAndSaves(t *testing.T) {
	const more = `"uses": ["navigation"], "tilemap": {"layers": ["Walls", "Floor"]}`
	w, joiner := build(t, plainMap, more), build(t, plainMap, more)
	m, random := must.Get(tilemap.Of(w)), rand.New(rand.NewPCG(1, 2))
	var snapshots [3]kernel.Snapshot
	var hashes [3]string
	for round := range 300 {
		switch i := random.IntN(3); {
		case hashes[i] == "" || round%5 == 0:
			check(t, w.Snapshot(&snapshots[i]))
			hashes[i] = w.Hash()
		case round%7 == 0:
			check(t, w.Restore(&snapshots[i]))
			want(t, w.Hash(), hashes[i])
		default:
			check(t, m.Set([]string{"Walls", "Floor"}[i%2], random.Int32N(4), random.Int32N(2), []string{"", "", "t:0", "ramp"}[random.IntN(4)], ""))
		}
		check(t, joiner.Load(must.Get(w.Save())))
		if joiner.Checksum() != w.Checksum() || joiner.Hash() != w.Hash() {
			t.Fatal("the loaded world differs in round", round)
		}
		for i := range int32(8) {
			column, row := i%4, i/4
			floor, center := must.Get(m.Get("Floor", column, row)), m.Center(column, row)
			isWall := must.Get(m.Get("Walls", column, row)) != nil || floor != nil && floor.Class == "ramp"
			for _, world := range []*kernel.World{w, joiner} {
				cost := must.Get(navigation.CostAt(world, dmath.Vec2{center[0] + 0.1, center[2]}))
				if physics.TilesOf(world, physics.XZ).At(int(column), int(row)).IsWall() != isWall || (cost == 0) != isWall {
					t.Fatalf("round %d: cell %d, %d has the cost %d; a wall: %v", round, column, row, cost, isWall)
				}
			}
		}
	}
}

func TestWallsAreDrawnAsTheyChange(t *testing.T) {
	w := build(t, plainMap, liveWalls)
	drawn := func() (key any, blocks int) {
		for _, d := range drawing.Of(w) {
			if d.Entity == nil {
				continue
			}
			if model, ok := d.Entity(w.Find("tilemap")); ok {
				points, _, _ := model.Mesh.Build()
				key, blocks = model.Mesh.Key, len(points)/8
			}
		}
		return key, blocks
	}
	key, before := drawn()
	check(t, must.Get(tilemap.Of(w)).Set("Walls", 1, 0, "t:0", ""))
	next, after := drawn()
	want(t, []any{before, after, key == next}, "[3 2 false]")
}
