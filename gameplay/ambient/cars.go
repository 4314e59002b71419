package ambient

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
)

const (
	stopLine   = 1   // how far before its lane's end a car waits
	laneMargin = 0.3 // the least distance between cars on a lane
	turnMargin = 1.2 // and through a node, where their corners swing
)

// An application is a car's standing at the node ahead, in one tick.
type application struct {
	granted, committed bool
	rank               int // committed, overdue, or neither
	order              float64
	detour             *lanes.Move // another way out, for one whose exit stays full
	reverses           bool        // of a train
}

// toLine returns the distance from a car's nose to its stop line. Past that, its movement is under way.
func (a *actor) toLine() float64 { return a.lane.Length - stopLine - a.S - a.half() }

// room returns the length that a car takes up in a queue.
func (l *life) room(length float64) float64 {
	return length + max(l.policy.driver.gap, turnMargin) + 0.2
}

// fits reports whether a car could queue on a lane, clear of the node behind it.
func (l *life) fits(lane *lanes.Lane, length float64) bool {
	load := l.traffic[lane.Index].load
	return load == 0 || load+length+stopLine <= lane.Length
}

func (l *life) pass(m *lanes.Move) {
	node := m.In.Node.Index
	if len(l.passing[node]) == 0 {
		l.busyNodes = append(l.busyNodes, node)
	}
	l.passing[node] = append(l.passing[node], m)
}

func (l *life) admit(a *actor) {
	a.granted = true
	l.pass(a.out)
	l.on(a.out.To).load += l.room(a.Length)
}

// grant decides which cars may enter the node ahead.
func (l *life) grant() {
	for _, node := range l.busyNodes {
		l.passing[node] = l.passing[node][:0]
	}
	l.busyNodes, l.applicants = l.busyNodes[:0], l.applicants[:0]
	for i := range l.actors {
		a := &l.actors[i]
		a.application = application{}
		if a.Kind != Car || a.lane == nil {
			continue
		}
		if a.in != nil && a.S < a.half() {
			l.pass(a.in)
			from := l.on(a.in.From)
			from.leaving = append(from.leaving, a)
		}
		if a.out != nil && a.toLine() < -2e-4 { // more than rounding
			l.admit(a)
		}
	}
	// Nodes do not affect each other, so each takes the cars of its own lanes in turn.
	for _, lane := range l.busy {
		if lane.Class == lanes.Road {
			l.applyOn(lane)
		}
	}
	slices.SortFunc(l.applicants, func(a, b *actor) int {
		switch {
		case a.lane.End != b.lane.End:
			return a.lane.End.Index - b.lane.End.Index
		case a.rank != b.rank:
			return a.rank - b.rank
		}
		return cmp.Or(cmp.Compare(a.order, b.order), a.lane.Index-b.lane.Index, cmp.Compare(b.S, a.S))
	})
	now := l.seconds()
	for _, a := range l.applicants {
		l.consider(a, now)
	}
}

const (
	committed = iota
	overdue
	ordinary
)

// applyOn lists the cars that are near a lane's end. None is ranked before the car ahead of it.
func (l *life) applyOn(lane *lanes.Lane) {
	brake, least, now := l.policy.driver.brake, committed, l.seconds()
	for _, a := range slices.Backward(l.traffic[lane.Index].actors) {
		if a.granted {
			continue
		}
		d, stopping := a.toLine(), float64(float64(a.Speed*a.Speed)/brake)
		if a.out == nil || d > float64(stopping/2)+float64(2*a.Speed)+6 {
			return
		}
		a.committed, a.rank, a.order = d < float64(stopping/3.2)-0.2, ordinary, d
		switch {
		case !a.committed && a.out.In.Light(now) != lanes.Green:
			return
		case a.committed && least == committed:
			a.rank = committed
		case a.State == Wait && least == committed && l.spent(a.Agent) >= l.policy.deadlock:
			a.rank, a.order = overdue, a.Since
		case a.out.In.GivesWay:
			a.order += 25
		}
		least = a.rank
		l.applicants = append(l.applicants, a)
	}
}

// consider grants a movement if it is safe. Even a committed car is held rather than let into another's way.
func (l *life) consider(a *actor, now float64) {
	m := a.out
	if a.ahead != nil && !a.ahead.granted || !a.committed && (l.crossed(m.In) || l.crossed(m.Out)) {
		return
	}
	if !l.fits(m.To, a.Length) {
		// A ring of full lanes would lock for good, unless someone goes another way.
		if a.rank == overdue {
			other := a.lane.Moves[lanes.Mix(a.Seed, dmath.Uint32(now))%uint32(len(a.lane.Moves))]
			if l.fits(other.To, a.Length) {
				a.detour = other
			}
		}
		return
	}
	if !slices.ContainsFunc(l.passing[m.In.Node.Index], m.Conflicts) {
		l.admit(a)
	} else if a.rank == overdue {
		l.pass(m) // it is next, so a stream of others cannot keep it out
	}
}

func (l *life) crossed(arm *lanes.Arm) bool {
	return arm.Crossing != nil && l.closed[arm.Crossing.Index]
}

func (l *life) drive(a *actor, dt float64) {
	o := outlook{driver: &l.policy.driver, v: a.Speed, reach: unlimited}
	nose, toEnd := a.S+a.half(), a.lane.Length-a.S-a.half()
	if b := a.ahead; b != nil {
		margin := laneMargin
		if a.S < a.half() || b.toLine() < 0 {
			margin = turnMargin
		}
		o.follow(b.S-b.half()-nose, b.Speed, margin)
	} else {
		l.followLeavers(&o, a, a.lane, -toEnd)
		if a.out != nil {
			// A car that comes from elsewhere and is still in the node is for the grant to mind.
			if next := l.traffic[a.out.To.Index].actors; len(next) > 0 && next[0] != a && next[0].S >= 0 {
				o.follow(toEnd+a.out.Length+next[0].S-next[0].half(), next[0].Speed, turnMargin)
			}
		}
	}
	if a.in != nil && a.S < 0 {
		l.followLeavers(&o, a, a.in.From, a.in.Length+nose)
	}
	if !a.granted {
		o.reach = min(o.reach, max(a.toLine(), 0))
		if a.out == nil || toEnd < float64(float64(a.Speed*a.Speed)/(float64(2*o.brake)))+float64(2*a.Speed)+6+stopLine { // it has applied
			o.stopIn(a.toLine(), 0.3)
		}
	}
	l.heedGates(&o, a.lane, nose)
	if a.out != nil {
		l.heedGates(&o, a.out.To, -toEnd-a.out.Length)
	}
	l.heedObstacles(&o, a)
	o.decide(a, a.wish(toEnd), dt)
}

// followLeavers follows the cars that have left a lane by any movement, for one whose nose is so far past its end.
func (l *life) followLeavers(o *outlook, a *actor, lane *lanes.Lane, nose float64) {
	for _, b := range l.traffic[lane.Index].leaving {
		if middle := b.in.Length + b.S; b != a && middle > nose-a.half() {
			o.follow(middle-b.half()-nose, b.Speed, turnMargin)
		}
	}
}

func (l *life) heedGates(o *outlook, lane *lanes.Lane, nose float64) {
	for _, g := range lane.Gates {
		if d := g.From - nose; l.closed[g.Index] && d > -0.01 && d < 60 {
			o.stopIn(d, 0.3)
		}
	}
}

// wish returns the speed at which a car would go on an empty road.
func (a *actor) wish(toEnd float64) float64 {
	v := float64(a.lane.Edge.Way.Speed * a.personal(0.88, 1.12))
	if a.in != nil && a.S < 0 && a.in.Limit < a.lane.Edge.Way.Speed {
		v = min(v, a.in.Limit)
	}
	if a.out != nil && toEnd < 35 && a.out.Limit != a.lane.Edge.Way.Speed {
		v = min(v, a.out.Limit+float64(0.3*max(0, toEnd-8)))
	}
	if len(a.lane.Points) > 2 {
		if cos := a.lane.At(a.S).Dir.Dot(a.lane.At(a.S + 12).Dir); cos < 0.9999 {
			v = min(v, dmath.Sqrt(float64(30/dmath.Acos(max(cos, -1)))))
		}
	}
	return v
}
