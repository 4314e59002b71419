package scene_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// files are the texts of a file system, by path.
type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func pond(members string) string { return `{"format":"molen/scene@3","name":"pond",` + members + `}` }

func (f files) build(t *testing.T, opts scene.Options) *kernel.World {
	t.Helper()
	s, err := scene.Load(f.fs(), "scene.json", opts)
	if err != nil {
		t.Fatal(err)
	}
	w, err := s.Build(kernel.Match{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func wantComponents(t *testing.T, w *kernel.World, id, want string) {
	t.Helper()
	if got := w.Components(w.ID(id)); !value.Equal(got, value.MustParse(want)) {
		t.Errorf("%s has %v, want %s", id, got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got: %v", part, err)
		}
	}
}

func TestPondHashesAsInMolenJS(t *testing.T) {
	game := files{"scene.json": pond(`"seed":"otter","entities":[{"id":"buoy","components":{"transform":{"pos":[1,2,3]}}},{}]`)}
	for _, c := range []struct {
		bare  bool
		ticks int
		want  string
	}{
		{true, 0, "19bd2f4de10c7889bc23eae86b73810cbe3c3bd1f31d9d892535150e56592791"},
		{true, 3, "c92e3cefbb76f87033253210b44e6cef2868027f4f6c33d47ae692bdd50076db"},
		{false, 3, "7eb599c66e64e6ea43f7ca9661e89cfaa9059992f4d485502a59bccfca1b74eb"},
	} {
		w := game.build(t, scene.Options{Bare: c.bare})
		for range c.ticks {
			if err := w.Step(); err != nil {
				t.Fatal(err)
			}
		}
		if got := w.Hash(); got != "sha256:"+c.want {
			t.Errorf("bare %v, %d ticks: got %s", c.bare, c.ticks, got)
		}
	}
}

func TestPrefabsMergeInAnyOrderOfDeclaration(t *testing.T) {
	w := files{"scene.json": pond(`
		"prefabs": {
			"golden": {"extends": "apple", "components": {"fruit": {"seeds": [9], "worm": null}}},
			"apple": {"components": {"transform": {"pos": [0, 2, 0]}, "fruit": {"points": 1, "seeds": [1, 2]}}}
		},
		"entities": [{"prefab": "golden", "components": {"transform": {"scale": [2, 2, 2]}}}],
		"scripts": [{"id": "s", "code": "molen.spawn('apple', 'late')"}]`)}.build(t, scene.Options{})
	wantComponents(t, w, "e0", `{"transform":{"pos":[0,2,0],"rot":[0,0,0,1],"scale":[2,2,2]},"fruit":{"points":1,"seeds":[9],"worm":null}}`)
	wantComponents(t, w, "late", `{"transform":{"pos":[0,2,0],"rot":[0,0,0,1]},"fruit":{"points":1,"seeds":[1,2]}}`)
}

func TestWorldsBuildSideBySideAndWarnOnce(t *testing.T) {
	var warnings []string
	s, err := scene.Load(files{"scene.json": pond(`"seed":3,
		"components":{"die":{"description":"d","examples":[{}],"schema":{"properties":{"face":{"pattern":"^0"}}}}},
		"scripts":[{"id":"s","code":"molen.on('x', () => {}); molen.spawn({die: {face: '' + molen.rng()}, trigger: {}})"}]`)}.fs(),
		"scene.json", scene.Options{Warn: func(text string) { warnings = append(warnings, text) }})
	if err != nil {
		t.Fatal(err)
	}
	seeds := []value.Value{{}, value.Int(3), value.String("3"), value.Int(4)}
	hashes := make([]string, len(seeds))
	var group sync.WaitGroup
	for i, seed := range seeds {
		group.Go(func() {
			if w, err := s.Build(kernel.Match{Seed: seed}); err != nil {
				t.Error(err)
			} else {
				hashes[i] = w.Hash()
			}
		})
	}
	if group.Wait(); hashes[0] != hashes[1] || len(slices.Compact(hashes)) != 3 {
		t.Errorf("want only the first two equal: %q", hashes)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], `"trigger"`) {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestUsesInstallsAGoPlugin(t *testing.T) {
	type car struct {
		Gear float64 `json:"gear"`
	}
	cars := kernel.Define[car]("vehicle") // takes over an inert name
	racing := kernel.Plugin{
		Name: "racing", Components: []kernel.Component{cars}, Commands: []kernel.CommandType{kernel.DefineCommandJSON("shift", nil)},
		Setup: func(w *kernel.World) error { return cars.Patch(w, w.ID("kart"), func(c *car) { c.Gear++ }) },
	}
	opts := scene.Options{Plugins: []kernel.Plugin{racing}}
	const kart = `"entities":[{"id":"kart","components":{"vehicle":{"gear":1}}}]`
	wantComponents(t, files{"scene.json": pond(kart)}.build(t, opts), "kart", `{"vehicle":{"gear":1}}`)
	wantComponents(t, files{"scene.json": pond(`"uses":["racing","racing"],` + kart)}.build(t, opts), "kart", `{"vehicle":{"gear":2}}`)
	for members, want := range map[string]string{
		`"uses":["racng"]`:                          `did you mean "racing"`,
		`"uses":["racing"],"commands":{"shift":{}}`: `the plugin "racing" already declares`,
	} {
		_, err := scene.Load(files{"scene.json": pond(members)}.fs(), "scene.json", opts)
		wantError(t, err, want)
	}
}

func TestSchemasAndRefusalsHoldAtRunTime(t *testing.T) {
	w := files{"scene.json": pond(`"entities":[{"id":"a"}],"commands":{"go":{"payload":{"type":"integer"}}},
		"components":{"fuel":{"description":"d","examples":[{}],"schema":{"required":["litres"]}}}`)}.build(t, scene.Options{})
	wantError(t, w.CheckCommand(kernel.Command{Source: "p", Type: "go", Payload: value.Number(0.5)}), "payload", "integer")
	wantError(t, w.Set(w.ID("a"), "fuel", value.Object()), "fuel.litres: missing")
	wantError(t, w.Set(w.ID("a"), "mounted", value.Object()), "mounted.vehicle: ")
	_, err := w.SpawnJSON(kernel.ID{}, value.MustParse(`{"transform":{"scale":[1,2,1]},"collider3d":{"shape":{"type":"ball","radius":1}}}`))
	wantError(t, err, "three equal numbers")
}

func TestLineEndsDoNotReachScripts(t *testing.T) {
	const source = "function f() {\n}\nmolen.spawn({tag: {name: `\n` + f}}, 'a')"
	for _, text := range []string{source, "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n")} {
		w := files{"scene.json": pond(`"scripts":[{"id":"s","path":"s.js"}]`), "s.js": text}.build(t, scene.Options{})
		wantComponents(t, w, "a", `{"tag":{"name":"\nfunction f() {\n}"}}`)
	}
}

func TestOdditiesDrawOneWarningEach(t *testing.T) {
	for members, want := range map[string]string{
		`"seed":9007199254740991,"entities":[{"components":{"tags":{}}}]`: "",

		`"seed":9007199254740993`:                              "rounded, here to 9007199254740992; write it as a string",
		`"seed":1,"seed":2`:                                    `the key "seed" more than once`,
		`"entities":[{"components":{"cues":{}}}]`:              "Molen JS",
		`"entities":[{"components":{"tarnsform":{}}}]`:         `resembles "transform"`,
		`"physics":{"engine":"none","gravity":[0,-1,0]}`:       "physics.gravity has no effect",
		`"physics":{"engine":"rigid","gravity":[0,-1,0]}`:      "",
		`"physics":{"engine":"rapier"}`:                        "hashes will not match",
		`"physics":{"engine":"platformer","ground":"flat"}`:    "physics.ground has no effect",
		`"physics":{"engine":"kinematics","ground":"terrain"}`: "the ground is flat",
		`"terrain":{"descriptor":"unread.json"}`:               "no heightmap",
	} {
		var got []string
		files{"scene.json": pond(members)}.build(t, scene.Options{Warn: func(text string) { got = append(got, text) }})
		if len(got) != min(len(want), 1) || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}
