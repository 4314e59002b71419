package samples_test

import (
	"strings"
	"testing"
)

func TestMarbles(t *testing.T) {
	t.Parallel()
	if got := molen(t, "replay", "marbles/race.replay.json"); !strings.Contains(got, "assertions passed") {
		t.Errorf("the race was not checked against its assertions:\n%s", got)
	}
	// Long enough for marbles to be on the spiral; CI checks every fixture to its end.
	molen(t, "check", "marbles/scene.json", "--commands", "marbles/race.replay.json", "--ticks", "180")
}

func TestMistimedMarblesAreLost(t *testing.T) {
	t.Parallel()
	game{name: "marbles"}.run(t, 1020, "--commands", "marbles/mistimed.commands.json", "--assert", "marbles/mistimed.assert.json")
}
