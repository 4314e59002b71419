package ambient

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/kernel"
)

const (
	coupling        = 1 // between the cars of a train
	terminusSeconds = 30
)

// closeNear closes the level crossings within 90 of a train, on a lane and so many beyond it.
func (l *life) closeNear(a *actor, lane *lanes.Lane, beyond int) {
	near := func(p dmath.Vec3) bool { return lanes.Flat(a.pose.Pos.Sub(p)).Norm() < 90 }
	for _, g := range lane.Gates {
		l.closed[g.Index] = l.closed[g.Index] || near(g.Pos)
	}
	if beyond > 0 && near(lane.End.Pos) {
		for _, m := range lane.Moves {
			l.closeNear(a, m.To, beyond-1)
		}
	}
}

// haul decides for the lead of a train.
func (l *life) haul(a *actor, dt float64) {
	if a.State == Dwell {
		if l.spent(a.Agent) >= a.dwell() {
			a.state, a.reverses = Wait, !a.Served.Present()
		}
		return
	}
	o := outlook{driver: &l.policy.rail, v: a.Speed, reach: unlimited}
	halt, oncoming := unlimited, false // halt is the distance to a station or the end of the line
	var station *lanes.Stop
	look := func(lane *lanes.Lane, s float64) {
		end := unlimited
		if len(lane.Moves) == 0 {
			end = lane.Length - a.half() - s
		}
		for i := range lane.Stops {
			stop := &lane.Stops[i]
			if d := min(stop.S-s, end); stop.S-s > -0.1 && d < halt && stop.ID != a.Served.Or("") {
				halt, station = d, stop
			}
		}
		if end < halt {
			halt, station = end, nil
		}
		for _, b := range l.traffic[lane.Index].actors {
			if b.S > s && !a.pulls(b) {
				o.follow(b.S-s-a.half()-b.half(), b.Speed, coupling)
			}
		}
		for _, b := range l.traffic[lane.Opposite.Index].actors {
			if d := lane.Length - b.S - s; d > 0 && !a.pulls(b) {
				oncoming = true
				o.stopIn(float64((d-a.half()-b.half()-20)/2), 1) // each has half of what is between them
			}
		}
	}
	look(a.lane, a.S)
	if a.out != nil {
		look(a.out.To, a.S-a.lane.Length)
	}
	o.stopIn(halt, 4)
	o.decide(a, float64(a.lane.Edge.Way.Speed*a.personal(0.92, 1)), dt)
	switch {
	case halt < 0.01:
		a.speed, a.s, a.state, a.arrived = 0, a.S, Dwell, station
	case oncoming && a.State == Wait && a.state == Wait && l.spent(a.Agent) >= l.policy.deadlock:
		a.reverses = true // a single track has no other way out
	}
}

// pulls reports whether b is of the train that a leads.
func (a *actor) pulls(b *actor) bool { return a == b || b.Consist.Or(b.id) == a.id }

// dwell returns how long a train stays where it has stopped.
func (a *actor) dwell() float64 {
	if !a.Served.Present() {
		return terminusSeconds
	}
	stops := a.lane.Stops
	if a.out != nil {
		stops = slices.Concat(stops, a.out.To.Stops)
	}
	for _, stop := range stops {
		if stop.ID == a.Served.Or("") && stop.Dwell > 0 {
			return stop.Dwell
		}
	}
	return dmath.Lerp(20, 40, a.draw(forDuration))
}

// behind returns the place of a train's car, and how many lanes of the lead's trail lie between them.
func (l *life) behind(lead *Agent, index float64) (lane *lanes.Lane, s float64, passed int) {
	lane, s = l.graph.ByID[lead.Lane], lead.S-float64(index*(lead.Length+coupling))
	for _, id := range lead.Trail.Or(nil) {
		earlier := l.graph.ByID[id]
		if s >= 0 || earlier == nil || earlier.Class != lanes.Rail {
			break
		}
		lane, s, passed = earlier, s+earlier.Length, passed+1
	}
	return lane, max(s, 0), passed
}

// reverse puts the lead where the tail is, facing the other way.
func (l *life) reverse(a *actor) {
	last := 0.0
	for i := range l.actors {
		if b := &l.actors[i]; a.pulls(b) {
			last = max(last, b.CarIndex.Or(0))
		}
	}
	lane, s, passed := l.behind(a.Agent, last)
	trail := slices.Concat([]string{a.Lane}, a.Trail.Or(nil))[:passed]
	for i, id := range trail {
		trail[i] = l.graph.ByID[id].Opposite.ID
	}
	slices.Reverse(trail)
	a.lane, a.in, a.Lane, a.S, a.Speed = lane.Opposite, nil, lane.Opposite.ID, round(lane.Length-s), 0
	a.Trail, a.Prev, a.Served, a.Hops = kernel.Some(trail), kernel.Opt[string]{}, kernel.Opt[string]{}, a.Hops+1
	a.route()
}

// pullCars places the cars of trains behind their leads, which have moved.
func (l *life) pullCars(cars []*actor) {
	for _, a := range cars {
		id := a.Consist.Or(a.id)
		lead, pose := Agents.View(l.world, id), kernel.Transforms.View(l.world, id)
		if lead == nil || pose == nil || l.graph.ByID[lead.Lane] == nil {
			continue
		}
		lane, s, _ := l.behind(lead, a.CarIndex.Or(1))
		if lane == a.lane && round(s) == a.S && lead.Speed == a.Speed && lead.Since == a.Since && !a.pose.Teleport.Present() {
			continue
		}
		a.Agent = l.setAgent.Amend(a.id)
		a.lane, a.in, a.out = lane, nil, nil
		a.Lane, a.S, a.Speed, a.State, a.Since = lane.ID, round(s), lead.Speed, lead.State, lead.Since
		l.place(a, pose.Teleport.Or(false))
	}
}
