package road

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

const (
	shiftUp, shiftDown = 0.93, 0.75 // of the redline: in this gear, and in the one below
	walkingPace        = 1
	steerMargin        = 0.035 // the slip that assisted steering allows past the grip's own turn
	freeSlide          = 0.1   // the rear's slip from which the assist steers into a slide
)

// gearing is the engine's rpm for each metre a second at the tread.
func (c *Car) gearing(gear int32) float64 {
	ratio := 0.0
	if gear < 0 {
		ratio = -c.Reverse
	} else if gear > 0 {
		ratio = c.Gears[gear-1]
	}
	return float64(float64(ratio*c.FinalDrive) / float64(c.WheelRadius*radsPerRPM))
}

// selectGear starts any shift that is due. It leaves in the input a throttle of 0
// or more, since one against the car's way is a brake.
func (c *Car) selectGear(s *State, in *Input) {
	top := int32(len(c.Gears))
	s.Gear = min(max(s.Gear, -1), top)
	want := min(max(in.Gear, -1), top)
	if !in.Manual {
		want = c.automatic(s, in.Throttle)
	}
	if want != s.Gear {
		s.Gear, s.Shift = want, c.ShiftTime
	}
	if s.Gear < 0 && !in.Manual {
		in.Throttle = -in.Throttle
	}
	if in.Throttle < 0 {
		in.Brake, in.Throttle = max(in.Brake, -in.Throttle), 0
	}
}

func (c *Car) automatic(s *State, throttle float64) int32 {
	switch {
	case throttle < 0 && s.Speed < walkingPace:
		return -1
	case s.Gear == 0, s.Gear < 0 && throttle > 0 && s.Speed > -walkingPace:
		return 1
	case s.Gear < 0 || s.Shift > 0:
		return s.Gear
	// By the car's speed and not the wheels', so that wheelspin shifts nothing.
	case int(s.Gear) < len(c.Gears) && float64(s.Speed*c.gearing(s.Gear)) > float64(shiftUp*c.redline):
		return s.Gear + 1
	case s.Gear > 1 && float64(s.Speed*c.gearing(s.Gear-1)) < float64(shiftDown*c.redline):
		return s.Gear - 1
	}
	return s.Gear
}

// steer returns the tangent of the front wheels' angle, to the right.
func (c *Car) steer(s *State, in *Input, b *Body, grip, dt float64) float64 {
	step := float64(dt / max(c.SteerTime, dt))
	if float64(s.Steer*(in.Steer-s.Steer)) < 0 {
		step += step // it centres faster than it turns
	}
	s.Steer = within(toward(s.Steer, in.Steer, step), 1)
	lock, catch := c.tanLock, 0.0
	if c.SteerAssist && s.Speed > walkingPace {
		// Full input asks for the tightest turn that the tyres can hold.
		most := float64(float64(c.Grip*grip) * (c.Gravity + float64(float64(c.Downforce*square(s.Speed))/c.Mass)))
		lock = min(lock, float64(float64(c.Wheelbase*most)/square(s.Speed))+steerMargin)
		rear := b.Linear.Dot(b.Axes.X) + float64(b.Angular.Dot(b.Axes.Y)*c.corners[c.Wheels-1].mount.Z)
		slip := float64(-rear / max(math.Abs(s.Speed), 5))
		catch = float64((slip - within(slip, freeSlide)) * (1 - in.Handbrake))
	}
	tan := within(float64(s.Steer*lock)+catch, c.tanLock)
	s.SteerAngle = dmath.Atan(tan)
	return tan
}
