package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// attempts is how many payloads a player offers a type before it passes.
const attempts = 20

// A Style is how a [Player] behaves.
type Style struct {
	Sources []string // whom the commands come from; at least one
	Types   []string // the types to send, each as often as it is listed; nil for all
	Rate    float64  // commands a tick, on average
	Wild    float64  // the chance that a value is extreme, or a string names no entity
}

// A Player makes up valid commands. The same seed, style and states give the
// same commands on every platform.
type Player struct {
	maker
	style   Style
	schemas map[string]value.Value
	next    map[string]int64 // each source's seq
}

// NewPlayer returns a player of the commands that w declares.
func NewPlayer(w *kernel.World, seed uint64, style Style) *Player {
	p := &Player{style: style, schemas: map[string]value.Value{}, next: map[string]int64{}}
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
	if len(p.style.Types) == 0 {
		return nil
	}
	p.roll.call(w)
	for p.chance(float64(p.style.Rate / (1 + p.style.Rate))) { // geometric, so bursts happen
		if c, ok := p.command(w); ok {
			commands = append(commands, c)
		}
	}
	return commands
}

func (p *Player) command(w *kernel.World) (kernel.Command, bool) {
	c := kernel.Command{Source: pick(p.rand, p.style.Sources...), Tick: w.Tick(), Type: pick(p.rand, p.style.Types...)}
	c.Seq = p.next[c.Source]
	for range attempts {
		if c.Payload = p.payload(p.schemas[c.Type]); w.CheckCommand(c) == nil {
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
	style := Style{Sources: []string{"p1", "p2", "p3"}, Rate: 0.5}
	if run%2 == 1 {
		style.Wild = pick(r, 0.05, 0.2, 0.5)
	}
	if run < 2 {
		return style
	}
	style.Sources, style.Rate = style.Sources[:1+r.IntN(3)], pick(r, 0.03, 0.1, 0.3, 1, 2)
	for _, t := range w.CommandTypes() {
		style.Types = append(style.Types, slices.Repeat([]string{t.Name()}, pick(r, 0, 1, 1, 4))...)
	}
	return style
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
