package scripting_test

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// sly has verbs that all give a result, though only the first two leave the world alone.
var sly = kernel.Plugin{Name: "sly", Commands: []kernel.CommandType{kernel.DefineCommandJSON("say", nil)}, Verbs: []*kernel.Verb{
	kernel.DefineVerb("count()", "", func(w *kernel.World) (int32, error) { return int32(w.EntityCount()), nil }),
	kernel.DefineVerb("toil()", "", func(w *kernel.World) (bool, error) { return true, w.Charge(1 << 30) }),
	kernel.DefineVerb("roll()", "", func(w *kernel.World) (float64, error) { return w.Rand().Next(), nil }),
	kernel.DefineVerb("make()", "", func(w *kernel.World) (kernel.ID, error) { return w.Spawn() }),
	kernel.DefineVerb("shout()", "", func(w *kernel.World) (bool, error) { return true, w.Emit("noise", value.Null()) }),
}}

func slyBot(w *kernel.World, interpret bool, source string) *scripting.Bot {
	program := must.Get(scripting.Compile([]scripting.Script{{ID: "bot", File: "bot.js", Source: source}}, scripting.Options{Interpret: interpret}))
	return must.Get(program.NewBot(w, scripting.BotOptions{Seat: "p1"}))
}

func TestABotCannotChangeTheWorldThroughAPluginsVerb(t *testing.T) {
	for _, interpret := range []bool{false, true} {
		for verb, want := range map[string]string{"roll": "cannot change", "make": "cannot change", "shout": "cannot change", "toil": "steps"} {
			w := must.Get(kernel.New(kernel.Config{}, sly))
			before := w.Hash()
			_, err := slyBot(w, interpret, "molen.bot(() => {\ntry { molen."+verb+"(); } catch {}\n});").Commands(w)
			if err == nil || !strings.Contains(err.Error(), "bot.js:2:") || !strings.Contains(err.Error(), want) || w.Hash() != before {
				t.Errorf("%s: got %v; the world is unchanged: %v", verb, err, w.Hash() == before)
			}
		}
	}
}

func TestABotKeepsItsVariablesWhenItsWorldIsReplaced(t *testing.T) {
	for _, interpret := range []bool{false, true} {
		first, second := must.Get(kernel.New(kernel.Config{}, sly)), must.Get(kernel.New(kernel.Config{}, sly))
		must.Get(first.SpawnJSON(first.ID("a"), value.MustParse(`{"mark": {"n": 1}}`)))
		must.Get(second.SpawnJSON(second.ID("a"), value.MustParse(`{"mark": {"n": 2}}`)))
		must.Get(second.Spawn())
		bot := slyBot(first, interpret, `const seen = [];
			molen.bot(() => { seen.push(molen.get('a', 'mark'), molen.count()); return { type: 'say', payload: seen }; });`)
		must.Get(bot.Commands(first))
		if got := must.Get(bot.Commands(second))[0].Payload; !value.Equal(got, value.MustParse(`[{"n": 1}, 1, {"n": 2}, 2]`)) {
			t.Errorf("the bot saw %v", got)
		}
	}
}
