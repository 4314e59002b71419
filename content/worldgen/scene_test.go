package worldgen_test

import (
	"testing"

	"github.com/molen-sim/molen/content/worldgen"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func world(t *testing.T, edits ...string) *kernel.World {
	return must.Get(must.Get(scene.Load(worldgen.Village(edits...), "scene.json", scene.Options{Warn: func(m string) { t.Error(m) }})).Build(kernel.Match{}))
}

func TestOutputIsInTheIdentityAndNotInTheState(t *testing.T) {
	with := func(edits ...string) *kernel.World {
		return world(t, append(edits, `"colliders": true`, `"colliders": false`)...)
	}
	plain, painted, taller := with(), with("#a8503a", "#000000"), with(`"max": 3.1`, `"max": 4`)
	bare := world(t, `"worldgen": {"batch": "batch.json", "colliders": true, "ground": true},`, "")
	if worldgen.Of(bare) != nil || plain.Hash() != bare.Hash() || plain.Hash() != taller.Hash() {
		t.Error("the output reached the state hash")
	}
	if len(plain.Identity().Changes(painted.Identity())) != 0 || len(plain.Identity().Changes(taller.Identity())) != 1 {
		t.Errorf("a colour changes %q, and a height %q", plain.Identity().Changes(painted.Identity()), plain.Identity().Changes(taller.Identity()))
	}
}

func TestScriptsAskAndWallsAreSolid(t *testing.T) {
	w := world(t)
	must.Do(w.Step())
	if got := w.Get(w.Select([]string{"tag"}, nil)[0], "tag").Get("name").Text(); got != "gable" {
		t.Errorf("the script found the roof %q", got)
	}
	for point, want := range map[dmath.Vec3]int{{12, 1, 4}: 1, {14, 1, 4}: 0, {28, 1, 12}: 0, {116, 1, 25}: 1} {
		if hits := must.Get(rigid.OverlapSphere(w, point, 0.3, rigid.Filter{})); len(hits) != want {
			t.Errorf("rigid: %d colliders at %v", len(hits), point)
		}
		if hits := must.Get(physics.OverlapCircle(world(t, `"rigid"`, `"kinematics"`), point, 0.3, physics.AllLayers)); min(len(hits), 1) != want {
			t.Errorf("kinematics: %d colliders at %v", len(hits), point)
		}
	}
}

func TestTheComponentIsBuiltAgainWhenItChanges(t *testing.T) {
	w := world(t)
	top := func() (y float64) {
		for _, d := range drawing.Of(w) {
			if d.SceneryName != "worldgen" {
				continue
			}
			model, _ := d.Entity(w.Find("hut"))
			points, _, _ := model.Mesh.Build()
			for _, p := range points {
				y = max(y, p[1])
			}
		}
		return dmath.Round(y)
	}
	before := top()
	must.Do(w.Patch(w.Find("hut"), "worldgenBuilding", value.M("height", value.Int(20))))
	if before < 4 || before > 10 || top() != 20 {
		t.Errorf("it was %v tall, and is %v", before, top())
	}
}
