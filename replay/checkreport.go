package replay

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// shownCommands is how many wrong commands of each sort a report prints.
const shownCommands = 4

func (m *misprediction) json() value.Value {
	if m == nil {
		return value.Value{}
	}
	return value.Object(
		value.M("kind", value.String(m.kind)), value.M("player", optionalText(m.player)),
		value.M("firstTick", value.Int(m.firstTick)), value.M("lastTick", value.Int(m.lastTick)), value.M("faulted", optionalFlag(m.faulted)),
		value.M("missing", list(m.missing, kernel.Command.JSON)), value.M("extra", list(m.extra, kernel.Command.JSON)))
}

// describeCheck adds what only the report of a check has.
func (r *Report) describeCheck(p *page) {
	if r.guess != nil {
		r.guess.describe(p)
	}
	c := r.Coverage
	if c == nil {
		return
	}
	if c.Rejected > 0 {
		p.line("  commands: %d run, %d rejected; mispredictions corrected: %d", c.Commands, c.Rejected, c.Mispredictions)
	} else if c.Commands > 0 || c.Mispredictions > 0 {
		p.line("  commands: %d run; mispredictions corrected: %d", c.Commands, c.Mispredictions)
	}
	if len(c.IdleHandlers) > 0 {
		p.line("  handlers that never ran:")
	}
	for _, h := range c.IdleHandlers {
		p.line("    %v", h)
	}
}

func (m *misprediction) describe(p *page) {
	var how string
	switch {
	case m.kind == guessEarly:
		how = "by a player whose commands reach the room a tick late"
	case m.kind == guessLost:
		how = "by a player whose commands are lost with the connection"
	case m.player == "":
		how = "by a player who gives no commands"
	default:
		how = fmt.Sprintf("by player %q, who has not heard from the others", m.player)
	}
	p.line("  mispredicted: ticks %d to %d, %s", m.firstTick, m.lastTick, how)
	describeCommands(p, "without", m.missing)
	describeCommands(p, "with", m.extra)
	if m.faulted {
		p.line("    tick %d faulted then, and was rolled back too", m.lastTick)
	}
}

func describeCommands(p *page, label string, commands []kernel.Command) {
	for _, c := range commands[:min(len(commands), shownCommands)] {
		p.line("    %-7s  tick %d  %s  %s %s", label, c.Tick, c.Source, c.Type, c.Payload.Brief())
	}
	if more := len(commands) - shownCommands; more > 0 {
		p.line("    %-7s  %d more", label, more)
	}
}
