package kernel_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestAMatchSurvivesJSONAndMovesNoHash(t *testing.T) {
	const text = `{"seed":"dawn","seats":["a","b"],"game":{"map":3},"rejectFaults":true}`
	match := must.Get(kernel.MatchFromJSON(value.MustParse(text)))
	w := must.Get(kernel.New(kernel.Config{Seed: value.Int(4), Match: match}))
	match.Seats[0] = "changed"
	same(t, w.Match().JSON().String(), text)
	same(t, w.Hash(), must.Get(kernel.New(kernel.Config{Seed: value.String("dawn")})).Hash())
	same(t, len(w.CommandTypes()), 0)

	for doc, want := range map[string]string{
		`[]`: "an object", `{"seat":[]}`: `"seats"`, `{"seats":"a"}`: "an array", `{"seats":[1]}`: "seats[0]: invalid value; expected a string",
		`{"seats":["a","a"]}`: "of its own", `{"seed":true}`: "a string", `{"rejectFaults":1}`: "true or false",
	} {
		_, err := kernel.MatchFromJSON(value.MustParse(doc))
		fails(t, err, want)
	}
}

// orders is a world whose one command spawns, draws and emits, and then fails as
// its payload says.
func orders(runs *int) *kernel.World {
	order := kernel.DefineCommand[string]("order")
	setup := func(w *kernel.World) error {
		_, err := order.On(w, func(tick *kernel.Tick, _ kernel.Command, how *string) error {
			*runs++
			id := must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{})))
			must.Do(w.Emit("ordered", value.Number(tick.Rand.Next())))
			switch *how {
			case "error":
				return errors.New("the unit is dead")
			case "panic":
				panic(&id)
			case "nan":
				kernel.Transforms.Edit(w, id).Pos[0] = math.NaN()
			}
			return nil
		})
		return err
	}
	plugin := kernel.Plugin{Name: "orders", Commands: []kernel.CommandType{order}, Setup: setup}
	return must.Get(kernel.New(kernel.Config{Match: kernel.Match{RejectFaults: true}}, plugin))
}

func orderOf(source string, seq int, how string) kernel.Command {
	return kernel.Command{Source: source, Seq: int64(seq), Type: "order", Payload: value.String(how)}
}

func TestARejectedFaultLeavesNoTrace(t *testing.T) {
	for how, reason := range map[string]string{"error": "the unit is dead", "panic": "the handler panicked", "nan": "finite"} {
		for _, queued := range []bool{false, true} {
			run := func(commands ...kernel.Command) (hash, seen string, rejection error) {
				w := orders(new(int))
				w.Observe(kernel.Observer{
					Message: func(m kernel.Message) { rejection = errors.New(m.Data.String()) },
					Command: func(c kernel.Command) { seen += fmt.Sprint(" ", c.Seq) },
					Spawned: func(id kernel.ID) { seen += " " + w.Name(id) },
				})
				if queued {
					must.Do(w.SubmitLog(commands))
					commands = nil
				}
				must.Do(w.Step(commands...))
				return w.Hash(), seen, rejection
			}
			want, _, _ := run(orderOf("a", 0, "well"), orderOf("a", 2, "well"))
			hash, seen, rejection := run(orderOf("a", 2, "well"), orderOf("a", 1, how), orderOf("a", 0, "well"))
			same(t, hash, want)
			same(t, seen, " 0 2 e0 e1")
			fails(t, rejection, `"seq":1`, reason)
		}
	}
}

func TestAFloodOfFaultsCostsBoundedWorkAndSparesOtherSources(t *testing.T) {
	runs, rejected := 0, 0
	w := orders(&runs)
	w.On("command-rejected", func(*kernel.Event) error { rejected++; return nil })
	commands := []kernel.Command{orderOf("b", 0, "well")}
	for seq := range 1000 {
		commands = append(commands, orderOf("a", seq, "error"))
	}
	must.Do(w.Step(commands...))
	same(t, rejected, 1000)
	same(t, runs, 65+2) // b's is rehearsed, and then run
	same(t, w.Exists(w.Find("e0")), true)
}

func TestADryRunDoesNotUseUpAWarning(t *testing.T) {
	var warnings diary
	paint := kernel.DefineCommand[string]("paint")
	config := kernel.Config{Warn: warnings.add, Match: kernel.Match{RejectFaults: true}}
	w := must.Get(kernel.New(config, kernel.Plugin{Name: "paint", Commands: []kernel.CommandType{paint}}))
	id := must.Get(w.Spawn())
	must.Get(paint.On(w, func(_ *kernel.Tick, _ kernel.Command, name *string) error { return w.Set(id, *name, parse(`{}`)) }))
	command := must.Get(kernel.CommandFromJSON(parse(`{"kind":"command","tick":0,"source":"a","seq":0,"type":"paint","payload":"trnsfrm"}`)))
	must.Do(w.SubmitLog([]kernel.Command{command}))
	must.Do(w.Step())
	same(t, warnings.take(), `component "trnsfrm" is not declared, and resembles "transform"; declare it if you mean it`)
}
