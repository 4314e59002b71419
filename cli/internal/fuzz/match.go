package fuzz

import (
	"slices"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

const (
	// localSource is whom the viewer's and the page's commands come from, outside a match.
	localSource = "player"
	// probeTicks is how long a game is played with and without seats, to see if they matter.
	probeTicks = 30
)

// withSeats returns a match of two players.
func withSeats(match kernel.Match) kernel.Match {
	match.Seats = []string{"p1", "p2"}
	return match
}

// isMultiplayer reports whether a game handles joins or leaves, or plays otherwise
// when the match has seats. No scene declares that.
func isMultiplayer(build replay.Build, match kernel.Match, input value.Value) bool {
	alone, err := build(match)
	seated, other := build(withSeats(match))
	if err != nil || other != nil {
		return other == nil
	}
	_, idle := tooling.Of(seated).Handlers()
	if slices.ContainsFunc(idle, func(h tooldata.Handler) bool { return isPresence(h.Command) }) {
		return true
	}
	player := NewPlayer(seated, 0, Style{Sources: withSeats(match).Seats, Rate: 1, Input: input})
	for range probeTicks {
		commands := player.Commands(seated)
		err, other := alone.Step(commands...), seated.Step(commands...)
		if err != nil || other != nil {
			return err == nil || other == nil
		}
		if alone.Checksum() != seated.Checksum() {
			return true
		}
	}
	return false
}

func isPresence(commandType string) bool {
	return commandType == kernel.Join || commandType == kernel.Leave
}

// inMatch has the style played by a match's seats, of which the last is away for a
// tenth of the run.
func (s Style) inMatch(seats []string, ticks int64) Style {
	s.Sources, s.Join = seats, true
	s.LeaveAt, s.ReturnAt = ticks*6/10, ticks*7/10
	return s
}

// presence returns the joins and leaves that a room would add to w's next step.
func (p *Player) presence(w *kernel.World) (commands []kernel.Command) {
	style := p.style
	if !style.Join {
		return nil
	}
	announce := func(commandType, source string) {
		commands = append(commands, kernel.Command{Source: source, Seq: p.next[source], Tick: w.Tick(), Type: commandType, Payload: value.Null()})
		p.next[source]++
	}
	last := len(style.Sources) - 1
	switch tick := w.Tick(); {
	case tick == 0:
		for _, source := range style.Sources {
			announce(kernel.Join, source)
		}
	case last == 0 || style.LeaveAt == 0 || style.LeaveAt >= style.ReturnAt:
	case tick == style.LeaveAt:
		announce(kernel.Leave, style.Sources[last])
		p.present = style.Sources[:last]
	case tick == style.ReturnAt:
		announce(kernel.Join, style.Sources[last])
		p.present = style.Sources
	}
	return commands
}

// roomCouldSend reports whether, in a log that is in order, a player joins only
// when absent, and does anything else only when present.
func roomCouldSend(log []kernel.Command) bool {
	present := map[string]bool{}
	for _, c := range log {
		if present[c.Source] == (c.Type == kernel.Join) {
			return false
		}
		present[c.Source] = c.Type != kernel.Leave
	}
	return true
}
