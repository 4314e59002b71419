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

	costs   []uint8 // 0 for a wall
	moves   []uint8 // a bit for each heading that is open
	regions []int32 // equal where a path joins two cells; 0 for a wall
	exits   []int32 // the nearest open cell
	rough   []int32 // how many cells cost other than 1, up to this row and column
	queue   []int32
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

// adopt takes new costs, and works out all that follows from them.
func (b *costGrid) adopt(costs []uint8) {
	n := len(costs)
	b.costs = append(b.costs[:0], costs...)
	b.moves, b.rough = zeroed(b.moves, n), zeroed(b.rough, n)
	for row := range b.height {
		var inRow int32
		for cell := row * b.width; cell < (row+1)*b.width; cell++ {
			if costs[cell] != 1 {
				inRow++
			}
			if b.rough[cell] = inRow; row > 0 {
				b.rough[cell] += b.rough[cell-b.width]
			}
			if costs[cell] != 0 {
				b.moves[cell] = b.openMoves(cell)
			}
		}
	}
	b.findRegions()
	b.findExits()
}

func (b *costGrid) openMoves(cell int32) (moves uint8) {
	for i, offset := range b.offsets {
		if b.costs[cell+offset] != 0 {
			moves |= 1 << i
		}
	}
	// A diagonal needs the straight moves on both its sides.
	sides := moves & 15
	return sides | moves&((sides&(sides>>1|sides<<3))<<4)
}

func (b *costGrid) findRegions() {
	b.regions = zeroed(b.regions, len(b.costs))
	for first, cost := range b.costs {
		if cost == 0 || b.regions[first] != 0 {
			continue
		}
		b.regions[first], b.queue = int32(first), append(b.queue[:0], int32(first))
		for i := 0; i < len(b.queue); i++ {
			for _, offset := range b.offsets[:4] {
				if next := b.queue[i] + offset; b.costs[next] != 0 && b.regions[next] == 0 {
					b.regions[next], b.queue = int32(first), append(b.queue, next)
				}
			}
		}
	}
}

// findExits spreads from the open cells into the walls, so nearness is counted
// in straight moves.
func (b *costGrid) findExits() {
	b.exits, b.queue = zeroed(b.exits, len(b.costs)), b.queue[:0]
	for cell, cost := range b.costs {
		if cost == 0 {
			continue
		}
		if b.exits[cell] = int32(cell); b.moves[cell]&15 != 15 {
			b.queue = append(b.queue, int32(cell))
		}
	}
	for i := 0; i < len(b.queue); i++ {
		cell := b.queue[i]
		for _, h := range headings[:4] {
			column, row := cell%b.width+h[0], cell/b.width+h[1]
			if next := row*b.width + column; column >= 0 && column < b.width && row >= 0 && row < b.height && b.exits[next] == 0 {
				b.exits[next], b.queue = b.exits[cell], append(b.queue, next)
			}
		}
	}
}

// closest returns the cell of a region that is nearest to goal, the first of equals.
func (b *costGrid) closest(goal, region int32) (best int32) {
	if b.regions[goal] == region {
		return goal
	}
	column, row, least := goal%b.width, goal/b.width, int32(1<<30)
	for z := range b.height {
		for x, r := range b.regions[z*b.width:][:b.width] {
			if dx, dz := int32(x)-column, z-row; r == region && dx*dx+dz*dz < least {
				best, least = z*b.width+int32(x), dx*dx+dz*dz
			}
		}
	}
	return best
}
