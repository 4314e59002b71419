package keyframe_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// scripts stands in for the scripting plugin, whose provider a load looks for.
var scripts = kernel.Plugin{Name: "scripts", Setup: func(w *kernel.World) error {
	blob := value.MustParse(`{"requiresReplay":true,"states":{}}`)
	return w.AddProvider(kernel.Provider{
		Name: "$scripts",
		Save: func() value.Value { return blob },
		Load: func(saved value.Value) (func(), error) { return func() { blob = saved }, nil },
	})
}}

func pond(plugins ...kernel.Plugin) *kernel.World {
	w := must.Get(kernel.New(kernel.Config{Seed: value.String("otter")}, plugins...))
	must.Get(w.SpawnJSON(w.ID("buoy"), value.MustParse(`{"transform":{"pos":[1,2,3]},"paint":{"z":1,"a":2}}`)))
	must.Get(w.Spawn())
	return w
}

func TestAwkwardNumbersKeepTheirBits(t *testing.T) {
	w, numbers := pond(), [3]float64{math.Copysign(0, -1), 5e-324, 1<<53 - 1}
	id := must.Get(w.SpawnJSON(kernel.ID{}, value.Object(
		value.M("transform", value.Object(value.M("pos", value.Numbers(numbers[:]...)))),
		value.M("custom", value.Object(value.M("list", value.Numbers(numbers[:]...)))),
	)))
	fresh := must.Get(kernel.New(kernel.Config{}))
	if err := must.Get(keyframe.Parse(must.Get(keyframe.Take(w)).Bytes())).Load(fresh); err != nil {
		t.Fatal(err)
	}
	for i, want := range numbers {
		for _, got := range []float64{kernel.Transforms.View(fresh, id).Pos[i], fresh.Get(id, "custom").Get("list").At(i).Float()} {
			if math.Float64bits(got) != math.Float64bits(want) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
	if fresh.Checksum() != w.Checksum() || fresh.Hash() != w.Hash() {
		t.Error("the loaded world differs")
	}
}

func TestABadKeyframeChangesNothing(t *testing.T) {
	content := keyframe.Content{"types": {Hash: "a", Packs: []string{"base@1"}}}.Plugin()
	good := must.Get(keyframe.Take(pond(scripts, content))).JSON()
	for change, want := range map[string]string{
		`{"plugins":{"$format":2}}`:                       "cannot read that state format",
		`{"tickRate":60}`:                                 "tickRate is 60, and the world's is 30",
		`{"plugins":{"$content":{"types":{"hash":"b"}}}}`: `different content: content "types" was b (base@1) but the loaded content is a (base@1)`,
		`{"plugins":{"$content":{"types":7}}}`:            "/plugins/$content/types",
		`{"entityOrder":["buoy"]}`:                        `"e0" is left out`,
		`{"entityOrder":["buoy","e0","buoy"]}`:            `"buoy" is named twice`,
		`{"entityOrder":["buoy","e0","e1"]}`:              `no "e1" under "entities"`,
		`{"tick":5}`:                                      `declares no checkpoint: without "checkpoint"`,
		`{"entities":{"e0":{"transform":{"pos":[1]}}}}`:   `entity "e0": transform.pos`,
		`{"entities":{"e0":{"Transform":{}}}}`:            `did you mean "transform"`,
		`{"rng":{"state":[1]}}`:                           "/rng/state",
	} {
		w := pond(scripts, content)
		must.Get(w.Spawn())
		before := w.Hash()
		k, err := keyframe.FromJSON(value.Merge(good, value.MustParse(change)))
		if err == nil {
			err = k.Load(w)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", change, err, want)
		}
		if w.Hash() != before {
			t.Errorf("%s changed the world", change)
		}
	}
}

func TestDriftedContentLoadsOnRequest(t *testing.T) {
	k := must.Get(keyframe.Take(pond(keyframe.Content{"types": {Hash: "a"}}.Plugin())))
	if err := k.WithoutContent().Load(pond(keyframe.Content{"types": {Hash: "b"}}.Plugin())); err != nil {
		t.Error(err)
	}
}

func TestOptionalMembersMayBeLeftOut(t *testing.T) {
	w := pond()
	absent := value.Value{}
	doc := must.Get(keyframe.Take(w)).JSON().With(value.M("entityOrder", absent), value.M("commands", absent), value.M("plugins", absent))
	fresh := must.Get(kernel.New(kernel.Config{}))
	if err := must.Get(keyframe.FromJSON(doc)).Load(fresh); err != nil || fresh.Hash() != w.Hash() {
		t.Errorf("error %v; hash %s, want %s", err, fresh.Hash(), w.Hash())
	}
}

func ExampleDiff() {
	w := pond()
	before, _ := keyframe.Take(w)

	buoy := w.ID("buoy")
	_ = w.Set(buoy, "paint", value.MustParse(`{"a":2,"z":1}`)) // only the order differs
	_ = w.Patch(buoy, "transform", value.M("pos", value.Numbers(1, 2.5, 3)))
	_ = w.Set(w.ID("e0"), "paint", value.Object())
	_ = w.Step()
	after, _ := keyframe.Take(w)

	for _, difference := range keyframe.Diff(before, after) {
		fmt.Println(difference)
	}
	// Output:
	// changed $world.tick: {"value":0} -> {"value":1}
	// changed buoy.transform: {"pos":[1,2,3],"rot":[0,0,0,1]} -> {"pos":[1,2.5,3],"rot":[0,0,0,1]}
	// added e0.paint
}

func TestProtoKeysSurviveAFile(t *testing.T) {
	w, fresh := pond(), pond()
	must.Get(w.SpawnJSON(w.ID("__proto__"), value.Object(value.M("scores", value.Object(value.M("__proto__", value.Int(3)))))))
	if err := must.Get(keyframe.Parse(must.Get(keyframe.Take(w)).Bytes())).Load(fresh); err != nil {
		t.Fatal(err)
	}
	if fresh.Hash() != w.Hash() {
		t.Errorf("loaded %s", must.Get(keyframe.Take(fresh)).JSON())
	}
}
