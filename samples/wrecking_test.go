package samples_test

import "testing"

func TestWrecking(t *testing.T) {
	t.Parallel()
	// Long enough for the first blow; CI checks every fixture to its end.
	molen(t, "check", "wrecking/scene.json", "--commands", "wrecking/win.replay.json", "--ticks", "180")
}

func TestWallStandsUntilItIsHit(t *testing.T) {
	t.Parallel()
	game{name: "wrecking"}.run(t, 240, "--assert", "testdata/wrecking-idle.assert.json")
}
