package samples_test

import "testing"

func TestDuel(t *testing.T) {
	t.Parallel()
	molen(t, "check", "duel/win.replay.json")
	molen(t, "fuzz", "duel/scene.json", "--runs", "3")
}
