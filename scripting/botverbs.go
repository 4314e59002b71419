package scripting

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// botVerbs is what a bot can call: the verbs that read, over a host of its own.
type botVerbs[V any] struct {
	*verbs[V]
	bot *Bot
}

var (
	errBotWrites  = errors.New("a bot cannot change the world; return a command")
	errBotListens = errors.New("a bot has one handler, that of molen.bot, and keeps what it needs in variables")
)

func loadBot[V any](b *Bot, js engine.Engine[V]) error {
	v := botVerbs[V]{&verbs[V]{host: b.host, js: js}, b}
	b.attach = func() { v.components = componentViews[V]{byName: map[string]*columnViews[V]{}} }
	b.attach()
	v.rng = js.Object(
		v.method("next", v.draw),
		v.method("int", func(args engine.Args[V]) V {
			return v.number(dmath.Floor(float64(js.Number(args.At(0)) * b.options.Random())))
		}),
		v.method("range", func(args engine.Args[V]) V {
			low, high := js.Number(args.At(0)), js.Number(args.At(1))
			return v.number(low + float64(b.options.Random()*(high-low)))
		}))
	s := b.script
	s.scope = js.NewScope(s.ID, s.code, member("molen", v.newMolen()), member("config", js.FrozenCopy(s.Config)), member("console", v.newConsole(s.ID)))
	return b.run(s.scope.RunTopLevel)
}

func (v botVerbs[V]) newMolen() V {
	members := []engine.Member[V]{
		{Name: "tick", Get: func(engine.Args[V]) V { return v.number(float64(v.world.Tick())) }},
		member("dt", v.number(v.world.Dt())), member("match", v.newMatch()), member("math", v.js.Math(engine.MolenMath)),
		v.method("rng", v.draw), v.method("bot", v.play),
		v.method("exists", v.exists), v.method("has", v.has), v.method("get", v.get), v.method("query", v.query),
		{Name: "state", Get: v.refusing("state", errBotListens)},
	}
	for _, name := range []string{"spawn", "spawnType", "destroy", "remove", "set", "patch", "emit", "audio.play", "audio.stop", "audio.music"} {
		members = append(members, v.method(name, v.refusing(name, errBotWrites)))
	}
	for _, name := range []string{"on", "onCommand", "setState", "patchState"} {
		members = append(members, v.method(name, v.refusing(name, errBotListens)))
	}
	for i, verb := range v.world.Verbs() {
		switch name := verb.Name(); {
		case slices.ContainsFunc(members, func(m engine.Member[V]) bool { return clash(m.Name, name) }):
		case v.tools.Signature(verb).Result == nil: // so it is there only for its effect
			members = append(members, v.method(name, v.refusing(name, errBotWrites)))
		default:
			members = append(members, v.method(name, v.guardedVerb(i)))
		}
	}
	return v.js.Object(v.nest(members)...)
}

func (v botVerbs[V]) draw(engine.Args[V]) V { return v.number(v.bot.options.Random()) }

// refusing halts the bot, so that no catch can hide the mistake.
func (v botVerbs[V]) refusing(verb string, reason error) engine.Func[V] {
	return func(engine.Args[V]) V {
		v.Halt(fmt.Errorf("molen.%s: %w", verb, reason))
		return v.undefined
	}
}

// play is molen.bot.
func (v botVerbs[V]) play(args engine.Args[V]) V {
	b, handler := v.bot, args.At(0)
	if b.turn != nil {
		v.js.Check("bot", errors.New("it has been called already, and a bot has one handler"))
	}
	v.handlerArgument("bot", handler)
	b.script.subscriptions.PushBack(&subscription{function: handler}) // what it holds counts as memory
	b.place = b.script.scope.Place()
	turns := 0
	b.turn = func() value.Value {
		if turns++; turns%ticksPerSweep == 0 {
			v.sweepViews()
		}
		context := v.js.Object(member("seat", v.js.String(b.options.Seat)), member("tick", v.number(float64(v.world.Tick()))),
			member("dt", v.number(v.world.Dt())), member("rng", v.rng))
		result, err := v.js.Data(v.js.Call(handler, context), engine.CopyRules{Paid: true})
		if err != nil {
			v.Halt(fmt.Errorf("%s: what the bot returned: %w", b.place, err))
		}
		return result
	}
	return v.undefined
}

// guardedVerb makes callable a plugin's verb that may only read. Index is its place
// among those of any world of the game.
func (v botVerbs[V]) guardedVerb(index int) engine.Func[V] {
	return func(args engine.Args[V]) V {
		verb := v.bot.guard.verbs[index]
		arguments := make([]value.Value, v.tools.Arity(verb))
		for i := range arguments {
			arguments[i] = v.data(verb.Name(), args.At(i))
		}
		v.Charge(stepsPerGuard + int64(v.Meter.Entities()/engine.ItemsPerStep))
		result, err := v.bot.guard.call(verb, arguments, v.Meter.Pay)
		if errors.Is(err, errBotWrites) {
			return v.refusing(verb.Name(), err)(args)
		}
		v.js.Check(verb.Name(), err)
		return v.js.Copy(result)
	}
}

// stepsPerGuard pays for the checksum after a plugin's verb.
const stepsPerGuard = 16

// A writeGuard lets a bot call any plugin's verbs, though none says whether it only reads.
// It compares the world before and after each call, and undoes a call that changed it.
type writeGuard struct {
	world *kernel.World
	meter *work.Meter // the world's
	verbs []*kernel.Verb

	before   kernel.Snapshot
	checksum uint64
	taken    bool // those two are of this turn
}

func (g *writeGuard) watch(w *kernel.World) {
	g.world, g.verbs = w, w.Verbs()
	g.meter, _ = kernel.Lookup[*work.Meter](w)
}

// A turn is a period of the world's meter to itself. Otherwise the game's scripts could be
// spared a charge that the bot had paid, on this peer alone.
func (g *writeGuard) begin() { g.meter.Period++ }

func (g *writeGuard) end() {
	g.meter.Period++
	g.taken = false
}

// call calls a verb, whose charges go to pay.
func (g *writeGuard) call(verb *kernel.Verb, arguments []value.Value, pay func(steps int64) error) (value.Value, error) {
	w := g.world
	if !g.taken {
		if err := w.Snapshot(&g.before); err != nil {
			return value.Value{}, err
		}
		g.checksum, g.taken = w.Checksum(), true
	}
	emitted := false
	result, err := func() (value.Value, error) {
		defer w.Observe(kernel.Observer{Event: func(*kernel.Event) { emitted = true }, Message: func(kernel.Message) { emitted = true }})()
		defer g.meter.Suspend()
		g.meter.Pay = pay
		return verb.Call(w, arguments)
	}()
	if emitted || w.Checksum() != g.checksum {
		return value.Value{}, errors.Join(errBotWrites, w.Restore(&g.before))
	}
	return result, err
}
