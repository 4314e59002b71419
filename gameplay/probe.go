package gameplay

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	probeTicks  = 12
	probeDigest = "sha256:2e0f77af1d404fd0a4f38c1e59d3c3661550e043fb9676d8a1c9e115c6a76fc2"
)

// probeEntities use every easing, and every system.
const probeEntities = `{
	"arm": {
		"transform": {"pos": [0.1, 0.2, 0.3], "rot": [0.1, 0.7, 0.1, 0.7], "scale": [1.1, 0.9, 1.3]},
		"lifetime": {"ticksLeft": 9.5},
		"tween": {"tweens": [
			{"component": "transform", "path": "pos", "to": [1.7, -2.3], "ticks": 7, "easing": "cubicInOut"},
			{"component": "transform", "path": "pos[2]", "to": 0.9, "ticks": 3, "loop": "pingpong"},
			{"component": "transform", "path": "rot[0]", "to": 0.3, "ticks": 7, "easing": "quadInOut"},
			{"component": "transform", "path": "rot[1]", "to": 0.1, "ticks": 5, "easing": "cubicIn"},
			{"component": "transform", "path": "scale[0]", "to": 0.7, "ticks": 6, "easing": "cubicOut"},
			{"component": "transform", "path": "scale[1]", "to": 1.9, "ticks": 3, "easing": "quadIn", "loop": "loop"},
			{"component": "lifetime", "path": "ticksLeft", "to": 4.1, "ticks": 5, "easing": "quadOut"}
		]}
	},
	"hand": {"transform": {"pos": [1.3, 0.7, -0.9], "rot": [0.3, 0.1, 0.3, 0.9]}},
	"ring": {"parent": {"id": "hand", "onParentDestroyed": "detach"}, "localTransform": {"pos": [0.1, 0, 0.7]}},
	"lamp": {"fsm": {"state": "off", "transitions": [
		{"from": "*", "event": "blink", "to": "off"},
		{"from": "off", "event": "switch", "to": "on"}
	]}, "timer": {"timers": [{"id": "blink", "ticksLeft": 2, "event": "blink", "repeatEvery": 3}]}}
}`

func startProbe(w *kernel.World) error {
	for name, components := range value.MustParse(probeEntities).Members() {
		if _, err := w.SpawnJSON(w.ID(name), components); err != nil {
			return err
		}
	}
	if _, err := After(w, 2.5, "ring", value.Number(0.1)); err != nil {
		return err
	}
	if err := SetParent(w, w.ID("hand"), w.ID("arm")); err != nil {
		return err
	}
	return w.Emit("switch", value.Value{})
}
