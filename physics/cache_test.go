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

func TestChangesBetweenQueriesSeldomNeedANewList(t *testing.T) {
	w, r := rig.New(t, `{}`, Plugin()), rand.New(rand.NewPCG(1, 1))
	anywhere := func() dmath.Vec3 { return dmath.Vec3{float64(r.IntN(30)), 0, float64(r.IntN(30))} } // for many ties
	ids := make([]kernel.ID, 400)
	spawn := func(i int) {
		at := anywhere()
		ids[i] = spawnPost(w, "post"+strconv.Itoa(i), at[0], at[2])
	}
	for i := range ids {
		spawn(i)
	}
	fill, lists := colliderLister(w.World), 0
	kernel.Provide(w.World, newColliderCache(w.World, func(list *engines.List) error { lists++; return fill(list) }))

	for turn := range 3000 {
		for range 1 + r.IntN(3) {
			switch i := r.IntN(len(ids)); r.IntN(8) {
			case 0:
				at := kernel.Transforms.View(w.World, ids[i]).Pos
				w.Destroy(ids[i])
				spawnPost(w, "post"+strconv.Itoa(i), at[0], at[2]) // the same name in the same place, but younger
			case 1:
				w.Destroy(ids[i])
				spawn(i)
			case 2:
				Colliders.Remove(w.World, ids[i])
			case 3, 4:
				w.Must(Colliders.Set(w.World, ids[i], Collider{Radius: kernel.Some(float64(1 + r.IntN(2))), Layer: float64(r.IntN(4))}))
			case 5:
				w.Must(kernel.Transforms.Set(w.World, ids[i], kernel.Transform{Pos: anywhere()}))
			default:
				w.Must(kernel.Transforms.Patch(w.World, ids[i], func(t *kernel.Transform) { t.Pos[0] += float64(r.IntN(3) - 1) }))
			}
		}
		var fresh engines.List
		w.Must(fill(&fresh))
		at := anywhere()
		point := dmath.Vec2{at[0], at[2]}
		hit, ok, err := Raycast(w.World, at, dmath.Vec3{1, 0, 0}, 30, 2)
		w.Must(err)
		want := fresh.Cast(&planar.Ray{Origin: point, Dir: dmath.Vec2{1, 0}, Length: 30, Mask: 2})
		if ok != (want.Shape != planar.None) || ok && (hit.ID != fresh.IDs[want.Shape] || hit.Distance != want.Distance) {
			t.Fatalf("turn %d: the ray hit %v, want %v", turn, hit, want)
		}
		found, err := OverlapCircle(w.World, at, 3, AllLayers)
		w.Must(err)
		places := fresh.AppendAll(nil, &planar.Probe{Lo: point, Hi: point, Radius: 3, Mask: AllLayers, Skip: planar.None})
		if !slices.EqualFunc(found, places, func(id kernel.ID, place int) bool { return id == fresh.IDs[place] }) {
			t.Fatalf("turn %d: the circle overlaps %v, want those at %v", turn, found, places)
		}
		if cache, _ := kernel.Lookup[*colliderCache](w.World); cache.Len() != fresh.Len() {
			t.Fatalf("turn %d: a script would pay for %d colliders, of %d", turn, cache.Len(), fresh.Len())
		}
	}
	if lists > 50 {
		t.Errorf("the colliders were listed %d times in 3,000 turns", lists)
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
