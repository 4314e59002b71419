package host_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

var (
	// From above, with ten pixels to the unit and the origin at (100, 50).
	overhead = host.View{Position: dmath.Vec3{0, 50, 0}, Up: dmath.Vec3{0, 0, -1}, ViewHeight: 10, Width: 200, Height: 100}
	// Level, along -z, with the picture's lower edge 45 degrees down.
	level = host.View{Position: dmath.Vec3{0, 5, 0}, Target: dmath.Vec3{0, 5, -1}, Up: dmath.Vec3{0, 1, 0}, FOV: 90, Width: 200, Height: 100}
)

func yard() *kernel.World {
	w := must.Get(kernel.New(kernel.Config{}))
	for _, e := range [][3]string{
		{"low", `"pos": [0, 0, 0]`, `"shape": "box", "parts": [{"offset": [0, 0.2, 0]}]`},
		{"high", `"pos": [0, 2, 0]`, ``},
		{"mist", `"pos": [0, 4, 0]`, `"opacity": 0.5`},
		{"ghost", `"pos": [0, 6, 0]`, `"visible": false`},
		{"plank", `"pos": [5, 0, 0], "rot": [0, 0.3826834, 0, 0.9238795]`, `"size": [6, 1, 0.5]`},
		{"ahead", `"pos": [0, 5, -20]`, ``},
		{"behind", `"pos": [0, 5, 20]`, ``},
	} {
		must.Get(w.SpawnJSON(w.ID(e[0]), value.MustParse(`{"transform": {`+e[1]+`}, "renderable": {`+e[2]+`}}`)))
	}
	return w
}

func TestPick(t *testing.T) {
	w := yard()
	before := w.Hash()
	names := func(ids []kernel.ID) (list []string) {
		for _, id := range ids {
			list = append(list, w.Name(id))
		}
		return list
	}
	for _, c := range []struct {
		view              host.View
		pressed, released dmath.Vec2
		want              string
	}{
		{overhead, dmath.Vec2{100, 53}, dmath.Vec2{101, 52}, "at [0.10 0.20] under [high low mist]"},
		{overhead, dmath.Vec2{165, 35}, dmath.Vec2{165, 35}, "at [6.50 -1.50] under [plank]"},
		{overhead, dmath.Vec2{165, 65}, dmath.Vec2{165, 65}, "at [6.50 1.50] under []"},
		{overhead, dmath.Vec2{140, 60}, dmath.Vec2{90, 40}, "at [-1.00 -1.00] under [] boxed [low high mist]"},
		{overhead, dmath.Vec2{140, 40}, dmath.Vec2{900, 900}, "at [10.00 5.00] under [] boxed [plank]"},
		{level, dmath.Vec2{150, 75}, dmath.Vec2{150, 75}, "at [10.00 -10.00] under []"},
		{level, dmath.Vec2{100, 50}, dmath.Vec2{100, 50}, "under [ahead]"},
		{level, dmath.Vec2{110, 60}, dmath.Vec2{90, 40}, "under [] boxed [ahead]"},
	} {
		pick := must.Get(c.view.Pick(w, c.pressed, c.released))
		got := fmt.Sprint("under ", names(pick.Under))
		if pick.OnGround {
			got = fmt.Sprintf("at %.2f %s", pick.Ground, got)
		}
		if pick.Dragged {
			got += fmt.Sprint(" boxed ", names(pick.Boxed))
		}
		if got != c.want {
			t.Errorf("from %v to %v: got %q, want %q", c.pressed, c.released, got, c.want)
		}
	}
	if w.Hash() != before {
		t.Error("picking changed the state")
	}
}

func TestPickMeetsTheTerrainFromFarAbove(t *testing.T) {
	layout := physics.TerrainLayout{ChunkSize: 10, GridSize: [2]float64{1, 1}, MinHeight: 1, MaxHeight: 3}
	terrain := must.Get(physics.NewTerrain(layout, must.Get(physics.GenerateHeightmap(physics.HeightmapOptions{Side: 64}))))
	w := must.Get(kernel.New(kernel.Config{}, terrain.Plugin()))
	view := level
	view.Position, view.Target = dmath.Vec3{5, 1000, 1002}, dmath.Vec3{5, 0, 2} // along the line y = z - 2
	pick := must.Get(view.Pick(w, dmath.Vec2{100, 50}, dmath.Vec2{100, 50}))
	if x, z := pick.Ground[0], pick.Ground[1]; !pick.OnGround || math.Abs(terrain.HeightAt(x, z)-(z-2)) > 0.01 || pick.Under != nil {
		t.Errorf("got %+v, where the ground is %v high", pick, terrain.HeightAt(x, z))
	}
}

func TestPickRefusesWhatShowsNothing(t *testing.T) {
	for want, spoil := range map[string]func(*host.View, *dmath.Vec2){
		"0 by 100 pixels": func(v *host.View, _ *dmath.Vec2) { v.Width = 0 },
		"no direction":    func(v *host.View, _ *dmath.Vec2) { v.Target = v.Position },
		"an up across":    func(v *host.View, _ *dmath.Vec2) { v.Up = dmath.Vec3{0, 0, 1} },
		"a FOV of 180":    func(v *host.View, _ *dmath.Vec2) { v.FOV = 180 },
		"finite numbers":  func(_ *host.View, p *dmath.Vec2) { p[1] = math.NaN() },
	} {
		view, pixel := level, dmath.Vec2{}
		spoil(&view, &pixel)
		if _, err := view.Pick(yard(), pixel, pixel); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
