package fuzz

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/molen-sim/molen/cli/internal/sweep"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// Of each checkCycle runs, a tame and a wild one are checked for hidden state,
// which costs as much as many plain runs.
const checkCycle = 20

// A Search says what to play, and for how long.
type Search struct {
	Build      replay.Build // called from many goroutines
	Seed       uint64
	Runs       int
	Ticks      int64
	Assertions *assertion.Set // must hold of any run; may be nil
	Input      value.Value    // the scene's input block, if it has one

	Progress func(done, total int64) // may be nil
}

// A Result is what a search did, up to the first run that failed.
type Result struct {
	Runs      int
	Checked   int                // how many of them were checked for hidden state
	Commands  int                // not counting joins and leaves
	Coverage  replay.Coverage    // of handlers
	Unsent    []string           // declared types that no run sent
	Unchecked error              // why no run could be checked
	Unjudged  []assertion.Result // the assertions that no run could judge
	Finding   *Finding           // nil if all passed
}

// outcome is a Result for one run.
type outcome struct {
	sent      map[string]int
	coverage  *replay.Coverage
	checked   bool
	unchecked error
	finding   *Finding
	results   []assertion.Result
	err       error
}

// Run plays until a run fails. It uses all cores, and the result does not depend on their
// number. An error means that the game could not be run.
func (s *Search) Run(ctx context.Context) (*Result, error) {
	w, err := s.Build(kernel.Match{})
	if err != nil {
		return nil, err
	}
	runs := s.Runs
	if len(w.CommandTypes()) == 0 {
		runs = 1 // all would be the same
	}
	r, sent := &Result{}, map[string]int{}
	multiplayer := isMultiplayer(s.Build, kernel.Match{}, s.Input)
	play := func(ctx context.Context, run int64) outcome { return s.play(ctx, int(run), multiplayer && run%3 != 2) }
	var results []assertion.Result // for each assertion, of a run that judged it if any did
	for o := range sweep.InOrder(ctx, int64(runs), play) {
		r.Runs, r.Finding, r.Unchecked, err = r.Runs+1, o.finding, cmp.Or(r.Unchecked, o.unchecked), o.err
		if results == nil {
			results = o.results
		}
		for i, result := range o.results {
			if !result.Unjudged {
				results[i] = result
			}
		}
		if o.checked {
			r.Checked++
		}
		if o.coverage != nil {
			r.Coverage.Add(o.coverage)
		}
		for name, n := range o.sent {
			sent[name] += n
			r.Commands += n
		}
		if s.Progress != nil {
			s.Progress(int64(r.Runs), int64(runs))
		}
		if err != nil || r.Finding != nil {
			break
		}
	}
	r.Unjudged = slices.DeleteFunc(slices.Clone(results), func(result assertion.Result) bool { return !result.Unjudged })
	for _, t := range w.CommandTypes() {
		if sent[t.Name()] == 0 {
			r.Unsent = append(r.Unsent, t.Name())
		}
	}
	return r, cmp.Or(ctx.Err(), err)
}

func (s *Search) play(ctx context.Context, run int, inMatch bool) outcome {
	o := outcome{sent: map[string]int{}}
	f := &replay.Fixture{Ticks: s.Ticks}
	if inMatch {
		f.Match = withSeats(f.Match)
	}
	r := rand.New(rand.NewPCG(s.Seed, uint64(run)))
	var world *kernel.World
	var player *Player
	var log []kernel.Command
	o.finding, o.results, o.err = s.judge(ctx, f, func(w *kernel.World) []kernel.Command {
		if player == nil {
			seed, style := r.Uint64(), styleOfRun(w, r, run)
			style.Input = s.Input
			if inMatch {
				style = style.inMatch(f.Match.Seats, f.Ticks)
			}
			world, player = w, NewPlayer(w, seed, style)
		}
		commands := player.Commands(w)
		log = append(log, commands...)
		return commands
	})
	f.Commands = log
	for _, c := range log {
		if !isPresence(c.Type) {
			o.sent[c.Type]++
		}
	}
	if world != nil {
		o.coverage = replay.CoverageOf(world)
	}
	if o.err != nil || o.finding != nil || run%checkCycle > 1 {
		return o
	}
	if o.finding, o.err = s.check(ctx, f); errors.Is(o.err, kernel.ErrUnsaved) {
		o.unchecked, o.err = o.err, nil
	}
	o.checked = o.unchecked == nil
	return o
}
