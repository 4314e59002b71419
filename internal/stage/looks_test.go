package stage

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A reader that takes only the changes must come to what a whole set has.
func TestLooksAgreeWithSets(t *testing.T) {
	const tetrahedron = `{"type": "convexHull", "points": [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]}`
	edits := [][2]string{
		{"renderable", `{"color": "#123"}`}, {"renderable", `{"visible": false}`}, {"renderable", `{"shape": "cone", "size": [1, -2, 3]}`},
		{"renderable", `{"parts": [{"offset": [1, 0, 0], "rot": [1, 1, 0, 0]}, {"shape": "capsule", "opacity": 0.5}]}`},
		{"collider3d", `{"shape": {"type": "ball", "radius": 2}}`}, {"collider3d", `{"shape": ` + tetrahedron + `}`},
		{"collider", `{"shape": "circle", "radius": 2, "layer": 1, "mask": 1}`},
		{"transform", `{"pos": [4, 5, 6], "rot": [0, 1, 0, 1], "scale": [2, 3, 4]}`}, {"transform", `{"pos": [-7, 0, 0]}`},
	}
	w, random := worldOf(""), rand.New(rand.NewPCG(1, 2))
	looks, numbers, meshesSent := NewLooks(value.Value{}), map[kernel.ID]uint64{}, 0
	known, meshes := map[uint64]value.Value{}, map[string]bool{}
	for round := range 400 {
		ids := slices.Collect(w.Entities())
		switch n := random.IntN(8); {
		case n == 0 || len(ids) == 0:
			must.Get(w.SpawnJSON(kernel.ID{}, value.MustParse(`{"transform": {"pos": [0, 0, 0]}}`)))
		case n == 1:
			w.Destroy(ids[random.IntN(len(ids))])
		default:
			edit := edits[random.IntN(len(edits))]
			must.Do(w.Set(ids[random.IntN(len(ids))], edit[0], value.MustParse(edit[1])))
		}
		ids = slices.Collect(w.Entities())
		entity := func(i int) (uint64, kernel.ID) {
			if numbers[ids[i]] == 0 {
				numbers[ids[i]] = uint64(len(numbers) + 1)
			}
			return numbers[ids[i]], ids[i]
		}
		if changed := looks.Update(w, false, len(ids), entity); changed > 1 {
			t.Fatalf("round %d: one edit changed %d looks", round, changed)
		}
		changes := value.MustParse(string(looks.AppendChanges(nil)))
		for _, look := range changes.Get("looks").Elements() {
			known[uint64(look.Get("entity").Float())] = look.Get("parts")
		}
		for key := range changes.Get("meshes").Members() {
			meshes[key] = true
			meshesSent++
		}

		var got, want []string
		total, used := 0, map[string]bool{}
		for _, parts := range known {
			total += parts.Len()
		}
		for _, id := range ids {
			for _, p := range known[numbers[id]].Elements() {
				key := p.Get("mesh").Text()
				got, used[key] = append(got, fmt.Sprint(w.Name(id), p.Get("shape").Text(), p.Get("color").Text(), meshes[key])), meshes[key]
			}
		}
		meshes = used // a reader may forget the rest
		set := New(value.Value{}).Set(w)
		for _, p := range set.Props {
			want = append(want, fmt.Sprint(p.ID, string(p.Shape), fmt.Sprintf("#%x", p.Color), p.Mesh != nil))
		}
		camera, bounds := looks.View(1, kernel.Transform{}, false)
		off := bounds.Min.Sub(set.Bounds.Min).Norm() + bounds.Max.Sub(set.Bounds.Max).Norm() + camera.Position.Sub(set.Camera.Position).Norm()
		if !slices.Equal(got, want) || total != len(want) || !(off < 1e-9) {
			t.Fatalf("round %d: got %d parts, %q in %v; want %q in %v", round, total, got, bounds, want, set.Bounds)
		}
		if looks.Update(w, false, len(ids), entity) != 0 {
			t.Fatalf("round %d: looks changed with no edit", round)
		}
	}
	if meshesSent == 0 {
		t.Error("no look had a mesh")
	}
}
