package navigation

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// LineOfSight reports whether the line between two points crosses no wall. One
// that goes exactly through a corner touches the cells on both sides of it.
func LineOfSight(w *kernel.World, from, to dmath.Vec2) (bool, error) {
	s, err := surveyed(w)
	if err != nil {
		return false, err
	}
	column, row := s.locate(from)
	endColumn, endRow := s.locate(to)
	cells := max(column-endColumn, endColumn-column) + max(row-endRow, endRow-row)
	return s.isClear(from, to, maxCost), w.Charge(int64(cells / measuredPerStep))
}

// CostAt returns the cost of the cell at a point, or 0 for a wall.
func CostAt(w *kernel.World, point dmath.Vec2) (int, error) {
	s, err := surveyed(w)
	if err != nil {
		return 0, err
	}
	return int(s.costs[s.cellAt(point)]), nil
}

// isClear reports whether every cell on a line is open, and costs at most dearest.
func (b *costGrid) isClear(from, to dmath.Vec2, dearest uint8) bool {
	passes := func(cell int32) bool { return b.costs[cell]-1 < dearest } // a wall wraps to 255
	if to[0] < from[0] {
		from, to = to, from // so that rounding is the same both ways
	}
	cell, last := b.cellAt(from), b.cellAt(to)
	if !passes(cell) || !passes(last) {
		return false
	}
	x, z := b.local(from)
	endX, endZ := b.local(to)
	spanX, spanZ := endX-x, dmath.Abs(endZ-z)
	columns, rows := last%b.width-cell%b.width, last/b.width-cell/b.width
	gapX, gapZ, stride := 1-(x-dmath.Floor(x)), 1-(z-dmath.Floor(z)), b.width
	if rows < 0 {
		rows, gapZ, stride = -rows, z-dmath.Floor(z), -stride
	}
	for columns+rows > 0 {
		untilX, untilZ := float64(gapX*spanZ), float64(gapZ*spanX)
		if columns > 0 && rows > 0 && untilX == untilZ && !passes(cell+stride) {
			return false
		}
		if rows == 0 || columns > 0 && untilX <= untilZ {
			cell, columns, gapX = cell+1, columns-1, gapX+1
		} else {
			cell, rows, gapZ = cell+stride, rows-1, gapZ+1
		}
		if !passes(cell) {
			return false
		}
	}
	return true
}

// isPlain reports whether every cell of a rectangle costs 1. Its corners must be
// inside the border.
func (b *costGrid) isPlain(column0, row0, column1, row1 int32) bool {
	if !b.hasRough {
		b.countRough()
	}
	left, right := min(column0, column1)-1, max(column0, column1)
	near, far := (min(row0, row1)-1)*b.width, max(row0, row1)*b.width
	return b.rough[far+right]-b.rough[far+left] == b.rough[near+right]-b.rough[near+left]
}
