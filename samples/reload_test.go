package samples_test

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
)

func TestReloadingEveryScriptLeavesTheTowerDefenceAsItWas(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	files, folder := fstest.MapFS{}, os.DirFS("towers")
	check(fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = fs.ReadFile(folder, name)
		}
		return err
	}))
	load := func() *scene.Scene {
		project, err := scene.FindProject(files, ".", scene.Options{})
		check(err)
		file, _ := project.Scene("meadow")
		s, err := scene.Load(files, file, scene.Options{TypeScript: typescript.Transpile})
		check(err)
		return s
	}
	var worlds [2]*kernel.World
	for i := range worlds {
		w, err := load().Build(kernel.Match{})
		check(err)
		worlds[i] = w
	}
	for tick := range 200 {
		if tick == 70 {
			scripts, _ := fs.Glob(files, "scripts/*.ts")
			for _, name := range scripts {
				files[name].Data = append(files[name].Data, "\n// edited\n"...)
			}
			check(load().Reload(worlds[1]))
		}
		check(worlds[0].Step())
		check(worlds[1].Step())
	}
	if worlds[0].Hash() != worlds[1].Hash() || worlds[0].Identity().Changes(worlds[1].Identity()) == nil {
		t.Error("the reload changed the game, or did not happen")
	}
}
