package scene_test

import (
	"fmt"
	"os"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
)

// A game of several levels, with an overlay for its hard mode.
func ExampleFindProject() {
	towers := os.DirFS("../samples/towers")
	opts := scene.Options{TypeScript: typescript.Transpile}
	project, err := scene.FindProject(towers, ".", opts)
	check(err)
	file, _ := project.Scene("canyon")
	level, err := scene.Load(towers, file, opts.With("hard.overlay.json"))
	check(err)
	fmt.Println(project.DefaultScene(), level.Files()[0])
	// Output: meadow levels/canyon.scene.json
}

// A running world takes an edited script, and keeps its state.
func ExampleScene_Reload() {
	load := func(greeting string) *scene.Scene {
		s, err := scene.Load(fstest.MapFS{
			"scene.json": {Data: []byte(`{"format": "molen/scene@3", "name": "porch", "scripts": [{"id": "greet", "path": "greet.js"}]}`)},
			"greet.js":   {Data: fmt.Appendf(nil, `molen.on('tick', (_, {tick}) => console.log('%s', tick))`, greeting)},
		}, "scene.json", scene.Options{Console: os.Stdout})
		check(err)
		return s
	}
	w, err := load("hello").Build(kernel.Match{})
	check(err)
	check(w.Step())
	check(load("goodbye").Reload(w))
	check(w.Step())
	// Output:
	// tick 0 [molen script "greet"] hello 0
	// tick 1 [molen script "greet"] goodbye 1
}

func ExampleValidate() {
	files := fstest.MapFS{"scene.json": {Data: []byte(`{"format": "molen/scene@3", "name": "pond", "tickrate": 60}`)}}
	_, err := scene.Validate(files, "scene.json", "", scene.Options{})
	fmt.Println(err)
	// Output:
	// ✖ scene "pond" failed validation (1 issue)
	//
	// 1. /tickrate
	//    unknown key
	//    hint:     did you mean "tickRate"?
}
