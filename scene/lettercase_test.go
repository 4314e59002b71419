package scene_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
)

// foldingFS finds files as Windows does: in any letter case, and with dots at the end.
type foldingFS struct{ files fstest.MapFS }

func (f foldingFS) Open(name string) (fs.File, error) {
	found := name
	err := fs.WalkDir(f.files, ".", func(listed string, _ fs.DirEntry, err error) error {
		if strings.EqualFold(listed, strings.TrimRight(name, ".")) {
			found = listed
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return f.files.Open(found)
}

func casedGame(changed map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, files := range []map[string]string{{
		"project.json":  `{"format": "molen/project@1", "name": "game"}`,
		"scene.json":    sceneWith(`"scripts": [{"id": "main", "path": "main.js"}]`),
		"base.json":     `{}`,
		"mod.json":      `{}`,
		"types.json":    `{"format": "molen/types@1", "types": {}}`,
		"main.js":       `import './lib/consts.js'`,
		"lib/consts.js": `export const a = 1`,
	}, changed} {
		for name, text := range files {
			fsys["game/"+name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return fsys
}

func sceneWith(members string) string {
	return `{"format": "molen/scene@3", "name": "s", ` + members + `}`
}

func TestTheWrongLetterCaseGivesTheErrorThatLinuxGives(t *testing.T) {
	project := func(members string) string { return `{"format": "molen/project@1", "name": "game", ` + members + `}` }
	load := func(file string) func(fs.FS) error {
		return func(fsys fs.FS) error {
			_, err := scene.Load(fsys, file, scene.Options{TypeScript: typescript.Transpile, Overlays: []string{"game/mod.json"}})
			return err
		}
	}
	validate := func(file string) func(fs.FS) error {
		return func(fsys fs.FS) error {
			_, err := scene.Validate(fsys, file, "", scene.Options{TypeScript: typescript.Transpile})
			return err
		}
	}
	play := func(f replay.Fixture) func(fs.FS) error {
		return func(fsys fs.FS) error {
			file, opts, err := scene.ResolveFixture(fsys, "game/a.replay.json", &f, scene.Options{TypeScript: typescript.Transpile})
			if err == nil {
				_, err = scene.Load(fsys, file, opts)
			}
			return err
		}
	}
	const fixture = `{"format": "molen/replay@1", "engine": "0", "scene": "Scene.json", "ticks": 1, "commands": []}`
	usual := load("game/scene.json")
	for name, c := range map[string]struct {
		file, text string
		use        func(fs.FS) error
	}{
		"a script":            {"scene.json", sceneWith(`"scripts": [{"id": "main", "path": "Main.js"}]`), usual},
		"a base":              {"scene.json", sceneWith(`"extends": "Base.json"`), usual},
		"an import":           {"main.js", `import './lib/consts.js'; import './lib/Consts.js'`, usual},
		"an import's folder":  {"main.js", `import './Lib/consts.js'`, usual},
		"the game's folder":   {"main.js", `import '../game/LIB/consts'`, usual},
		"an overlay's script": {"mod.json", `{"scripts": [{"id": "more", "path": "lib/CONSTS.js"}]}`, usual},
		"a project's types":   {"project.json", project(`"types": ["Types.json"]`), usual},
		"a project's scene":   {"project.json", project(`"scenes": {"a": "Scene.json"}`), load("game/Scene.json")},
		"a project's asset":   {"project.json", project(`"assets": {"a": "Base.json"}`), validate("game/project.json")},
		"a validated fixture": {"a.replay.json", fixture, validate("game/a.replay.json")},
		"a fixture's scene":   {"a.replay.json", "", play(replay.Fixture{Scene: "Scene.json"})},
		"a fixture's overlay": {"a.replay.json", "", play(replay.Fixture{Scene: "scene.json", Overlays: []string{"Mod.json"}})},
	} {
		fsys := casedGame(map[string]string{c.file: c.text})
		linux, windows := fmt.Sprint(c.use(fsys)), fmt.Sprint(c.use(foldingFS{fsys}))
		if windows != linux || !strings.Contains(linux, "in upper and lower case") {
			t.Errorf("%s: got\n%s\nand on Linux\n%s", name, windows, linux)
		}
	}
}

func TestADotAfterANameIsNoPartOfIt(t *testing.T) {
	fsys := casedGame(map[string]string{"scene.json": sceneWith(`"extends": "base.json."`)})
	if _, err := scene.Load(foldingFS{fsys}, "game/scene.json", scene.Options{TypeScript: typescript.Transpile}); err == nil || !strings.Contains(err.Error(), "does not exist") {
		t.Errorf("got %v", err)
	}
}

func TestTheCallersNamesMayBeInAnyCaseThatTheDiskTakes(t *testing.T) {
	opts := scene.Options{TypeScript: typescript.Transpile, Project: "GAME/Project.json", Overlays: []string{"GAME/Mod.json"}}
	if _, err := scene.Load(foldingFS{casedGame(nil)}, "GAME/Scene.json", opts); err != nil {
		t.Error(err)
	}
}

func TestFilesThatDifferOnlyInCaseAreTwoOnLinux(t *testing.T) {
	fsys := casedGame(map[string]string{"main.js": `import './Main.js'`, "MAIN.JS": "", "Main.js": ""})
	loaded, err := scene.Load(fsys, "game/scene.json", scene.Options{TypeScript: typescript.Transpile})
	if err != nil || !strings.HasSuffix(strings.Join(loaded.Files(), " "), "game/main.js game/Main.js") {
		t.Errorf("got %v", err)
	}
}
