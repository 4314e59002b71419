package rigid

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
	"github.com/molen-sim/molen/value"
)

// Options are the settings of a world's bodies. The zero Options are valid.
type Options struct {
	Gravity kernel.Opt[dmath.Vec3] // [0, -9.81, 0] if absent
	NoSleep bool                   // bodies at rest go on being simulated
}

// Plugin adds the system "rigid", and the components and verbs that go with it. It
// goes after the plugins of packages gameplay and physics.
func Plugin(opts Options) kernel.Plugin {
	p := Components()
	p.Name, p.Verbs, p.Probe = "rigid", verbs, probe()
	p.Components = slices.Concat(p.Components, walkerComponents, []kernel.Component{Motions})
	p.Setup = func(w *kernel.World) error { return setup(w, opts) }
	return p
}

func setup(w *kernel.World, opts Options) error {
	gravity := geom.VecOf(opts.Gravity.Or(dmath.Vec3{0, -9.81, 0}))
	if !dmath.IsFinite(gravity.Len()) {
		return errors.New("gravity must be finite")
	}
	e := newEngine(w, space.New(gravity, !opts.NoSleep))
	kernel.Provide(w, e)
	s := newSystem(e)
	return errors.Join(addDrawer(w), w.AddProvider(e.provider()),
		w.AddSystemAt(kernel.PhasePhysics, 0, "rigid", s.run), w.AddSystemAt(kernel.PhaseLate, 1, "rigid-riders", s.runLate))
}

// Gravity returns the gravity of a world's bodies, and false if it has no rigid engine.
func Gravity(w *kernel.World) (dmath.Vec3, bool) {
	e, ok := kernel.Lookup[*engine](w)
	if !ok {
		return dmath.Vec3{}, false
	}
	return e.space.Gravity().Array(), true
}

// A checkpoint is the space in a snapshot, with the changes that its picture lacks.
type checkpoint struct {
	space  space.Snapshot
	unread unread
}

// provider saves the contacts, and what each body was like after the last step.
func (e *engine) provider() kernel.Provider {
	return kernel.Provider{
		Name: "rigid", Unhashed: true, Save: e.space.Save, Checksum: e.space.Checksum,
		Load: func(saved value.Value) (func(), error) {
			commit, err := e.space.Load(saved, e.world.ID)
			return func() { commit(); e.unread.roster.Lost = true }, err
		},
		Copy: func(reuse any) any {
			c, _ := reuse.(*checkpoint)
			if c == nil {
				c = new(checkpoint)
			}
			e.takeChanges()
			e.space.CopyTo(&c.space)
			c.unread.copyFrom(&e.unread)
			return c
		},
		Restore: func(from any) {
			c := from.(*checkpoint)
			e.space.Restore(&c.space)
			e.takeChanges() // these are of the world that was left
			e.unread.copyFrom(&c.unread)
		},
	}
}
