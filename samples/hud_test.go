package samples_test

import (
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

func readJSON(file string) value.Value { return value.MustParse(string(must.Get(os.ReadFile(file)))) }

// played returns the world at the end of a fixture. Any commands take the place of its own.
// No tick, and no loading, may take more than a tenth of the scripts' default budget.
func played(t *testing.T, file string, instead ...kernel.Command) (*kernel.World, *hud.Reader) {
	t.Helper()
	f := must.Get(replay.FixtureFromJSON(readJSON(file)))
	if instead != nil {
		f.Commands = instead
	}
	const defaultSteps = 20_000_000
	opts := scene.Options{TypeScript: typescript.Transpile, Limits: scene.Limits{Scripts: scripting.Limits{Steps: defaultSteps / 10}}}
	for _, overlay := range f.Overlays {
		opts.Overlays = append(opts.Overlays, path.Join(path.Dir(file), overlay))
	}
	s := must.Get(scene.Load(os.DirFS("."), path.Join(path.Dir(file), f.Scene), opts))
	run := must.Get(f.Start(s.Build))
	reader := hud.NewReader(s.HUD(), run.World)
	if v := reader.Read("player"); v.Goal == "" || len(v.Controls) == 0 || v.Ending != (hud.Ending{}) {
		t.Errorf("at the start the hud is %+v", v)
	}
	for range f.Ticks {
		must.Do(run.Step(t.Context()))
	}
	return run.World, reader
}

func TestEachFixtureEndsWithItsResultOnATenthOfTheBudget(t *testing.T) {
	// What the first player reads at the end; "" if the game goes on.
	endings := map[string]string{
		"arena/win": "win: You win!", "bridge/snap": "win: It gives way!", "duel/win": "",
		"circuit/hatchback": "lose: The ghost wins", "circuit/kart": "lose: The ghost wins", "circuit/keys": "",
		"circuit/openWheeler": "win: You beat the ghost!", "circuit/rally": "win: You beat the ghost!",
		"circuit/sports": "over: A dead heat", "circuit/truck": "lose: The ghost wins",
		"glide/flight": "win: Landed!", "marbles/race": "win: You win!", "platformer/win": "win: You win!",
		"shooter/win": "win: The depot holds!", "skirmish/win": "win: Victory!", "wrecking/win": "win: Wrecked!",
		"ride/win":           "win: Home before dark!",
		"town/win":           "win: Delivered!",
		"towers/canyon-hard": "win: The keep stands!", "towers/meadow": "win: The keep stands!",
	}
	for _, file := range must.Get(filepath.Glob("*/*.replay.json")) {
		file = filepath.ToSlash(file)
		name := file[:len(file)-len(".replay.json")]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, reader := played(t, file)
			got := ""
			if e := reader.Ending(append(w.Match().Seats, "player")[0]); e.Result != "" {
				got = e.Result + ": " + e.Text
			}
			if want, listed := endings[name]; got != want || !listed {
				t.Errorf("it ends with %q, want %q", got, want)
			}
		})
	}
}

func TestTheDefaultGameSaysThatItIsLost(t *testing.T) {
	commands := must.Get(replay.CommandsFromJSON(readJSON("testdata/platformer-lose.commands.json")))
	if _, reader := played(t, "platformer/win.replay.json", commands...); reader.Ending("player").Result != "lose" {
		t.Errorf("it ends with %+v", reader.Ending("player"))
	}
}

// The duel's fixture is one round. Here p1 goes on to take the match, and p2 fights back too late.
func TestTheDuelEndsDifferentlyForEachViewer(t *testing.T) {
	w, reader := played(t, "duel/win.replay.json")
	down := func(by string) {
		must.Do(w.Emit("fighter-down", value.Object(value.M("by", value.String("fighter:"+by)))))
	}
	for _, seat := range []string{"p1", "p1", "p2", "p2", "p2"} {
		down(seat)
	}
	for want, seats := range map[string][][]string{"You win!": {{"p1"}}, "You lose": {{"p2"}}, "p1 wins": {nil, {"p1", "p2"}}} {
		for _, looking := range seats {
			if got := reader.Ending(looking...).Text; got != want {
				t.Errorf("%v read %q, want %q", looking, got, want)
			}
		}
	}
}
