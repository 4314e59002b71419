package scripting

import (
	"fmt"
	"sync"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// fingerprint stands in for a probe on a program's plugin, which would run the
// game's scripts and not the engine's own.
var fingerprint = sync.OnceValue(func() string {
	digest, err := Probe().Fingerprint()
	if err != nil {
		return err.Error()
	}
	return digest
})

// digestOf takes the config as text, since a script sees the order of its
// members and the sign of a zero.
func digestOf(s Script, code *source) string {
	return value.Digest(value.Array(value.String(code.written), value.String(s.Config.String()), value.Bool(s.Checkpoint)))
}

func (s *compiledScript) part() string { return fmt.Sprintf("script %q", s.ID) }

func (p *Program) identify(w *kernel.World) {
	w.Identify(`plugin "scripts"`, fingerprint())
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
