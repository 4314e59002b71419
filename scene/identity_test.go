package scene_test

import (
	"bytes"
	"image"
	"image/png"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

func flatHeights(t *testing.T, side int) string {
	var b bytes.Buffer
	if err := png.Encode(&b, image.NewGray16(image.Rect(0, 0, side, side))); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestIdentityNamesThePartThatWasEdited(t *testing.T) {
	game := files{
		"scene.json": pond(`"terrain":{"descriptor":"hill.json","heightmap":"hill.png"},
			"entities":[{"components":{"stats":{"a":0,"b":1}}}],
			"scripts":[{"id":"ai","path":"ai.js","config":{"speed":1},"checkpoint":"state"},{"id":"hud","code":"1+1"}]`),
		"ai.js":        "let a = 1\nlet b = 2\n",
		"hill.json":    `{"format":"molen/terrain@2","name":"hill","height":{"min":0,"max":9},"tiles":{"heightUrl":"x"}}`,
		"hill.png":     flatHeights(t, 2),
		"project.json": `{"format":"molen/project@1","name":"zoo","types":["types.json"]}`,
		"types.json": `{"format":"molen/types@1","namespace":"zoo",
			"types":{"zoo.frog":{"components":{"health":{"hp":3}},"scripts":[{"id":"hop","code":"2+2"}]}}}`,
	}
	w := game.build(t, scene.Options{})
	if got, want := w.Unsaved(), []string{`script "type:zoo.frog:hop"`, `script "hud"`}; !slices.Equal(got, want) {
		t.Errorf("unsaved: %q, want %q", got, want)
	}
	if got := w.Identity().Parts[`plugin "scripts"`]; got != w.Plugins()[len(w.Plugins())-1].Probe.Digest || got == "" {
		t.Errorf("the scripts' fingerprint is %q", got)
	}
	for _, c := range []struct{ file, old, edit, want string }{
		{"ai.js", "\n", "\r\n", ""},
		{"scene.json", `"entities":`, "/* the cast */ \"entities\" :\r\n", ""},
		{"hill.json", `"x"`, `"y"`, ""},
		{"ai.js", "2", "3", `script "ai" changed`},
		{"scene.json", `"speed":1`, `"speed":2`, `script "ai" changed (config.speed)`},
		{"scene.json", `,"checkpoint":"state"`, ``, `script "ai" changed (checkpoint)`},
		{"scene.json", `1+1`, `1+2`, `script "hud" changed`},
		{"scene.json", `"a":0`, `"a":-0`, `scene "pond" changed (entities)`},
		{"scene.json", `"a":0,"b":1`, `"b":1,"a":0`, `scene "pond" changed (entities)`},
		{"types.json", `3`, `4`, `project "zoo" changed (types)`},
		{"types.json", `2+2`, `2+3`, `script "type:zoo.frog:hop" changed`},
		{"hill.json", `9`, `8`, `terrain changed`},
		{"hill.png", game["hill.png"], flatHeights(t, 3), `terrain changed`},
	} {
		edited := maps.Clone(game)
		if edited[c.file] = strings.ReplaceAll(game[c.file], c.old, c.edit); edited[c.file] == game[c.file] {
			t.Fatalf("%s lacks %q", c.file, c.old)
		}
		if got := strings.Join(w.Identity().Changes(edited.build(t, scene.Options{}).Identity()), "; "); got != c.want {
			t.Errorf("%q to %q in %s: got %q, want %q", c.old, c.edit, c.file, got, c.want)
		}
	}
}

func TestAFailedLoadTellsItsInputs(t *testing.T) {
	var inputs []string
	game := files{"scene.json": pond(`"scripts":[{"id":"a","path":"ai/gone.js"},{"id":"b","path":"b.js"}]`), "b.js": ""}
	_, err := scene.Load(game.fs(), "scene.json", scene.Options{OnFile: func(file string) { inputs = append(inputs, file) }})
	wantError(t, err, "gone.js")
	if want := []string{"scene.json", "project.json", "ai/gone.js", "b.js"}; !slices.Equal(inputs, want) {
		t.Errorf("inputs: %q, want %q", inputs, want)
	}
}

func TestIdentityNamesTheKeyOrTheFileThatWasEdited(t *testing.T) {
	game := files{
		"scene.json":         pond(`"scripts":[{"id":"combat","path":"src/combat.js","config":{"sword":{"damage":1,"reach":2},"rounds":[1,2]}}]`),
		"src/combat.js":      "import { a } from './rules'\nmolen.on('tick', () => a)\n",
		"src/rules/index.js": "export { a } from '../../dice.js'\n",
		"project.json":       `{"format":"molen/project@1","name":"dice"}`,
		"dice.js":            "export const a = 1 // one\n",
	}
	opts := scene.Options{TypeScript: typescript.Transpile}
	before := game.build(t, opts).Identity()
	saved := kernel.IdentityFromJSON(before.JSON())
	old := kernel.IdentityFromJSON(before.JSON().With(value.Member{Key: "details"})) // as 0.1.0 wrote it
	if changes := old.Changes(before); changes != nil {
		t.Errorf("an identity with no details differs: %q", changes)
	}
	for _, c := range []struct{ file, old, edit, want string }{
		{"scene.json", `"damage":1`, `"damage":3`, "config.sword.damage"},
		{"scene.json", `[1,2]`, `[1,3]`, "config.rounds"},
		{"scene.json", `"reach"`, `"range"`, "config.sword.reach is gone, config.sword.range is new"},
		{"scene.json", `"damage":1,"reach":2`, `"reach":2,"damage":1`, "the order of config.sword"},
		{"dice.js", "one", "uno", "the file ../dice.js"},
		{"src/rules/index.js", "\n", " // dice\n", "the file rules/index.js"},
	} {
		edited := maps.Clone(game)
		edited[c.file] = strings.ReplaceAll(game[c.file], c.old, c.edit)
		now := edited.build(t, opts).Identity()
		if got, want := strings.Join(saved.Changes(now), "; "), `script "combat" changed (`+c.want+")"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if got := strings.Join(old.Changes(now), "; "); got != `script "combat" changed` {
			t.Errorf("against an identity with no details: %s", got)
		}
	}
}
