package navigation

import (
	"fmt"
	"math/bits"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

const (
	maxFields     = 1024
	maxFieldCells = 64 * (maxSide + 2) * (maxSide + 2)
	staleRounds   = 32 // a field unused for so long gives its memory to a new one
	ringSize      = 64 // above the dearest move
)

// A Bearing is the way to a goal from one point.
type Bearing struct {
	Dir     dmath.Vec2 `json:"dir"` // of the first move, of length 1; zero in the last cell
	Cost    float64    `json:"cost"`
	Reached bool       `json:"reached"` // false if the way ends short of the goal
}

// Flow returns the bearing of a goal from each point. Walls and goals out of
// reach count as they do for [Path].
func Flow(w *kernel.World, points []dmath.Vec2, to dmath.Vec2) ([]Bearing, error) {
	s, err := surveyed(w)
	if err != nil {
		return nil, err
	}
	s.fields.beginRound()
	goal, bearings := s.cellAt(to), make([]Bearing, len(points))
	for i, point := range points {
		cell := s.exit(s.cellAt(point))
		if cell == 0 {
			continue
		}
		f := s.fields.get(&s.costGrid, goal, s.region(cell))
		if f == nil {
			return nil, fmt.Errorf("%w: the points lie in more than %d regions that walls keep apart", kernel.ErrLimit, s.fields.limit)
		}
		if cell != f.end {
			h := headings[f.heading(&s.costGrid, cell)]
			dir := dmath.Vec2{float64(h[0]), float64(h[1])}
			bearings[i].Dir = dir.Scale(float64(1 / dir.Norm()))
		}
		if err := s.chargeField(f, f.sums[cell]); err != nil {
			return nil, err
		}
		bearings[i].Cost, bearings[i].Reached = s.distance(f.sums[cell]-1), f.end == goal
	}
	return bearings, nil
}

// A field is Dijkstra's search from a goal, run only as far as it has been asked.
// What it has settled is final, so how far that is changes no answer.
type field struct {
	key     fieldKey
	end     int32    // the goal, or the nearest cell of the region
	width   int32    // of the grid that it was made on
	sums    []uint32 // 1 + the cost to end; 0 if not yet seen
	ways    []uint8  // 1 + the heading from a cell; 0 if not yet asked for
	settled uint32   // every sum up to this is final
	ring    [ringSize][]int32
	round   uint64 // in which it was last used
}

type fieldKey struct{ goal, region int32 }

func (f *field) restart(b *costGrid, key fieldKey) {
	if len(f.sums) == len(b.costs) {
		f.clear()
	} else {
		f.sums, f.ways = zeroed(f.sums, len(b.costs)), zeroed(f.ways, len(b.costs))
	}
	f.key, f.end, f.settled, f.width = key, b.closest(key.goal, key.region), 1, b.width
	for i := range f.ring {
		f.ring[i] = f.ring[i][:0]
	}
	f.sums[f.end], f.ring[1] = 1, append(f.ring[1], f.end)
}

// clear wipes the square round the end that the search can have reached.
func (f *field) clear() {
	reach, height := int32(min(f.settled/straight+1, maxSide+2)), int32(len(f.sums))/f.width
	column, row := f.end%f.width, f.end/f.width
	for z := max(row-reach, 0); z <= min(row+reach, height-1); z++ {
		from, to := z*f.width+max(column-reach, 0), z*f.width+min(column+reach+1, f.width)
		clear(f.sums[from:to])
		clear(f.ways[from:to])
	}
}

// spread expands the cells whose sum is f.settled.
func (f *field) spread(b *costGrid) {
	sum, sums, due := f.settled, f.sums, &f.ring[f.settled%ringSize]
	for _, cell := range *due {
		if sums[cell] != sum {
			continue
		}
		cost := uint32(b.costs[cell])
		for moves := b.moves[cell]; moves != 0; moves &= moves - 1 {
			i := bits.TrailingZeros8(moves) & 7
			next, through := cell+b.offsets[i], sum+lengths[i]*cost
			if sums[next]-1 >= through { // a cell not yet seen wraps to the greatest
				sums[next], f.ring[through%ringSize] = through, append(f.ring[through%ringSize], next)
			}
		}
	}
	*due = (*due)[:0]
	f.settled++
}

// heading returns the first move of a cheapest way from a cell of the field's
// region, other than its end.
func (f *field) heading(b *costGrid, cell int32) (i int) {
	if way := f.ways[cell]; way != 0 {
		return int(way - 1)
	}
	for f.sums[cell]-1 >= f.settled { // it ends, as the region is connected
		f.spread(b)
	}
	for moves := b.moves[cell]; moves != 0; moves &= moves - 1 {
		i = bits.TrailingZeros8(moves) & 7
		if next := cell + b.offsets[i]; f.sums[next] != 0 && f.sums[next]+lengths[i]*uint32(b.costs[next]) == f.sums[cell] {
			break
		}
	}
	f.ways[cell] = uint8(i + 1)
	return i
}

// A fieldCache lends fields to one step or query, a round, at a time. The limit
// is on the fields that a round uses, whether or not they were at hand.
type fieldCache struct {
	all         []*field
	byKey       map[fieldKey]*field
	latest      *field
	round       uint64
	used, limit int
}

// forget discards every field, for a cost grid that now has so many cells.
func (c *fieldCache) forget(cells int) {
	if len(c.all) > 0 && len(c.all[0].sums) != cells {
		c.all = nil
	}
	for _, f := range c.all {
		f.key, f.round = fieldKey{}, 0
	}
	c.byKey, c.latest, c.limit = map[fieldKey]*field{}, nil, min(maxFields, maxFieldCells/cells)
}

func (c *fieldCache) beginRound() { c.round, c.used, c.latest = max(c.round, staleRounds)+1, 0, nil }

// get returns nil if the round has used all the fields that it may.
func (c *fieldCache) get(b *costGrid, goal, region int32) *field {
	key := fieldKey{goal, region}
	if c.latest != nil && c.latest.key == key {
		return c.latest
	}
	f := c.byKey[key]
	if f == nil || f.round != c.round {
		if c.used == c.limit {
			return nil
		}
		c.used++
	}
	if f == nil {
		f = c.spare()
		f.restart(b, key)
		c.byKey[key] = f
	}
	f.round, c.latest = c.round, f
	return f
}

// spare returns a field that this round has not used.
func (c *fieldCache) spare() (oldest *field) {
	for _, f := range c.all {
		if oldest == nil || f.round < oldest.round {
			oldest = f
		}
	}
	if len(c.all) < c.limit && (oldest == nil || oldest.round+staleRounds >= c.round) {
		c.all = append(c.all, &field{})
		return c.all[len(c.all)-1]
	}
	delete(c.byKey, oldest.key)
	return oldest
}
