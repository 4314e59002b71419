package ambient

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

// A watcher is an observer in one tick.
type watcher struct {
	pos, forward dmath.Vec2 // forward is a unit vector, or zero
	ranges       [kinds]ranges
	density      float64
}

var ahead = dmath.Vec3{0, 0, 1}

func facing(t *kernel.Transform) dmath.Vec2 { return unit(lanes.Flat(t.Rotation().Rotate(ahead))) }

func unit(v dmath.Vec2) dmath.Vec2 {
	if n := v.Norm(); n > 1e-9 {
		return v.Scale(float64(1 / n))
	}
	return dmath.Vec2{}
}

// viewpoints visits the state's observer, and each player's.
func (l *life) viewpoints(visit func(Viewpoint)) {
	s := l.state()
	if v, ok := s.Observer.Get(); ok {
		visit(v)
	}
	for _, v := range s.Players.Or(nil) {
		visit(v)
	}
}

// findWatchers finds the one observer or, in a match, all of them.
func (l *life) findWatchers() {
	l.watchers = l.watchers[:0]
	add := func(pos dmath.Vec3, forward dmath.Vec2, own *Observer) {
		w := watcher{pos: lanes.Flat(pos), forward: forward, density: 1}
		for kind := range kinds {
			w.ranges[kind] = l.policy.classes[kind].ranges
		}
		if own != nil {
			w.ranges[Car], w.density = w.ranges[Car].with(own.Radius.Or(0), own.DespawnRadius.Or(0)), own.Density.Or(1)
		}
		l.watchers = append(l.watchers, w)
	}
	l.viewpoints(func(v Viewpoint) {
		if id, ok := v.Entity.Get(); ok {
			if t := kernel.Transforms.View(l.world, id); t != nil {
				add(t.Pos, facing(t), Observers.View(l.world, id))
			}
		} else if pos, ok := v.Pos.Get(); ok {
			add(pos, unit(v.Forward.Or(dmath.Vec2{})), nil)
		}
	})
	for row := range l.observers.All() {
		if len(l.watchers) > 0 && !l.inMatch {
			break
		}
		add(row.B.Pos, facing(row.B), row.A)
	}
}

// seen reports whether a place is within near of an observer, and whether it is within keep of one.
func (l *life) seen(kind Kind, pos dmath.Vec3) (near, kept bool, squared float64) {
	squared = unlimited * unlimited
	for i := range l.watchers {
		w := &l.watchers[i]
		apart, r := lanes.Flat(pos).Sub(w.pos), &w.ranges[kind]
		d := apart.Dot(apart)
		near, kept, squared = near || d <= float64(r.near*r.near), kept || d <= float64(r.keep*r.keep), min(squared, d)
	}
	return near, kept || len(l.watchers) == 0, squared
}

// mayAppear reports whether a place is in some observer's range, and in none's sight.
func (l *life) mayAppear(kind Kind, pos dmath.Vec3) (inRange bool) {
	for i := range l.watchers {
		w := &l.watchers[i]
		apart, r := lanes.Flat(pos).Sub(w.pos), &w.ranges[kind]
		d := apart.Norm()
		looks := w.forward != dmath.Vec2{} && apart.Dot(w.forward) > float64(l.policy.coneCos*d)
		if d <= r.near || looks && d < min(l.policy.coneReach, float64(0.6*r.far)) {
			return false
		}
		inRange = inRange || d <= min(r.far, r.keep)
	}
	return inRange
}

// An obstacle is a circle for which cars halt.
type obstacle struct {
	pos    dmath.Vec3
	radius float64
	height float64 // how far above or below a road it still counts
}

// findObstacles finds observers, mounts and the cars of the plugin "vehicle".
func (l *life) findObstacles() {
	w := l.world
	l.obstacles, l.cars = l.obstacles[:0], nil
	if l.hasVehicles {
		l.cars = w.Select([]string{"car", "transform"}, nil)
	}
	// A car is three circles, since one as long as it would also block the next lane.
	for _, id := range l.cars {
		t, length, radius := kernel.Transforms.View(w, id), 4.4, 0.95
		if size := w.Get(id, "car").Get("size"); size.Defined() {
			length, radius = size.At(2).Float(), float64(size.At(0).Float()/2)
		}
		along := facing(t).Scale(max(float64(length/2)-radius, 0))
		for k := -1.0; k <= 1; k++ {
			l.obstacles = append(l.obstacles, obstacle{lanes.Shift(t.Pos, along.Scale(k)), radius, 4})
		}
	}
	add := func(id kernel.ID, radius, height float64) {
		if t := kernel.Transforms.View(w, id); t != nil && !Agents.Has(w, id) && !slices.Contains(l.cars, id) {
			l.obstacles = append(l.obstacles, obstacle{t.Pos, radius, height})
		}
	}
	l.viewpoints(func(v Viewpoint) {
		if id, ok := v.Entity.Get(); ok {
			collider, _ := physics.Colliders.Get(w, id)
			add(id, collider.Radius.Or(1), unlimited)
		}
	})
	for row := range l.riders.All() {
		add(row.A.Vehicle, 2.6, 4)
	}
}

// heedObstacles looks along a car's route, so that it also sees round a corner.
func (l *life) heedObstacles(o *outlook, a *actor) {
	const sight, longestNose = 40, 500 // a script can give a car any length
	for _, b := range l.obstacles {
		apart, limit := lanes.Flat(b.pos.Sub(a.pose.Pos)), sight+b.radius+a.Length
		if apart.Dot(apart) > float64(limit*limit) {
			continue
		}
		side := float64(a.Width/2) + 0.3 + b.radius
		for d := 0.0; d <= sight+min(a.half(), longestNose); d++ {
			at := a.at(a.S + d)
			apart := lanes.Flat(b.pos.Sub(at.Pos))
			if along := apart.Dot(at.Dir); d+along > 0 && dmath.Abs(along) <= 1 && dmath.Abs(apart.Cross(at.Dir)) < side && dmath.Abs(b.pos[1]-at.Pos[1]) < b.height {
				o.follow(d+along-a.half()-b.radius, 0, laneMargin)
				break
			}
		}
	}
}
