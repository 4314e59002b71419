package physics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
	"github.com/molen-sim/molen/physics/internal/rig"
	"github.com/molen-sim/molen/value"
)

func TestPatchesBetweenQueriesNeedNoNewList(t *testing.T) {
	w, r := rig.New(t, `{}`, Plugin()), rand.New(rand.NewPCG(1, 1))
	anywhere := func() dmath.Vec3 { return dmath.Vec3{float64(r.IntN(60)), 0, float64(r.IntN(60))} }
	ids := make([]kernel.ID, 200)
	for i := range ids {
		at := anywhere()
		ids[i] = spawnPost(w, "post"+strconv.Itoa(i), at[0], at[2])
	}
	cache, _ := kernel.Lookup[*colliderCache](w.World)
	fill, lists := cache.fill, 0
	cache.fill = func(list *engines.List) error { lists++; return fill(list) }

	for turn := range 3000 {
		switch i := r.IntN(len(ids)); {
		case turn%1000 == 999:
			w.Destroy(ids[i])
			ids = slices.Delete(ids, i, i+1)
		case turn%3 == 0:
			w.Must(w.Patch(ids[i], "collider", value.M("radius", value.Int(1+r.IntN(3))), value.M("layer", value.Int(r.IntN(4)))))
		default:
			w.Must(kernel.Transforms.Set(w.World, ids[i], kernel.Transform{Pos: anywhere()}))
		}
		var fresh engines.List
		w.Must(fill(&fresh))
		at := anywhere()
		hit, ok, err := Raycast(w.World, at, dmath.Vec3{1, 0, 0}, 30, 2)
		w.Must(err)
		want := fresh.Cast(&planar.Ray{Origin: dmath.Vec2{at[0], at[2]}, Dir: dmath.Vec2{1, 0}, Length: 30, Mask: 2})
		if ok != (want.Shape != planar.None) || ok && (hit.ID != fresh.IDs[want.Shape] || hit.Distance != want.Distance) {
			t.Fatalf("turn %d: the ray hit %v, want %v", turn, hit, want)
		}
	}
	if lists != 4 {
		t.Errorf("the colliders were listed %d times, want once and then for each of 3 destructions", lists)
	}

	w.Must(w.SetUnchecked(ids[0], "collider", value.MustParse(`{"shape": "circle", "radius": 0, "layer": 1, "mask": 1}`)))
	for range 2 {
		_, err := OverlapCircle(w.World, dmath.Vec3{}, 1, AllLayers)
		rig.WantError(t, err, "collider.radius is 0")
	}
}

// A ray that starts on a circle and grazes it has a distance whose sign is that
// of a zero in the centre.
func TestAKeptListFollowsTheSignOfZero(t *testing.T) {
	w, minusZero := rig.New(t, `{}`, Plugin()), math.Copysign(0, -1)
	for i := range 16 {
		spawnPost(w, "post"+strconv.Itoa(i), 0, float64(10*i))
	}
	first := w.Find("post0")
	w.Must(w.Patch(first, "collider", value.M("radius", value.Int(1))))
	cast := func() string {
		hit, ok, err := Raycast(w.World, dmath.Vec3{minusZero, 0, -1}, dmath.Vec3{1, 0, 0}, 5, AllLayers)
		return fmt.Sprint(hit.Distance, ok, err)
	}
	cast()
	w.Must(kernel.Transforms.Set(w.World, first, kernel.Transform{Pos: dmath.Vec3{minusZero, 0, 0}}))
	kept := cast()
	w.Destroy(w.Find("post15"))
	if anew := cast(); kept != anew {
		t.Errorf("the kept list gave %s, and a new one %s", kept, anew)
	}
}

// The threads of a pass would race to update the list, and whether it is current
// would decide between an answer and a fault.
func TestAColumnPassCannotQuery(t *testing.T) {
	for _, warm := range []bool{false, true} {
		w := rig.New(t, `{}`, Plugin())
		spawnPost(w, "post", 0, 0)
		look := func() {
			_, err := OverlapCircle(w.World, dmath.Vec3{}, 1, AllLayers)
			w.Must(err)
		}
		if warm {
			look()
		}
		q := kernel.Query1(w.World, kernel.Transforms.Write())
		w.Must(w.AddSystem("pass", func(*kernel.Tick) error {
			q.Columns(func([]kernel.Transform) { look() })
			return nil
		}))
		rig.WantError(t, w.Step(), "a column pass may only work on its slices")
	}
}
