package samples_test

import (
	"testing"

	"github.com/molen-sim/molen/kernel"
)

func TestRide(t *testing.T) {
	t.Parallel()
	molen(t, "check", "ride/win.replay.json")
}

func TestRidingWithoutTheLanternLoses(t *testing.T) {
	t.Parallel()
	p := newPlayer(t, "ride")
	p.send("move", `{"dir": [1, 0]}`)
	p.wait(95)
	p.send("use", `{}`)
	p.wait(180)
	p.send("move", `{"dir": [0, 0]}`)
	p.wait(630)
	at := kernel.Transforms.View(p.w, p.w.Find("player")).Pos
	if result := p.w.Get(p.w.Find("game"), "errand").Get("result").Text(); result != "lost" || at[0] < 53 || at[1] < 1 {
		t.Errorf("the errand is %s, with the player at %v", result, at)
	}
}
