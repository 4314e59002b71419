package fuzz

import (
	"cmp"
	"context"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// MadeUp is ordinary play, made for a run that has no commands.
type MadeUp struct {
	Fixture *replay.Fixture
	Unsent  []string // the declared types of which no valid command could be made
	// Fault is the first that the play reached, and that the fixture avoids: it leaves
	// out the command, or else ends before that tick. To shrink one is the job of a [Search].
	Fault error
}

// MakeUp makes a copy of a fixture with ordinary play in place of its commands: the
// same each time, and in a match if the game is multiplayer. Input is the scene's
// input block, if any. It returns nil if the game takes no commands at all.
func MakeUp(ctx context.Context, build replay.Build, base *replay.Fixture, input value.Value) (*MadeUp, error) {
	f := &replay.Fixture{Seed: base.Seed, Match: base.Match, Keyframe: base.Keyframe, Ticks: base.Ticks}
	if f.Keyframe == nil && len(f.Match.Seats) == 0 && isMultiplayer(build, f.Match, input) {
		f.Match = withSeats(f.Match)
	}
	run, err := f.Start(build)
	if err != nil {
		return nil, err
	}
	w := run.World
	style := Style{Sources: []string{"p1", "p2", localSource}, Rate: ordinaryRate, Input: input}
	if seats := w.Match().Seats; len(seats) > 0 {
		style = style.inMatch(seats, f.Ticks)
		style.Join = w.Tick() == 0 // in a later keyframe they have joined
	}
	player := NewPlayer(w, 1, style)
	m := &MadeUp{Fixture: f, Unsent: slices.Clone(player.style.Types)}
	if len(m.Unsent) == 0 && !style.Join {
		return nil, nil
	}
	var before kernel.Snapshot
	for step := range base.Ticks {
		commands := player.Commands(w)
		if step == base.Ticks/2 { // so that a short run too has every type
			commands = append(commands, player.oneOfEach(w, m.Unsent)...)
		}
		if err := w.Snapshot(&before); err != nil {
			return nil, err
		}
		fault := w.Step(commands...)
		if fault != nil {
			commands, fault = m.leaveOutFaults(w, &before, commands, player.isGuess)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if fault != nil {
			f.Ticks, m.Fault = max(step, 1), cmp.Or(m.Fault, fault)
			break
		}
		f.Commands = append(f.Commands, commands...)
		for _, c := range commands {
			m.Unsent = slices.DeleteFunc(m.Unsent, func(name string) bool { return name == c.Type })
		}
	}
	return m, nil
}

// leaveOutFaults runs a tick that faulted again, with as many of its commands as it
// takes, and returns those. It fails if the tick faults with none.
func (m *MadeUp) leaveOutFaults(w *kernel.World, before *kernel.Snapshot, commands []kernel.Command, isGuess func(kernel.Command) bool) (kept []kernel.Command, err error) {
	try := func(commands []kernel.Command) error {
		if err := w.Restore(before); err != nil {
			return err
		}
		return w.Step(commands...)
	}
	for _, c := range commands {
		if fault := try(append(kept, c)); fault == nil {
			kept = append(kept, c)
		} else if !isGuess(c) {
			m.Fault = cmp.Or(m.Fault, fault)
		}
	}
	return kept, try(kept)
}

// isGuess reports whether neither a schema nor a binding says what a command's payload
// is. A fault on such a one is likely the guess's own.
func (p *Player) isGuess(c kernel.Command) bool {
	return !isPresence(c.Type) && p.schemas[c.Type].Len() == 0 && p.bound[c.Type] == nil
}
