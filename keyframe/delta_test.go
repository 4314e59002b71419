package keyframe_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func awkwardNumber(r *rand.Rand) float64 {
	return pick(r, 0, math.Copysign(0, -1), 0, math.Copysign(0, -1), 5e-324, 1e21, r.NormFloat64())
}

// awkwardObject draws from so few keys and values that two often differ only in
// member order or the sign of zero.
func awkwardObject(r *rand.Rand, depth int) value.Value {
	var members []value.Member
	for range r.IntN(4) {
		v := value.Number(awkwardNumber(r))
		if depth > 0 && r.IntN(4) == 0 {
			v = pick(r, value.Null(), value.String("\xed\xa0\x80\n😀"), value.Array(v), awkwardObject(r, depth-1))
		}
		members = append(members, value.M(pick(r, "a", "z", "a", "z", "3", "__proto__"), v))
	}
	return value.Object(members...)
}

// churn makes a few changes among few ids, so that they are often reused.
func churn(t *testing.T, r *rand.Rand, w *kernel.World) {
	t.Helper()
	for range r.IntN(8) {
		id, name := w.ID(pick(r, "ash", "elm", "oak", "7", "2", "__proto__")), pick(r, "paint", "Zest", "aura", "transform")
		data := awkwardObject(r, 2)
		if name == "transform" {
			data = value.Object(value.M("pos", value.Numbers(awkwardNumber(r), 0, 0)))
		}
		switch action := r.IntN(5); {
		case !w.Exists(id):
			must.Get(w.SpawnJSON(pick(r, id, id, id, kernel.ID{}), value.Object(value.M(name, data))))
		case action == 0:
			w.Destroy(id)
		case action == 1:
			w.Remove(id, name)
		default:
			if err := w.Set(id, name, data); err != nil {
				t.Fatal(err)
			}
		}
	}
	w.Rand().Next()
	if err := w.Step(); err != nil {
		t.Fatal(err)
	}
}

func identical(a, b []kernel.Entity) bool {
	return slices.EqualFunc(a, b, func(a, b kernel.Entity) bool { return a.ID == b.ID && value.Identical(a.Components, b.Components) })
}

func TestAMirrorReproducesAnyHistory(t *testing.T) {
	reused, ordered := 0, 0
	for seed := range uint64(60) {
		r, w := rand.New(rand.NewPCG(seed, 1)), pond()
		base := must.Get(keyframe.Take(w))
		m := keyframe.NewMirror(base)
		for range 30 {
			churn(t, r, w)
			now := must.Get(keyframe.Take(w))
			d := must.Get(keyframe.DeltaFromJSON(value.MustParse(string(keyframe.NewDelta(base, now).Bytes()))))
			for id := range d.JSON().Get("spawned").Members() {
				if m.Components(id).Defined() {
					reused++
				}
			}
			ordered += d.JSON().Get("spawnOrder").Len()
			if err := m.Apply(d); err != nil || m.Tick() != now.Tick() || !identical(m.Entities(), now.State().Entities) {
				t.Fatalf("seed %d: %v after %v\n got %v\nwant %v", seed, err, d.JSON(), m.Entities(), now.State().Entities)
			}
			base = now
		}
	}
	if reused == 0 || ordered == 0 {
		t.Errorf("the histories are too tame: %d ids reused, %d ordered", reused, ordered)
	}
}

func TestAnyKeyframeSurvivesItsFile(t *testing.T) {
	for seed := range uint64(100) {
		r, w := rand.New(rand.NewPCG(seed, 2)), pond()
		for range 10 {
			churn(t, r, w)
		}
		saved := must.Get(keyframe.Take(w))
		fresh := must.Get(kernel.New(saved.Config()))
		if err := must.Get(keyframe.Parse(saved.Bytes())).Load(fresh); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		churn(t, rand.New(rand.NewPCG(seed, 3)), w)
		churn(t, rand.New(rand.NewPCG(seed, 3)), fresh)
		got, want := must.Get(keyframe.Take(fresh)).JSON(), must.Get(keyframe.Take(w)).JSON()
		if !value.Identical(got, want) || fresh.Checksum() != w.Checksum() {
			t.Fatalf("seed %d:\n got %v\nwant %v", seed, got, want)
		}
	}
}

func deltaOf(members string) (*keyframe.Delta, error) {
	return keyframe.DeltaFromJSON(value.MustParse(`{"kind":"delta","v":1,"tick":3,` + members + `}`))
}

func TestAMirrorAppliesTheDeltasOfMolenJS(t *testing.T) {
	w := must.Get(kernel.New(kernel.Config{}))
	for _, id := range []string{"reborn", "kept", "doomed"} {
		must.Get(w.SpawnJSON(w.ID(id), value.MustParse(`{"hp":{"n":1,"max":2},"old":{},"same":{}}`)))
	}
	m := keyframe.NewMirror(must.Get(keyframe.Take(w)))
	d := must.Get(deltaOf(`"baseTick":0, "spawned":{"reborn":{"z":{},"a":{}}}, "destroyed":["doomed","stranger"],
		"changed":{"kept":{"same":{},"hp":{"n":0}},"stranger":{"hp":{}}}, "removedComponents":{"kept":["old","never"]},
		"events":[{"type":"hit","payload":4},{"type":"end"}]`))
	if err := m.Apply(d); err != nil {
		t.Fatal(err)
	}
	const want = `[{kept {"hp":{"n":0},"same":{}}} {reborn {"a":{},"z":{}}}] [{hit 4} {end undefined}]`
	if got := fmt.Sprint(m.Entities(), d.Events()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAMirrorRefusesADeltaOutOfTurn(t *testing.T) {
	m := keyframe.NewMirror(must.Get(keyframe.Take(pond())))
	err := m.Apply(must.Get(deltaOf(`"baseTick":2,"destroyed":["buoy"]`)))
	if !errors.Is(err, keyframe.ErrBaseTick) || m.Tick() != 0 || !m.Components("buoy").Defined() {
		t.Errorf("got %v, and the mirror is at tick %d with %v", err, m.Tick(), m.Entities())
	}
}

func TestABadDeltaSaysWhere(t *testing.T) {
	for members, want := range map[string]string{
		`"baseTick":-1`:                                   "/baseTick",
		`"baseTick":0,"spawnOrder":4`:                     "/spawnOrder",
		`"baseTick":0,"spawned":{"a":{}},"spawnOrder":[]`: `"a" is left out`,
	} {
		if _, err := deltaOf(members); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", members, err, want)
		}
	}
}

func ExampleMirror() {
	w := pond()
	base, _ := keyframe.Take(w)
	mirror := keyframe.NewMirror(base)

	w.Remove(w.ID("buoy"), "transform")
	_ = w.Step()
	now, _ := keyframe.Take(w)
	delta := keyframe.NewDelta(base, now, keyframe.Event{Type: "sank"})
	fmt.Println(delta.JSON())

	_ = mirror.Apply(delta)
	fmt.Println(mirror.Tick(), mirror.Components("buoy"))
	// Output:
	// {"kind":"delta","v":1,"tick":1,"baseTick":0,"spawned":{},"destroyed":[],"changed":{},"removedComponents":{"buoy":["transform"]},"events":[{"type":"sank"}]}
	// 1 {"paint":{"z":1,"a":2}}
}
