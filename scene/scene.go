package scene

import (
	"io"

	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// Options say how to load a scene. The zero Options are valid.
type Options struct {
	// Project is the path of a project.json. If it is empty, the nearest one in
	// the scene's folder or above it counts.
	Project string
	// Overlays are the paths of partial scenes, to merge over the scene in order.
	// One that ends in .mjs, .js or .ts is a setup module, and replaces the project's.
	Overlays []string
	// Packs are the paths of archives or source folders, to open after the project's own packs.
	Packs []string
	// AllowContentDrift lets a save, a fixture or a recording load that was made with other packs.
	AllowContentDrift bool
	// Plugins are those that a scene may name in "uses", besides molen's own.
	// One that has the name of one of those replaces it.
	Plugins []kernel.Plugin
	// TypeScript is needed for scripts that end in .ts.
	TypeScript scripting.Transpiler
	// Interpret is [scripting.Options].Interpret. It is no part of a world's identity.
	Interpret bool
	// Bare selects the hashes of Molen JS's library over those of its command
	// line, which fixtures hold.
	Bare bool
	// Limits bound every world of the scene.
	Limits Limits
	// Threads is [kernel.Config].Threads, for the plugins that the scene uses.
	Threads int

	// Warn is told of what is valid but probably a mistake, in the documents or in
	// a world built from them. It is called by one goroutine at a time.
	Warn func(message string)
	// Audit is [kernel.Config].Audit, for every world of the scene.
	Audit *kernel.Audit
	// Interrupt is [kernel.Config].Interrupt, for every world of the scene.
	Interrupt func() error
	// Console takes what scripts log, in every world of the scene.
	Console io.Writer
	// Display turns a path in the file system into the one that messages show.
	Display func(path string) string
	// OnFile is told of each file that the scene depends on, before it is read and
	// whether or not it exists, so that even a failed load tells what to watch.
	OnFile func(path string)
	// OnFallback is told of each script that cannot be compiled, and so is interpreted.
	OnFallback func(scripting.Fallback)
}

// Limits bound a runaway world by counting. Zero means the default.
type Limits struct {
	Kernel  kernel.Limits
	Scripts scripting.Limits
}

// A Scene is a checked recipe for a world. Goroutines may share it.
type Scene struct {
	name, engine string
	files        []string
	overlays     []string // relative to the scene
	config       kernel.Config
	plugins      []kernel.Plugin
	view         view
	scripts      reloadable
	project      *Project
	packs        []packMount // with only the files that were used
	artHolder
}

// Name returns the scene's name.
func (s *Scene) Name() string { return s.name }

// Seed returns the seed of a world whose match has none.
func (s *Scene) Seed() value.Value { return value.Merge(value.Int(0), s.config.Seed) }

// PhysicsEngine returns the scene's physics.engine, or "none".
func (s *Scene) PhysicsEngine() string { return s.engine }

// Build returns a new world before its tick 0, with the entities spawned and
// the scripts loaded. A match with no seed has the scene's own.
func (s *Scene) Build(match kernel.Match) (*kernel.World, error) {
	config := s.config
	config.Match = match
	w, err := s.build(config)
	if err == nil {
		kernel.Provide(w, playback.SceneNotes{JSON: s.Notes()})
	}
	return w, err
}
