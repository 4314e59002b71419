package ambient

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
)

// closeCrossings notes those that a pedestrian is on, or a train is near.
func (l *life) closeCrossings() {
	if len(l.closed) == 0 {
		return
	}
	clear(l.closed)
	for i := range l.actors {
		a := &l.actors[i]
		switch {
		case a.lane == nil:
		case a.Kind == Train:
			l.closeNear(a, a.lane, 2)
			l.closeNear(a, a.lane.Opposite, 2)
		case a.Kind == Pedestrian:
			if a.S < 0 && a.in != nil && a.in.Crossing != nil {
				l.closed[a.in.Crossing.Index] = true
			}
			for _, g := range a.lane.Gates {
				l.closed[g.Index] = l.closed[g.Index] || a.S > max(g.From, 0) && a.S < g.To
			}
		}
	}
}

func (l *life) walk(a *actor, dt float64) {
	if a.State == Idle && l.spent(a.Agent) < dmath.Lerp(3, 18, a.draw(forDuration)) {
		return
	}
	speed := a.personal(1.15, 1.65)
	if b := a.ahead; b != nil && b.S >= 0 { // before that, it may be coming from elsewhere
		if gap := b.S - a.S; gap < 0.6 {
			speed = 0
		} else if gap < 1.4 && b.Speed > 0 {
			speed = min(speed, b.Speed)
		}
	}
	to := a.S + float64(speed*dt)
	passes := func(s float64) bool { return a.S <= s && round(to) > s }
	for _, g := range a.lane.Gates {
		if passes(max(g.From, 0)) && !l.mayCross(g.Crossing) {
			speed = 0
		}
	}
	if passes(a.lane.Length) && (a.out == nil || a.out.Crossing != nil && !l.mayCross(a.out.Crossing)) {
		speed = 0
	}
	a.proceed(speed, dt)
	if speed == 0 || a.State == Idle {
		return
	}
	// It pauses a step into a walk, and never in the road.
	rests := a.Hops > 0 && passes(1) && len(a.lane.Gates) == 0 && a.draw(forPause) < 0.05
	for i := range a.lane.Stops {
		if stop := &a.lane.Stops[i]; passes(stop.S) && a.draw(forStop+uint32(i)<<8) < 0.35 {
			rests, a.arrived = true, stop
		}
	}
	if rests {
		a.speed, a.state = 0, Idle
	}
}

// mayCross reports whether it is safe to step into the road.
func (l *life) mayCross(c *lanes.Crossing) bool {
	if c.Arm == nil {
		return !l.threatens(c.Road, c)
	}
	arms, now := c.Arm.Node.Arms, l.seconds()
	if c.Arm.Node.HasSignals() {
		if c.Arm.Light(now) != lanes.Red || !slices.ContainsFunc(arms, func(a *lanes.Arm) bool { return a.Light(now) != lanes.Red }) {
			return false
		}
	}
	return !slices.ContainsFunc(arms, func(a *lanes.Arm) bool { return l.threatens(a.Edge, c) })
}

// threatens reports whether a car of a road moves near a crossing, or stands on it.
func (l *life) threatens(road *lanes.Edge, c *lanes.Crossing) bool {
	for _, lane := range road.Lanes {
		for _, car := range l.traffic[lane.Index].actors {
			apart := lanes.Flat(car.pose.Pos.Sub(c.Pos))
			if car.Speed >= standing && apart.Norm() < 15+float64(1.5*car.Speed) ||
				dmath.Abs(apart.Dot(c.Dir)) < car.half()+0.5 && dmath.Abs(apart.Cross(c.Dir)) < float64(c.Road.Way.Width/2) {
				return true
			}
		}
	}
	return false
}
