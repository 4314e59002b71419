package road

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

// State is all that a car remembers.
type State struct {
	Speed      float64    `json:"speed"` // along its nose
	Steer      float64    `json:"steer"` // where the steering has got to, -1 to 1
	SteerAngle float64    `json:"steerAngle"`
	RPM        float64    `json:"rpm"`
	Gear       int32      `json:"gear"`
	Shift      float64    `json:"shift"`  // seconds until the gear takes hold
	Clutch     float64    `json:"clutch"` // 0 is open
	Accel      float64    `json:"accel"`  // from the tyres, along its nose
	Linear     dmath.Vec3 `json:"linear"`
	Angular    dmath.Vec3 `json:"angular"`
	Force      dmath.Vec3 `json:"force"`
	Torque     dmath.Vec3 `json:"torque"`
	Wheels     [4]Wheel   `json:"wheels"`
}

// A Wheel is the state of one wheel. It has no name of its own, so that package
// vehicle can declare the same type.
type Wheel = struct {
	Speed       float64 `json:"speed"` // of the tread
	Load        float64 `json:"load"`
	Compression float64 `json:"compression"`
	Skid        float64 `json:"skid"`  // how fast it slides, once past its grip
	Along       float64 `json:"along"` // how far the tread is stretched
	Across      float64 `json:"across"`
}

// Input is what the driver asks for, each within its range.
type Input struct {
	Steer, Throttle, Brake, Handbrake float64
	Gear                              int32
	Manual                            bool
}

// A Body is the chassis at the start of a tick, along the world's axes.
type Body struct {
	Axes            geom.Mat // its left, up and forward
	Linear, Angular geom.Vec
	InvInertia      geom.Mat
	Offset          geom.Vec // from its centre of mass to the one that the Spec assumes
	Gravity         geom.Vec
}

// A Contact is the ground under a wheel.
type Contact struct {
	Touching         bool
	Distance         float64 // down the wheel's ray
	Normal, Velocity geom.Vec
	Grip, Rolling    float64
	Force            geom.Vec // Step's answer: what the ground puts on the wheel
}

// Axes returns a rotation's left, up and forward.
func Axes(rot geom.Quat) geom.Mat {
	m := rot.Mat()
	return geom.Mat{X: m.Apply(geom.V(1, 0, 0)), Y: m.Apply(geom.V(0, 1, 0)), Z: m.Apply(geom.V(0, 0, 1))}
}

// Coasting returns the state of a car that coasts along its nose, in a gear that suits.
func (c *Car) Coasting(speed float64) State {
	s := State{Speed: speed, Gear: 1}
	for int(s.Gear) < len(c.Gears) && float64(speed*c.gearing(s.Gear)) > float64(shiftUp*c.redline) {
		s.Gear++
	}
	s.RPM = dmath.Clamp(float64(speed*c.gearing(s.Gear)), c.idle, c.redline)
	for i := range c.Wheels {
		s.Wheels[i].Speed = speed
	}
	return s
}
