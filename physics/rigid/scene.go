package rigid

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/value"
)

// ForScenes becomes [Plugin] in a scene whose physics.engine is "rigid", and reads
// physics.gravity. Other scenes keep [Components] as data.
func ForScenes() kernel.Plugin {
	return kernel.Plugin{
		Settings:  `{"physics": {"properties": {"gravity": {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3}}}}`,
		Configure: configure,
	}
}

func configure(s kernel.Scene, p *kernel.Plugin) error {
	gravity, chosen := s.Get("physics").Get("gravity"), engines.IsRigid(s)
	engines.WarnOfBody(s, Bodies.Name(), chosen, `"physics": {"engine": "rigid"}`)
	if !chosen {
		if gravity.Defined() {
			s.Warn("physics.gravity has no effect: only rigid bodies read it")
		}
		s.Reserve(Components(), "")
		return nil
	}
	if engines.Chosen(s) == "rapier" {
		s.Warn(`the engine "rapier" is run by "rigid", so hashes will not match those of Molen JS`)
	}
	var opts Options
	if gravity.Defined() {
		opts.Gravity = kernel.Some(dmath.Vec3{gravity.At(0).Float(), gravity.At(1).Float(), gravity.At(2).Float()})
	}
	*p = Plugin(opts)
	addAssets(s, p)
	s.Check(Check, Colliders)
	warnOfIdleComponents(s)
	return nil
}

func warnOfIdleComponents(s kernel.Scene) {
	s.WarnIdle(kernel.IdleRule{Component: "collider3d", Lacks: "transform"}, kernel.IdleRule{Component: "rigidWalker", Lacks: "character"})
	bodyIsNot := func(kind string) func(value.Value) bool {
		return func(c value.Value) bool {
			return c.Get("rigidbody").Defined() && c.Get("rigidbody").Get("body").Text() != kind
		}
	}
	noCar := func(c value.Value) bool { return !c.Get("car").Defined() } // a car is given a body
	for _, push := range []string{"force", "impulse", "setVelocity"} {
		s.WarnIdle(
			kernel.IdleRule{Component: push, Lacks: "rigidbody", When: noCar},
			kernel.IdleRule{Component: push, When: bodyIsNot("dynamic"), Message: `does nothing, since its rigidbody is not "dynamic"`})
	}
	if !s.Get("physics").Get("character").Bool() { // those systems would walk it without a body
		s.WarnIdle(
			kernel.IdleRule{Component: "character", Lacks: "rigidbody", Message: "never walks, since it has no rigidbody"},
			kernel.IdleRule{Component: "character", Lacks: "collider3d", Message: "never walks, since it has no collider3d"},
			kernel.IdleRule{Component: "character", When: bodyIsNot("kinematicPosition"), Message: `never walks, since its rigidbody is not "kinematicPosition"`})
	}
}
