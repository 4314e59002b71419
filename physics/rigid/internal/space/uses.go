package space

import "github.com/molen-sim/molen/physics/rigid/internal/solver"

// uses says what some body or collider has ever asked for. It only saves looking for
// what is not there, so no result depends on it, and a removal does not clear it.
type uses struct{ sensors, elastic, rolling, gyroscopes bool }

func (u *uses) noteBody(def *BodyDef) { u.gyroscopes = u.gyroscopes || def.Gyroscopic }

func (u *uses) noteCollider(def *ColliderDef) {
	u.sensors = u.sensors || def.Sensor
	u.elastic = u.elastic || def.Restitution > solver.Elastic
	u.rolling = u.rolling || def.RollingResistance > 0
}
