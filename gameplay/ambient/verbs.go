package ambient

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/internal/boxtree"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	scansPerStep = 8
	stepsPerLane = 40 // to build it
)

var verbs = []*kernel.Verb{
	kernel.DefineVerb("ambient.setObserver(observer)", "Has agents appear round an entity, or round {pos, forward}. Null clears that.", setObserverVerb),
	kernel.DefineVerb("ambient.setPolicy(patch)", "Merges overrides, such as {car: {max: 50}}, into the policy.", setPolicy),
	kernel.DefineVerb("ambient.stats()", "Counts the agents and the parts of the network.", statsOf),
	kernel.DefineVerb("ambient.laneAt(x, z, options)", "Returns the nearest lane, within options.radius or 20, or undefined.", laneAt),
	kernel.DefineVerb("ambient.laneSample(lane, s)", "Returns the place at a distance along a lane, or undefined.", laneSample),
	kernel.DefineVerb("ambient.agentsNear(x, z, radius, kind)", "Returns the ids of the agents within a radius, in creation order.", agentsNear),
	kernel.DefineVerb("ambient.despawnAll(kind)", "Destroys every agent, or those of one kind.", despawnAll),
	kernel.DefineVerb("ambient.addPolyline(way)", "Adds a way to the network. Saves include it.", addWay),
	kernel.DefineVerb("ambient.addRoad(points, options)", "Adds a road to the network. Options are a way's other keys.", addRoad),
}

func setObserverVerb(w *kernel.World, observer value.Value) error {
	switch {
	case observer.Kind() == value.KindNull:
		return setObserver(w, "", nil)
	case observer.Text() != "":
		return setObserver(w, "", &Viewpoint{Entity: kernel.Some(w.ID(observer.Text()))})
	case observer.Kind() != value.KindObject:
		return value.Mismatch("an entity's id, {pos, forward} or null", observer)
	}
	if err := document.AmbientPlace.Check(observer); err != nil {
		return err
	}
	pos := observer.Get("pos")
	v := Viewpoint{Pos: kernel.Some(dmath.Vec3{pos.At(0).Float(), pos.At(1).Float(), pos.At(2).Float()})}
	if forward := observer.Get("forward"); forward.Defined() {
		v.Forward = kernel.Some(lanes.Flat(lanes.Point(forward)))
	}
	return setObserver(w, "", &v)
}

// graphOf returns the current graph. A script pays for building it after adding a way.
func graphOf(w *kernel.World) (*lanes.Graph, error) {
	l := lifeOf(w)
	if err := l.refresh(); err != nil {
		return nil, err
	}
	if l.rebuilds.Due(w, l.ways.Len()) {
		return l.graph, w.Charge(int64(len(l.graph.Lanes)) * stepsPerLane)
	}
	return l.graph, nil
}

type stats struct {
	Agents       value.Value `json:"agents"`
	Waiting      float64     `json:"waiting"`
	Spawned      float64     `json:"spawned"`
	Despawned    float64     `json:"despawned"`
	PendingTiles float64     `json:"pendingTiles"`
	Network      struct {
		Tiles         float64 `json:"tiles"`
		Nodes         float64 `json:"nodes"`
		Edges         float64 `json:"edges"`
		Lanes         float64 `json:"lanes"`
		Junctions     float64 `json:"junctions"`
		Signals       float64 `json:"signals"`
		DegradedTiles float64 `json:"degradedTiles"`
		LaneKm        struct {
			Road float64 `json:"road"`
			Rail float64 `json:"rail"`
			Walk float64 `json:"walk"`
			Air  float64 `json:"air"`
		} `json:"laneKm"`
	} `json:"network"`
}

func statsOf(w *kernel.World) (s stats, err error) {
	g, err := graphOf(w)
	if err != nil {
		return s, err
	}
	l, n := lifeOf(w), &s.Network
	var counts [kinds]int
	for row := range l.agents.All() {
		if !row.A.follows() {
			counts[row.A.Kind]++
			if row.A.State == Wait {
				s.Waiting++
			}
		}
	}
	s.Agents = value.NewKeys(kindNames...).Object(func(i int) value.Value { return value.Int(counts[i]) })
	s.Spawned, s.Despawned = l.state().Spawned, l.state().Despawned
	n.Tiles, n.Nodes, n.Edges, n.Lanes = float64(min(len(g.Edges), 1)), float64(len(g.Nodes)), float64(len(g.Edges)), float64(len(g.Lanes))
	for _, node := range g.Nodes {
		if node.IsJunction() {
			n.Junctions++
		}
		if node.HasSignals() {
			n.Signals++
		}
	}
	km := [3]*float64{lanes.Road: &n.LaneKm.Road, lanes.Rail: &n.LaneKm.Rail, lanes.Walk: &n.LaneKm.Walk}
	for _, lane := range g.Lanes {
		*km[lane.Class] += float64(lane.Length / 1000)
	}
	return s, w.Charge(int64((len(g.Lanes) + l.agents.Count()) / scansPerStep))
}

// Summary counts a world's agents and lanes in a line. It is "" for a world without ambient life.
func Summary(w *kernel.World) string {
	if lifeOf(w) == nil {
		return ""
	}
	s, err := statsOf(w)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for kind, count := range s.Agents.Members() {
		if count.Float() > 0 {
			parts = append(parts, count.String()+" "+kind)
		}
	}
	if parts == nil {
		parts = []string{"no agents"}
	}
	return fmt.Sprintf("%s on %.0f lanes (%.0f spawned, %.0f removed)", strings.Join(parts, ", "), s.Network.Lanes, s.Spawned, s.Despawned)
}

type laneSearch struct {
	Class  kernel.Opt[lanes.Class] `json:"class"`
	Radius kernel.Opt[float64]     `json:"radius" molen:"min=0"`
}

type laneHit struct {
	Lane     string  `json:"lane"`
	S        float64 `json:"s"`
	Distance float64 `json:"distance"`
}

func laneAt(w *kernel.World, x, z float64, options kernel.Opt[laneSearch]) (hit kernel.Opt[laneHit], err error) {
	g, err := graphOf(w)
	if err != nil {
		return hit, err
	}
	search, points := options.Or(laneSearch{}), 0
	reach := search.Radius.Or(20)
	candidates, visited := lifeOf(w).searchLanes().Near(dmath.Vec2{x, z}, reach)
	for _, i := range candidates {
		lane := g.Lanes[i]
		if search.Class.Or(lane.Class) != lane.Class {
			continue
		}
		points += len(lane.Points)
		if s, off := lane.Nearest(dmath.Vec2{x, z}); off < reach || off == reach && !hit.Present() {
			hit, reach = kernel.Some(laneHit{lane.ID, s, off}), off
		}
	}
	return hit, w.Charge(int64((2*visited + points) / scansPerStep))
}

func (l *life) searchLanes() *boxtree.Tree {
	if l.laneTree == nil {
		l.laneTree = boxtree.New(len(l.graph.Lanes), func(i int) boxtree.Box {
			points := l.graph.Lanes[i].Points
			box := boxtree.Around(lanes.Flat(points[0]))
			for _, p := range points[1:] {
				box = box.Union(boxtree.Around(lanes.Flat(p)))
			}
			return box
		})
	}
	return l.laneTree
}

func laneSample(w *kernel.World, id string, s float64) (sample kernel.Opt[lanes.Sample], err error) {
	g, err := graphOf(w)
	if err == nil && g.ByID[id] != nil {
		sample = kernel.Some(g.ByID[id].At(s))
	}
	return sample, err
}

func agentsNear(w *kernel.World, x, z, radius float64, kind kernel.Opt[Kind]) ([]kernel.ID, error) {
	var ids []kernel.ID
	agents := lifeOf(w).agents
	for row := range agents.All() {
		if kind.Or(row.A.Kind) == row.A.Kind && lanes.Flat(row.B.Pos).Sub(dmath.Vec2{x, z}).Norm() <= radius {
			ids = append(ids, row.ID)
		}
	}
	return ids, w.Charge(int64(agents.Count() / scansPerStep))
}

func despawnAll(w *kernel.World, kind kernel.Opt[Kind]) error {
	ids := lifeOf(w).agents.AppendIDs(nil)
	for _, id := range ids {
		if own := Agents.View(w, id).Kind; kind.Or(own) == own {
			w.Destroy(id)
		}
	}
	return w.Charge(int64(len(ids)))
}

func addRoad(w *kernel.World, points, options value.Value) error {
	if !options.Defined() {
		options = value.Object()
	} else if options.Kind() != value.KindObject {
		return value.Mismatch("an object of options", options)
	}
	return addWay(w, options.With(value.M("class", value.String("road")), value.M("points", points)))
}

func addWay(w *kernel.World, way value.Value) error {
	if err := document.Way.Check(way); err != nil {
		return err
	}
	s, err := editState(w)
	if err != nil {
		return err
	}
	// The ids and the length are checked with the scene's ways.
	var all []value.Value
	own, points := lifeOf(w).Block.Get("network").Get("ways"), 0
	for _, list := range []value.Value{own, s.Ways, value.Array(way)} {
		for _, each := range list.Elements() {
			all, points = append(all, each), points+each.Get("points").Len()
		}
	}
	if err = w.Charge(int64(2*len(all) + points)); err != nil {
		return err
	}
	if err = document.Ways.Check(value.Array(all...)); err != nil {
		return value.Within(err, "ways")
	}
	s.Ways = value.Array(all[own.Len():]...)
	return nil
}
