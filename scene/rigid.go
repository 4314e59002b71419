package scene

import (
	"errors"

	d "github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// rigidComponents are checked and hashed, although no engine here moves them.
var rigidComponents = []kernel.Component{
	colliderScale.If,
	shaped("rigidbody", rigidbody),
	shaped("joint", joint),
	shaped("force", force),
	shaped("impulse", impulse),
	shaped("setVelocity", setVelocity),
	shaped("velocity", velocity),
}

func shaped(name string, s *d.Shape) kernel.Component {
	return kernel.DefineJSON(name, s.Check).WithSchema(s.Schema())
}

var colliderScale = kernel.EntityRule{
	If:    kernel.DefineJSON("collider3d", checkCollider3d).WithSchema(collider3d.Schema()),
	Check: checkColliderScale,
}

var (
	vec3   = d.Vector(3)
	bits16 = d.Integer(0, 65535)
)

var solidShape = d.Union("type",
	d.Case("ball", d.Required("radius", d.Positive)),
	d.Case("cuboid", d.Required("hx", d.Positive), d.Required("hy", d.Positive), d.Required("hz", d.Positive)),
	d.Case("capsule", d.Required("halfHeight", d.NonNegative), d.Required("radius", d.Positive)),
	d.Case("convexHull", d.Required("points", d.List(d.Num, 12))),
	d.Case("trimesh", d.Required("vertices", d.List(d.Num, 9)), d.Required("indices", d.List(d.Nat, 3))),
	d.Case("heightfield", d.Required("ref", d.Str)),
)

var collider3d = d.Object(
	d.Required("shape", solidShape),
	d.Optional("offset", vec3),
	d.Optional("rotOffset", d.Vector(4)),
	d.Optional("layer", bits16),
	d.Optional("mask", bits16),
	d.Optional("sensor", d.Bool),
	d.Optional("events", d.Bool),
	d.Optional("restitution", d.NonNegative),
	d.Optional("friction", d.NonNegative),
	d.Optional("density", d.Positive),
)

func checkCollider3d(data value.Value) error {
	if data.Get("shape").Get("type").Text() == "asset" {
		return value.Within(errors.New(`"asset" shapes are not supported; give a convexHull or a trimesh`), "shape", "type")
	}
	return collider3d.Check(data)
}

var rigidbody = d.Object(
	d.Required("body", d.Enum("dynamic", "fixed", "kinematicPosition")),
	d.Optional("gravityScale", d.Num),
	d.Optional("linearDamping", d.NonNegative),
	d.Optional("angularDamping", d.NonNegative),
	d.Optional("ccd", d.Bool),
	d.Optional("lockRot", d.Bool),
)

var joint = d.Object(
	d.Required("type", d.Enum("fixed", "revolute", "spherical", "prismatic")),
	d.Required("other", d.Str),
	d.Required("anchor1", vec3),
	d.Required("anchor2", vec3),
	d.Optional("axis", vec3),
	d.Optional("limits", d.Vector(2)),
	d.Optional("motor", d.Object(d.Required("targetVel", d.Num), d.Required("maxForce", d.Positive))),
)

var (
	force       = d.Object(d.Optional("linear", vec3), d.Optional("torque", vec3))
	impulse     = d.Object(d.Optional("v", vec3), d.Optional("torque", vec3))
	setVelocity = d.Object(d.Optional("linear", vec3), d.Optional("angular", vec3))
	velocity    = d.Object(d.Required("linear", vec3), d.Required("angular", vec3))
)

func checkColliderScale(components value.Value) error {
	scale := components.Get("transform").Get("scale")
	if x := scale.At(0).Float(); !scale.Defined() || x > 0 && x == scale.At(1).Float() && x == scale.At(2).Float() {
		return nil
	}
	return value.Within(value.Mismatch("three equal numbers above 0, as there is a collider3d", scale), "transform", "scale")
}
