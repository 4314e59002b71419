package scene_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
)

func TestAScriptPaysForTheSchemaThatChecksItsWrite(t *testing.T) {
	const level = `{"format": "molen/scene@3", "name": "signs",
		"components": {"sign": {"description": "Words on a board.", "examples": [{}],
			"schema": {"properties": {"text": {"pattern": "^(\\w|\\w\\w)+$"}}}}},
		"entities": [{"id": "board", "components": {"sign": {}}}],
		"scripts": [{"id": "painter", "code": "molen.on('tick', () => { for (let i = 0; i < 50; i++) try { molen.set('board', 'sign', DATA) } catch {} })"}]}`
	for data, faults := range map[string]bool{
		`{ text: 'aaaaaaaaaaaaaa' }`:  false,
		`{ text: 'aaaaaaaaaaaaaa!' }`: true,
	} {
		files := fstest.MapFS{"scene.json": {Data: []byte(strings.Replace(level, "DATA", data, 1))}}
		s, err := scene.Load(files, "scene.json", scene.Options{Limits: scene.Limits{Scripts: scripting.Limits{Steps: 100_000}}})
		if err != nil {
			t.Fatal(err)
		}
		w, err := s.Build(kernel.Match{})
		if err != nil {
			t.Fatal(err)
		}
		if err := w.Step(); errors.Is(err, kernel.ErrLimit) != faults {
			t.Errorf("%s: got %v", data, err)
		}
	}
}
