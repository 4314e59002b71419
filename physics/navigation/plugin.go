package navigation

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/value"
)

// Plugin adds the system "navigation", with its components and verbs.
func Plugin() kernel.Plugin {
	return kernel.Plugin{
		Name:       "navigation",
		Components: []kernel.Component{Grids, Obstacles, Agents},
		Verbs:      verbs,
		Setup: func(w *kernel.World) error {
			s := newGridCache(w)
			kernel.Provide(w, s)
			kernel.Provide(w, newIndex(w))
			agents := newSystem(w, s)
			if err := w.AddProvider(agents.watches.provider(w)); err != nil {
				return err
			}
			return w.AddSystemAt(kernel.PhasePhysics, 0, "navigation", agents.step)
		},
		Configure: func(s kernel.Scene, _ *kernel.Plugin) error {
			s.WarnIdle(kernel.IdleRule{Component: Agents.Name(), Lacks: "transform"}, kernel.IdleRule{Component: Obstacles.Name(), Lacks: "transform"})
			return nil
		},
		Probe: kernel.Probe{Start: probe, Ticks: 200, Digest: "sha256:84d27ff2fb348648ec4712d26b41fda2f1e58565776d938acf94199a1e7266d3"},
	}
}

var verbs = []*kernel.Verb{
	kernel.DefineVerb("nav.go(ids, point)", "Sends agents to a point.",
		func(w *kernel.World, ids []kernel.ID, point value.Value) (err error) {
			if p := pointOf(w, point, "point", &err); err == nil {
				err = Go(w, ids, p)
			}
			return err
		}),
	kernel.DefineVerb("nav.follow(ids, target)", "Sends agents after an entity. They keep their goals for when it is gone.", Follow),
	kernel.DefineVerb("nav.stop(ids)", "Takes away agents' goals, and what they follow.", Stop),
	kernel.DefineVerb("nav.path(from, to)", "Returns a cheapest path, or one to the nearest cell that can be reached.", between(Path)),
	kernel.DefineVerb("nav.lineOfSight(from, to)", "Reports whether the line between two points crosses no wall.", between(LineOfSight)),
	kernel.DefineVerb("nav.flow(points, to)", "Returns the direction and the cost of the way to a goal from each point.",
		func(w *kernel.World, points []value.Value, to value.Value) (_ []Bearing, err error) {
			goal, starts := pointOf(w, to, "to", &err), make([]dmath.Vec2, len(points))
			for i, p := range points {
				starts[i] = pointOf(w, p, "points["+strconv.Itoa(i)+"]", &err)
			}
			if err != nil {
				return nil, err
			}
			return Flow(w, starts, goal)
		}),
	kernel.DefineVerb("nav.costAt(point)", "Returns the cost of the cell at a point, or 0 for a wall.",
		func(w *kernel.World, point value.Value) (_ int32, err error) {
			p := pointOf(w, point, "point", &err)
			if err != nil {
				return 0, err
			}
			cost, err := CostAt(w, p)
			return int32(cost), err
		}),
	kernel.DefineVerb("nav.nearest(from, filter, options)", "Returns the ids of the nearest entities that match, nearest first.",
		func(w *kernel.World, from value.Value, filter Filter, o kernel.Opt[NearestOptions]) (_ []kernel.ID, err error) {
			p := pointOf(w, from, "from", &err)
			if err != nil {
				return nil, err
			}
			return Nearest(w, p, w.Find(from.Text()), filter, o.Or(NearestOptions{}))
		}),
	kernel.DefineVerb("nav.scan(seekers, targets, options)", "Returns each seeker that has a target in range, with the nearest one.",
		func(w *kernel.World, seekers, targets Filter, o kernel.Opt[ScanOptions]) ([]Sighting, error) {
			return Scan(w, seekers, targets, o.Or(ScanOptions{}))
		}),
}

// between makes a verb of a query about two points.
func between[T any](query func(*kernel.World, dmath.Vec2, dmath.Vec2) (T, error)) func(*kernel.World, value.Value, value.Value) (T, error) {
	return func(w *kernel.World, from, to value.Value) (none T, err error) {
		a, b := pointOf(w, from, "from", &err), pointOf(w, to, "to", &err)
		if err != nil {
			return none, err
		}
		return query(w, a, b)
	}
}

// pointOf reads a point as scripts give it, and keeps the first failure in err.
func pointOf(w *kernel.World, v value.Value, parameter string, err *error) dmath.Vec2 {
	if *err != nil {
		return dmath.Vec2{}
	}
	if v.Kind() == value.KindString {
		if at := kernel.Transforms.View(w, w.Find(v.Text())); at != nil {
			return ground(at)
		}
		*err = fmt.Errorf("%s: no entity %q has a transform", parameter, v.Text())
		return dmath.Vec2{}
	}
	good := v.Kind() == value.KindArray && (v.Len() == 2 || v.Len() == 3) && v.Finite()
	for i := 0; good && i < v.Len(); i++ {
		good = v.At(i).Kind() == value.KindNumber
	}
	if !good {
		*err = value.Within(value.Mismatch("[x, z], [x, y, z] or an entity's id", v), parameter)
		return dmath.Vec2{}
	}
	return dmath.Vec2{v.At(0).Float(), v.At(v.Len() - 1).Float()}
}

// probe has agents that jostle, round a wall, leave one, follow and arrive, and one
// that must find its way round two that stand.
func probe(w *kernel.World) error {
	err := engines.Spawner(`[
		{"navGrid": {"size": [6, 4], "cellSize": 0.9, "origin": [-0.1, 0.2], "rows": ["..#...", "..#.3.", "......", ".2...."]}},
		{"transform": {"pos": [4.1, 0, 3.3]}, "navObstacle": {"radius": 0.3}},
		{"transform": {"pos": [0.3, 0, 0.7]}, "navAgent": {"speed": 11, "radius": 0.3, "goal": [4.7, 0.6]}},
		{"transform": {"pos": [0.5, 0, 0.8]}, "navAgent": {"speed": 7, "radius": 0.4, "follow": "e2"}},
		{"transform": {"pos": [2.1, 0, 0.5]}, "navAgent": {"speed": 9, "goal": [4.1, 3.3]}},
		{"transform": {"pos": [0.1, 0, 2.4]}, "navAgent": {"speed": 1, "radius": 0.15, "goal": [1.4, 2.4]}},
		{"transform": {"pos": [0.6, 0, 2.25]}, "navAgent": {"speed": 0, "radius": 0.15}},
		{"transform": {"pos": [0.6, 0, 2.55]}, "navAgent": {"speed": 0, "radius": 0.15}}
	]`)(w)
	route, pathErr := Path(w, dmath.Vec2{0.3, 0.7}, dmath.Vec2{4.7, 0.6})
	seen, scanErr := Scan(w, Filter{}, Filter{}, ScanOptions{})
	if err := errors.Join(err, pathErr, scanErr); err != nil {
		return err
	}
	return w.Emit("survey", value.Numbers(route.Cost, float64(len(route.Points)), seen[0].Distance))
}
