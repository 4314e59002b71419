package tilemap

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Objects is the component "mapObject", which each entity that was an object of the map has.
var Objects = kernel.Define[Object]("mapObject")

// An Object is what the map said of an entity. Lengths are in the world's units.
type Object struct {
	Name       string                   `json:"name"`
	Class      string                   `json:"class"`
	Shape      string                   `json:"shape" molen:"oneof=rectangle|ellipse|capsule|point|polygon|polyline|text|tile"`
	Size       dmath.Vec2               `json:"size"`
	Points     kernel.Opt[[]dmath.Vec2] `json:"points"` // of a polygon or a polyline, in the world's plane
	Properties value.Value              `json:"properties"`
}

// An object is one that may become an entity.
type object struct {
	*tiled.Object
	layer *tiled.Layer
	wall  wall // if it has no class
	id    string
}

// A spawner turns a level's objects into a scene's entities.
type spawner struct {
	*level
	scene   kernel.SceneEntities
	prefabs map[string]string // by class, where the names differ
	ids     map[int32]string  // of the entities, by the object's number
}

// addEntities adds the map's own entity, and then one for each object, oldest first.
func (l *level) addEntities(scene kernel.SceneEntities) error {
	objects, err := l.chooseObjects()
	if err != nil {
		return err
	}
	s := spawner{l, scene, map[string]string{}, l.nameObjects(objects)}
	for _, entry := range l.Get("classes").Elements() {
		s.prefabs[entry.Get("class").Text()] = entry.Get("prefab").Text()
	}
	l.properties = l.source.Properties.JSON(s.refer)
	for _, o := range objects {
		if l.source.Infinite {
			l.bounds.grow(l.cellAt(l.place(o.Object, o.layer.Offset).center))
		}
	}
	if l.bounds == (bounds{}) {
		l.bounds.grow(cell{})
	}
	own, err := s.ownComponents()
	if err == nil {
		err = scene.Add(l.id(), own)
	}
	if err != nil {
		return fmt.Errorf("the map's own entity: %w", err)
	}
	var facts []value.Value
	for _, o := range objects {
		prefab, own, err := s.components(o)
		if err == nil {
			err = scene.Add(o.id, value.Merge(prefab, own))
		}
		if err != nil {
			return fmt.Errorf("layer %q: %s: %w", o.layer.Path(), o.Place(), err)
		}
		facts = append(facts, value.String(o.id), own)
	}
	l.digests.objects = value.Digest(value.Array(facts...))
	return nil
}

func (l *level) id() string { return l.text("id", "tilemap") }

// chooseObjects leaves out decoration: objects with no class, name or purpose.
func (l *level) chooseObjects() ([]*object, error) {
	chosen, err := l.chosen(l.source, "objectLayers")
	if err != nil {
		return nil, err
	}
	ignored, referred := map[string]bool{}, map[float64]bool{}
	for _, class := range l.Get("ignoreClasses").Elements() {
		ignored[class.Text()] = true
	}
	note := func(id value.Value) value.Value {
		referred[id.Float()] = id.Float() != 0
		return id
	}
	l.source.Properties.JSON(note)
	var objects []*object
	for _, layer := range l.source.Layers {
		w, _ := l.rules.ofLayer(layer) // newLevel has checked it
		for i := range layer.Objects {
			o := &layer.Objects[i]
			wanted := chosen[layer] || !l.Get("objectLayers").Defined() || w.kind != open && o.Class == ""
			if wanted && !ignored[o.Class] {
				o.Properties.JSON(note)
				objects = append(objects, &object{Object: o, layer: layer, wall: w})
			}
		}
	}
	objects = slices.DeleteFunc(objects, func(o *object) bool {
		return o.Class == "" && o.Name == "" && o.wall.kind == open && !referred[float64(o.ID)] &&
			!slices.ContainsFunc(o.Properties, func(p tiled.Property) bool { return strings.Contains(p.Name, ".") })
	})
	slices.SortStableFunc(objects, func(a, b *object) int { return cmp.Compare(a.ID, b.ID) }) // raising one in the editor changes nothing
	return objects, nil
}

var reservedID = regexp.MustCompile(`^(e?[0-9]+$|\$)`)

// nameObjects gives each object its name as an id if no other has that, or else one such as "coin-12".
func (l *level) nameObjects(objects []*object) map[int32]string {
	uses, ids := map[string]int{"": 2, l.id(): 1}, map[int32]string{}
	for _, o := range objects {
		uses[o.Name]++
	}
	for i, o := range objects {
		if o.id = o.Name; uses[o.Name] > 1 || reservedID.MatchString(o.Name) {
			number := cmp.Or(o.ID, int32(-1-i)) // old maps number no objects
			o.id = fmt.Sprintf("%s-%d", cmp.Or(strings.TrimLeft(cmp.Or(o.Name, o.Class), "$"), "object"), number)
		}
		ids[o.ID] = o.id
	}
	delete(ids, 0)
	return ids
}

// refer returns the id of an object's entity, or null.
func (s *spawner) refer(number value.Value) value.Value {
	n, _ := number.Int()
	if id, ok := s.ids[int32(n)]; ok {
		return value.String(id)
	}
	return value.Null()
}

// ownComponents has a navigation grid over the whole map, unless the scene has its own.
func (s *spawner) ownComponents() (value.Value, error) {
	own := value.MustParse(`{"transform": {"pos": [0, 0, 0]}}`)
	if !s.navigated || s.scene.Has("navGrid") {
		return own, nil
	}
	options := settings{Value: s.Get("navigation")}
	side, corner := options.number("cellSize", min(s.cellSize[0], s.cellSize[1])), s.leastCorner()
	var size [2]float64
	for i, cells := range s.bounds.size() {
		size[i] = max(1, -dmath.Floor(1e-9-float64(float64(float64(cells)*s.cellSize[i])/side)))
	}
	grid := options.With(value.M("size", value.Numbers(size[:]...)), value.M("origin", value.Numbers(corner[:]...)), value.M("cellSize", value.Number(side)))
	own = own.With(value.M("navGrid", grid))
	if err := s.scene.Check(own); err != nil {
		return own, fmt.Errorf("%w; raise tilemap.navigation.cellSize, or give the scene a navGrid over a part of the map", err)
	}
	return own, nil
}

// components returns those of an object's prefab, and what the object puts over them.
func (s *spawner) components(o *object) (prefab, own value.Value, err error) {
	at := s.place(o.Object, o.layer.Offset)
	own = value.Object()
	if o.Class != "" {
		if prefab, err = s.scene.Prefab(cmp.Or(s.prefabs[o.Class], o.Class)); err != nil {
			return prefab, own, fmt.Errorf("%w (to leave out objects of the class %q, list it in tilemap.ignoreClasses)", err, o.Class)
		}
	} else if prefab = value.Object(); o.wall.kind != open {
		if own, err = s.wallComponents(o, at); err != nil {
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

// wallComponents makes a wall of an object that has no class, in a layer of walls.
func (s *spawner) wallComponents(o *object, at placement) (value.Value, error) {
	sin, cos := sinCos(o.Rotation)
	box := (o.Shape == "rectangle" || o.Shape == "tile") && (sin == 0 || cos == 0)
	circle := o.Shape == "ellipse" && o.Size[0] == o.Size[1] && !s.side
	if !box && !circle || min(at.size[0], at.size[1]) == 0 {
		return value.Value{}, fmt.Errorf("this %s cannot be a wall; expected an upright rectangle with a size or, from above, a circle. Move it to another layer, or choose tilemap.walls", o.Shape)
	}
	area, shape := value.Object(value.M("halfExtents", value.Numbers(at.half[:]...))), "aabb"
	if circle {
		area, shape = value.Object(value.M("radius", value.Number(float64(at.size[0]/2)))), "circle"
	}
	switch {
	case o.wall.kind == oneWay:
		area = area.With(value.M("oneWay", value.Bool(true)))
	case o.wall.kind == slope:
		area = area.With(value.M("slope", value.Numbers(o.wall.left, o.wall.right)))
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
