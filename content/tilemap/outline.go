package tilemap

import (
	"slices"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/dmath"
)

// An outline is the corners of a shape in a cell, in fractions from its bottom left.
type outline []dmath.Vec2

func (w wall) outline() outline { return outline{{0, 0}, {0, w.left}, {1, w.right}, {1, 0}} }

// flipped flips as Tiled does: diagonally first.
func (o outline) flipped(flips uint32) outline {
	o = slices.Clone(o)
	for i, p := range o {
		if flips&tiled.FlipDiagonal != 0 {
			p = dmath.Vec2{1 - p[1], 1 - p[0]}
		}
		if flips&tiled.FlipX != 0 {
			p[0] = 1 - p[0]
		}
		if flips&tiled.FlipY != 0 {
			p[1] = 1 - p[1]
		}
		o[i] = p
	}
	return o
}

// wall returns the whole cell or the slope that has this outline. For any other it is solid, and not exact.
func (o outline) wall() (_ wall, exact bool) {
	var heights [2]float64
	for _, p := range o {
		switch {
		case p[0] != 0 && p[0] != 1 || p[1] < 0 || p[1] > 1:
			return wall{kind: solid}, false
		case p[0] == 0:
			heights[0] = max(heights[0], p[1])
		default:
			heights[1] = max(heights[1], p[1])
		}
	}
	exact = slices.Contains(o, dmath.Vec2{0, 0}) && slices.Contains(o, dmath.Vec2{1, 0})
	if !exact || heights == [2]float64{1, 1} {
		return wall{kind: solid}, exact
	}
	return wall{slope, heights[0], heights[1]}, true
}

// drawnOutline returns what was drawn on a tile in the collision editor, to the nearest
// pixel. It is nil unless that is one upright rectangle or polygon, on a tile that fills a cell.
func drawnOutline(t tiled.Tile, cell [2]int32) (o outline) {
	info := t.Info()
	size := [2]int32{info.Rect[2], info.Rect[3]}
	if size == [2]int32{} {
		size = [2]int32{t.Set.TileWidth, t.Set.TileHeight}
	}
	proportional := int64(size[0])*int64(cell[1]) == int64(size[1])*int64(cell[0])
	stretched := t.Set.GridSize && min(size[0], size[1]) > 0 && (proportional || !t.Set.KeepAspect)
	if len(info.Shapes) != 1 || info.Shapes[0].Rotation != 0 || size != cell && !stretched {
		return nil
	}
	s, width, height := &info.Shapes[0], float64(size[0]), float64(size[1])
	points := s.Points
	if s.Shape == "rectangle" {
		points = [][2]float64{{0, 0}, {s.Size[0], 0}, s.Size, {0, s.Size[1]}}
	} else if s.Shape != "polygon" || len(points) > 4 {
		return nil
	}
	for _, p := range points {
		o = append(o, dmath.Vec2{float64(dmath.Round(s.Pos[0]+p[0]) / width), float64((height - dmath.Round(s.Pos[1]+p[1])) / height)})
	}
	return o
}

// boxed returns the upright box around some points, and their outline in it.
func boxed(points []dmath.Vec2) (least, size dmath.Vec2, o outline) {
	least, most := points[0], points[0]
	for _, p := range points {
		least, most = dmath.Vec2{min(least[0], p[0]), min(least[1], p[1])}, dmath.Vec2{max(most[0], p[0]), max(most[1], p[1])}
	}
	size = most.Sub(least)
	for _, p := range points {
		o = append(o, dmath.Vec2{float64((p[0] - least[0]) / size[0]), float64((p[1] - least[1]) / size[1])})
	}
	return least, size, o
}
