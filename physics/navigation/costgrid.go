package navigation

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
)

// Moves have whole lengths, so that sums are exact and ties are true ties.
const (
	straight = 5
	diagonal = 7
)

// headings are the eight moves, in the order that breaks ties. lengths matches it.
var (
	headings = [8][2]int32{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}
	lengths  = [8]uint32{straight, straight, straight, straight, diagonal, diagonal, diagonal, diagonal}
)

// A costGrid is a grid's cells, row by row, inside a border of wall that saves
// every search a test of bounds. Cell 0 is in the border, so it stands for none.
type costGrid struct {
	origin        dmath.Vec2
	side, perUnit float64
	width, height int32    // with the border
	offsets       [8]int32 // by heading

	costs []uint8 // 0 for a wall
	moves []uint8 // a bit for each heading that is open

	// These are worked out when they are asked for.
	regions                        []int32 // see region
	exits                          []int32 // see exit
	rough                          []int32 // how many cells cost other than 1, up to this row and column
	hasRegions, hasExits, hasRough bool

	queue []int32
}

func (b *costGrid) resize(g *Grid) {
	b.origin, b.side = g.Origin.Or(dmath.Vec2{}), g.CellSize.Or(1)
	b.perUnit = float64(1 / b.side)
	b.width, b.height = g.Size[0]+2, g.Size[1]+2
	for i, h := range headings {
		b.offsets[i] = h[0] + h[1]*b.width
	}
	b.costs = b.costs[:0]
}

// zeroed returns n zeros, in the memory of s if they fit.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// local returns a point in units of cells, from the border's corner.
func (b *costGrid) local(p dmath.Vec2) (x, z float64) {
	return float64((p[0]-b.origin[0])*b.perUnit) + 1, float64((p[1]-b.origin[1])*b.perUnit) + 1
}

// locate returns a point's column and row, which are in the border if it is outside.
func (b *costGrid) locate(p dmath.Vec2) (column, row int32) { return b.locateAt(p[0], p[1]) }

func (b *costGrid) locateAt(x, z float64) (column, row int32) {
	return b.within(x-b.origin[0], b.width), b.within(z-b.origin[1], b.height)
}

func (b *costGrid) within(offset float64, count int32) int32 {
	return int32(dmath.ClampInt(float64(offset*b.perUnit)+1, 0, int(count-1)))
}

func (b *costGrid) cellAt(p dmath.Vec2) int32 {
	column, row := b.locate(p)
	return row*b.width + column
}

func (b *costGrid) centre(cell int32) dmath.Vec2 {
	return b.origin.Add(dmath.Vec2{float64(cell%b.width) - 0.5, float64(cell/b.width) - 0.5}.Scale(b.side))
}

// distance turns a sum of moves into units of the world.
func (b *costGrid) distance(sum uint32) float64 {
	return float64(float64(float64(sum)/straight) * b.side)
}

// adopt takes new costs for all the cells.
func (b *costGrid) adopt(costs []uint8) {
	b.costs, b.moves = append(b.costs[:0], costs...), zeroed(b.moves, len(costs))
	b.hasRegions, b.hasExits, b.hasRough = false, false, false
	for cell := range int32(len(costs)) {
		b.moves[cell] = b.openMoves(cell)
	}
}

// setCost changes one cell that is not in the border.
func (b *costGrid) setCost(cell int32, cost uint8) {
	wasWall := b.costs[cell] == 0
	b.costs[cell], b.hasRough = cost, false
	if wasWall == (cost == 0) {
		return
	}
	b.moves[cell], b.hasExits = b.openMoves(cell), false
	for _, offset := range b.offsets {
		b.moves[cell+offset] = b.openMoves(cell + offset)
	}
	if wasWall {
		b.hasRegions = b.hasRegions && b.joinRegion(cell)
	} else {
		b.hasRegions = b.hasRegions && b.leaveRegion(cell)
	}
}

func (b *costGrid) countRough() {
	b.rough, b.hasRough = zeroed(b.rough, len(b.costs)), true
	for row := range b.height {
		var inRow int32
		for cell := row * b.width; cell < (row+1)*b.width; cell++ {
			if b.costs[cell] != 1 {
				inRow++
			}
			b.rough[cell] = inRow
			if row > 0 {
				b.rough[cell] += b.rough[cell-b.width]
			}
		}
	}
}

func (b *costGrid) openMoves(cell int32) (moves uint8) {
	if b.costs[cell] == 0 {
		return 0
	}
	for i, offset := range b.offsets {
		if b.costs[cell+offset] != 0 {
			moves |= 1 << i
		}
	}
	// A diagonal needs the straight moves on both its sides.
	sides := moves & 15
	return sides | moves&((sides&(sides>>1|sides<<3))<<4)
}
