package platformer

import (
	"iter"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

// tiles gives the cells of a world's tile map, if it has one, as pieces.
type tiles struct {
	*physics.Tiles
	world *kernel.World
	// interruption, unless it is nil, takes the error with which the host ends a long search.
	interruption *error
}

const cellsPerPoll = 1 << 12

func (t tiles) isInterrupted() bool {
	if t.interruption == nil {
		return false
	}
	if *t.interruption == nil {
		*t.interruption = t.world.Charge(0)
	}
	return *t.interruption != nil
}

func tilesOf(w *kernel.World) tiles { return tiles{Tiles: physics.TilesOf(w, physics.XY), world: w} }

func (t tiles) exist() bool { return t.Tiles != nil }

// corner returns a cell's least corner, which its neighbours share to the bit.
func (t tiles) corner(column, row int) dmath.Vec2 {
	return dmath.Vec2{t.Origin[0] + float64(float64(column)*t.CellSize[0]), t.Origin[1] + float64(float64(row)*t.CellSize[1])}
}

func (t tiles) bounds() (lo, hi dmath.Vec2) { return t.Origin, t.corner(t.Columns, t.Rows) }

// stride returns how far a line goes to cross one cell.
func (t tiles) stride(dir dmath.Vec2) float64 {
	return min(float64(t.CellSize[0]/dmath.Abs(dir[0])), float64(t.CellSize[1]/dmath.Abs(dir[1])))
}

// span returns the columns or rows, from first up to end, that a box reaches into.
func (t tiles) span(lo, hi dmath.Vec2, axis int) (first, end int) {
	n := float64([2]int{t.Columns, t.Rows}[axis])
	index := func(v float64) float64 { return dmath.Floor(float64((v - t.Origin[axis]) / t.CellSize[axis])) }
	return int(dmath.Int32(dmath.Clamp(index(lo[axis]), 0, n))), int(dmath.Int32(dmath.Clamp(index(hi[axis])+1, 0, n)))
}

// count returns how many cells, empty or not, a box reaches into.
func (t tiles) count(lo, hi dmath.Vec2) int64 {
	left, right := t.span(lo, hi, 0)
	low, high := t.span(lo, hi, 1)
	return int64(right-left) * int64(high-low)
}

// in yields the cells of some layers that a box reaches into.
func (t tiles) in(lo, hi dmath.Vec2, layers uint32) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		if !t.exist() || layers&(blocking|oneWay) == 0 {
			return
		}
		left, right := t.span(lo, hi, 0)
		low, high := t.span(lo, hi, 1)
		var read uint32
		for row := low; row < high && left < right; row++ {
			for column := left; column < right; column++ {
				read++
				if read%cellsPerPoll == 0 && t.isInterrupted() {
					return
				}
				cell := t.Cell(column, row)
				if cell.Kind == physics.EmptyCell {
					continue
				}
				if p := t.piece(column, row, cell); p.layer&layers != 0 && !yield(p) {
					return
				}
			}
		}
	}
}

func (t tiles) appendIn(pieces []piece, lo, hi dmath.Vec2, layers uint32) []piece {
	for p := range t.in(lo, hi, layers) {
		pieces = append(pieces, p)
	}
	return pieces
}

func (t tiles) piece(column, row int, cell physics.Cell) piece {
	slope, layer := flat, uint32(blocking|expels)
	switch cell.Kind {
	case physics.OneWayCell:
		layer = oneWay
	case physics.SlopeCell:
		slope = dmath.Vec2{cell.Left, cell.Right}
	default:
	}
	p := newPiece(t.Entity, t.corner(column, row), t.corner(column+1, row+1), slope, layer)
	p.cell, p.isTile = [2]int{column, row}, true
	return p
}

// address returns the cell of a piece that is a tile, as the game knows it.
func (t tiles) address(p *piece) (cell kernel.Opt[dmath.Vec2]) {
	if p.isTile {
		return t.AddressOf(p.cell[0], p.cell[1])
	}
	return cell
}
