package scripting

import (
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/molen-sim/molen/internal/state/outline"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/value"
)

// digestOf takes the config as text, since a script sees the order of its
// members and the sign of a zero.
func digestOf(s Script, code *source.File) string {
	parts := []value.Value{value.String(code.Written), value.String(s.Config.String()), value.Bool(s.Checkpoint)}
	for _, i := range code.Imports { // not its name, which depends on where the project is
		parts = append(parts, value.String(i.Text))
	}
	return value.Digest(value.Array(parts...))
}

func (s *compiledScript) part() string {
	if s.isSetup {
		return "the setup module"
	}
	return fmt.Sprintf("script %q", s.ID)
}

func (p *Program) identify(w *kernel.World) {
	for _, s := range p.scripts {
		s.identify(w)
	}
}

func (s *compiledScript) identify(w *kernel.World) {
	if portOf(w, s.ID) != nil { // its source is not run
		w.Identify(s.part(), value.Digest(value.Array(value.String(s.Config.String()), value.Bool(s.Checkpoint))))
		tooling.Of(w).Detail(s.part(), func() value.Value {
			return value.Object(value.M("its code", value.String("Go")),
				value.M("config", outline.Of(s.Config)), value.M("checkpoint", value.Bool(s.Checkpoint)))
		})
		return
	}
	w.Identify(s.part(), s.digest)
	tooling.Of(w).Detail(s.part(), sync.OnceValue(s.details))
}

// details has an entry for each thing that digestOf reads.
func (s *compiledScript) details() value.Value {
	members := []value.Member{
		value.M("its code", outline.Text(s.code.Written)),
		value.M("config", outline.Of(s.Config)),
		value.M("checkpoint", value.Bool(s.Checkpoint)),
	}
	// Files are named from the script's folder, which is the same wherever the project is.
	names := map[string]string{}
	for _, i := range s.code.Imports {
		if names[i.File] != "" {
			continue
		}
		folder, base := path.Dir(i.Relative), i.File[strings.LastIndexAny(i.File, `/\`)+1:]
		if strings.HasPrefix(base, "index.") && !strings.HasPrefix(path.Base(i.Relative), "index") {
			folder = i.Relative
		}
		names[i.File] = path.Join(path.Dir(names[i.From]), folder, base)
		members = append(members, value.M("the file "+names[i.File], outline.Text(i.Text)))
	}
	return value.Object(members...)
}

// unsaved names the scripts whose variables are not saved.
func (p *Program) unsaved() (parts []string) {
	for _, s := range p.scripts {
		if !s.Checkpoint {
			parts = append(parts, s.part())
		}
	}
	return parts
}
