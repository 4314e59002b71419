package worldgen

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/boxtree"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A NearBuilding is one answer of [Output.BuildingsNear].
type NearBuilding struct {
	Record   Building `json:"record"`
	Distance float64  `json:"distance"`
}

// A NearProp is one answer of [Output.PropsNear].
type NearProp struct {
	ModelRef string  `json:"modelRef"`
	SetID    string  `json:"setId"`
	Index    int32   `json:"index"`
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Z        float64 `json:"z"`
	Yaw      float64 `json:"yaw"`
	Scale    float64 `json:"scale"` // upward
	Distance float64 `json:"distance"`
}

// BuildingCount returns how many buildings were built.
func (o *Output) BuildingCount() int { return len(o.buildings) }

// PropCount returns how many props were placed or scattered.
func (o *Output) PropCount() (n int) {
	for _, set := range o.sets {
		n += len(set.instances)
	}
	return n
}

// trees finds the buildings and the props near a point.
type trees struct {
	buildings, props *boxtree.Tree
	propPlaces       [][2]int32 // the set and the index of each prop
}

func (o *Output) newTrees() *trees {
	t := &trees{buildings: boxtree.New(len(o.buildings), func(i int) boxtree.Box {
		b := &o.buildings[i]
		return boxtree.Box{Low: dmath.Vec2(b.Bounds[:2]), High: dmath.Vec2(b.Bounds[2:])}.Union(boxtree.Around(b.Centroid))
	})}
	for k, set := range o.sets {
		for i := range set.instances {
			t.propPlaces = append(t.propPlaces, [2]int32{int32(k), int32(i)})
		}
	}
	t.props = boxtree.New(len(t.propPlaces), func(i int) boxtree.Box {
		p := o.sets[t.propPlaces[i][0]].instances[t.propPlaces[i][1]].position()
		return boxtree.Around(dmath.Vec2{p[0], p[2]})
	})
	return t
}

// BuildingAt returns the smallest building that holds a point, or nil.
func (o *Output) BuildingAt(x, z float64) *Building {
	found, _ := o.buildingAt(x, z)
	return found
}

func (o *Output) buildingAt(x, z float64) (found *Building, visited int) {
	candidates, visited := o.trees().buildings.Near(dmath.Vec2{x, z}, 0)
	for _, i := range candidates {
		b := &o.buildings[i]
		if x >= b.Bounds[0] && z >= b.Bounds[1] && x <= b.Bounds[2] && z <= b.Bounds[3] && (found == nil || b.Area < found.Area) && b.rings.holds(dmath.Vec2{x, z}) {
			record := b.Building
			found = &record
		}
	}
	return found, visited
}

// BuildingsNear returns those whose centroids are within a radius, nearest first.
func (o *Output) BuildingsNear(x, z, radius float64) []NearBuilding {
	near, _ := o.buildingsNear(x, z, radius)
	return near
}

func (o *Output) buildingsNear(x, z, radius float64) (near []NearBuilding, visited int) {
	candidates, visited := o.trees().buildings.Near(dmath.Vec2{x, z}, radius)
	for _, i := range candidates {
		if d := o.buildings[i].Centroid.Sub(dmath.Vec2{x, z}).Norm(); d <= radius {
			near = append(near, NearBuilding{o.buildings[i].Building, d})
		}
	}
	slices.SortFunc(near, func(a, b NearBuilding) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), value.Compare(a.Record.Identity, b.Record.Identity))
	})
	return near, visited
}

// PropsNear returns those within a radius, nearest first.
func (o *Output) PropsNear(x, z, radius float64) []NearProp {
	near, _ := o.propsNear(x, z, radius)
	return near
}

func (o *Output) propsNear(x, z, radius float64) (near []NearProp, visited int) {
	t := o.trees()
	candidates, visited := t.props.Near(dmath.Vec2{x, z}, radius)
	for _, k := range candidates {
		set, i := &o.sets[t.propPlaces[k][0]], t.propPlaces[k][1]
		in := &set.instances[i]
		p := in.position()
		if d := (dmath.Vec2{p[0] - x, p[2] - z}).Norm(); d <= radius {
			near = append(near, NearProp{set.model, set.id, i, p[0], p[1], p[2], in.yaw(), in.scale()[1], d})
		}
	}
	slices.SortStableFunc(near, func(a, b NearProp) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.SetID, b.SetID))
	})
	return near, visited
}

// Of returns the output that is attached to a world, or nil.
func Of(w *kernel.World) *Output {
	o, _ := kernel.Lookup[*Output](w)
	return o
}

// chargeSearch has a script pay for looking at so many things.
func chargeSearch(w *kernel.World, n int) error { return w.Charge(int64(n / 4)) }

var verbs = []*kernel.Verb{
	kernel.DefineVerb("worldgen.buildingCount()", "Returns the number of generated buildings.",
		func(w *kernel.World) (int32, error) { return int32(Of(w).BuildingCount()), nil }),
	kernel.DefineVerb("worldgen.propCount()", "Returns the number of generated props.",
		func(w *kernel.World) (int32, error) { return int32(Of(w).PropCount()), nil }),
	kernel.DefineVerb("worldgen.buildingAt(x, z)", "Returns the smallest building that holds a point, or null.",
		func(w *kernel.World, x, z float64) (*Building, error) {
			found, visited := Of(w).buildingAt(x, z)
			return found, chargeSearch(w, visited)
		}),
	kernel.DefineVerb("worldgen.buildingsNear(x, z, radius)", "Returns the buildings whose centroids are within a radius, nearest first.",
		func(w *kernel.World, x, z, radius float64) ([]NearBuilding, error) {
			near, visited := Of(w).buildingsNear(x, z, radius)
			return near, chargeSearch(w, visited)
		}),
	kernel.DefineVerb("worldgen.propsNear(x, z, radius)", "Returns the props within a radius, nearest first.",
		func(w *kernel.World, x, z, radius float64) ([]NearProp, error) {
			near, visited := Of(w).propsNear(x, z, radius)
			return near, chargeSearch(w, visited)
		}),
}
