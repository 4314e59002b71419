package ambient

import (
	"testing"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

func TestAircraftPassAndAreReplaced(t *testing.T) {
	w := build(kernel.Config{TickRate: 2}, `{"classes": ["aircraft"], "density": {"aircraft": 2}}`)
	observe(w, `{}`)
	run(w, 600, func() {
		for row := range lifeOf(w).agents.All() {
			if row.B.Pos[1] < 450 || row.A.Speed != 110 || Agents.Count(w) > 2 {
				t.Fatalf("tick %d, one of %d: %v", w.Tick(), Agents.Count(w), w.Components(row.ID))
			}
		}
	})
	if s := must.Get(statsOf(w)); s.Despawned < 2 || s.Spawned < 3 {
		t.Errorf("%+v", s)
	}
}

func TestATemplateDressesItsKind(t *testing.T) {
	o := Options{Block: value.MustParse(`{` + crossroads + `}`)}
	o.Templates[Car] = value.MustParse(`{"ambientRole": {"role": "car", "length": 7, "colors": ["#123456"]}, "transform": {"pos": [0, 99, 0]}}`)
	w := must.Get(kernel.New(kernel.Config{TickRate: 10}, gameplay.Plugin(), physics.Plugin(), figures.Plugin(), Plugin(o)))
	observe(w, `{}`)
	run(w, 10, nil)
	seen := map[Kind]bool{}
	for row := range lifeOf(w).agents.All() {
		seen[row.A.Kind] = true
		dressed := row.A.Length == 7 && row.A.Color.Or("") == "#123456" && Roles.Has(w, row.ID)
		if dressed != (row.A.Kind == Car) || row.B.Pos[1] > 1 {
			t.Error(w.Components(row.ID))
		}
	}
	if len(seen) != 2 {
		t.Error(Summary(w))
	}
}

func TestACarHaltsForADrivenCar(t *testing.T) {
	block := value.MustParse(`{` + network(`"ways": [{"class": "road", "oneway": true, "lanes": 1, "points": [[-300, 0], [20, 0]]}]`) + `}`)
	w := must.Get(kernel.New(kernel.Config{TickRate: 30}, gameplay.Plugin(), physics.Plugin(), rigid.Plugin(rigid.Options{}),
		vehicle.Plugin(), figures.Plugin(), Plugin(Options{Block: block})))
	must.Get(w.SpawnJSON(w.ID("ground"), value.MustParse(`{"transform": {"pos": [0, -1, 0]},
		"collider3d": {"shape": {"type": "cuboid", "hx": 50, "hy": 1, "hz": 50}}}`)))
	must.Get(w.SpawnJSON(w.ID("parked"), value.MustParse(`{"transform": {"pos": [0, 0, 0]}, "car": {"preset": "hatchback"}}`)))
	observe(w, `{}`)
	run(w, 60, nil)
	first := -300.0
	for row := range lifeOf(w).agents.All() {
		first = max(first, row.B.Pos[0]+row.A.Length/2)
	}
	if first > -1 || first < -5 {
		t.Errorf("the first car's nose is at %v", first)
	}
}
