package wasm

import (
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

// goja allocates for each sum, and compiled code does not.
func TestAGameCanAskToBeInterpreted(t *testing.T) {
	allocations := func(setting string) float64 {
		var game Game
		must.Do(decode(`{`+setting+`"scene": "s.json", "files": {
			"s.json": "{\"format\": \"molen/scene@3\", \"name\": \"s\", \"scripts\": [{\"id\": \"s\", \"path\": \"s.js\"}]}",
			"s.js": "molen.on('tick', () => { let sum = 0; for (let i = 0; i < 2000; i++) sum += i / 3; });"}}`, &game))
		w := must.Get(must.Get(game.Load(scene.Options{})).Build(kernel.Match{}))
		return testing.AllocsPerRun(3, func() { must.Do(w.Step()) })
	}
	if compiled, interpreted := allocations(""), allocations(`"interpret": true, `); compiled > 200 || interpreted < 2000 {
		t.Errorf("a step allocates %v times by default, and %v times when interpreted", compiled, interpreted)
	}
}
