package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	// attempts is how many payloads a player offers a type before it gives up.
	attempts = 20
	// ordinaryRate is commands a tick, in runs that stand for usual play.
	ordinaryRate = 0.5
)

// A Style is how a [Player] behaves.
type Style struct {
	Sources []string // whom the commands come from; at least one
	Types   []string // the types to send, each as often as it is listed; nil for all
	Rate    float64  // commands a tick, on average
	Wild    float64  // the chance that a value is extreme, or a string names no entity

	Input value.Value // a scene's input block, whose payloads are then among those sent

	// Join has every source join in tick 0. The last then leaves in the tick LeaveAt
	// and joins again in ReturnAt, if those differ and are above 0.
	Join              bool
	LeaveAt, ReturnAt int64
}

// A Player makes up valid commands. The same seed, style and states give the
// same commands on every platform.
type Player struct {
	maker
	style   Style
	schemas map[string]value.Value
	bound   map[string][]value.Value // the schemas of what the input block sends
	present []string                 // the sources that have not left
	next    map[string]int64         // each source's seq
}

// NewPlayer returns a player of the commands that w declares.
func NewPlayer(w *kernel.World, seed uint64, style Style) *Player {
	p := &Player{style: style, schemas: map[string]value.Value{}, next: map[string]int64{}}
	p.bound, p.present = boundSchemas(style.Input), style.Sources
	p.maker = maker{rand: rand.New(rand.NewPCG(seed, 0)), wild: style.Wild}
	for _, t := range w.CommandTypes() {
		p.schemas[t.Name()] = t.Schema()
		if style.Types == nil {
			p.style.Types = append(p.style.Types, t.Name())
		}
	}
	return p
}

// Commands returns what the player sends for w's next step. Call it before
// each step, so that it sees entities come and go. It does not change w.
func (p *Player) Commands(w *kernel.World) (commands []kernel.Command) {
	commands = p.presence(w)
	if len(p.style.Types) == 0 {
		return commands
	}
	p.entities.update(w)
	for p.chance(float64(p.style.Rate / (1 + p.style.Rate))) { // geometric, so bursts happen
		if c, ok := p.command(w, pick(p.rand, p.present...), pick(p.rand, p.style.Types...)); ok {
			commands = append(commands, c)
		}
	}
	return commands
}

// oneOfEach returns more commands for w's next step: one of each type, if it can.
func (p *Player) oneOfEach(w *kernel.World, types []string) (commands []kernel.Command) {
	for _, name := range types {
		if c, ok := p.command(w, pick(p.rand, p.present...), name); ok {
			commands = append(commands, c)
		}
	}
	return commands
}

// schema chooses between a type's own schema and those of its bindings. If the
// type has none of its own, only a wild player departs from the bindings.
func (p *Player) schema(commandType string) value.Value {
	own, bound, unbound := p.schemas[commandType], p.bound[commandType], 0.5
	if own.Len() == 0 {
		unbound = p.wild
	}
	if len(bound) == 0 || p.chance(unbound) {
		return own
	}
	return pick(p.rand, bound...)
}

func (p *Player) command(w *kernel.World, source, commandType string) (kernel.Command, bool) {
	c := kernel.Command{Source: source, Seq: p.next[source], Tick: w.Tick(), Type: commandType}
	for range attempts {
		if c.Payload = p.payload(p.schema(c.Type)); w.CheckCommand(c) == nil {
			p.next[c.Source]++
			return c, true
		}
	}
	return c, false
}

// styleOfRun varies play from run to run, since one command can hide what
// another would do. Even runs are tame: a fault that ordinary play reaches makes
// the better report.
func styleOfRun(w *kernel.World, r *rand.Rand, run int) Style {
	style := Style{Sources: []string{"p1", "p2", "p3"}, Rate: ordinaryRate}
	if run%2 == 1 {
		style.Wild = pick(r, 0.05, 0.2, 0.5)
	}
	if run < 2 {
		return style
	}
	style.Sources, style.Rate = style.Sources[:1+r.IntN(3)], pick(r, 0.03, 0.1, 0.3, 1, 2)
	if run%3 == 2 {
		style.Sources[0] = localSource
	}
	for _, t := range w.CommandTypes() {
		style.Types = append(style.Types, slices.Repeat([]string{t.Name()}, pick(r, 0, 1, 1, 4))...)
	}
	return style
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
