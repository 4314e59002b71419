package scaffold_test

import (
	"os"
	"testing"

	"github.com/molen-sim/molen/cli/internal/scaffold/bricks/rules"
	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// The other templates are samples, and are tested there.
func TestTheGoTemplateSaysThatItIsWon(t *testing.T) {
	s := must.Get(scene.Load(os.DirFS("bricks"), "scene.json", scene.Options{Plugins: []kernel.Plugin{rules.Plugin}}))
	f := must.Get(replay.FixtureFromJSON(value.MustParse(string(must.Get(os.ReadFile("bricks/win.replay.json"))))))
	run := must.Get(f.Start(s.Build))
	reader := hud.NewReader(s.HUD(), run.World)
	before := reader.Ending("player")
	for range f.Ticks {
		must.Do(run.Step(t.Context()))
	}
	if after := reader.Ending("player"); before.Result != "" || after.Result != "win" || after.Detail != "You scored 150." {
		t.Errorf("it starts with %+v, and ends with %+v", before, after)
	}
}
