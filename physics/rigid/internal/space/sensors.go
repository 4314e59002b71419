package space

import (
	"cmp"
	"math"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/broad"
)

// Overlaps are looked for where a step begins. A collider that moves by more than half
// its core could be in and out of a sensor between two looks, so its path is searched.

const (
	// A path is searched in straight legs, each of which turns by about so many radians.
	turnPerLeg = 0.05
	maxLegs    = 64
)

// sensing is what the search needs within a step.
type sensing struct {
	began    []geom.Pose // by index in the solver
	fast     []flight
	paths    broad.Tree // of the sensors in fast, by their place there
	passages []passage
}

// A flight is a fast collider, and a box around its whole path.
type flight struct {
	collider, leaf int32
	box            geom.Box
}

// A passage is two colliders, the older first, and the part of the step at which they met.
type passage struct {
	a, b int32
	time float64
}

// noteBeginnings goes before the bodies move.
func (s *Space) noteBeginnings() {
	if !s.uses.sensors {
		return
	}
	s.sensing.began = append(s.sensing.began[:0], geom.Pose{})
	for _, slot := range s.awake {
		s.sensing.began = append(s.sensing.began, s.bodies.at[slot].pose)
	}
}

// reportPassages gives a beginning and an ending for each overlap that had both in this step.
func (s *Space) reportPassages() {
	if !s.uses.sensors {
		return
	}
	s.findFlights()
	near := s.nearPassages()
	byAge := func(p, q passage) int {
		at := s.colliders.at
		return cmp.Or(cmp.Compare(at[p.a].rank, at[q.a].rank), cmp.Compare(at[p.b].rank, at[q.b].rank))
	}
	slices.SortFunc(near, byAge)
	passed := near[:0]
	for _, p := range slices.Compact(near) {
		time, ok := s.passes(&s.colliders.at[p.a], &s.colliders.at[p.b])
		if ok && !s.pairs.at[s.pairOf(p.a, p.b)].met { // a character has said so already
			passed = append(passed, passage{p.a, p.b, time})
		}
	}
	slices.SortStableFunc(passed, func(p, q passage) int { return cmp.Compare(p.time, q.time) })
	for _, p := range passed {
		a, b := s.colliders.at[p.a].name, s.colliders.at[p.b].name
		s.events = append(s.events, Event{A: a, B: b, Sensor: true, Began: true}, Event{A: a, B: b, Sensor: true})
	}
}

func (s *Space) findFlights() {
	s.sensing.fast = s.sensing.fast[:0]
	for _, slot := range s.awake {
		b := &s.bodies.at[slot]
		from := &s.sensing.began[b.index]
		way, swing := b.pose.Apply(b.localCenter).Sub(from.Apply(b.localCenter)), float64(s.turnOf(b)*b.reach)
		for at := b.colliders; at != 0; at = s.colliders.at[at].next {
			if c := &s.colliders.at[at]; way.Len()+swing > float64(c.def.Shape.Core()/2) {
				box := geom.Box{Min: c.box.Min.Sub(way), Max: c.box.Max.Sub(way)}
				box = box.Union(&c.box)
				s.sensing.fast = append(s.sensing.fast, flight{collider: at, box: box.Grown(swing)})
			}
		}
	}
}

// turnOf bounds the angle by which a body has turned in this step.
func (s *Space) turnOf(b *body) float64 {
	if b.index == 0 {
		return 0
	}
	turn := b.pose.Rot.Mul(s.sensing.began[b.index].Rot.Conj())
	return float64(float64(4*turn.Vec().Len()) / (1 + math.Abs(turn.W)))
}

// nearPassages lists, in no order and some twice, the pairs whose boxes allow a passage.
func (s *Space) nearPassages() []passage {
	sg := &s.sensing
	sg.passages = sg.passages[:0]
	for i := range sg.fast {
		if f := &sg.fast[i]; s.colliders.at[f.collider].def.Sensor {
			f.leaf = sg.paths.Insert(&f.box, int32(i))
		}
	}
	for i := range sg.fast {
		f := &sg.fast[i]
		s.found = s.tree.AppendOverlaps(s.found[:0], &f.box)
		for _, near := range s.found {
			s.offerPassage(f, near, &s.colliders.at[near].box)
		}
		s.found = sg.paths.AppendOverlaps(s.found[:0], &f.box)
		for _, near := range s.found {
			s.offerPassage(f, sg.fast[near].collider, &sg.fast[near].box)
		}
	}
	for i := range sg.fast {
		if f := &sg.fast[i]; s.colliders.at[f.collider].def.Sensor {
			sg.paths.Remove(f.leaf)
		}
	}
	return sg.passages
}

func (s *Space) offerPassage(f *flight, other int32, box *geom.Box) {
	a, b := &s.colliders.at[f.collider], &s.colliders.at[other]
	if !a.def.Sensor && !b.def.Sensor || !box.Overlaps(&f.box) || !s.eligible(a, b) || s.jointed(a.body, b.body) {
		return
	}
	p := passage{a: f.collider, b: other}
	if a.rank > b.rank {
		p.a, p.b = p.b, p.a
	}
	s.sensing.passages = append(s.sensing.passages, p)
}

// during returns a copy of a collider at a part of the step.
func (s *Space) during(c *collider, time float64) collider {
	then, b := *c, &s.bodies.at[c.body]
	if b.index == 0 || time == 1 {
		return then
	}
	pose := s.sensing.began[b.index]
	if time > 0 {
		from, to := pose.Apply(b.localCenter), b.pose.Apply(b.localCenter)
		pose.Rot = pose.Rot.Blend(b.pose.Rot, time)
		pose.Pos = from.AddScaled(to.Sub(from), time).Sub(pose.Rot.Rotate(b.localCenter))
	}
	then.place(&pose)
	return then
}

// passes returns when two colliders met, if they are apart at both ends of the step.
func (s *Space) passes(large, small *collider) (time float64, ok bool) {
	if large.reach < small.reach { // as in their contact, so that the two agree on an overlap
		large, small = small, large
	}
	overlap := func(time float64) bool {
		a, b := s.during(large, time), s.during(small, time)
		_, touching := s.scratch[0].deepest(&a, &b, 0)
		return touching
	}
	if overlap(1) || overlap(0) {
		return 0, false
	}
	target, mover := large, small
	if mover.hollow && !target.hollow {
		target, mover = mover, target
	}
	seen := func(time float64) geom.Frame {
		a, b := s.during(target, time), s.during(mover, time)
		return b.frame.Within(&a.frame)
	}
	turn := s.turnOf(&s.bodies.at[target.body]) + s.turnOf(&s.bodies.at[mover.body])
	legs := dmath.ClampInt(math.Ceil(float64(turn/turnPerLeg)), 1, maxLegs)
	_, center, _ := mover.def.Shape.Mass()
	from, origin := seen(0), geom.Frame{Rot: geom.Diagonal(geom.V(1, 1, 1))}
	for leg := range legs {
		end := float64(float64(leg+1) / float64(legs))
		to := seen(end)
		if way := to.Apply(center).Sub(from.Apply(center)); way.Len() > 1e-9 {
			hit, found := s.scratch[0].Cast(mover.def.Shape, &from, way.Unit(geom.Vec{}), way.Len(), target.def.Shape, &origin)
			if found {
				return float64((float64(leg) + float64(hit.Distance/way.Len())) / float64(legs)), true
			}
		}
		if leg+1 < legs && overlap(end) {
			return end, true
		}
		from = to
	}
	return 0, false
}
