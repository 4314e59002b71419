package samples_test

import "testing"

func TestBridge(t *testing.T) {
	t.Parallel()
	// Long enough for a dummy to land; CI checks every fixture to its end.
	molen(t, "check", "bridge/scene.json", "--commands", "bridge/snap.replay.json", "--ticks", "90")
}

func TestBridgeBearsDummies(t *testing.T) {
	t.Parallel()
	game{name: "bridge"}.run(t, 240, "--commands", "bridge/snap.replay.json", "--assert", "testdata/bridge-dummies.assert.json")
}
