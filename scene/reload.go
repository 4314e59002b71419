package scene

import (
	"cmp"
	"io"
	"slices"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

// reloadable is a scene's scripts, which are its last plugin.
type reloadable struct {
	program *scripting.Program // nil without scripts
	console io.Writer
}

// Reload gives a running world those scripts of s that differ from its own, as
// [scripting.Program.Reload] does. Load the scene again to get s. Nothing else
// of it, such as entities or prefabs, reaches the world.
func (s *Scene) Reload(w *kernel.World) error {
	return cmp.Or(s.scripts.program, &scripting.Program{}).Reload(w)
}

// build also provides the [tooling.Rebuilder] that a recording of hot reloads needs.
func (s *Scene) build(config kernel.Config) (*kernel.World, error) {
	w, err := kernel.New(config, s.plugins...)
	if err != nil || s.scripts.program == nil {
		return w, err
	}
	kernel.Provide[tooling.Rebuilder](w, func(messages []kernel.Message) (*kernel.World, error) {
		program, err := s.scripts.program.Before(messages)
		if err != nil {
			return nil, err
		}
		plugins := slices.Clone(s.plugins)
		plugins[len(plugins)-1] = program.Plugin(s.scripts.console)
		return kernel.New(config, plugins...)
	})
	return w, nil
}
