package replay

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
)

// A peer of a match runs ahead of the confirmed ticks with its own commands and no
// others, and never with a join or a leave. That guess is wrong in three ways:
// another player gave a command; an own command reached the room late, and runs in
// a later tick; or an own command was lost with the connection, and never runs.

const (
	// predictionWindow is how many ticks a wrong guess runs for.
	predictionWindow = 8
	// maxPredictingPlayers is as many as a match seats.
	maxPredictingPlayers = 16

	// A trial may spend this many predicted ticks at first, and earns more with each
	// step. Without enough for a whole window, a guess runs for one tick.
	firstPredictedTicks   = 256
	predictedTicksPerStep = 1
)

// The kinds of wrong guess, as the JSON report names them.
const (
	guessMissing = "missing"
	guessEarly   = "early"
	guessLost    = "lost"
)

// A predictor is one imagined peer.
type predictor struct {
	kind   string
	player string // of guessMissing: whose commands it knows; "" for nobody's
	// guess returns what it runs in a step.
	guess func(step int64) []kernel.Command
}

// A misprediction is ticks that were run with the wrong commands, and rolled back.
type misprediction struct {
	kind, player        string
	firstTick, lastTick int64
	faulted             bool
	// Each has the tick in which it was missing or extra.
	missing, extra []kernel.Command
}

func (in *checkInput) predictors() []predictor {
	given := map[int64][]kernel.Command{} // by players, and not by the room
	var players []string
	var steps []int64 // the keys of given, in order
	for _, step := range in.StepsWithInput() {
		for _, c := range in.commands(step) {
			if isPresence(c) {
				continue
			}
			given[step] = append(given[step], c)
			if len(players) < maxPredictingPlayers && !slices.Contains(players, c.Source) {
				players = append(players, c.Source)
			}
		}
		if given[step] != nil {
			steps = append(steps, step)
		}
	}
	slices.Sort(players)
	if len(players) < 2 {
		players = append(players, "") // an opponent who does nothing
	}
	var all []predictor
	for _, player := range players {
		all = append(all, predictor{guessMissing, player, func(step int64) []kernel.Command {
			return slices.DeleteFunc(slices.Clone(given[step]), func(c kernel.Command) bool { return c.Source != player })
		}})
	}
	early := func(step int64) []kernel.Command { return given[step+1] }
	// The log holds no lost commands, so those that come next stand in for them.
	lost := func(step int64) []kernel.Command {
		if i, found := slices.BinarySearch(steps, step); found && i+1 < len(steps) {
			return given[steps[i+1]]
		}
		return given[step]
	}
	all = append(all, predictor{kind: guessEarly, guess: early}, predictor{kind: guessLost, guess: lost})
	return slices.DeleteFunc(all, in.isAlwaysRight)
}

func (in *checkInput) isAlwaysRight(p predictor) bool {
	return !slices.ContainsFunc(in.StepsWithInput(), func(step int64) bool { return in.isWrong(p, step) })
}

func (in *checkInput) isWrong(p predictor, step int64) bool {
	return !slices.EqualFunc(p.guess(step), in.commands(step), isSameCommand)
}

func isSameCommand(a, b kernel.Command) bool {
	return a.Source == b.Source && a.Seq == b.Seq && a.Type == b.Type
}

// newDisturbance runs ahead before each step that the predictor has wrong. That meets
// the same ticks with the same commands as a peer does, which is always ahead and
// rolls back when it learns of the mistake.
func (p predictor) newDisturbance(guesses int) disturbance {
	budget := int64(firstPredictedTicks)
	return func(run *checkRun, step int64) error {
		budget += predictedTicksPerStep
		if run.coverage.Mispredictions == guesses || !run.input.isWrong(p, step) {
			return nil
		}
		depth := int64(1)
		if budget >= predictionWindow {
			depth = predictionWindow
			budget -= depth
		}
		ran, faulted, err := run.runAhead(depth, func(i int64) []kernel.Command { return p.guess(step + i) })
		run.coverage.Mispredictions++
		if run.traced {
			run.lastGuess = p.describe(run, step, ran)
			run.lastGuess.faulted = faulted
		}
		return err
	}
}

// describe compares a guess of some ticks with the right commands.
func (p predictor) describe(run *checkRun, step, ticks int64) *misprediction {
	first := run.World.Tick() - run.input.origin
	m := &misprediction{kind: p.kind, player: p.player, firstTick: first, lastTick: first + ticks - 1}
	for i := range ticks {
		guessed, right := p.guess(step+i), run.input.commands(step+i)
		m.missing = append(m.missing, onlyIn(right, guessed, first+i)...)
		m.extra = append(m.extra, onlyIn(guessed, right, first+i)...)
	}
	return m
}

// onlyIn returns the commands of a that b lacks, and gives them a tick.
func onlyIn(a, b []kernel.Command, tick int64) (only []kernel.Command) {
	for _, c := range a {
		if !slices.ContainsFunc(b, func(other kernel.Command) bool { return isSameCommand(c, other) }) {
			c.Tick, c.TickExecuted = tick, kernel.Opt[int64]{}
			only = append(only, c)
		}
	}
	return only
}
