package fuzz

import (
	"context"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// MakeUp returns a copy of a fixture with ordinary play in place of its commands:
// the same each time, and in a match if the game is multiplayer. Input is the
// scene's input block, if any. The run ends early with a tick that faults.
//
// Unsent is the declared types of which no valid command could be made. The
// fixture is nil if the game takes no commands at all.
func MakeUp(ctx context.Context, build replay.Build, base *replay.Fixture, input value.Value) (f *replay.Fixture, unsent []string, err error) {
	f = &replay.Fixture{Seed: base.Seed, Match: base.Match, Keyframe: base.Keyframe, Ticks: base.Ticks}
	if f.Keyframe == nil && len(f.Match.Seats) == 0 && isMultiplayer(build, f.Match, input) {
		f.Match = withSeats(f.Match)
	}
	run, err := f.Start(build)
	if err != nil {
		return nil, nil, err
	}
	w := run.World
	style := Style{Sources: []string{"p1", "p2", localSource}, Rate: ordinaryRate, Input: input}
	if seats := w.Match().Seats; len(seats) > 0 {
		style = style.inMatch(seats, f.Ticks)
		style.Join = w.Tick() == 0 // in a later keyframe they have joined
	}
	player := NewPlayer(w, 1, style)
	unsent = slices.Clone(player.style.Types)
	if len(unsent) == 0 && !style.Join {
		return nil, nil, nil
	}
	var before kernel.Snapshot
	for step := range base.Ticks {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		commands := player.Commands(w)
		if step == base.Ticks/2 { // so that a short run too has every type
			commands = append(commands, player.oneOfEach(w, unsent)...)
		}
		commands, faulted := player.stepWithoutBadGuesses(w, &before, commands)
		f.Commands = append(f.Commands, commands...)
		if faulted {
			f.Ticks = step + 1
			return f, nil, nil
		}
		for _, c := range commands {
			unsent = slices.DeleteFunc(unsent, func(name string) bool { return name == c.Type })
		}
	}
	return f, unsent, nil
}

// stepWithoutBadGuesses steps w, and returns the commands that it ran. A type with
// neither a schema nor a binding says nothing of its payload, so a fault on one is
// likely the guess's own, and such a command is left out. To find those faults is
// the job of a [Search].
func (p *Player) stepWithoutBadGuesses(w *kernel.World, before *kernel.Snapshot, commands []kernel.Command) (_ []kernel.Command, faulted bool) {
	isGuess := func(c kernel.Command) bool {
		return !isPresence(c.Type) && p.schemas[c.Type].Len() == 0 && p.bound[c.Type] == nil
	}
	if !slices.ContainsFunc(commands, isGuess) {
		return commands, w.Step(commands...) != nil
	}
	if err := w.Snapshot(before); err != nil {
		return commands, true
	}
	// try leaves w stepped if the commands do not fault it.
	try := func(commands []kernel.Command) bool { return w.Restore(before) == nil && w.Step(commands...) == nil }
	if w.Step(commands...) == nil {
		return commands, false
	}
	var bad []string // types
	for _, c := range commands {
		isOtherGuess := func(other kernel.Command) bool { return isGuess(other) && other.Type != c.Type }
		if isGuess(c) && !slices.Contains(bad, c.Type) && !try(slices.DeleteFunc(slices.Clone(commands), isOtherGuess)) {
			bad = append(bad, c.Type)
		}
	}
	commands = slices.DeleteFunc(commands, func(c kernel.Command) bool { return slices.Contains(bad, c.Type) })
	return commands, !try(commands)
}
