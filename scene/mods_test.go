package scene_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

const (
	moddedWall   = `"prefabs": {"wall": {"components": {"health": {"hp": 1}, "tag": {"name": "w"}}}}, `
	moddedRaider = `{"id": "raider", "components": {"tag": {"name": "r"}}}`
	moddedGate   = `{"id": "gate", "prefab": "wall"}`
	moddedGame   = moddedWall + `"entities": [` + moddedRaider + `, ` + moddedGate + `], "scripts": [{"id": "waves", "code": "molen.spawn({})"}]`
)

// modded builds a game under mods, each of which lies outside its project.
func modded(game string, mods ...string) (*kernel.World, error) {
	files, opts := fstest.MapFS{
		"game/project.json": {Data: []byte(`{"format": "molen/project@1", "name": "g"}`)},
		"game/scene.json":   {Data: []byte(`{"format": "molen/scene@3", "name": "s", ` + game + `}`)},
		"a/own.js":          {Data: []byte(`molen.spawn({})`)},
		"private.js":        {Data: []byte(`0`)},
	}, scene.Options{}
	for i, mod := range mods {
		name := string(rune('a'+i)) + "/mod.json"
		files[name], opts = &fstest.MapFile{Data: []byte(mod)}, opts.With(name)
	}
	s, err := scene.Load(files, "game/scene.json", opts)
	if err != nil {
		return nil, err
	}
	return s.Build(kernel.Match{})
}

func TestRemovingIsTheEdit(t *testing.T) {
	const gone = `{"remove": {"scripts": ["waves"], `
	for _, c := range []struct {
		mod, edited  string
		sameIdentity bool
	}{
		{gone + `"entities": ["raider"]}}`, moddedWall + `"entities": [` + moddedGate + `], "scripts": []`, true},
		{gone + `"components": [{"entity": "raider", "name": "tag"}, {"prefab": "wall", "name": "tag"}]}}`,
			`"prefabs": {"wall": {"components": {"health": {"hp": 1}}}}, "entities": [{"id": "raider", "components": {}}, ` + moddedGate + `], "scripts": []`, true},
		{gone + `"entities": ["raider"]}, "entities": [{"id": "raider", "prefab": "wall"}]}`,
			moddedWall + `"entities": [` + moddedGate + `, {"id": "raider", "prefab": "wall"}], "scripts": []`, true},
		{gone + `"components": [{"entity": "gate", "name": "health"}]}}`,
			`"entities": [` + moddedRaider + `, {"id": "gate", "components": {"tag": {"name": "w"}}}]`, false},
	} {
		got, err := modded(moddedGame, c.mod)
		want, other := modded(c.edited)
		if err != nil || other != nil {
			t.Fatal(c.mod, err, other)
		}
		if changes := want.Identity().Changes(got.Identity()); got.Hash() != want.Hash() || c.sameIdentity && len(changes) > 0 {
			t.Errorf("%s: hash %s, want %s; %q", c.mod, got.Hash(), want.Hash(), changes)
		}
	}
}

func TestRemovingAnInheritedComponentChangesTheIdentity(t *testing.T) {
	plain, err := modded(moddedGame)
	less, other := modded(moddedGame, `{"remove": {"components": [{"entity": "gate", "name": "health"}]}}`)
	if err != nil || other != nil || len(plain.Identity().Changes(less.Identity())) != 1 {
		t.Fatal("want one change", err, other)
	}
}

func TestMistakesInMods(t *testing.T) {
	const unhealthy = `{"remove": {"components": [{"entity": "gate", "name": "health"}]}}`
	for want, mods := range map[string][]string{
		`a/mod.json: remove.entities[0]: there is no entity "rader" to remove; did you mean "raider"?`: {`{"remove": {"entities": ["rader"]}}`},

		`did you mean "waves"?`:                  {`{"remove": {"scripts": ["wave"]}}`},
		`did you mean "health"?`:                 {`{"remove": {"components": [{"entity": "gate", "name": "helth"}]}}`},
		`did you mean "gate"?`:                   {`{"remove": {"components": [{"entity": "gat", "name": "health"}]}}`},
		`did you mean "wall"?`:                   {`{"remove": {"components": [{"prefab": "wal", "name": "health"}]}}`},
		`exactly one of`:                         {`{"remove": {"components": [{"name": "health"}]}}`},
		`entitys`:                                {`{"remove": {"entitys": []}}`},
		`b/mod.json: remove.components[0].name:`: {unhealthy, unhealthy},
		`leads outside the project`:              {`{"scripts": [{"id": "x", "path": "../private.js"}]}`},
		`1. /scripts/0/path`:                     {`{"scripts": [{"id": "x", "path": "own.js"}]}`, `{"scripts": [{"id": "y", "path": "../private.js"}]}`},
		"1. /entities/1/prefab\n":                {`{"entities": [{"id": "x"}, {"id": "y", "prefab": "q"}]}`, `{"remove": {"entities": ["raider", "x"]}}`},
	} {
		if _, err := modded(moddedGame, mods...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", mods, err, want)
		}
	}
}
