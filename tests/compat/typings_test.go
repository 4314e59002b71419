package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/scene"
)

// scriptTypings declares all that molen itself gives to scripts: three scenes
// hold every engine and plugin between them, and nothing of their own.
func scriptTypings() string {
	var uses []string
	for _, p := range stock.Plugins() {
		uses = append(uses, p.Name)
	}
	files := fstest.MapFS{
		"project.json": {Data: []byte(`{"format": "molen/project@1", "name": "all", "version": "1", "migrations": [{"from": "", "to": "1"}]}`)},
		"terrain.json": {Data: must.Get(os.ReadFile("testdata/source/game/terrain/terrain.json"))},
		"height.png":   {Data: must.Get(os.ReadFile("testdata/source/game/terrain/height.png"))},
	}
	var scenes []string
	for i, rest := range []string{
		`"physics": {"engine": "rigid"}, "uses": ` + string(must.Get(json.Marshal(uses))),
		`"physics": {"engine": "kinematics", "character": true}, "terrain": {"descriptor": "terrain.json", "heightmap": "height.png"}`,
		`"physics": {"engine": "platformer"}`,
	} {
		scenes = append(scenes, fmt.Sprint(i, ".json"))
		files[scenes[i]] = &fstest.MapFile{Data: []byte(`{"format": "molen/scene@3", "name": "all", ` + rest + "}")}
	}
	return must.Get(scene.Typings(files, scenes, scene.Options{}))
}

var eventDefinition = regexp.MustCompile(`DefineEvent\[(\w+)\]\((".+?")\)`)

// eventFacts ties each event's name to its Go type, whose JSON go.txt has. The typings leave events open.
func eventFacts(path, source string) (facts []string) {
	for _, m := range eventDefinition.FindAllStringSubmatch(source, -1) {
		facts = append(facts, fmt.Sprintf("event %s carries %s.%s", m[2], strings.TrimPrefix(path, module+"/"), m[1]))
	}
	return facts
}

func TestScripts(t *testing.T) {
	facts := typeScriptFacts(scriptTypings())
	for path, sources := range goSources(t, "linux", "amd64") {
		facts = append(facts, eventFacts(path, strings.Join(sources, "\n"))...)
	}
	checkListing(t, "scripts.txt", facts)
}

func TestScriptsCatchABreak(t *testing.T) {
	checkEdits(t, scriptTypings(), typeScriptFacts, []edit{
		{"lineOfSight(", "sees(", true},
		{"destroy(id: string)", "destroy(id: string, why: string)", true},
		{"exists(id: string): boolean", "exists(id: string): number", true},
		{"fadeS?: number", "fadeS: number", true},
		{"crossfadeS?", "fade?", true},
		{"readonly ccd?: boolean;", "", true},
		{` | "pingpong"`, "", true},
		{`| "smoothstep" `, "", true},
		{"destroy(id: string)", "destroy(id: string, why?: string)", false},
		{"readonly ccd?: boolean;", "readonly ccd?: boolean; readonly heavy?: boolean;", false},
		{`"pingpong"`, `"pingpong" | "bounce"`, false},
		{`readonly type: "capsule"`, `readonly type: "pill"`, true},
		{`readonly type: "capsule"`, `readonly type: "cone" } | { readonly type: "capsule"`, false},
		{"Makes an entity", "Creates; {", false},
	})
	checkEdits(t, `var Hits = kernel.DefineEvent[Hit]("hit")`, func(source string) []string { return eventFacts("toy", source) },
		[]edit{{`"hit"`, `"struck"`, true}})
}

var javaScriptExport = regexp.MustCompile(`(?m)^export (?:async )?(?:function|class|const|let) (\w+)`)

func browserSource() string {
	const page = checkout + "/cli/internal/site/page/"
	return string(must.Get(os.ReadFile(page+"molen.d.ts"))) + "\x00" + string(must.Get(os.ReadFile(page+"molen.js")))
}

func browserFacts(source string) []string {
	declared, code, _ := strings.Cut(source, "\x00")
	facts := typeScriptFacts(declared)
	for _, m := range javaScriptExport.FindAllStringSubmatch(code, -1) {
		facts = append(facts, "molen.js exports "+m[1])
	}
	return facts
}

func TestBrowser(t *testing.T) { checkListing(t, "browser.txt", browserFacts(browserSource())) }

func TestBrowserCatchesABreak(t *testing.T) {
	checkEdits(t, browserSource(), browserFacts, []edit{
		{"export async function start", "async function start", true},
		{"releaseAll(): void;", "", true},
		{"World extends View", "World", true},
		{"token?: string", "token: string", true},
		{"token?: string;", "token?: string; name?: string;", false},
	})
}
