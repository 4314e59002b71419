package scene

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

// A trial is a plugin's check of a filled world, and the components that it judges.
type trial struct {
	check      func(*kernel.World) error
	components []string
}

func trials(doc *source, v *vocabulary) (all []trial) {
	if hasRigidBodies(doc) {
		all = append(all, trial{rigid.Check, []string{rigid.Colliders.Name()}})
	}
	if slices.ContainsFunc(v.installed, func(p kernel.Plugin) bool { return slices.Contains(p.Components, kernel.Component(vehicle.Cars)) }) {
		all = append(all, trial{vehicle.Check, []string{vehicle.Cars.Name(), vehicle.Planes.Name()}})
	}
	return all
}

// checkPhysics flags what would stop bodies or vehicles in the first step, or in the
// step after a prefab is spawned. It tries them in worlds that never run.
func (c *cast) checkPhysics(doc *source, v *vocabulary, terrain []kernel.Plugin) {
	for _, t := range trials(doc, v) {
		try := func(fill func(w *kernel.World) error, place ...string) {
			config := kernel.Config{Limits: v.config.Limits}
			w, err := kernel.New(config, slices.Concat(v.builtIn, v.installed[len(v.builtIn):], []kernel.Plugin{v.plugin()}, terrain)...)
			if err != nil {
				doc.flag(err, "physics")
			} else if fill(w) == nil { // otherwise building the scene says why
				doc.flag(t.check(w), place...)
			}
		}
		if try(c.spawn, "entities"); len(doc.issues) > 0 {
			return // one mistake in a prefab is one issue
		}
		for _, name := range c.names {
			components := c.prefabs[name].components
			place := value.Object(value.M("pos", value.Numbers(0, 0, 0)), value.M("scale", components.Get("transform").Get("scale")))
			for _, judged := range t.components {
				if component := components.Get(judged); component.Defined() {
					try(func(w *kernel.World) error {
						_, err := w.SpawnJSON(w.ID(name), value.Object(value.M("transform", place), value.M(judged, component)))
						return err
					}, "prefabs", name)
				}
			}
		}
	}
}
