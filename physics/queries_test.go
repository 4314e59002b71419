package physics

import (
	"fmt"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/rig"
	"github.com/molen-sim/molen/value"
)

func TestFingerprints(t *testing.T) {
	rig.WantFingerprint(t, Plugin())
	rig.WantFingerprint(t, ramp(t).Plugin())
}

func spawnPost(w *rig.World, name string, x, z float64) kernel.ID {
	id, err := w.SpawnAs(w.ID(name), kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{x, 0, z}}), Colliders.With(Collider{Layer: 1}))
	w.Must(err)
	return id
}

func lookEast(w *rig.World) string {
	hit, _, err := Raycast(w.World, dmath.Vec3{}, dmath.Vec3{1, 0, 0}, 100, AllLayers)
	w.Must(err)
	return fmt.Sprint(w.Name(hit.ID), "@", hit.Distance)
}

func TestFiftyTargetsAtEqualDistance(t *testing.T) {
	w := rig.New(t, `{}`, Plugin())
	var targets []kernel.ID
	for i := range 50 {
		// Neither names, places nor storage are in creation order.
		id := spawnPost(w, fmt.Sprint("target", i*37%50), 5, float64(i%2)-0.5)
		if targets = append(targets, id); i%3 == 0 {
			w.Must(MoveIntents.Set(w.World, id, MoveIntent{}))
		}
	}
	for ; len(targets) > 0; targets = targets[1:] {
		for range 40 { // enough to go from scanning to the tree
			if got, want := lookEast(w), w.Name(targets[0])+"@5"; got != want {
				t.Fatalf("the ray hit %s, want %s", got, want)
			}
			if got, err := OverlapCircle(w.World, dmath.Vec3{}, 5, AllLayers); err != nil || !slices.Equal(got, targets) {
				t.Fatalf("overlapped %v (%v), want %v", got, err, targets)
			}
		}
		w.Destroy(targets[0])
	}
}

func TestQueriesSeeEveryChange(t *testing.T) {
	w := rig.New(t, `{}`, Plugin())
	want := func(seen string) {
		t.Helper()
		if got := lookEast(w); got != seen {
			t.Errorf("the ray hit %s, want %s", got, seen)
		}
	}
	far := spawnPost(w, "far", 10, 0)
	var before kernel.Snapshot
	w.Must(w.Snapshot(&before))
	w.Must(w.AddSystem("change", func(*kernel.Tick) error {
		want("far@9.5")
		w.Must(w.Patch(far, "collider", value.M("radius", value.Int(2))))
		want("far@8")
		held := kernel.Transforms.Edit(w.World, far)
		want("far@8")
		held.Pos[0] = 20
		want("far@18")
		return nil
	}))
	w.Must(w.AddSystem("spawn", func(*kernel.Tick) error {
		spawnPost(w, "near", 3, 0)
		want("far@18")
		return nil
	}))
	w.Run(1)
	want("near@2.5")
	Colliders.Remove(w.World, w.ID("near"))
	want("far@18")
	w.Must(w.Restore(&before))
	want("far@9.5")
}

func TestVerbs(t *testing.T) {
	w := rig.New(t, `{
		"post": {"transform": {"pos": [0, 0, 4]}, "collider": {"shape": "circle", "layer": 1, "mask": 0}},
		"wall": {"transform": {"pos": [0, 0, 8]}, "collider": {"shape": "aabb", "layer": 2147483648, "mask": 0}}
	}`, Plugin(), ramp(t).Plugin())
	call := func(name, arguments string) (value.Value, error) {
		var list []value.Value
		for _, argument := range value.MustParse(arguments).Elements() {
			list = append(list, argument)
		}
		verbs := w.Verbs()
		return verbs[slices.IndexFunc(verbs, func(v *kernel.Verb) bool { return v.Name() == name })].Call(w.World, list)
	}
	for _, c := range [][3]string{
		{"raycast", `[[0, 2, 0], [0, 9, 3], 10]`, `{"id":"post","distance":3.5,"point":[0,2,3.5]}`},
		{"raycast", `[[0, 2, 0], [0, 0, 1], 10, -2]`, `{"id":"wall","distance":7.5,"point":[0,2,7.5]}`},
		{"raycast", `[[0, 2, 0], [0, 0, 1], 3]`, `null`},
		{"overlapCircle", `[[0, 0, 4.9]]`, `["post"]`},
		{"overlapCircle", `[[0, 0, 5]]`, `[]`},
		{"terrain.heightAt", `[12, 0]`, `2`},
		{"terrain.raycast", `[[12, 9, 0], [0, 1, 0], 5]`, `null`},
	} {
		if got, err := call(c[0], c[1]); err != nil || got.String() != c[2] {
			t.Errorf("%s%s gave %v (%v), want %s", c[0], c[1], got, err, c[2])
		}
	}
	_, err := call("raycast", `[[0, 0, 0], [1, 0, 0], -1]`)
	rig.WantError(t, err, "maxDist is -1")
	_, err = call("overlapCircle", `[[0, 0, 0], 0]`)
	rig.WantError(t, err, "radius is 0")
}

func TestComponentRules(t *testing.T) {
	w := rig.New(t, `{}`, Plugin())
	for _, c := range [][3]string{
		{"collider", `{"shape": "aabb", "layer": 1, "mask": 1, "radius": 1}`, "no radius"},
		{"collider", `{"shape": "circle", "layer": 1, "mask": 1, "halfExtents": [1, 1]}`, "no halfExtents"},
		{"collider", `{"shape": "aabb", "layer": 1, "mask": 1, "halfExtents": [1, 0]}`, "halfExtents"},
		{"collider", `{"shape": "circle", "layer": 4294967296, "mask": 1}`, "layer"},
		{"platformBody", `{"halfExtents": [1, 1], "coyoteTicks": 0.5}`, "coyoteTicks"},
		{"platformIntent", `{"move": 2}`, "move"},
	} {
		rig.WantError(t, w.CheckComponent(c[0], value.MustParse(c[1])), c[2])
	}
}

// A world's rays share one index, so the time for each should barely grow.
func BenchmarkRaycast(b *testing.B) {
	for _, side := range []int{30, 300} {
		b.Run(fmt.Sprint(side*side), func(b *testing.B) {
			w := rig.New(b, `{}`, Plugin())
			for i := range side * side {
				spawnPost(w, fmt.Sprint("post", i), float64(3*(i%side)), float64(3*(i/side)))
			}
			for i := 0; b.Loop(); i++ {
				_, _, err := Raycast(w.World, dmath.Vec3{1.5, 0, float64(i % (3 * side))}, dmath.Vec3{1, 0, 0.3}, 50, AllLayers)
				w.Must(err)
			}
		})
	}
}
