package wasm_test

import (
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/kernel"
)

func TestBundleHoldsOverlays(t *testing.T) {
	bundle := wasm.Bundle{}
	err := bundle.Add(fstest.MapFS{
		"a.replay.json": {Data: []byte(`{"format": "molen/replay@1", "engine": "0", "scene": "s.json", "overlays": ["fast.json"], "ticks": 1}`)},
		"s.json":        {Data: []byte(`{"format": "molen/scene@3", "name": "s"}`)},
		"fast.json":     {Data: []byte(`{"tickRate": 120}`)},
	}, "a.replay.json", nil)
	if err != nil {
		t.Fatal(err)
	}
	f, build, err := bundle.Open("a.replay.json")
	if err != nil {
		t.Fatal(err)
	}
	if w, err := build(kernel.Match{Seed: f.Seed}); err != nil || w.TickRate() != 120 {
		t.Errorf("the overlay's tick rate is not the world's (error: %v)", err)
	}
}
