package navigation

import (
	"container/heap"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Route is a cheapest way over the grid.
type Route struct {
	Points  []dmath.Vec2 `json:"points"` // the centres of its cells, the first and the last included
	Cost    float64      `json:"cost"`
	Reached bool         `json:"reached"` // false if it ends short of the goal
}

// Path returns a cheapest route. A start in a wall counts as the nearest open
// cell, and a goal that is out of reach as the nearest cell that is not.
func Path(w *kernel.World, from, to dmath.Vec2) (Route, error) {
	s, err := surveyed(w)
	if err != nil {
		return Route{}, err
	}
	start, goal := s.exit(s.cellAt(from)), s.cellAt(to)
	if start == 0 {
		return Route{}, nil
	}
	end := s.closest(goal, s.region(start))
	visited := s.search.run(&s.costGrid, start, end)
	if err := w.Charge(s.searchSteps(end != goal) + visited); err != nil {
		return Route{}, err
	}
	route := Route{Cost: s.distance(s.search.sums[end] - 1), Reached: end == goal}
	for cell := end; cell != start; cell -= s.offsets[s.search.came[cell]] {
		route.Points = append(route.Points, s.centre(cell))
	}
	route.Points = append(route.Points, s.centre(start))
	slices.Reverse(route.Points)
	return route, nil
}

// A search is the memory of A*.
type search struct {
	sums []uint32 // 1 + the cost from the start; 0 if not yet seen
	came []uint8  // the heading by which the cell was entered
	seen []int32  // the cells that have a sum
	open openCells
}

// cellBits holds any cell, and any estimate, of the largest cost grid.
const cellBits = 19

// openCells is a heap. An entry packs the estimate of the whole route, that of
// the rest of it, and the cell, so no two tie.
type openCells []uint64

func (o openCells) Len() int           { return len(o) }
func (o openCells) Less(i, j int) bool { return o[i] < o[j] }
func (o openCells) Swap(i, j int)      { o[i], o[j] = o[j], o[i] }

// Push and Pop pass no entry, as one in an interface would be allocated.
func (o *openCells) Push(any) {}
func (o *openCells) Pop() any { *o = (*o)[:len(*o)-1]; return nil }

// run expands each cell at most once, since its estimate never overshoots. It
// returns how many entries it took from the heap.
func (s *search) run(b *costGrid, start, end int32) (visited int64) {
	for _, cell := range s.seen {
		s.sums[cell] = 0
	}
	if len(s.sums) != len(b.costs) {
		s.sums, s.came = zeroed(s.sums, len(b.costs)), zeroed(s.came, len(b.costs))
	}
	s.seen, s.open = s.seen[:0], s.open[:0]
	reach := func(cell int32, sum uint32) {
		if s.sums[cell] == 0 {
			s.seen = append(s.seen, cell)
		}
		dx, dz := cell%b.width-end%b.width, cell/b.width-end/b.width
		dx, dz = max(dx, -dx), max(dz, -dz)
		rest := uint64(straight*max(dx, dz) + (diagonal-straight)*min(dx, dz))
		s.sums[cell], s.open = sum, append(s.open, ((uint64(sum)+rest)<<cellBits|rest)<<cellBits|uint64(cell))
		heap.Push(&s.open, nil)
	}
	reach(start, 1)
	for ; len(s.open) > 0; visited++ {
		const mask = 1<<cellBits - 1
		entry := s.open[0]
		heap.Pop(&s.open)
		cell, sum := int32(entry&mask), uint32(entry>>(2*cellBits)-entry>>cellBits&mask)
		if cell == end {
			break
		}
		if sum != s.sums[cell] {
			continue
		}
		for i, offset := range b.offsets {
			next := cell + offset
			if through := sum + lengths[i]*uint32(b.costs[next]); b.moves[cell]>>i&1 != 0 && (s.sums[next] == 0 || through < s.sums[next]) {
				s.came[next] = uint8(i)
				reach(next, through)
			}
		}
	}
	return visited
}
