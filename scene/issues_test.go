package scene_test

import (
	"errors"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func wantOneIssue(t *testing.T, game files, pointer, text string) {
	t.Helper()
	_, err := scene.Load(game.fs(), "scene.json", scene.Options{})
	report, ok := errors.AsType[*document.Report](err)
	if !ok || len(report.Issues) != 1 || report.Issues[0].Pointer() != pointer || !strings.Contains(err.Error(), text) {
		t.Errorf("want only %s with %q, got:\n%v", pointer, text, err)
	}
}

func TestOneMistakeInASceneIsOneIssue(t *testing.T) {
	const declared = `{"description":"d","examples":[{}]`
	entity := func(components string) string { return `"entities":[{"components":{` + components + `}}]` }
	for _, c := range [][3]string{
		{`"entities":[{"id":"a"},{},{},{"id":"a"}]`, "/entities/3/id", "taken by /entities/0"},
		{`"entities":[{"id":"e"},{"id":"e1x"},{"id":"e12"}]`, "/entities/2/id", "reserved"},
		{`"entities":[{"id":"7"}]`, "/entities/0/id", "reserved"},
		{`"entities":[{"id":"$timers"}]`, "/entities/0/id", "reserved"},
		{`"prefabs":{"crate":{}},"entities":[{"prefab":"crat"}]`, "/entities/0/prefab", `did you mean "crate"`},
		{`"prefabs":{"a":{"extends":"b"},"b":{"extends":"c"}},"entities":[{"prefab":"a"}]`, "/prefabs/b/extends", `unknown prefab "c"`},
		{`"prefabs":{"a":{"extends":"b"},"b":{"extends":"c"},"c":{"extends":"b"}}`, "/prefabs/b/extends", "b → c → b"},
		{`"prefabs":{"a":{"components":{"transform":{}}}},"entities":[{"prefab":"a"}]`, "/prefabs/a/components/transform/pos", "missing"},
		{entity(`"fight":{}`), "/entities/0/components/fight", `did you mean "light"`},
		{entity(`"health":{"armour":1}`), "/entities/0/components/health/hp", "missing"},
		{entity(`"tag":{"name":""}`), "/entities/0/components/tag/name", "empty"},
		{entity(`"rigidbody":{"body":"dynamc"}`), "/entities/0/components/rigidbody/body", `did you mean "dynamic"`},
		{entity(`"transform":{"pos":[0,0,0],"scale":[0,0,0]},"collider3d":{"shape":{"type":"ball","radius":1}}`),
			"/entities/0/components/transform/scale", "above 0"},
		{`"components":{"tag":` + declared + `}}`, "/components/tag", "built-in"},
		{`"components":{"collider":` + declared + `}}`, "/components/collider", "built-in"},
		{`"components":{"fuel":` + declared + `,"schema":{"required":["litres"]}}},` + entity(`"fuel":{}`),
			"/entities/0/components/fuel/litres", "missing"},
		{`"commands":{"say":{"payload":{"pattern":"(a+"}}}`, "/commands/say/payload/pattern", "missing closing"},
		{`"scripts":[{"id":"a","code":"0"},{"id":"a","code":"0"}]`, "/scripts/1/id", "another script"},
		{`"scripts":[{"id":"a","path":"absent.js"}]`, "/scripts/0/path", "absent.js: file does not exist"},
		{`"scripts":[{"id":"a","path":"../a.js"}]`, "/scripts/0/path", "leads outside"},
		{`"terrain":{"descriptor":"t.json","heightmap":"../h.png"}`, "/terrain/heightmap", "leads outside"},
		{`"physics":{"engine":"platformer","character":true}`, "/physics/character", "platformBody"},
		{`"input":{"bindings":{},"profile":"pad"}`, "/input/profile", `unknown profile "pad"`},
		{`"input":{"bindings":{"Space":"up"},"emit":[{"kind":"press","command":"go","action":"up"}]}`,
			"/input/emit/0/command", `unknown command type "go"`},
		{`"commands":{"go":{}},"input":{"bindings":{},"profiles":{"pad":{"bindings":{},"buttons":[{"action":"up","button":0}]}},
			"emit":[{"kind":"axis","command":"go","action":"up","negative":"down"}]}`, "/input/emit/0/negative", `unknown action "down"`},
		{`"commands":{"go":{}},"input":{"bindings":{},"emit":[{"kind":"pointer","command":"go","button":"left","gesture":"box","with":"transfrm"}]}`,
			"/input/emit/0/with", `did you mean "transform"`},

		// What would run to another hash than in Molen JS.
		{`"ambient":{"density":{"car":1001}}`, "/ambient/density/car", "1000"},
		{`"uses":["boats"]`, "/uses/0", `no plugin "boats"`},
	} {
		wantOneIssue(t, files{"scene.json": pond(c[0])}, c[1], c[2])
	}
}

func TestADamagedFileIsNamed(t *testing.T) {
	const terrain = "../testdata/conformance/terrain-ground/terrain/"
	whole := files{
		"scene.json":   pond(`"terrain":{"descriptor":"terrain.json","heightmap":"height.png"},"scripts":[{"id":"s","path":"s.js"}]`),
		"project.json": project(`"types":["types.json"]`),
		"types.json":   farm(``),
		"s.js":         `molen.on('tick', () => {})`,
		"terrain.json": read(t, terrain+"terrain.json"),
		"height.png":   read(t, terrain+"height.png"),
	}
	opts := scene.Options{Project: "project.json", Display: func(path string) string { return "game/" + path }}
	if s, err := scene.Load(whole.fs(), "scene.json", opts); err != nil || len(s.Files()) != len(whole) {
		t.Fatalf("want all %d files read: %v, %v", len(whole), s, err)
	}
	for name, text := range whole {
		for damage, damaged := range map[string]string{"missing": "", "empty": "", "cut off": text[:len(text)/2], "mistyped": "]" + text} {
			if name == "s.js" && damage == "empty" {
				continue // a valid script
			}
			t.Run(name+" "+damage, func(t *testing.T) {
				game := maps.Clone(whole)
				if game[name] = damaged; damage == "missing" {
					delete(game, name)
				}
				_, err := scene.Load(game.fs(), "scene.json", opts)
				wantError(t, err, "game/"+name)
			})
		}
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheManualsDocumentsAreValid(t *testing.T) {
	game := files{"project.json": project(`"types":["types.json"]`), "hunger.js": ""}
	for _, block := range regexp.MustCompile("(?s)```json(.*?)```").FindAllStringSubmatch(read(t, "../docs/reference/documents.md"), -1) {
		doc, err := value.Parse(block[1])
		if err != nil { // some members of a scene
			if err := document.Check("scene", value.MustParse(`{"format":"molen/scene@3","name":"s",`+block[1]+`}`), must.Get(stock.Settings())...); err != nil {
				t.Error(err)
			}
			continue
		}
		kind := document.KindOf(doc)
		if kind == "" {
			game["overlay.json"] = block[1]
			continue
		}
		if err := document.Check(kind, doc, must.Get(stock.Settings())...); err != nil {
			t.Error(err)
		}
		game[kind+".json"] = block[1]
	}
	wantComponents(t, game.build(t, scene.Options{}), "prize", `{"transform":{"pos":[0,2,0],"rot":[0,0,0,1]},"fruit":{"points":5}}`)
	wantComponents(t, game.build(t, scene.Options{}.With("overlay.json")), "prize", `{"transform":{"pos":[0,2,0],"rot":[0,0,0,1]},"fruit":{"points":1}}`)
}
