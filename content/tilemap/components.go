package tilemap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// components returns those of an object's prefab, and what the object puts over them.
func (s *spawner) components(o *object) (prefab, own value.Value, err error) {
	at := s.place(o.Object, o.layer.Offset)
	own = value.Object()
	if o.Class != "" {
		if prefab, err = s.scene.Prefab(cmp.Or(s.prefabs[o.Class], o.Class)); err != nil {
			return prefab, own, fmt.Errorf("%w (to leave out objects of the class %q, list it in tilemap.ignoreClasses)", err, o.Class)
		}
	} else if prefab = value.Object(); o.wall.kind != open {
		if own, err = s.wallComponents(o, &at); err != nil {
			return prefab, own, err
		}
	}
	var rest dmath.Vec3
	for i, n := range prefab.Get("transform").Get("pos").Elements() {
		rest[i] = n.Float()
	}
	pos := s.toWorld(at.center, rest)
	own = own.With(value.M("transform", value.Object(value.M("pos", value.Numbers(pos[:]...)), value.M("rot", at.rot))))
	own = value.Merge(own, sized(value.Merge(prefab, own), o.Shape, at))

	var properties []value.Member
	for name, v := range o.Properties.JSON(s.refer).Members() {
		path := strings.Split(name, ".")
		if len(path) == 1 && (v.Kind() != value.KindObject || !s.scene.Knows(name) && !prefab.Get(name).Defined()) {
			properties = append(properties, value.M(name, v))
			continue
		}
		field, err := s.field(prefab, path, v)
		if err != nil {
			return prefab, own, fmt.Errorf("property %q: %w", name, err)
		}
		own = value.Merge(own, field)
	}
	var points value.Value
	if at.points != nil {
		points = value.ArrayOf(len(at.points), func(i int) value.Value { return value.Numbers(at.points[i][:]...) })
	}
	return prefab, own.With(value.M(Objects.Name(), value.Object(
		value.M("name", value.String(o.Name)), value.M("class", value.String(o.Class)), value.M("shape", value.String(o.Shape)),
		value.M("size", value.Numbers(at.size[:]...)), value.M("points", points), value.M("properties", value.Object(properties...)),
	))), nil
}

const maxFieldDepth = 16

// field returns components that have only v, at a path.
func (s *spawner) field(prefab value.Value, path []string, v value.Value) (value.Value, error) {
	if len(path) > maxFieldDepth {
		return v, fmt.Errorf("its name has more than the limit of %d parts", maxFieldDepth)
	}
	if !prefab.Get(path[0]).Defined() && !s.scene.Knows(path[0]) {
		var names []string
		for name := range prefab.Members() {
			names = append(names, name)
		}
		return v, fmt.Errorf("the component %q is neither declared nor in the prefab%s", path[0], kernel.Suggest(path[0], names))
	}
	old := prefab
	for _, key := range path {
		if old = old.Get(key); old.Kind() == value.KindArray && key != path[len(path)-1] {
			return v, fmt.Errorf(`%q is an array; give all of it, in a string such as "[1, 0, 0]"`, key)
		}
	}
	if strings.HasPrefix(v.Text(), "[") && old.Kind() != value.KindString { // most versions of Tiled have no lists
		var err error
		if v, err = value.Parse(v.Text()); err != nil {
			return v, err
		}
	}
	for _, key := range slices.Backward(path) {
		v = value.Object(value.M(key, v))
	}
	return v, nil
}

// sized gives the size of a rectangle or an ellipse to those of its components that are an area.
func sized(components value.Value, shape string, at placement) value.Value {
	sizes := value.Object()
	if shape != "rectangle" && shape != "ellipse" || min(at.size[0], at.size[1]) == 0 {
		return sizes
	}
	for _, name := range []string{"collider", "platformSolid", "navObstacle"} {
		c := components.Get(name)
		switch round := c.Get("shape").Text() == "circle" || c.Get("radius").Defined(); {
		case round && shape == "ellipse":
			sizes = sizes.With(value.M(name, value.Object(value.M("radius", value.Number(float64(max(at.size[0], at.size[1])/2))))))
		case !round && c.Defined():
			sizes = sizes.With(value.M(name, value.Object(value.M("halfExtents", value.Numbers(at.half[:]...)))))
		}
	}
	return sizes
}

// wallComponents makes a wall of an object that has no class, in a layer of walls. It moves at to a polygon's middle.
func (s *spawner) wallComponents(o *object, at *placement) (value.Value, error) {
	sin, cos := sinCos(o.Rotation)
	box := (o.Shape == "rectangle" || o.Shape == "tile") && (sin == 0 || cos == 0)
	circle := o.Shape == "ellipse" && o.Size[0] == o.Size[1] && !s.side
	w := o.wall
	if o.Shape == "polygon" && len(at.points) > 0 && s.side {
		least, size, corners := boxed(at.points)
		w, box = corners.wall()
		at.center, at.size, at.half = least.Add(size.Scale(0.5)), size, size.Scale(0.5)
	}
	if !box && !circle || min(at.size[0], at.size[1]) == 0 {
		return value.Value{}, fmt.Errorf("this %s cannot be a wall; expected an upright rectangle with a size, from above a circle, or from the side a slope. Move it to another layer, or choose tilemap.walls", o.Shape)
	}
	area, shape := value.Object(value.M("halfExtents", value.Numbers(at.half[:]...))), "aabb"
	if circle {
		area, shape = value.Object(value.M("radius", value.Number(float64(at.size[0]/2)))), "circle"
	}
	if o.wall.kind == oneWay {
		area = area.With(value.M("oneWay", value.Bool(true)))
	}
	if w.kind == slope {
		area = area.With(value.M("slope", value.Numbers(w.left, w.right)))
	}
	if s.side {
		return value.Object(value.M("platformSolid", area)), nil
	}
	layer, mask := s.collisionBits()
	components := value.Object(value.M("collider", area.With(
		value.M("shape", value.String(shape)), value.M("layer", value.Int(layer)), value.M("mask", value.Int(mask)), value.M("isStatic", value.Bool(true)))))
	if s.navigated {
		components = components.With(value.M("navObstacle", area))
	}
	return components, nil
}

func (s settings) collisionBits() (layer, mask uint32) {
	return dmath.Uint32(s.number("collisionLayer", 1)), dmath.Uint32(s.number("collisionMask", 1<<32-1))
}
