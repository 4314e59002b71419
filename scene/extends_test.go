package scene_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

func extendingFiles(root string) fstest.MapFS {
	const head = `{"format": "molen/scene@3", "name": "s", `
	return fstest.MapFS{
		"project.json": {Data: []byte(`{"format": "molen/project@1", "name": "p", "scenes": {"one": "levels/one.json"}}`)},
		"levels/one.json": {Data: []byte(head + `"extends": "../common/base.json",
			"entities": [{"id": "z"}, {"id": "a", "components": {"health": {"hp": 3}}}], "scripts": [{"id": "s", "config": {"n": 2}}]}`)},
		"common/base.json":      {Data: []byte(`{"extends": "deep/root.json", "seed": 4}`)},
		"common/deep/root.json": {Data: []byte(root)},
		"common/deep/s.js":      {Data: []byte("molen.spawn({health: {hp: config.n + config.m}})")},
		"hard.json":             {Data: []byte(`{"scripts": [{"id": "s", "config": {"m": 5}}]}`)},
		"levels/flat.json": {Data: []byte(head + `"entities": [{"id": "a", "components": {"health": {"hp": 3}}}, {"id": "z"}],
			"scripts": [{"id": "s", "path": "../common/deep/s.js", "config": {"n": 2, "m": 5}}], "seed": 4}`)},
	}
}

const (
	rootScripts = `"scripts": [{"id": "s", "path": "s.js", "config": {"n": 1, "m": 1}}]`
	soundRoot   = `{"entities": [{"id": "a"}], ` + rootScripts + `}`
)

func TestExtendingIsTheFlattenedScene(t *testing.T) {
	files := extendingFiles(soundRoot)
	build := func(file string, overlays ...string) (*kernel.World, []string) {
		var watched []string
		s, err := scene.Load(files, file, scene.Options{Overlays: overlays, OnFile: func(p string) { watched = append(watched, p) }})
		if err != nil {
			t.Fatal(err)
		}
		w, err := s.Build(kernel.Match{})
		if err != nil {
			t.Fatal(err)
		}
		return w, slices.DeleteFunc(s.Files(), func(p string) bool { return !slices.Contains(watched, p) })
	}
	extending, read := build("levels/one.json", "hard.json")
	if flat, _ := build("levels/flat.json"); flat.Hash() != extending.Hash() {
		t.Errorf("flat %s, extending %s", flat.Hash(), extending.Hash())
	} else if changes := flat.Identity().Changes(extending.Identity()); len(changes) > 0 {
		t.Errorf("the identities differ: %q", changes)
	}
	if !slices.Equal(read[:3], []string{"levels/one.json", "common/base.json", "common/deep/root.json"}) {
		t.Errorf("read and watched %q", read)
	}
	for _, file := range []string{"project.json", "levels/one.json"} {
		if _, err := scene.Validate(files, file, "", scene.Options{}); err != nil {
			t.Error(err)
		}
	}
	if _, err := scene.Validate(files, "hard.json", "", scene.Options{}); err == nil || !strings.Contains(err.Error(), "validate SCENE --with") {
		t.Errorf("an overlay alone: %v", err)
	}
}

func TestErrorsNameTheBase(t *testing.T) {
	for root, want := range map[string]string{
		`[]`:                                   "is not a scene",
		`{"format": "molen/assert@1"}`:         "is not a scene",
		`{"extends": "../base.json"}`:          "circle: common/base.json → common/deep/root.json → common/base.json",
		`{"extends": "gone.json"}`:             "common/deep/gone.json",
		`{"extends": "../../../up.json"}`:      "leads outside the project",
		`{"extends": 7}`:                       "a relative path",
		`{"entities": {}}`:                     "an array",
		`{"tickRate": 0, ` + rootScripts + `}`: "1. /tickRate\n",
		`{"entities": [{"prefab": "q"}], ` + rootScripts + `}`: "1. /entities/0/prefab\n",
		`{"scripts": [{"id": "s", "path": "gone.js"}]}`:        "common/deep/gone.js",
	} {
		_, err := scene.Load(extendingFiles(root), "levels/one.json", scene.Options{})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "common/deep/root.json") {
			t.Errorf("%s: got %v, want the base named and %q", root, err, want)
		}
	}
}
