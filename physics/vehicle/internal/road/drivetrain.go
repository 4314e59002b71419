package road

import "math"

const (
	engineBraking = 0.15 // of the peak torque, at the redline
	clutchTorque  = 1.6  // of the peak torque
	clutchTime    = 0.08
	// The clutch bites between these parts of the way from idle to the redline, so
	// the engine cannot stall and the car does not creep.
	biteFrom, biteTo = 0.02, 0.3
	revMatching      = 4 // redlines a second, during a shift
)

// engineTorque is what the engine gives, less its own drag.
func (c *Car) engineTorque(rpm, throttle float64) float64 {
	i := 1
	for i < len(c.Torque)-1 && c.Torque[i][0] < rpm {
		i++
	}
	a, b := &c.Torque[i-1], &c.Torque[i]
	full := a[1] + float64((b[1]-a[1])*float64((rpm-a[0])/(b[0]-a[0])))
	drag := float64(float64(engineBraking*c.peakTorque) * float64(rpm/c.redline))
	return float64(throttle*(full+drag)) - drag
}

// drive turns the engine for a sub-step, and returns the force at the driven treads.
// The clutch is solved together with the tyres, which are too stiff to take in turn.
func (c *Car) drive(s *State, in *Input, tyres []tyre, h float64) float64 {
	var speed, give float64 // of the driven wheels together, and its change for each newton
	for i := range tyres {
		t, share := &tyres[i], c.corners[i].drive
		speed += float64(share * t.spin())
		give += float64(square(share) * t.give)
	}
	gearing := c.gearing(s.Gear)
	s.RPM = min(max(s.RPM, c.idle), c.redline)
	if s.Shift > 0 {
		if s.Shift -= h; s.Shift < 1e-9 {
			s.Shift = 0
		}
		s.Clutch, s.RPM = 0, max(c.idle, toward(s.RPM, min(float64(speed*gearing), c.redline), float64(float64(revMatching*c.redline)*h)))
		return 0
	}
	bite := float64((float64((s.RPM-c.idle)/(c.redline-c.idle)) - biteFrom) / (biteTo - biteFrom))
	if s.Gear == 0 || in.Handbrake > 0.5 && c.FrontDrive < 1 {
		bite = 0
	}
	s.Clutch = max(0, min(bite, 1, s.Clutch+float64(h/clutchTime)))

	lever := float64(gearing * radsPerRPM) // newtons for each newton metre
	most := float64(float64(s.Clutch*math.Abs(lever)) * float64(clutchTorque*c.peakTorque))
	if c.TractionControl {
		most = min(most, c.traction(tyres))
	}
	revs := float64(h / float64(c.EngineInertia*radsPerRPM)) // rpm for each newton metre
	s.RPM += float64(c.engineTorque(s.RPM, in.Throttle) * revs)
	force := 0.0
	if most > 0 {
		slowing, pull := float64(revs/lever), float64(gearing*give)
		force = within(float64((s.RPM-float64(speed*gearing))/(slowing+pull)), most)
		if s.RPM -= float64(force * slowing); s.RPM > c.redline {
			force = within(float64((c.redline-float64(speed*gearing))/pull), most)
		}
		// Traction control closes the throttle, where the clutch alone would let the engine race.
		if held := max(float64(speed*gearing), c.idle+float64(0.5*(c.redline-c.idle))); c.TractionControl && s.RPM > held+float64(force*pull) && s.Clutch == 1 {
			s.RPM = toward(s.RPM, held+float64(force*pull), float64(float64(c.peakTorque+c.peakTorque)*revs))
		}
	}
	s.RPM = min(max(s.RPM, c.idle), c.redline)
	return force
}

// traction is the most drive that the tyres can take. An open differential is held
// to its weakest wheel.
func (c *Car) traction(tyres []tyre) float64 {
	weakest, all := math.MaxFloat64, 0.0
	for i := range tyres {
		if share := c.corners[i].drive; share > 0 {
			weakest, all = min(weakest, float64(tyres[i].spare/share)), all+tyres[i].spare
		}
	}
	weakest = min(weakest, all)
	return weakest + float64(float64(0.5*c.DiffLock)*(all-weakest))
}

// share divides the drive among the wheels, through the differentials.
func (c *Car) share(force float64, tyres []tyre) {
	for i := range tyres {
		tyres[i].push += float64(force * c.corners[i].drive)
	}
	front, rear := tyres[:len(tyres)/2], tyres[len(tyres)/2:]
	if c.FrontDrive > 0 && c.FrontDrive < 1 {
		differential(front, rear, c.CenterLock, force)
	}
	if len(tyres) == 4 && c.FrontDrive > 0 {
		differential(front[:1], front[1:], c.DiffLock, float64(force*c.FrontDrive))
	}
	if len(tyres) == 4 && c.FrontDrive < 1 {
		differential(rear[:1], rear[1:], c.DiffLock, float64(force*(1-c.FrontDrive)))
	}
}

// differential moves force from the faster of two equal sets of wheels to the
// slower: up to the part lock of one side's, or at a lock of 1 all that it takes.
func differential(a, b []tyre, lock, force float64) {
	var gap, give float64
	for i := range a {
		gap += a[i].spin() - b[i].spin()
		give += a[i].give + b[i].give
	}
	moved := float64(gap / give)
	if lock < 1 {
		moved = within(moved, float64(float64(lock*math.Abs(force))/float64(2*len(a))))
	}
	for i := range a {
		a[i].push -= moved
		b[i].push += moved
	}
}
