package vehicle_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// onRoof has a vehicle on a roof that is 10 up, a wall between it and its first exit, and a walker beside it.
func onRoof(vehicle string) *kernel.World {
	text := fmt.Appendf(nil, `{"format": "molen/scene@3", "name": "roof", "tickRate": 60, "uses": ["vehicle"], "physics": {"engine": "rigid"}, "entities": [
		{"id": "roof", "components": {"transform": {"pos": [0, 9, 0]}, "collider3d": {"shape": {"type": "cuboid", "hx": 500, "hy": 1, "hz": 500}}}},
		{"id": "wall", "components": {"transform": {"pos": [8, 11, 0]}, "collider3d": {"shape": {"type": "cuboid", "hx": 0.1, "hy": 1, "hz": 400}}}},
		{"id": "vehicle", "components": {%s,
			"mountable": {"seats": [{"id": "front", "role": "driver", "position": [0.3, 0.5, 0]}], "exits": [[10, 0, 0], [-2, 0, -2.5]], "reach": 4}}},
		{"id": "ann", "components": {"transform": {"pos": [-2, 10.9, -2.5]}, "rigidbody": {"body": "kinematicPosition"},
			"collider3d": {"shape": {"type": "capsule", "halfHeight": 0.6, "radius": 0.3}},
			"character": {"speed": 2, "jumpSpeed": 0, "gravity": 10, "vy": 0, "grounded": true}, "moveIntent": {"dir": [0, 0], "jump": false}}}]}`, vehicle)
	return must.Get(must.Get(scene.Load(fstest.MapFS{"scene.json": {Data: text}}, "scene.json", scene.Options{})).Build(kernel.Match{}))
}

func TestARiderGetsInRidesAndGetsOut(t *testing.T) {
	for kind, components := range map[string]string{
		"car":   `"transform": {"pos": [0, 10, 0]}, "car": {"preset": "hatchback"}`,
		"plane": `"transform": {"pos": [0, 11.15, 0]}, "plane": {"preset": "trainer"}`,
	} {
		t.Run(kind, func(t *testing.T) {
			w, empty := onRoof(components), onRoof(components)
			ann, mount := w.Find("ann"), w.Find("vehicle")
			at := func(id kernel.ID) *kernel.Transform { return kernel.Transforms.View(w, id) }
			run := func(ticks int, input string) {
				for _, w := range []*kernel.World{w, empty} {
					must.Do(w.Set(w.Find("vehicle"), kind+"Input", value.MustParse(input)))
					for range ticks {
						must.Do(w.Step())
					}
				}
			}
			leave := func() bool { return must.Get(figures.Unmount(w, ann, figures.ExitRules{})) }

			run(120, `{"brake": 1}`)
			if !must.Get(figures.Mount(w, ann, mount, "front")) {
				t.Fatalf("she cannot get in: %v", w.Components(mount))
			}
			run(180, `{"throttle": 1}`)
			if seat := at(mount).ToWorld(dmath.Vec3{0.3, 0.5, 0}); seat[2] < 5 || at(ann).Pos.Sub(seat).Norm() > 1e-6 {
				t.Errorf("she is at %v, and her seat at %v", at(ann).Pos, seat)
			}
			if alone := kernel.Transforms.View(empty, empty.Find("vehicle")).Pos; alone.Sub(at(mount).Pos).Norm() > 1e-3 {
				t.Errorf("she has pushed it from %v to %v", alone, at(mount).Pos)
			}
			if leave() {
				t.Fatal("she got out at speed")
			}
			run(480, `{"brake": 1}`)
			run(0, `{"throttle": 1}`)
			if !leave() {
				t.Fatal("she cannot get out")
			}
			parked := at(mount).Pos
			for range 60 {
				must.Do(w.Step())
			}
			if p := at(ann).Pos; p[0] > -1 || dmath.Abs(p[1]-10.9) > 0.05 || !rigid.Bodies.Has(w, ann) || at(mount).Pos.Sub(parked).Norm() > 0.2 {
				t.Errorf("she stands at %v, and it has gone from %v to %v", p, parked, at(mount).Pos)
			}
		})
	}
}
