package lanes

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// A Crossing is where a track or a walk goes over a road.
type Crossing struct {
	Sample // on the road's centre line
	Index  int
	Road   *Edge
	Rail   bool
	Arm    *Arm // if it is at a node of the road
}

// A Gate is a crossing as one lane meets it: between two distances along the lane.
type Gate struct {
	*Crossing
	From, To float64
}

// A Stop is a station on a lane.
type Stop struct {
	ID       string
	S, Dwell float64 // Dwell is 0 if the station names none
}

func (b *builder) newCrossing(c Crossing) *Crossing {
	c.Index = len(b.Crossings)
	b.Crossings = append(b.Crossings, &c)
	return &c
}

// connectWalks joins each walk to those that start at its node, or within a few steps.
func (b *builder) connectWalks() {
	const reach = 3
	starts, atNode := grid[*Lane]{}, map[*Node][]*Lane{}
	for _, l := range b.Lanes {
		if l.Class == Walk {
			starts.add(l.Points[0], l.Points[0], l)
			atNode[l.Opposite.End] = append(atNode[l.Opposite.End], l)
		}
	}
	for _, from := range b.Lanes {
		if from.Class != Walk || b.work > maxWork {
			continue
		}
		end := from.Points[len(from.Points)-1]
		for _, to := range atNode[from.End] {
			b.addStep(from, to)
		}
		starts.near(&b.work, end, end, reach, func(to *Lane) {
			if to.Opposite.End != from.End && to.Edge != from.Edge && to.Points[0].Sub(end).Norm() <= reach {
				b.join(&Move{Path: newPath(end, to.Points[0]), From: from, To: to, Weight: 1})
			}
		})
	}
}

// addStep joins two walks of one node, unless that would cut across a junction.
func (b *builder) addStep(from, to *Lane) {
	n, start, end := from.End, from.Points[len(from.Points)-1], to.Points[0]
	m := &Move{Path: newPath(start, end), From: from, To: to, Weight: 1}
	if to == from.Opposite {
		m.Weight = 0.05
	} else if n.Class == Road {
		if _, off := m.Nearest(Flat(n.Pos)); n.IsJunction() && off < float64(n.rim/3) {
			return
		}
		for _, a := range n.Arms {
			if _, _, crosses := cross(start, end, n.Pos, Shift(n.Pos, a.Dir.Scale(n.rim+20))); !crosses {
				continue
			}
			if m.Crossing != nil {
				return
			}
			if a.Crossing == nil {
				a.Crossing = b.newCrossing(Crossing{Sample: a.Mouth(), Road: a.Edge, Arm: a})
			}
			m.Crossing, m.Weight = a.Crossing, 0.6
		}
	}
	b.join(m)
}

// edgeAt returns the edge at a distance along a way.
func (b *builder) edgeAt(w *Way, s float64) *Edge {
	i, _ := slices.BinarySearchFunc(b.edges[w], s, func(e *Edge, s float64) int { return cmp.Compare(e.start, s) })
	return b.edges[w][max(i-1, 0)]
}

func (b *builder) addCrossings() {
	for _, w := range b.ways {
		if w.Class == Road || w.Class == Walk && w.Subclass != "crossing" {
			continue
		}
		for i := range len(w.Points) - 1 {
			s := segment{w, i}
			from, to := s.ends()
			b.segments.near(&b.work, from, to, 0, func(road segment) {
				if own, along, ok := s.crosses(road); ok && road.Class == Road && w.level(road.Way) {
					b.addCrossing(b.edgeAt(w, own), b.edgeAt(road.Way, along), road.At(along))
				}
			})
		}
	}
}

func (b *builder) addCrossing(over, road *Edge, at Sample) {
	b.work += 100 + len(over.Lanes[0].Gates) + len(over.Points) + len(road.Points)
	if slices.ContainsFunc(over.Lanes[0].Gates, func(g Gate) bool { return distance(g.Pos, at.Pos) <= snap }) {
		return
	}
	c := b.newCrossing(Crossing{Sample: at, Road: road, Rail: over.Way.Class == Rail})
	gate := func(e *Edge, half float64) {
		for _, l := range e.Lanes {
			s, _ := l.Nearest(Flat(at.Pos))
			l.Gates = append(l.Gates, Gate{c, s - half, s + half})
		}
	}
	gate(road, 3)
	gate(over, float64(road.Way.Width/2)+0.5)
}

func (b *builder) addStops(stations value.Value) {
	if stations.Len() == 0 {
		return
	}
	index := grid[*Lane]{}
	for _, l := range b.Lanes {
		for i := 1; i < len(l.Points) && l.Class != Road && !l.reversed; i++ {
			index.add(l.Points[i-1], l.Points[i], l)
		}
	}
	for _, station := range stations.Elements() {
		at, class, reach := Point(station.Get("at")), Rail, 25.0
		if station.Get("kind").Text() == "bus" {
			class, reach = Walk, 12
		}
		var nearest *Lane
		index.near(&b.work, at, at, reach, func(l *Lane) {
			b.work += len(l.Points)
			if _, off := l.Nearest(Flat(at)); l.Class == class && off <= reach {
				nearest, reach = l, off
			}
		})
		if nearest == nil {
			continue
		}
		for _, l := range []*Lane{nearest, nearest.Opposite} {
			s, _ := l.Nearest(Flat(at))
			l.Stops = append(l.Stops, Stop{station.Get("id").Text(), dmath.Clamp(s, 0.2, l.Length-0.2), station.Get("dwell").Float()})
		}
	}
}
