package collide

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	maxGridSide = 1 << 15 // so that an int32 numbers every triangle
	// terrainDepth is how far the ground is solid beneath its lowest point.
	terrainDepth = 100
	// maxCells is how many cells a walk may look at beyond those of one long ray.
	maxCells = 1 << 16
)

// A Grid is the height of the ground at evenly spaced points. Each cell is two
// triangles, which share the diagonal between its next column and its next row.
type Grid struct {
	X, Z          float64 // of the first point
	CellX, CellZ  float64
	Columns, Rows int     // of points, along X and Z
	Low, High     float64 // heights are kept between these
	// Height must not change, and is called from several threads.
	Height func(column, row int) float64
}

// NewTerrain returns the ground of a grid. It is solid below, and has the mass of
// a ball of radius 1, for want of a better.
func NewTerrain(g Grid) (*Shape, error) {
	if g.Height == nil {
		return nil, errors.New("a terrain has no heights")
	}
	if min(g.Columns, g.Rows) < 2 || max(g.Columns, g.Rows) > maxGridSide {
		return nil, fmt.Errorf("a terrain has %d by %d points, expected 2 to %d each way", g.Columns, g.Rows, maxGridSide)
	}
	for _, size := range [2]float64{g.CellX, g.CellZ} {
		if err := checkSize("a terrain's cell size", size); err != nil {
			return nil, err
		}
	}
	lo := geom.V(g.X, g.Low, g.Z)
	hi := geom.V(g.X+float64(g.CellX*float64(g.Columns-1)), g.High, g.Z+float64(g.CellZ*float64(g.Rows-1)))
	far := geom.V(max(-lo.X, hi.X), max(-lo.Y, hi.Y), max(-lo.Z, hi.Z))
	if !(g.Low <= g.High && max(far.X, far.Y, far.Z) <= maxSize) {
		return nil, fmt.Errorf("a terrain runs from %v to %v, expected rising coordinates within ±%.0f", lo.Array(), hi.Array(), maxSize)
	}
	lo.Y -= terrainDepth
	far.Y = max(-lo.Y, hi.Y)
	s := &Shape{kind: kindHollow, radius: 1, mesh: &meshData{box: geom.Box{Min: lo, Max: hi}, grid: &g}}
	s.weighRound()
	s.radius, s.reach = 0, far.Len()
	return s, nil
}

func (g *Grid) height(column, row int) float64 {
	switch h := g.Height(column, row); {
	case h > g.High:
		return g.High
	case h >= g.Low:
		return h
	}
	return g.Low
}

func (g *Grid) point(column, row int) geom.Vec {
	return geom.V(g.X+float64(g.CellX*float64(column)), g.height(column, row), g.Z+float64(g.CellZ*float64(row)))
}

// corners takes a triangle's number: twice that of its cell's first point, plus
// one for the far half.
func (g *Grid) corners(id int32) [3]int32 {
	first, row := id>>1, int32(g.Columns)
	if id&1 == 0 {
		return [3]int32{first, first + row, first + 1}
	}
	return [3]int32{first + row + 1, first + 1, first + row}
}

func (g *Grid) fan(index int32, room *[6][2]int32) [][2]int32 {
	column, row := int(index)%g.Columns, int(index)/g.Columns
	ring := [7][2]int{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}, {1, 0}}
	n, last := 0, int32(-1)
	for _, step := range ring {
		next := int32(-1)
		if c, r := column+step[0], row+step[1]; c >= 0 && c < g.Columns && r >= 0 && r < g.Rows {
			next = int32(r*g.Columns + c)
		}
		if last >= 0 && next >= 0 {
			room[n] = [2]int32{last, next}
			n++
		}
		last = next
	}
	return room[:n]
}

// cellAt returns the cell nearest to an offset along a line of points.
func cellAt(offset, size float64, points int) int {
	return dmath.ClampInt(float64(offset/size), 0, points-2)
}

// buried loads the triangle above a point, if that is inside a terrain.
func (m *meshData) buried(p geom.Vec, t *triangle) bool {
	g := m.grid
	if g == nil || !m.box.Holds(&geom.Box{Min: p, Max: p}) {
		return false
	}
	column, row := cellAt(p.X-g.X, g.CellX, g.Columns), cellAt(p.Z-g.Z, g.CellZ, g.Rows)
	id := int32(2 * (row*g.Columns + column))
	if float64((p.X-g.X)/g.CellX)+float64((p.Z-g.Z)/g.CellZ) > float64(column+row+1) {
		id++
	}
	m.load(id, t)
	return p.Sub(t.at[0]).Dot(t.normal) < 0
}

// cellsCrossed returns the first and last cells, and the step between them, that
// something half wide covers in going from one offset to another.
func cellsCrossed(from, to, half, size float64, points int) (first, last, step int) {
	if from > to {
		return cellAt(from+half, size, points), cellAt(to-half, size, points), -1
	}
	return cellAt(from-half, size, points), cellAt(to+half, size, points), 1
}

// walk goes through the columns that a path crosses, and the cells of each.
func (g *Grid) walk(p *path, box *geom.Box, visit func(id int32) bool) {
	start, end := p.within(box)
	if !(start <= end) {
		return
	}
	x, z, budget := p.origin.X-g.X, p.origin.Z-g.Z, maxCells+2*(g.Columns+g.Rows)
	column, lastColumn, across := cellsCrossed(x+float64(p.dir.X*start), x+float64(p.dir.X*end), p.half.X, g.CellX, g.Columns)
	for ; (lastColumn-column)*across >= 0; column += across {
		left := float64(g.CellX*float64(column)) - x
		enter, leave := narrow(start, end, left-p.half.X, left+g.CellX+p.half.X, p.pace.X)
		if enter > p.limit && float64(p.dir.X*float64(across)) > 0 {
			return
		}
		row, lastRow, down := cellsCrossed(z+float64(p.dir.Z*enter), z+float64(p.dir.Z*leave), p.half.Z, g.CellZ, g.Rows)
		for ; (lastRow-row)*down >= 0; row += down {
			if budget--; budget < 0 {
				return
			}
			p.work += 2 * workPerTriangle
			near := float64(g.CellZ*float64(row)) - z
			from, to := narrow(enter, min(leave, p.limit), near-p.half.Z, near+g.CellZ+p.half.Z, p.pace.Z)
			if from > to {
				if from > p.limit && float64(p.dir.Z*float64(down)) > 0 {
					break
				}
				continue
			}
			if id := int32(2 * (row*g.Columns + column)); g.reaches(p, column, row, from, to) && (!visit(id) || !visit(id+1)) {
				return
			}
		}
	}
}

// reaches reports whether a span of a path is ever at the height of a cell.
func (g *Grid) reaches(p *path, column, row int, from, to float64) bool {
	a, b, c, d := g.height(column, row), g.height(column+1, row), g.height(column, row+1), g.height(column+1, row+1)
	from, to = narrow(from, to, min(a, b, c, d)-p.origin.Y-p.half.Y, max(a, b, c, d)-p.origin.Y+p.half.Y, p.pace.Y)
	return from <= to
}
