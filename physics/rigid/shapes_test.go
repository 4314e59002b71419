package rigid

import (
	"runtime"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestShapesAreSharedWhileInUseAndThenDropped(t *testing.T) {
	var cache shapeCache
	find := func(s Shape, scale float64) builtShape {
		built, err := cache.find(nil, s, scale)
		if err != nil {
			t.Fatal(err)
		}
		return built
	}
	hull := func(x float64) Shape { return ConvexHull([]dmath.Vec3{{}, {x, 0, 0}, {0, 1, 0}, {0, 0, 1}}) }
	held := find(hull(1), 1).shape
	for i := range 2000 {
		if find(hull(float64(i+2)), 1); i%100 == 0 {
			runtime.GC()
		}
	}
	if len(cache.built) > 500 || len(cache.keys) != len(cache.built) {
		t.Errorf("the cache holds %d shapes under %d keys", len(cache.built), len(cache.keys))
	}
	if find(hull(1), 1).shape != held || find(hull(1), 2).shape == held {
		t.Error("only an equal shape at an equal scale must be shared")
	}
}

func TestEveryFieldIsInAColliderDigest(t *testing.T) {
	var cache shapeCache
	w, _ := kernel.New(kernel.Config{}, Components())
	id, _ := w.Spawn()
	digestOf := func(members string, scale float64) uint64 {
		data := value.Merge(value.MustParse(`{"shape": {"type": "ball", "radius": 1}}`), value.MustParse("{"+members+"}"))
		if err := w.Set(id, Colliders.Name(), data); err != nil || !value.Equal(w.Get(id, Colliders.Name()), data) {
			t.Fatalf("%v was not kept as written: %v", data, err)
		}
		_, digest, err := cache.define(w, Colliders.View(w, id), scale)
		if err != nil {
			t.Fatal(err)
		}
		return digest
	}
	seen := map[uint64]bool{digestOf("", 2): true}
	for _, members := range []string{
		``, `"shape": {"radius": 3}`, `"offset": [0,1,0]`, `"rotOffset": [0,1,0,0]`, `"layer": 2`, `"mask": 2`,
		`"sensor": true`, `"events": true`, `"restitution": 0.1`, `"friction": 0.1`, `"density": 0.1`,
	} {
		digest := digestOf(members, 1)
		if seen[digest] {
			t.Errorf("{%s} has the digest of another collider", members)
		}
		seen[digest] = true
	}
}
