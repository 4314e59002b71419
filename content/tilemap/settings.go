package tilemap

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	nameSchema  = `{"type": "string", "minLength": 1}`
	namesSchema = `{"type": "array", "items": ` + nameSchema + `}`
	bitsSchema  = `{"type": "integer", "minimum": 0, "maximum": 4294967295}`
	sizeSchema  = `{"type": "number", "minimum": 0.001, "maximum": 1000000}`

	settingsSchema = `{"tilemap": {"type": "object", "required": ["map"], "properties": {
		"map": {"type": "string", "format": "path"},
		"id": ` + nameSchema + `,
		"view": {"type": "string", "enum": ["top", "side"]},
		"tileSize": ` + sizeSchema + `,
		"origin": {"type": "array", "items": {"type": "number", "minimum": -1e9, "maximum": 1e9}, "minItems": 2, "maxItems": 2},
		"walls": ` + namesSchema + `, "oneWay": ` + namesSchema + `,
		"wallProperty": ` + nameSchema + `, "oneWayProperty": ` + nameSchema + `, "slopeProperty": ` + nameSchema + `,
		"collisionLayer": ` + bitsSchema + `, "collisionMask": ` + bitsSchema + `,
		"layers": ` + namesSchema + `, "tilesets": ` + namesSchema + `,
		"objectLayers": ` + namesSchema + `, "ignoreClasses": ` + namesSchema + `,
		"classes": {"type": "array", "items": {"type": "object", "required": ["class", "prefab"],
			"properties": {"class": ` + nameSchema + `, "prefab": ` + nameSchema + `}}},
		"navigation": {"type": "object", "properties": {
			"cellSize": ` + sizeSchema + `, "clearance": {"type": "number", "minimum": 0}, "colliders": ` + bitsSchema + `}}
	}}}`
)

// settings is a scene's tilemap block, which has passed its schema.
type settings struct {
	value.Value
	side, navigated bool
}

func settingsOf(s kernel.Scene) settings {
	block := s.Get("tilemap")
	view := block.Get("view").Text()
	o := settings{Value: block, side: view == "side" || view == "" && s.Get("physics").Get("engine").Text() == "platformer"}
	for _, plugin := range s.Get("uses").Elements() {
		o.navigated = o.navigated || plugin.Text() == "navigation" && !o.side
	}
	return o
}

func (s settings) text(key, fallback string) string { return cmp.Or(s.Get(key).Text(), fallback) }

func (s settings) number(key string, fallback float64) float64 {
	if v := s.Get(key); v.Defined() {
		return v.Float()
	}
	return fallback
}

func (s settings) origin() dmath.Vec2 {
	if v := s.Get("origin"); v.Defined() {
		return dmath.Vec2{v.At(0).Float(), v.At(1).Float()}
	}
	return dmath.Vec2{}
}

// chosen returns the layers that a list in the settings names.
func (s settings) chosen(m *tiled.Map, key string) (map[*tiled.Layer]bool, error) {
	chosen := map[*tiled.Layer]bool{}
	for _, name := range s.Get(key).Elements() {
		layers, err := findLayers(m, name.Text())
		if err != nil {
			return nil, fmt.Errorf("tilemap.%s: %w", key, err)
		}
		for _, l := range layers {
			chosen[l] = true
		}
	}
	return chosen, nil
}

// findLayers returns the layers that have a name or a path, and those in a group that has.
func findLayers(m *tiled.Map, name string) (found []*tiled.Layer, _ error) {
	var names []string
	listed := map[string]bool{}
	for _, l := range m.Layers {
		for part := l; part != nil; part = part.Group {
			if part.Name == name || strings.HasSuffix(name, part.Name) && part.Path() == name {
				found = append(found, l)
				break
			}
			if !listed[part.Name] {
				names, listed[part.Name] = append(names, part.Name), true
			}
		}
	}
	if found == nil {
		return nil, fmt.Errorf("the map has no layer %q%s", name, kernel.Suggest(name, names))
	}
	return found, nil
}
