package ambient

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
)

const slowestWalk, fastestWalk = 1.15, 1.65

// closeCrossings notes those that a pedestrian is on or has waited too long for, or that a train is near.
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
			if c := l.claim(a); c != nil {
				l.closed[c.Index] = true
			}
		}
	}
}

// claim returns the crossing at which cars must make way for a pedestrian, or nil. Steady traffic leaves no gap by itself.
func (l *life) claim(a *actor) *lanes.Crossing {
	if a.State != Wait || l.spent(a.Agent) < l.policy.deadlock {
		return nil
	}
	step := float64(fastestWalk / float64(l.world.TickRate()))
	firstAt := func(kerb float64) bool {
		return a.S <= kerb && kerb-a.S <= step && (a.ahead == nil || a.ahead.S > kerb)
	}
	for _, g := range a.lane.Gates {
		if firstAt(max(g.From, 0)) {
			return g.Crossing
		}
	}
	if a.out != nil && a.out.Crossing != nil && firstAt(a.lane.Length) && l.showsWalk(a.out.Crossing.Arm) {
		return a.out.Crossing
	}
	return nil
}

func (l *life) walk(a *actor, dt float64) {
	if a.State == Idle && l.spent(a.Agent) < dmath.Lerp(3, 18, a.draw(forDuration)) {
		return
	}
	speed := a.personal(slowestWalk, fastestWalk)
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
		if passes(max(g.From, 0)) && !l.mayCross(a, g.Crossing) {
			speed = 0
		}
	}
	if passes(a.lane.Length) && (a.out == nil || a.out.Crossing != nil && !l.mayCross(a, a.out.Crossing)) {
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
func (l *life) mayCross(a *actor, c *lanes.Crossing) bool {
	switch {
	case c.Arm == nil:
		return !l.threatens(c.Road, c)
	case l.claim(a) == c: // no more cars are let through this arm, so those of the others do not matter
		return !l.threatens(c.Road, c) &&
			!slices.ContainsFunc(l.passing[c.Arm.Node.Index], func(m *lanes.Move) bool { return m.In == c.Arm || m.Out == c.Arm })
	}
	return l.showsWalk(c.Arm) && !slices.ContainsFunc(c.Arm.Node.Arms, func(arm *lanes.Arm) bool { return l.threatens(arm.Edge, c) })
}

// showsWalk reports whether an arm's signal, if it has one, lets pedestrians over it.
func (l *life) showsWalk(arm *lanes.Arm) bool {
	now := l.seconds()
	return !arm.Node.HasSignals() ||
		arm.Light(now) == lanes.Red && slices.ContainsFunc(arm.Node.Arms, func(a *lanes.Arm) bool { return a.Light(now) != lanes.Red })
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
