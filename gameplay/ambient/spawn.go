package ambient

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/kernel"
)

// dice are the spawner's own generator, for one tick.
type dice struct{ seed, rolled uint32 }

func (d *dice) roll() float64 {
	d.rolled++
	return lanes.Draw(d.seed, d.rolled)
}

// sites are the cells in which one kind may appear.
type sites struct {
	cells  []*lanes.Cell
	target float64
}

// populate removes agents, and from time to time adds some.
func (l *life) populate(t *kernel.Tick) error {
	if err := l.refresh(); err != nil || !States.Has(l.world, l.id) {
		return err
	}
	l.findWatchers()
	l.gather()
	counts := l.cull()
	if t.Number%l.policy.spawnEvery != 0 || len(l.watchers) == 0 {
		return nil
	}
	wanted := false
	for kind := range kinds {
		l.survey(kind, counts[kind])
		wanted = wanted || counts[kind] < l.sites[kind].target
	}
	if !wanted {
		return nil
	}
	l.occupy()
	l.findObstacles()
	d, left := dice{seed: lanes.Mix(l.seed, uint32(t.Number))}, l.policy.spawnBudget
	for range l.policy.spawnBudget {
		for kind := range kinds {
			if left == 0 || counts[kind] >= l.sites[kind].target {
				continue
			}
			if a, b := l.candidate(kind, &d); a != nil {
				if err := l.spawn(a, b); err != nil {
					return err
				}
				counts[kind]++
				left--
			}
		}
	}
	return nil
}

// cull removes the agents that should go, and counts the others. A train counts once.
func (l *life) cull() (counts [kinds]float64) {
	removed := 0.0
	remove := func(a *actor) {
		a.gone = true
		l.world.Destroy(a.id)
		if !a.follows() {
			removed++
		}
	}
	for i := range l.actors {
		if a := &l.actors[i]; a.follows() {
			continue
		} else if l.expired(a) {
			remove(a)
		} else {
			counts[a.Kind]++
		}
	}
	for kind := range kinds {
		excess := counts[kind]
		if c := &l.policy.classes[kind]; c.enabled {
			excess -= c.max
		}
		if excess > 0 {
			spare := l.farthest(kind)
			for _, a := range spare[:min(len(spare), dmath.ClampInt(excess, 0, 4))] {
				remove(a)
				counts[kind]--
			}
		}
	}
	for i := range l.actors {
		if a := &l.actors[i]; a.follows() {
			if lead, ok := a.Consist.Get(); !ok || !Agents.Has(l.world, lead) || l.world.DestroyedInStep(lead) {
				remove(a)
			}
		}
	}
	if removed > 0 {
		l.setState.Amend(l.id).Despawned += removed
	}
	return counts
}

func (l *life) expired(a *actor) bool {
	near, kept, _ := l.seen(a.Kind, a.pose.Pos)
	if a.Kind == Aircraft {
		c, ok := a.Air.Get()
		return !ok || a.S > c.Length || !kept && c.Y1 >= c.Y0 // an approach starts beyond keep
	}
	if a.lane == nil || !kept {
		return true
	}
	return !near && a.State == Wait &&
		(l.spent(a.Agent) > l.policy.stuck || a.Kind != Train && len(a.lane.Moves) == 0 && a.toLine() < 1)
}

// farthest returns the agents of a kind that are beyond near, the farthest first.
func (l *life) farthest(kind Kind) []*actor {
	l.extra = l.extra[:0]
	for i := range l.actors {
		if a := &l.actors[i]; a.Kind == kind && !a.gone && !a.follows() {
			if near, _, squared := l.seen(kind, a.pose.Pos); !near {
				a.order, l.extra = squared, append(l.extra, a)
			}
		}
	}
	slices.SortStableFunc(l.extra, func(a, b *actor) int { return cmp.Compare(b.order, a.order) })
	return l.extra
}

// survey finds where a kind may appear, and how many there should be.
func (l *life) survey(kind Kind, count float64) {
	s, c := &l.sites[kind], &l.policy.classes[kind]
	s.cells, s.target = s.cells[:0], 0
	if !c.enabled || count >= c.max {
		return
	}
	if kind == Aircraft {
		s.target = c.max
		return
	}
	length := 0.0
	for _, cell := range l.graph.Cells[classOf[kind]] {
		density := 0.0
		for i := range l.watchers {
			w := &l.watchers[i]
			from, far := w.pos.Sub(cell.Min), w.ranges[kind].far
			apart := from.Sub(dmath.Vec2{dmath.Clamp(from[0], 0, lanes.CellSize), dmath.Clamp(from[1], 0, lanes.CellSize)})
			if apart.Dot(apart) <= float64(far*far) {
				density = max(density, w.density)
			}
		}
		if density > 0 {
			s.cells, length = append(s.cells, cell), length+float64(cell.Length*density)
		}
	}
	s.target = dmath.Round(float64(float64(length*c.perLaneKm) / 1000))
	if kind == Train && length > 400 && c.perLaneKm > 0 {
		s.target = max(s.target, 1)
	}
	s.target = min(s.target, c.max)
}

// candidate draws an agent and tries a few places for it. It returns nil if none will do.
func (l *life) candidate(kind Kind, d *dice) (*actor, body) {
	b := l.dress(kind, pick(pools[kind], d.roll(), func(b body) float64 { return b.weight }))
	now := float64(l.world.Tick())
	agent := Agent{Kind: kind, Type: b.name, Length: b.length, Width: b.width, Seed: dmath.Uint32(float64(d.roll() * (1 << 32))), Since: now, SpawnedTick: now}
	for range 6 {
		var lane *lanes.Lane
		if kind == Aircraft {
			c, speed := l.flight(d, &l.watchers[dmath.ClampInt(float64(d.roll()*float64(len(l.watchers))), 0, len(l.watchers)-1)], b.cruise)
			if near, kept, _ := l.seen(kind, c.at(0).Pos); near || !kept && c.Y1 >= c.Y0 {
				continue
			}
			agent.Air, agent.Speed = kernel.Some(c), speed
		} else {
			cell := pick(l.sites[kind].cells, d.roll(), func(c *lanes.Cell) float64 { return c.Weight })
			span := pick(cell.Spans, d.roll(), func(s lanes.Span) float64 { return s.Weight })
			lane, agent.S = span.Lane, round(dmath.Lerp(span.From, span.To, d.roll()))
			if !l.vacant(kind, lane, agent.S, b) {
				continue
			}
			agent.Lane, agent.Speed = lane.ID, round(float64(lane.Edge.Way.Speed*[kinds]float64{Car: 0.7, Train: 0.5}[kind]))
		}
		chosen := agent // only now does it go to the heap
		return &actor{Agent: &chosen, lane: lane}, b
	}
	return nil, b
}

// vacant reports whether a body may appear with its first part's middle at a place.
func (l *life) vacant(kind Kind, lane *lanes.Lane, s float64, b body) bool {
	half, pos := float64(b.length/2), lane.At(s).Pos
	if s-half-float64((b.cars-1)*(b.length+coupling)) < 1 || s+half > lane.Length-1 || !l.mayAppear(kind, pos) {
		return false
	}
	clearance := [kinds]float64{Car: b.length + l.policy.driver.gap + 8, Pedestrian: 2.5, Train: 250}[kind]
	taken := func(on *lanes.Lane, s float64) bool {
		return slices.ContainsFunc(l.traffic[on.Index].actors, func(a *actor) bool { return dmath.Abs(a.S-s) < clearance })
	}
	around := func(lane *lanes.Lane, s float64) bool {
		return taken(lane, s) ||
			slices.ContainsFunc(lane.Entries, func(m *lanes.Move) bool { return taken(m.From, s+m.Length+m.From.Length) }) ||
			slices.ContainsFunc(lane.Moves, func(m *lanes.Move) bool { return taken(m.To, s-lane.Length-m.Length) })
	}
	switch {
	case around(lane, s), slices.ContainsFunc(lane.Gates, func(g lanes.Gate) bool { return s+half > g.From && s-half < g.To }):
		return false
	case kind == Train:
		return !around(lane.Opposite, lane.Length-s)
	case kind == Car:
		return l.fits(lane, b.length+float64(2*l.room(b.length))) && // cars may be bound for it
			!slices.ContainsFunc(l.obstacles, func(o obstacle) bool { return lanes.Flat(o.pos.Sub(pos)).Norm() < clearance+o.radius })
	}
	return true
}
