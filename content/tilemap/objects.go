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
	l.noteEntities(objects)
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
				own := w
				if w.kind != open && o.Class == "" {
					if own, err = l.rules.of(o.Properties, w); err != nil {
						return nil, fmt.Errorf("layer %q: %s: %w", layer.Path(), o.Place(), err)
					}
				}
				objects = append(objects, &object{Object: o, layer: layer, wall: own.flipped(o.Tile.Flips)})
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
	for _, o := range objects {
		if o.id = o.Name; uses[o.Name] > 1 || reservedID.MatchString(o.Name) {
			o.id = fmt.Sprintf("%s-%d", cmp.Or(strings.TrimLeft(cmp.Or(o.Name, o.Class), "$"), "object"), o.ID)
		}
		ids[o.ID] = o.id
	}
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
