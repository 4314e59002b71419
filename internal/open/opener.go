package open

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// An Opener opens the arguments of one command. Once its fields are set, goroutines
// may share it.
type Opener struct {
	Plugins   []kernel.Plugin
	Config    kernel.Config // of the world that the plugins make with no scene
	Warn      func(message string)
	Console   io.Writer    // takes what scripts log
	Interrupt func() error // stops the tick that any of the worlds is in

	// The flags of the same names. Overlays are those of --with and --setup.
	Project, Scene, Bundles, Commands, From string
	Overlays                                []string
	Seed                                    value.Value
	Strict, Interpret, AllowContentDrift    bool

	SeedFlag string // what the command calls --seed, if it has another name

	OnInput    func(file string)        // is told of each file that a scene reads; may be nil
	OnFallback func(scripting.Fallback) // is told of each script that cannot be compiled; may be nil
	Cache      *corpus.Cache[Game]      // nil unless fixtures share their scenes
	Confined   bool                     // no file is read through a link that leaves the project

	Untrusted  bool // a recording may not choose its own overlays, or bring its own game
	IgnoreHeld bool // the game must be one on disk, and not one that a recording holds
	// Nearest gives a run that names no game, even a recording, the program's plugins, or
	// else the working folder's scene, with or without a project.
	Nearest bool

	mutex  sync.Mutex
	audits map[string]*kernel.Audit // by the scene's file; "" for the program's own game
}

// A Misuse is an error in the command line, and not in the files that it names.
type Misuse struct{ error }

// Misusef formats a [Misuse].
func Misusef(format string, args ...any) error { return Misuse{fmt.Errorf(format, args...)} }

// seeded gives --seed to a match that has none.
func (o *Opener) seeded(match kernel.Match) kernel.Match {
	match.Seed = value.Merge(o.Seed, match.Seed)
	return match
}

// checkSeed refuses a --seed other than the one that a saved run already has.
func (o *Opener) checkSeed(saved value.Value, what string) error {
	if o.Seed.Defined() && !value.Equal(o.Seed, saved) {
		return fmt.Errorf("--seed is %s, but %s has the seed %s", o.Seed.Brief(), what, saved.Brief())
	}
	return nil
}

// Audit returns the audit that all worlds of a scene share, or nil without --strict.
func (o *Opener) Audit(sceneFile string) *kernel.Audit {
	if !o.Strict {
		return nil
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.audits == nil {
		o.audits = map[string]*kernel.Audit{}
	}
	if o.audits[sceneFile] == nil {
		o.audits[sceneFile] = &kernel.Audit{}
	}
	return o.audits[sceneFile]
}

// WarnOfAudits warns of what the audits found. No world may be running.
func (o *Opener) WarnOfAudits() {
	for _, file := range slices.Sorted(maps.Keys(o.audits)) {
		for _, found := range o.audits[file].Slips() {
			if file != "" {
				found = file + ": " + found
			}
			o.Warn(found)
		}
	}
}

// ForgetAudits makes the scenes that are loaded from now on start new audits.
func (o *Opener) ForgetAudits() { clear(o.audits) }
