package fuzz

import (
	"context"
	"math"
	"slices"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

const (
	maxTrials  = 1500 // bounds the runs that shrinking takes
	checkCosts = 10   // how many of them one check counts for
)

// A shrinker keeps the least run that fails as the first did. Its log is always
// in order of tick.
type shrinker struct {
	*Search
	ctx    context.Context
	sign   string
	best   *Finding
	trials int
}

// Shrink returns a run with fewer ticks, fewer commands and plainer payloads
// that fails in the same way. If ctx ends, it returns the least so far.
func (s *Search) Shrink(ctx context.Context, found *Finding) *Finding {
	k := &shrinker{Search: s, ctx: ctx, sign: found.symptoms[0], best: found}
	k.cutTicks()
	for before := (*Finding)(nil); before != k.best; {
		before = k.best
		k.dropCommands()
		k.cutTicks()
		k.closeGaps()
		k.simplifyPayloads()
	}
	k.trials = 0
	if k.best.brokenAfter > 0 {
		k.cutTicks()
	}
	k.accept(k.ticks(), renumbered(k.log()))
	if k.best.brokenAfter > 0 || slices.ContainsFunc(k.best.Assertions, func(r assertion.Result) bool { return r.Unjudged }) {
		full := *k.best.Fixture
		full.Ticks = s.Ticks
		if k.best.brokenAfter > 0 || k.fails(&full) != nil {
			k.best.FullTicks = s.Ticks
		}
	}
	return k.best
}

func (k *shrinker) ticks() int64          { return k.best.Fixture.Ticks }
func (k *shrinker) log() []kernel.Command { return k.best.Fixture.Commands }
func (k *shrinker) spent() bool           { return k.trials >= maxTrials || k.ctx.Err() != nil }

// fails returns nil unless the run fails in the right way. A run that cannot
// start, as with a payload shrunk past its schema, does not.
func (k *shrinker) fails(f *replay.Fixture) (found *Finding) {
	if k.trials++; k.Progress != nil {
		k.Progress(int64(k.trials), maxTrials)
	}
	if k.best.Check != nil {
		k.trials += checkCosts - 1
		found, _ = k.check(k.ctx, f)
	} else {
		found, _ = k.try(k.ctx, f, noCommands)
	}
	if found == nil || !slices.Contains(found.symptoms, k.sign) {
		return nil
	}
	return found
}

func (k *shrinker) accept(ticks int64, log []kernel.Command) bool {
	if k.spent() || ticks < 1 {
		return false
	}
	log = slices.DeleteFunc(slices.Clone(log), func(c kernel.Command) bool { return c.Tick >= ticks })
	match := k.best.Fixture.Match
	if len(match.Seats) > 0 && !roomCouldSend(log) {
		return false
	}
	found := k.fails(&replay.Fixture{Match: match, Ticks: ticks, Commands: log})
	if found == nil {
		return false
	}
	// An assertion about the end may fail only because the run stopped early.
	if found.Assertions != nil && found.brokenAfter == 0 && ticks < k.ticks() && k.fails(&replay.Fixture{Match: match, Ticks: ticks}) != nil {
		return false
	}
	k.best = found
	return true
}

func (k *shrinker) cutTicks() {
	if fault := k.best.Fault; fault != nil {
		if fault.Tick+1 < k.ticks() {
			k.accept(fault.Tick+1, k.log())
		}
		return
	}
	if steps := k.best.brokenAfter; steps > 0 {
		if steps < k.ticks() {
			k.accept(steps, k.log())
		}
		return
	}
	for cut := k.ticks() - 1; cut > 0 && !k.spent(); {
		if !k.accept(k.ticks()-cut, k.log()) {
			cut /= 2
		}
	}
}

// dropCommands removes ever smaller stretches of the log.
func (k *shrinker) dropCommands() {
	for size := len(k.log()); size > 0; size /= 2 {
		for at := 0; at < len(k.log()) && !k.spent(); {
			if log := k.log(); !k.accept(k.ticks(), slices.Concat(log[:at], log[min(at+size, len(log)):])) {
				at += size
			}
		}
	}
}

// closeGaps moves each command, with all that follows, toward the one before.
func (k *shrinker) closeGaps() {
	for i := 0; i < len(k.log()); i++ {
		for by := k.gap(i); by > 0 && !k.spent(); by = min(by, k.gap(i)) {
			log := slices.Clone(k.log())
			for j := i; j < len(log); j++ {
				log[j].Tick -= by
			}
			if !k.accept(k.ticks()-by, log) {
				by /= 2
			}
		}
	}
}

func (k *shrinker) gap(i int) int64 {
	if i == 0 {
		return k.log()[0].Tick
	}
	return k.log()[i].Tick - k.log()[i-1].Tick
}

func (k *shrinker) simplifyPayloads() {
	for i := range k.log() {
		offer := func(payload value.Value) bool {
			log := slices.Clone(k.log())
			log[i].Payload = payload
			return k.accept(k.ticks(), log)
		}
		for more := true; more && !k.spent(); {
			more = simplify(k.log()[i].Payload, offer)
		}
	}
}

// simplify offers values one step plainer than v, until one is taken.
func simplify(v value.Value, offer func(value.Value) bool) bool {
	if x := v.Float(); x != 0 {
		return offer(value.Int(0)) || x != 1 && offer(value.Int(1)) || x != math.Trunc(x) && offer(value.Number(math.Trunc(x)))
	}
	for i := range v.Len() {
		if offer(replaced(v, i, value.Value{})) {
			return true
		}
	}
	for i := range v.Len() {
		if simplify(v.At(i), func(part value.Value) bool { return offer(replaced(v, i, part)) }) {
			return true
		}
	}
	return false
}

// replaced returns v with another part i, or without it if part is undefined.
func replaced(v value.Value, i int, part value.Value) value.Value {
	if v.Kind() == value.KindObject {
		return v.With(value.M(v.Key(i), part))
	}
	var elements []value.Value
	for j, element := range v.Elements() {
		if j == i {
			element = part
		}
		if element.Defined() {
			elements = append(elements, element)
		}
	}
	return value.Array(elements...)
}

func renumbered(log []kernel.Command) []kernel.Command {
	log, next := slices.Clone(log), map[string]int64{}
	for i, c := range log {
		log[i].Seq = next[c.Source]
		next[c.Source]++
	}
	return log
}
