package scene

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

func hasRigidBodies(doc *source) bool { return engine(doc) == "rigid" || engine(doc) == "rapier" }

func rigidPlugin(settings value.Value) kernel.Plugin {
	var opts rigid.Options
	if g := settings.Get("gravity"); g.Defined() {
		opts.Gravity = kernel.Some(dmath.Vec3{g.At(0).Float(), g.At(1).Float(), g.At(2).Float()})
	}
	return rigid.Plugin(opts)
}

// checkBodies flags what would stop the rigid engine's first step, or the step after
// a prefab is spawned. It tries them in worlds that never run.
func (c *cast) checkBodies(doc *source, v *vocabulary, terrain []kernel.Plugin) {
	try := func(fill func(w *kernel.World) error, place ...string) {
		config := kernel.Config{Limits: v.config.Limits}
		w, err := kernel.New(config, slices.Concat(v.builtIn, v.installed[len(v.builtIn):], []kernel.Plugin{v.plugin()}, terrain)...)
		if err != nil {
			doc.flag(err, "physics")
		} else if fill(w) == nil { // otherwise building the scene says why
			doc.flag(rigid.Check(w), place...)
		}
	}
	if try(c.spawn, "entities"); len(doc.issues) > 0 {
		return // one mistake in a prefab is one issue
	}
	for _, name := range c.names {
		components := c.prefabs[name].components
		if collider := components.Get(rigid.Colliders.Name()); collider.Defined() {
			place := value.Object(value.M("pos", value.Numbers(0, 0, 0)), value.M("scale", components.Get("transform").Get("scale")))
			try(func(w *kernel.World) error {
				_, err := w.SpawnJSON(w.ID(name), value.Object(value.M("transform", place), value.M(rigid.Colliders.Name(), collider)))
				return err
			}, "prefabs", name)
		}
	}
}
