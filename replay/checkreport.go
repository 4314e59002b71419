package replay

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Coverage says how much of a game a check that found no difference has run.
type Coverage struct {
	Commands       int // that ran, not counting joins and leaves
	Rejected       int // commands that did not
	Mispredictions int // times that ticks were run with wrong commands, and rolled back
	// IdleHandlers never ran, so nothing is known of the state that they keep.
	IdleHandlers []Handler

	ran []Handler
}

// CoverageOf says which handlers have run in a world since it was built. It counts
// no commands.
func CoverageOf(w *kernel.World) *Coverage {
	c := &Coverage{}
	ran, idle := tooling.Of(w).Handlers()
	for _, h := range ran {
		c.ran = append(c.ran, Handler(h))
	}
	for _, h := range idle {
		c.IdleHandlers = append(c.IdleHandlers, Handler(h))
	}
	return c
}

// Add counts another run too. A handler stays idle only if it ran in neither.
func (c *Coverage) Add(other *Coverage) {
	c.Commands += other.Commands
	c.Rejected += other.Rejected
	c.Mispredictions += other.Mispredictions
	c.ran = union(c.ran, other.ran)
	c.IdleHandlers = slices.DeleteFunc(union(c.IdleHandlers, other.IdleHandlers), func(h Handler) bool { return slices.Contains(c.ran, h) })
}

func union(a, b []Handler) []Handler {
	for _, h := range b {
		if !slices.Contains(a, h) {
			a = append(a, h)
		}
	}
	return a
}

// A Handler is what one script or plugin does on one type of command or event.
// Of Go code only the handlers of commands are known.
type Handler struct {
	Script, Plugin string // both are "" for Go code outside any plugin's Setup
	Command, Event string // one is set
}

func (h Handler) String() string {
	owner := "Go code"
	if h.Script != "" {
		owner = fmt.Sprintf("script %q", h.Script)
	} else if h.Plugin != "" {
		owner = fmt.Sprintf("plugin %q", h.Plugin)
	}
	if h.Command != "" {
		return fmt.Sprintf("%s, on command %q", owner, h.Command)
	}
	return fmt.Sprintf("%s, on event %q", owner, h.Event)
}

func (h Handler) json() value.Value {
	return value.Object(value.M("script", optionalText(h.Script)), value.M("plugin", optionalText(h.Plugin)),
		value.M("command", optionalText(h.Command)), value.M("event", optionalText(h.Event)))
}

func (c *Coverage) json() value.Value {
	if c == nil {
		return value.Value{}
	}
	return value.Object(
		value.M("commands", value.Int(c.Commands)), value.M("rejected", value.Int(c.Rejected)),
		value.M("mispredictions", value.Int(c.Mispredictions)),
		value.M("idleHandlers", value.ArrayOf(len(c.IdleHandlers), func(i int) value.Value { return c.IdleHandlers[i].json() })))
}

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
func (r *Report) describeCheck(p *printer) {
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

func (m *misprediction) describe(p *printer) {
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

func describeCommands(p *printer, label string, commands []kernel.Command) {
	for _, c := range commands[:min(len(commands), shownCommands)] {
		p.line("    %-7s  tick %d  %s  %s %s", label, c.Tick, c.Source, c.Type, c.Payload.Brief())
	}
	if more := len(commands) - shownCommands; more > 0 {
		p.line("    %-7s  %d more", label, more)
	}
}
