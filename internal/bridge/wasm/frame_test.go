package wasm

import (
	"strconv"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

const chase = `{
	"format": "molen/scene@3", "name": "chase", "tickRate": 10, "physics": {"engine": "kinematics", "ground": "flat"},
	"camera": {"mode": "follow", "entity": "hare", "offset": [0, 5, 5], "lookOffset": [0, 0, 0]},
	"entities": [{"id": "hare", "components": {
		"transform": {"pos": [0, 0, 0]}, "kinematicBody": {"vel": [10, 0, 0], "slide": true},
		"collider": {"shape": "circle", "radius": 1, "layer": 1, "mask": 0}}}]}`

func TestAFrameAllocatesNothingAndItsCameraFollowsWhatIsDrawn(t *testing.T) {
	b := newBridge(nil, func(string) {}, func(string) {})
	must.Get(b.call("load", 0, `{"game": {"scene": "s.json", "files": {"s.json": `+strconv.Quote(chase)+`}}}`))
	must.Get(b.call("addField", 1, `"kinematicBody.vel[0]"`))
	must.Get(b.call("addStage", 1, "null"))
	frame := func(seconds float64) {
		advance := func(w *world, into []float64) ([]float64, error) { return w.advance(into, seconds, 8) }
		if b.direct("advance", 1, advance) == 0 || b.direct("readFrame", 1, (*world).readFrame) == 0 {
			t.Fatal(b.failure)
		}
	}
	frame(0.325) // three ticks of a unit each, and a quarter of the way from the second to the third
	const viewNumbers = 15
	if camera := b.numbers[len(b.numbers)-viewNumbers:]; [3]float64(camera) != [3]float64{2.25, 5, 5} {
		t.Errorf("the camera is at %v", camera[:3])
	}
	stepping := testing.AllocsPerRun(20, func() { must.Do(b.open[1].game.Step(1)) })
	if between, with := testing.AllocsPerRun(20, func() { frame(0.001) }), testing.AllocsPerRun(20, func() { frame(0.1) }); between > 0 || with > stepping {
		t.Errorf("a frame allocates %v times, and with a step %v, of which the step's own are %v", between, with, stepping)
	}
}
