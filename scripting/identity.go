package scripting

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// digestOf takes the config as text, since a script sees the order of its
// members and the sign of a zero.
func digestOf(s Script, code *source) string {
	parts := []value.Value{value.String(code.written), value.String(s.Config.String()), value.Bool(s.Checkpoint)}
	for _, i := range code.imports { // not its name, which depends on where the project is
		parts = append(parts, value.String(i.source))
	}
	return value.Digest(value.Array(parts...))
}

func (s *compiledScript) part() string { return fmt.Sprintf("script %q", s.ID) }

func (p *Program) identify(w *kernel.World) {
	for _, s := range p.scripts {
		w.Identify(s.part(), s.digest)
	}
}

// unsaved names the scripts that may keep state in variables.
func (p *Program) unsaved() (parts []string) {
	for _, s := range p.scripts {
		if !s.Checkpoint {
			parts = append(parts, s.part())
		}
	}
	return parts
}
