package tilemap

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/value"
)

// A wallKind is what a cell is to physics. Where layers differ, the greatest wins.
type wallKind uint8

const (
	open wallKind = iota
	oneWay
	slope
	solid
)

type wall struct {
	kind        wallKind
	left, right float64 // a slope's heights, as fractions of the cell's
}

// stronger does not depend on the order of layers, which is a matter of drawing.
func stronger(a, b wall) wall {
	if cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.left, b.left), cmp.Compare(a.right, b.right)) < 0 {
		return b
	}
	return a
}

// A layerRule is what a layer makes of its tiles.
type layerRule struct {
	wall    wall // of a tile that says nothing itself
	scenery bool // none is a wall
}

// wallRules say which tiles are walls.
type wallRules struct {
	cell                                        [2]int32 // in pixels
	side                                        bool
	wallProperty, oneWayProperty, slopeProperty string
	walls, oneWay                               map[*tiled.Layer]bool
}

func newWallRules(m *tiled.Map, s settings) (r wallRules, err error) {
	r = wallRules{
		cell: [2]int32{m.TileWidth, m.TileHeight},
		side: s.side, wallProperty: s.text("wallProperty", "solid"),
		oneWayProperty: s.text("oneWayProperty", "oneWay"), slopeProperty: s.text("slopeProperty", "slope"),
	}
	if r.walls, err = s.chosen(m, "walls"); err != nil {
		return r, err
	}
	for _, l := range m.Layers {
		for part := l; part != nil && !s.Get("walls").Defined(); part = part.Group {
			if strings.EqualFold(part.Name, "walls") || strings.EqualFold(part.Name, "collision") {
				r.walls[l] = true
			}
		}
	}
	r.oneWay, err = s.chosen(m, "oneWay")
	return r, err
}

// ofLayer returns what a layer makes of the tiles that say nothing themselves.
func (r *wallRules) ofLayer(l *tiled.Layer) (wall, error) {
	var w wall
	switch {
	case r.oneWay[l] && r.side:
		w.kind = oneWay
	case r.walls[l]:
		w.kind = solid
	}
	return r.of(l.Properties, w)
}

// isScenery reports whether a layer says that it has no walls, whatever its tiles say.
func (r *wallRules) isScenery(l *tiled.Layer) bool {
	w, _ := r.ofLayer(l)
	return w.kind == open && value.Equal(l.Properties.Get(r.wallProperty), value.Bool(false))
}

// of returns what some properties make of a tile that is not flipped, or else fallback.
func (r *wallRules) of(ps tiled.Properties, fallback wall) (wall, error) {
	if v := ps.Get(r.slopeProperty); v.Defined() && !value.Equal(v, value.String("")) {
		w, ok := slopeOf(v)
		switch {
		case !ok:
			return w, fmt.Errorf(`property %q: found %s; expected the heights of the left and right edges from 0 to 1, such as "0, 0.5"`, r.slopeProperty, v.Brief())
		case !r.side:
			return wall{kind: solid}, nil
		}
		return w, nil
	}
	isOneWay, isSolid := ps.Get(r.oneWayProperty), ps.Get(r.wallProperty)
	for _, name := range []string{r.oneWayProperty, r.wallProperty} {
		if v := ps.Get(name); v.Defined() && v.Kind() != value.KindBool {
			return wall{}, fmt.Errorf("property %q: found %s; expected a property of the type bool", name, v.Brief())
		}
	}
	switch {
	case isOneWay.Defined() && isOneWay.Bool() && r.side:
		return wall{kind: oneWay}, nil
	case !isSolid.Defined():
		return fallback, nil
	case !isSolid.Bool():
		return wall{}, nil
	case fallback.kind == oneWay: // the same art often serves for both
		return fallback, nil
	}
	return wall{kind: solid}, nil
}

func (r *wallRules) ofTile(t tiled.Tile, layer layerRule) (wall, error) {
	if t.Set == nil || layer.scenery {
		return wall{}, nil
	}
	w, err := r.of(t.Info().Properties, layer.wall)
	if err != nil {
		return w, fmt.Errorf("tileset %q: tile %d: %w", t.Set.Name, t.ID, err)
	}
	if w.kind == solid && r.side {
		w, _ = r.drawn(t)
		return w, nil
	}
	return w.flipped(t.Flips), nil
}

func (w wall) flipped(flips uint32) wall {
	if w.kind == slope && flips != 0 {
		w, _ = w.outline().flipped(flips).wall()
	}
	return w
}

// drawn returns the wall that a tile's collision shape makes, and whether it has just that shape.
func (r *wallRules) drawn(t tiled.Tile) (_ wall, exact bool) {
	if len(t.Info().Shapes) == 0 {
		return wall{kind: solid}, true
	}
	return drawnOutline(t, r.cell).flipped(t.Flips).wall()
}

// losesShape reports whether a tile that is this wall fills more than its collision shape, unasked.
func (r *wallRules) losesShape(t tiled.Tile, w wall) bool {
	drawn, exact := r.drawn(t)
	return w.kind == solid && (!exact || drawn != w) && !t.Info().Properties.Get(r.wallProperty).Defined()
}

func slopeOf(v value.Value) (wall, bool) {
	heights, err := value.Parse("[" + strings.Trim(v.Text(), "[] ") + "]")
	ok := err == nil && heights.Len() == 2
	for _, h := range heights.Elements() {
		ok = ok && h.Kind() == value.KindNumber && h.Float() >= 0 && h.Float() <= 1
	}
	if !ok {
		return wall{}, false
	}
	return wall{slope, heights.At(0).Float(), heights.At(1).Float()}, true
}
