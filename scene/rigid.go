package scene

import (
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
