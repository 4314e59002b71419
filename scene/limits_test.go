package scene_test

import (
	"errors"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
)

func TestHostsSetLimits(t *testing.T) {
	files := fstest.MapFS{"scene.json": {Data: []byte(`{"format": "molen/scene@3", "name": "busy",
		"scripts": [{"id": "s", "code": "for (let i = 0; i < 100; i++) molen.spawn({})"}]}`)}}
	for _, limits := range []scene.Limits{{}, {Kernel: kernel.Limits{Entities: 50}}, {Scripts: scripting.Limits{Steps: 50}}} {
		s, err := scene.Load(files, "scene.json", scene.Options{Limits: limits})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.Build(kernel.Match{}); errors.Is(err, kernel.ErrLimit) != (limits != scene.Limits{}) {
			t.Errorf("with %+v: got %v", limits, err)
		}
	}
}
