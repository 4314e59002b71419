package kinematics

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
	"github.com/molen-sim/molen/physics/internal/sensing"
)

// A waypoint is where a collider was, some time into the tick.
type waypoint struct {
	at   dmath.Vec2
	time float64
}

// sensors finds what passed through each sensor, from the paths that both took.
type sensors struct {
	tracker *sensing.Tracker

	// The rest lasts for one step. No path is kept in a step that has no sensor.
	places    []int        // of the sensors, among the colliders
	bounds    planar.Index // around the path of each of those
	waypoints []waypoint
	paths     [][2]int // by collider: its part of waypoints
}

func (s *sensors) begin(colliders *engines.List) {
	s.places, s.waypoints = s.places[:0], s.waypoints[:0]
	for place, isSensor := range colliders.Sensor {
		if isSensor {
			s.places = append(s.places, place)
		}
	}
	if len(s.places) == 0 {
		return
	}
	s.paths = slices.Grow(s.paths[:0], colliders.Len())[:colliders.Len()]
	for place := range s.paths {
		s.paths[place] = [2]int{place, place + 1}
		s.waypoints = append(s.waypoints, waypoint{at: colliders.At(place).Centre})
	}
}

// mark adds where m is to its path. The first mark replaces the place where it was listed.
func (s *sensors) mark(m *mover) {
	if len(s.places) == 0 {
		return
	}
	path := &s.paths[m.Skip]
	if path[0] == m.Skip {
		path[0] = len(s.waypoints)
	}
	s.waypoints = append(s.waypoints, waypoint{m.Lo, m.time})
	path[1] = len(s.waypoints)
}

func (s *sensors) path(place int) []waypoint { return s.waypoints[s.paths[place][0]:s.paths[place][1]] }

// around returns a box that holds a shape all along its path.
func around(shape *planar.Shape, path []waypoint) planar.Shape {
	lo, hi := path[0].at, path[0].at
	for _, p := range path[1:] {
		lo, hi = dmath.Vec2{min(lo[0], p.at[0]), min(lo[1], p.at[1])}, dmath.Vec2{max(hi[0], p.at[0]), max(hi[1], p.at[1])}
	}
	half := hi.Sub(lo).Scale(0.5)
	return planar.Shape{Centre: lo.Add(half), Half: half.Add(shape.Half).Add(dmath.Vec2{shape.Radius, shape.Radius}), Layer: shape.Layer, Mask: shape.Mask}
}

// sense emits the sensors' events, once every body has moved.
func (s *system) sense() error {
	n, list := &s.sensors, &s.colliders
	if len(n.places) == 0 {
		return n.tracker.Report()
	}
	bounds := n.bounds.Edit(len(n.places))
	var layers, masks uint32 // of all the sensors
	for i, place := range n.places {
		bounds[i] = around(list.At(place), n.path(place))
		layers, masks = layers|bounds[i].Layer, masks|bounds[i].Mask
		s.senseTiles(place)
	}
	for visitor := range list.Len() {
		if shape := list.At(visitor); shape.Layer&masks|shape.Mask&layers == 0 {
			continue
		}
		box := around(list.At(visitor), n.path(visitor))
		still := box.Sweep(0, 0)
		near := still.Probe(planar.None)
		for i := n.bounds.Next(&near, planar.None); i != planar.None; i = n.bounds.Next(&near, i) {
			sensor := n.places[i]
			if list.Sensor[visitor] && sensor <= visitor || list.Static[visitor] && list.Static[sensor] {
				continue
			}
			if met, stays := meet(*list.At(visitor), *list.At(sensor), n.path(visitor), n.path(sensor)); met {
				n.tracker.Touch(list.IDs[visitor], list.IDs[sensor], stays)
			}
		}
	}
	return n.tracker.Report()
}

// senseTiles notes a sensor's overlap with the tiles. A sensor moves in a straight line.
func (s *system) senseTiles(place int) {
	shape, path := *s.colliders.At(place), s.sensors.path(place)
	if s.colliders.Static[place] || !s.meetsTiles(&shape) {
		return
	}
	end := path[len(path)-1].at
	sweep := shape.Sweep(end[0]-shape.Centre[0], end[1]-shape.Centre[1])
	_, _, hit := s.cells.Hit(&sweep)
	shape.Centre = end
	if stays := s.cells.Overlaps(&shape); hit || stays {
		s.sensors.tracker.Touch(s.tiles.Entity, s.colliders.IDs[place], stays)
	}
}

// meet reports whether two shapes overlap at any time on their paths, and whether they do at the end.
func meet(a, b planar.Shape, pathA, pathB []waypoint) (met, stays bool) {
	overlap := func(atA, atB dmath.Vec2) bool {
		a.Centre, b.Centre = atA, atB
		_, depth := a.Depth(&b)
		return a.IsSunk(depth)
	}
	if overlap(pathA[len(pathA)-1].at, pathB[len(pathB)-1].at) {
		return true, true
	}
	if overlap(pathA[0].at, pathB[0].at) {
		return true, false
	}
	// Both move in straight lines until the next waypoint of either.
	for len(pathA) > 1 || len(pathB) > 1 {
		var toA, toB dmath.Vec2
		if len(pathB) == 1 || len(pathA) > 1 && pathA[1].time <= pathB[1].time {
			pathA = pathA[1:]
			toA, toB = pathA[0].at, positionAt(pathB, pathA[0].time)
		} else {
			pathB = pathB[1:]
			toA, toB = positionAt(pathA, pathB[0].time), pathB[0].at
		}
		by := toA.Sub(a.Centre).Sub(toB.Sub(b.Centre))
		sweep := a.Sweep(by[0], by[1])
		if impact, hit := sweep.Hit(&b); hit && impact.Distance < sweep.Length {
			return true, false
		}
		a.Centre, b.Centre = toA, toB
	}
	return false, false
}

// positionAt returns the place at a time in the first leg of a path.
func positionAt(path []waypoint, time float64) dmath.Vec2 {
	if len(path) == 1 || path[1].time <= path[0].time {
		return path[0].at
	}
	share := float64((time - path[0].time) / (path[1].time - path[0].time))
	return path[0].at.Add(path[1].at.Sub(path[0].at).Scale(share))
}
