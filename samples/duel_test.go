package samples_test

import (
	"strings"
	"testing"
)

func TestDuel(t *testing.T) {
	t.Parallel()
	if got := molen(t, "replay", "duel/win.replay.json"); !strings.Contains(got, "assertions passed") {
		t.Errorf("the win was not checked against its assertions:\n%s", got)
	}
	molen(t, "check", "duel/win.replay.json")
	molen(t, "fuzz", "duel/scene.json", "--runs", "3")
}
