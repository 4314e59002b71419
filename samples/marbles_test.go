package samples_test

import "testing"

func TestMarbles(t *testing.T) {
	t.Parallel()
	// Long enough for marbles to be on the spiral; CI checks every fixture to its end.
	molen(t, "check", "marbles/scene.json", "--commands", "marbles/race.replay.json", "--ticks", "180")
}

func TestMistimedMarblesAreLost(t *testing.T) {
	t.Parallel()
	game{name: "marbles"}.run(t, 1020, "--commands", "marbles/mistimed.commands.json", "--assert", "marbles/mistimed.assert.json")
}
