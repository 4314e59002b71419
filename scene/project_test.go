package scene_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

func project(members string) string { return `{"format":"molen/project@1","name":"p",` + members + `}` }

func farm(types string) string {
	return `{"format":"molen/types@1","namespace":"farm","owner":"us","types":{` + types + `}}`
}

func TestTypesInheritComponentsAndScripts(t *testing.T) {
	var warnings []string
	var console strings.Builder
	w := files{
		"project.json": project(`"types":["types/a.json","types/b.json"],"reservations":[{"namespace":"farm","owner":"us"}],
			"components":{"coat":{"description":"d","examples":[{}],"schema":{"required":["length"]}}}`),
		"types/a.json": farm(`"farm.hen":{"extends":"farm.animal","components":{"coat":{"colour":"red"}},
			"assets":["hen"],"scripts":[{"id":"lay","path":"../log.js","config":{"type":"overridden"}}]}`),
		"types/b.json": farm(`"farm.animal":{"components":{"coat":{"length":1,"colour":"grey"}},"scripts":[{"id":"eat","path":"../log.js"}]},
			"farm.hen":{}`),
		"log.js": `console.log(config.type); molen.on('tick', () => {})`,
		"scene.json": pond(`"components":{"coat":{"description":"replaces the project's","examples":[{}]}},
			"prefabs":{"white":{"components":{"coat":{"colour":"white"}}},"leghorn":{"type":"farm.hen","extends":"white"}},
			"entities":[{"id":"a","type":"farm.hen"},{"id":"b","prefab":"leghorn"}],"scripts":[{"id":"own","path":"log.js"}]`),
	}.build(t, scene.Options{Console: &console, Warn: func(text string) { warnings = append(warnings, text) }})

	wantComponents(t, w, "a", `{"coat":{"length":1,"colour":"red"}}`)
	wantComponents(t, w, "b", `{"coat":{"length":1,"colour":"white"}}`)
	const want = `[molen script "type:farm.hen:eat"] farm.hen
[molen script "type:farm.hen:lay"] farm.hen
[molen script "type:farm.animal:eat"] farm.animal
[molen script "own"] undefined
`
	if console.String() != want {
		t.Errorf("scripts loaded as:\n%s", &console)
	}
	if !slices.Equal(warnings, []string{
		`types/a.json: type farm.hen: unknown asset "hen"`,
		`types/b.json: type farm.hen is ignored: types/a.json defines it first`,
	}) {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestOneMistakeInAProjectIsOneIssue(t *testing.T) {
	for _, c := range [][3]string{
		{`"scenes":{"main":"scene.json"},"defaultScene":"mian"`, "/defaultScene", `did you mean "main"`},
		{`"scenes":{"main":"../scene.json"}`, "/scenes/main", "outside the project"},
		{`"types":["../types.json"]`, "/types/0", "outside the project"},
		{`"reservations":[{"namespace":"a.b","owner":"x"},{"namespace":"a.bc","owner":"y"},{"namespace":"a.b.c","owner":"y"}]`,
			"/reservations/2/namespace", `reserved for "x"`},
		{`"components":{"transform":{"description":"d","examples":[{}]}}`, "/components/transform", "in project.json"},
		{`"setup":"setup.js"`, "/setup", "setup.js"},
		{`"packs":[{"id":"a","source":"https://example.com/a.zip"}]`, "/packs/0/source", "molen downloads nothing"},
	} {
		wantOneIssue(t, files{"scene.json": pond(``), "project.json": project(c[0])}, c[1], c[2])
	}
	const script = `"scripts":[{"id":"s","code":"0"}]`
	for _, c := range [][3]string{
		{`"farm.hen":{},"farmer.dog":{}`, "/types/farmer.dog", "outside the document's namespace"},
		{`"farm.hen":{"extends":"farm.bird"}`, "/types/farm.hen/extends", `unknown type "farm.bird"`},
		{`"farm.hen":{"extends":"farm.hen"}`, "/types/farm.hen/extends", "extends itself"},
		{`"farm.hen":{"components":{"health":{}}}`, "/types/farm.hen/components/health/hp", "in types.json"},
		{`"farm.bird":{` + script + `},"farm.hen":{"extends":"farm.bird",` + script + `}`, "/types/farm.hen/scripts/0/id", "inherited"},
		{`"farm.pen":{}`, "/entities/0/type", `did you mean "farm.pen"`},
	} {
		wantOneIssue(t, files{
			"scene.json":   pond(`"entities":[{"type":"farm.hen"}]`),
			"project.json": project(`"types":["types.json"]`),
			"types.json":   farm(c[0]),
		}, c[1], c[2])
	}
}

func TestWithoutAProjectATypeFailsOnlyTheBuild(t *testing.T) {
	const hen = `"prefabs":{"hen":{"type":"farm.hen","components":{"transform":{}}}}`
	files{"scene.json": pond(hen)}.build(t, scene.Options{})
	s, err := scene.Load(files{"scene.json": pond(hen + `,"entities":[{"prefab":"hen"}]`)}.fs(), "scene.json", scene.Options{})
	if err != nil {
		t.Fatal(err)
	}
	_, err = s.Build(kernel.Match{})
	wantError(t, err, "/entities/0", `"farm.hen"`, "no project.json")
}

func TestFindProjectPassesOverOtherTools(t *testing.T) {
	fsys := files{
		"game/project.json":        project(`"scenes":{"cave":"levels/cave.json"}`),
		"game/levels/project.json": `{"targets":{}}`,
		"game/future/project.json": `{"format":"molen/project@2"}`,
		"game/cut/project.json":    `{"form`,
	}.fs()
	p, err := scene.FindProject(fsys, "game/levels/deep", scene.Options{})
	if file, _ := p.Scene("cave"); err != nil || file != "game/levels/cave.json" || !slices.Equal(p.Scenes(), []string{"cave"}) {
		t.Errorf("got %q, %v", file, err)
	}
	if p, err := scene.FindProject(fsys, "elsewhere", scene.Options{}); p != nil || err != nil {
		t.Errorf("got %v, %v", p, err)
	}
	for dir, want := range map[string]string{"game/future": "unsupported version", "game/cut": "cut off"} {
		_, err := scene.FindProject(fsys, dir, scene.Options{})
		wantError(t, err, want, dir+"/project.json")
	}
}

func TestPathsStayInsideTheirRoot(t *testing.T) {
	fsys := files{
		"repo/.git/HEAD": "", "repo/tool/go.mod": "", "repo/game/project.json": project(``), "module/go.mod": "",
	}.fs()
	for _, c := range []struct{ from, relative, want, refusal string }{
		{"repo/game/fixtures/a.json", "../scene.json", "repo/game/scene.json", ""},
		{"repo/game/fixtures/a.json", "../../game2/scene.json", "", "the project"},
		{"repo/tool/a.json", "../scene.json", "repo/scene.json", ""},
		{"repo/tool/a.json", "../../scene.json", "", "the git repository"},
		{"module/fixtures/a.json", "../scene.json", "module/scene.json", ""},
		{"module/a.json", "../scene.json", "", "the Go module"},
		{"loose/a.json", "./x/../scene.json", "loose/scene.json", ""},
		{"loose/a.json", "../scene.json", "", "the document's folder"},
		{"a.json", "../scene.json", "", "the document's folder"},
	} {
		got, err := scene.Resolve(fsys, c.from, c.relative, scene.Options{})
		if got != c.want {
			t.Errorf("%s from %s: got %q, %v", c.relative, c.from, got, err)
		}
		if c.refusal != "" {
			wantError(t, err, "outside "+c.refusal)
		}
	}
}
