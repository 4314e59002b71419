package planar

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// Cells is a grid whose walls are one shape, with no seams between them.
type Cells struct {
	Origin, Size dmath.Vec2
	Count        [2]int
	Walls        interface{ IsWall(column, row int) bool } // false outside the grid
	Reads        int64                                     // cells looked at, for charging scripts

	// Payer, unless it is nil, takes Reads whenever they come to a batch, since a search may cover
	// more cells than anyone could wait for. Its error ends the search, and is kept in Err.
	Payer interface{ Pay(reads int64) error }
	Err   error
}

const readsPerBatch = 1 << 12

func (c *Cells) count() {
	c.Reads++
	if c.Reads == readsPerBatch && c.Payer != nil && c.Err == nil {
		c.Reads, c.Err = 0, c.Payer.Pay(readsPerBatch)
	}
}

func (c *Cells) edge(axis, i int) float64 { return c.Origin[axis] + float64(float64(i)*c.Size[axis]) }

// locate returns the column or row of a coordinate, or the one just outside the grid.
func (c *Cells) locate(axis int, v float64) int {
	return dmath.ClampInt(dmath.Floor(float64((v-c.Origin[axis])/c.Size[axis])), -1, c.Count[axis])
}

// span returns the columns or rows of the grid from lo to hi, with a margin for rounding.
func (c *Cells) span(axis int, lo, hi float64) (first, last int) {
	margin := float64(c.Size[axis] * 1e-6)
	return max(c.locate(axis, lo-margin), 0), min(c.locate(axis, hi+margin), c.Count[axis]-1)
}

func (c *Cells) isWall(cell [2]int) bool {
	c.count()
	return c.Walls.IsWall(cell[0], cell[1])
}

func (c *Cells) hull(s *Shape, cell [2]int) hull {
	return s.hullOfBox(dmath.Vec2{c.edge(0, cell[0]), c.edge(1, cell[1])}, dmath.Vec2{c.edge(0, cell[0]+1), c.edge(1, cell[1]+1)}, 0)
}

// Overlaps reports whether s is in a wall by more than rounding.
func (c *Cells) Overlaps(s *Shape) bool {
	_, depth := c.firstOverlap(s)
	return depth > 0
}

// firstOverlap returns the way out of the first wall that s is sunk in, or a depth of 0.
func (c *Cells) firstOverlap(s *Shape) (normal dmath.Vec2, depth float64) {
	wide, tall := s.Half[0]+s.Radius, s.Half[1]+s.Radius
	left, right := c.span(0, s.Centre[0]-wide, s.Centre[0]+wide)
	low, high := c.span(1, s.Centre[1]-tall, s.Centre[1]+tall)
	for row := low; row <= high && left <= right && c.Err == nil; row++ {
		for column := left; column <= right; column++ {
			if cell := [2]int{column, row}; c.isWall(cell) {
				h := c.hull(s, cell)
				if normal, depth = h.depth(); s.IsSunk(depth) {
					return normal, depth
				}
			}
		}
	}
	return normal, 0
}

// Hit returns the first wall that w meets, and of equals the nearest to its centre. It
// reads only the cells along the way, in strips across the axis of greater motion.
func (c *Cells) Hit(w *Sweep) (best Impact, bestCell [2]int, found bool) {
	if w.Length == 0 {
		return best, bestCell, false
	}
	major, minor := 0, 1
	if math.Abs(w.Dir[1]) > math.Abs(w.Dir[0]) {
		major, minor = 1, 0
	}
	from, pace := w.Centre[major], w.Dir[major]
	to, reach, width := from+float64(pace*w.Length), w.Half[major]+w.Radius, w.Half[minor]+w.Radius
	first, last := c.span(major, min(from, to)-reach, max(from, to)+reach)
	for n := 0; n <= last-first && c.Err == nil; n++ {
		var cell [2]int
		if cell[major] = first + n; pace < 0 {
			cell[major] = last - n
		}
		a, b := float64((c.edge(major, cell[major])-reach-from)/pace), float64((c.edge(major, cell[major]+1)+reach-from)/pace)
		in, out := max(min(a, b), 0), min(max(a, b), w.Length)
		if found && in > best.entry {
			break
		}
		c.count()
		a, b = w.Centre[minor]+float64(w.Dir[minor]*in), w.Centre[minor]+float64(w.Dir[minor]*out)
		low, high := c.span(minor, min(a, b)-width, max(a, b)+width)
		for cell[minor] = low; cell[minor] <= high; cell[minor]++ {
			if !c.isWall(cell) {
				continue
			}
			impact, ok := c.hitCell(w, cell)
			if ok && (!found || impact.Before(&best) || !best.Before(&impact) && c.offset(w, &impact, cell) < c.offset(w, &impact, bestCell)) {
				best, bestCell, found = impact, cell, true
			}
		}
	}
	return best, bestCell, found
}

// offset returns how far the middle of a cell is from the centre of w at an impact.
func (c *Cells) offset(w *Sweep, at *Impact, cell [2]int) float64 {
	middle := dmath.Vec2{c.edge(0, cell[0]), c.edge(1, cell[1])}.Add(c.Size.Scale(0.5))
	return middle.Sub(w.Centre.Add(w.Dir.Scale(at.Distance))).Norm()
}

// hitCell leaves out of an impact the sides of the cell that other walls cover.
func (c *Cells) hitCell(w *Sweep, cell [2]int) (Impact, bool) {
	h := c.hull(&w.Shape, cell)
	impact, ok := w.hit(&h)
	if !ok {
		return impact, false
	}
	var open dmath.Vec2
	covered := false
	for axis, n := range impact.Normal {
		if n == 0 {
			continue
		}
		next, sign := cell, side(n, 0)
		if n < 0 {
			next[axis]--
		} else {
			next[axis]++
		}
		if c.isWall(next) {
			covered = true
		} else {
			open[axis] = sign
		}
	}
	if covered {
		impact.Normal = open
	}
	return impact, impact.Normal.Dot(w.Dir) < 0
}

// wideSearch is how many cells away Escape looks in every direction. Beyond that it looks
// only along the axes, so that its cost does not grow with the area of the grid.
const wideSearch = 8

// Escape returns the centre of s, or if that is in a wall the nearest place where s fits.
func (c *Cells) Escape(s Shape) dmath.Vec2 {
	normal, depth := c.firstOverlap(&s)
	start := s.Centre
	if depth == 0 {
		return start
	}
	best, least := start, math.Inf(1)
	try := func(at dmath.Vec2) {
		s.Centre = at
		if distance := at.Sub(start).Norm(); distance < least && !c.Overlaps(&s) {
			best, least = at, distance
		}
	}
	// flush returns the coordinate at which s has just passed the nth line of the grid.
	flush := func(axis, n int) float64 {
		reach := s.Half[axis] + s.Radius
		switch {
		case n > 0:
			return c.edge(axis, c.locate(axis, start[axis]-reach)+n) + reach
		case n < 0:
			return c.edge(axis, c.locate(axis, start[axis]+reach)+n+1) - reach
		}
		return start[axis]
	}
	try(start.Add(normal.Scale(depth))) // off a corner
	for ring := 1; ring <= max(c.Count[0], c.Count[1])+1 && float64(float64(ring-1)*min(c.Size[0], c.Size[1])) < least; ring++ {
		aside := ring
		if ring > wideSearch {
			aside = 0
		}
		for n := -aside; n <= aside; n++ {
			for _, at := range [4][2]int{{ring, n}, {-ring, n}, {n, ring}, {n, -ring}} {
				try(dmath.Vec2{flush(0, at[0]), flush(1, at[1])})
			}
		}
	}
	return best
}
