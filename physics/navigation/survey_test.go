package navigation_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/navigation"
)

// mesa has a cliff at x = 8 where z is below 8, and a gentle ramp up to the same height elsewhere.
func mesa() *physics.Terrain {
	img, file := image.NewGray16(image.Rect(0, 0, 17, 17)), new(bytes.Buffer)
	for z := range 17 {
		for x := range 17 {
			if z >= 8 {
				img.SetGray16(x, z, color.Gray16{Y: uint16(x * 4095)})
			} else if x > 8 {
				img.SetGray16(x, z, color.White)
			}
		}
	}
	must.Do(png.Encode(file, img))
	return must.Get(physics.NewTerrain(physics.TerrainLayout{ChunkSize: 16, GridSize: [2]float64{1, 1}, MaxHeight: 4}, file.Bytes()))
}

func TestSteepGroundIsWall(t *testing.T) {
	terrain, goal := mesa(), dmath.Vec2{14.5, 1.5}
	a := area{must.Get(kernel.New(kernel.Config{TickRate: 30}, navigation.Plugin(), terrain.Plugin()))}
	grid := must.Get(a.Spawn(navigation.Grids.With(navigation.Grid{Size: [2]int32{16, 16}, MaxSlope: kernel.Some(0.3)})))
	walker, farthest := a.put(dmath.Vec2{1.5, 1.5}, `"navAgent": {"speed": 6, "goal": [14.5, 1.5]}`), 0.0
	for range 200 {
		a.run(t, 1)
		pos := kernel.Transforms.View(a.World, walker).Pos
		if farthest = max(farthest, pos[2]); pos[1] != terrain.HeightAt(pos[0], pos[2]) {
			t.Fatalf("the agent is off the ground, at %v", pos)
		}
	}
	if farthest < 8 || a.at(walker).Sub(goal).Norm() > 0.51 {
		t.Errorf("the agent went out to z = %v and ended at %v; expected it to take the ramp", farthest, a.at(walker))
	}
	cliff := dmath.Vec2{8.5, 1.5}
	before := must.Get(navigation.CostAt(a.World, cliff))
	must.Do(navigation.Grids.Patch(a.World, grid, func(g *navigation.Grid) { g.MaxSlope = kernel.Some(1.0) }))
	if after := must.Get(navigation.CostAt(a.World, cliff)); before != 0 || after != 1 {
		t.Errorf("the cliff costs %d, and %d with any slope allowed", before, after)
	}
}

func TestAGridThatCannotBeUsedIsNamed(t *testing.T) {
	plain, steep := navigation.Grid{Size: [2]int32{2, 2}}, navigation.Grid{Size: [2]int32{2, 2}, MaxSlope: kernel.Some(0.5)}
	for want, grids := range map[string][]navigation.Grid{
		"no entity has a navGrid": nil, "both have a navGrid": {plain, plain}, "maxSlope needs a terrain": {steep},
	} {
		w := must.Get(kernel.New(kernel.Config{TickRate: 30}, navigation.Plugin()))
		for _, g := range grids {
			must.Get(w.Spawn(navigation.Grids.With(g)))
		}
		if _, err := navigation.Path(w, dmath.Vec2{}, dmath.Vec2{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; expected %q", err, want)
		}
	}
}
