package kernel

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// A Transform places an entity. Y is up and +Z is forward.
type Transform struct {
	Pos      dmath.Vec3      `json:"pos"`
	Rot      Opt[dmath.Quat] `json:"rot"` // a spawn fills it in
	Scale    Opt[dmath.Vec3] `json:"scale"`
	Teleport Opt[bool]       `json:"teleport"` // tells a renderer not to interpolate
}

// Transforms is the component "transform", which every world has.
var Transforms = Define[Transform]("transform")

// Rotation returns Rot, or the identity.
func (t Transform) Rotation() dmath.Quat { return t.Rot.Or(dmath.Identity()) }

func (t Transform) scaling() dmath.Vec3 { return t.Scale.Or(dmath.Vec3{1, 1, 1}) }

// ToWorld takes a point from the transform's own space to its parent's.
func (t Transform) ToWorld(local dmath.Vec3) dmath.Vec3 {
	return t.Pos.Add(t.Rotation().Rotate(local.Mul(t.scaling())))
}

// ToLocal is the inverse of [Transform.ToWorld].
func (t Transform) ToLocal(point dmath.Vec3) dmath.Vec3 {
	p, s := t.Rotation().Conj().Rotate(point.Sub(t.Pos)), t.scaling()
	return dmath.Vec3{float64(p[0] / s[0]), float64(p[1] / s[1]), float64(p[2] / s[2])}
}

// Compose returns the pose of a child whose transform relative to t is local.
// It has a scale only if one of the two has.
func (t Transform) Compose(local Transform) Transform {
	pose := Transform{Pos: t.ToWorld(local.Pos), Rot: Some(t.Rotation().Mul(local.Rotation()).Unit())}
	if t.Scale.Present() || local.Scale.Present() {
		pose.Scale = Some(t.scaling().Mul(local.scaling()))
	}
	return pose
}

var transformDefault = value.MustParse(`{"pos":[0,0,0],"rot":[0,0,0,1]}`)
