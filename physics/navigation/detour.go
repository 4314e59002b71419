package navigation

import (
	"container/heap"
	"slices"

	"github.com/molen-sim/molen/dmath"
)

const (
	// The most points that a search visits nearby, and afar.
	nearPoints, farPoints = 2048, 16384
	// A detour ends once it has gained so many radii, and needs no wider search after goodGain.
	fullGain, goodGain = 16, 4
	// maxShortcut is the most points of a detour that one straight line replaces.
	maxShortcut = 12
)

// A way tells how far any point is from an agent's aim, by walls and costs alone.
type way struct {
	grid  *costGrid
	field *field     // nil with no grid, or past the limit of fields
	end   dmath.Vec2 // the aim, or the nearest to it that walls allow
}

func (s *system) wayOf(k *walker, b *body) way {
	g := s.costGrid
	if g == nil || g.exit(g.cellAt(b.at)) == 0 {
		return way{end: k.aim}
	}
	goal := g.cellAt(k.aim)
	f := s.gridCache.fields.get(g, goal, g.region(g.exit(g.cellAt(b.at))))
	if f != nil && f.end != goal {
		return way{g, f, g.centre(f.end)}
	}
	return way{g, f, k.aim}
}

func (y *way) from(p dmath.Vec2) float64 {
	g, f := y.grid, y.field
	if f == nil {
		return min(p.Sub(y.end).Norm(), farthest)
	}
	cell := g.exit(g.cellAt(p))
	switch {
	case g.region(cell) != f.key.region:
		return farthest
	case cell == f.end || g.isPlain(cell%g.width, cell/g.width, f.end%g.width, f.end/g.width):
		return min(p.Sub(y.end).Norm(), farthest)
	}
	next := cell + g.offsets[f.heading(g, cell)]
	toNext := float64(p.Sub(g.centre(next)).Norm() * float64(g.costs[next]))
	return min(toNext+g.distance(f.sums[next]-1)+g.centre(f.end).Sub(y.end).Norm(), farthest)
}

// A detourSearch is A* over a lattice around one agent, with other agents as discs. The
// grid's cells are too coarse for that: a gap between two agents may lie anywhere.
type detourSearch struct {
	*system
	way      way
	self     *body
	blocks   func(*body) bool
	radius   float64 // see leastRadius
	arriveAt float64

	points []latticePoint
	places map[[2]int32]int32 // in points
	open   openPoints
	discs  []*body
}

type latticePoint struct {
	at         dmath.Vec2
	key        [2]int32
	cost, left float64
	came       int32 // the place of the point before
	closed     bool
}

type openPoint struct {
	estimate float64
	place    int32
}

type openPoints []openPoint

func (o openPoints) Len() int      { return len(o) }
func (o openPoints) Swap(i, j int) { o[i], o[j] = o[j], o[i] }
func (o openPoints) Less(i, j int) bool {
	return o[i].estimate < o[j].estimate || o[i].estimate == o[j].estimate && o[i].place > o[j].place
}

// Push and Pop pass no entry, as those of openCells do not.
func (o *openPoints) Push(any) {}
func (o *openPoints) Pop() any { *o = (*o)[:len(*o)-1]; return nil }

// findDetour returns a route that brings an agent nearer its aim and meets none of those
// that block it, or nil. It tries a fine lattice first and, if afar, coarser ones that reach
// further. If partly, a small gain will do.
func (s *system) findDetour(k *walker, b *body, blocks func(*body) bool, afar, partly bool) (route []dmath.Vec2) {
	d := &s.detours
	if d.places == nil {
		d.system, d.places = s, map[[2]int32]int32{}
	}
	wedged := k.refused != dmath.Vec2{}
	if wedged {
		b = s.backOut(k, *b)
	}
	d.way, d.self, d.blocks, d.arriveAt = s.wayOf(k, b), b, blocks, s.nearEnough(&k.agent, b, false)
	d.radius = s.leastRadius(k)
	start := d.way.from(b.at)
	best, good, full := start-b.radius, start-float64(goodGain*b.radius), start-float64(fullGain*b.radius)
	if !partly {
		best, good = full, full
	}
	spacings := [...]float64{d.fit(float64(b.radius / 3)), d.fit(float64(b.radius * 1.5)), float64(b.radius * 4)}
	if s.costGrid != nil {
		spacings[2] = s.costGrid.side
	}
	for level, spacing := range spacings {
		limit := nearPoints
		if level == 2 {
			limit = farPoints
		} else if level == 1 && (spacing == spacings[0] || spacing == spacings[2]) {
			continue
		}
		end, arrives, exhausted := d.run(spacing, limit, full)
		if left := d.points[end].left; arrives || left <= best {
			best, route = left, d.routeTo(end, arrives)
		}
		if arrives || exhausted || !afar || route != nil && best <= good {
			break
		}
	}
	if wedged && route != nil {
		return slices.Insert(route, 0, b.at)
	}
	return route
}

// fit returns a spacing up to the wanted one that divides a cell, so that no door is missed.
func (d *detourSearch) fit(wanted float64) float64 {
	if g := d.costGrid; g != nil {
		return float64(g.side / dmath.Ceil(float64(g.side/wanted)))
	}
	return wanted
}

// run returns the place of the best point that it reached, whether the walk can end from
// there, and whether there was no other point to try.
func (d *detourSearch) run(spacing float64, limit int, enough float64) (best int32, arrives, exhausted bool) {
	base := d.self.at
	if g := d.costGrid; g != nil {
		for axis, origin := range g.origin {
			base[axis] = origin + float64((dmath.Floor(float64((base[axis]-origin)/spacing))+0.5)*spacing)
		}
	}
	clear(d.places)
	d.points, d.open = append(d.points[:0], latticePoint{at: d.self.at, left: d.way.from(d.self.at)}), append(d.open[:0], openPoint{})
	for work := 0; len(d.open) > 0; {
		place := d.open[0].place
		heap.Pop(&d.open)
		p := d.points[place]
		if p.closed {
			continue
		}
		if work >= limit {
			return best, false, false
		}
		d.points[place].closed = true
		work += d.gatherDiscs(p.at, float64(2.5*spacing))
		switch {
		case d.isArrival(p.at, spacing):
			return place, true, false
		case p.left <= enough:
			return place, false, false
		case p.left < d.points[best].left:
			best = place
		}
		if place == 0 { // the agent is off the lattice
			d.reach(place, p.key, base, spacing)
		}
		for _, h := range headings {
			d.reach(place, [2]int32{p.key[0] + h[0], p.key[1] + h[1]}, base, spacing)
		}
	}
	return best, false, true
}

func (d *detourSearch) isArrival(p dmath.Vec2, spacing float64) bool {
	return isWithin(p, d.way.end, d.arriveAt) || isWithin(p, d.way.end, float64(2*spacing)) && d.isFree(p, d.way.end, maxCost)
}

// reach offers the move from a point to the one with a key.
func (d *detourSearch) reach(from int32, key [2]int32, base dmath.Vec2, spacing float64) {
	place, seen := d.places[key]
	if seen && d.points[place].closed {
		return
	}
	at, p := base.Add(dmath.Vec2{float64(key[0]), float64(key[1])}.Scale(spacing)), &d.points[from]
	length := at.Sub(p.at).Norm()
	if g := d.costGrid; g != nil {
		length = float64(length * float64(max(g.costs[g.cellAt(at)], 1)))
	}
	cost := p.cost + length
	if !dmath.IsFinite(cost) || seen && cost >= d.points[place].cost || !d.isFree(p.at, at, maxCost) {
		return
	}
	if !seen {
		place = int32(len(d.points))
		d.places[key], d.points = place, append(d.points, latticePoint{at: at, key: key, left: d.way.from(at)})
	}
	d.points[place].cost, d.points[place].came = cost, from
	d.open = append(d.open, openPoint{cost + d.points[place].left, place})
	heap.Push(&d.open, nil)
}

// gatherDiscs lists those who could block a move of some length from p. It returns the
// work that this took, and adds that to the debt.
func (d *detourSearch) gatherDiscs(p dmath.Vec2, length float64) (work int) {
	near, tested := d.crowd.appendNear(d.discs[:0], p, d.radius+length)
	d.discs = slices.DeleteFunc(near, func(b *body) bool { return b.place == d.self.place || !d.blocks(b) })
	work = 1 + tested/64
	d.watches.Debt += int64(work)
	return work
}

// isFree reports whether a move meets no wall and none of the gathered discs. It may
// leave a wall or a disc that it starts in.
func (d *detourSearch) isFree(from, to dmath.Vec2, dearest uint8) bool {
	if g := d.costGrid; g != nil {
		if cell := g.cellAt(from); g.costs[cell] == 0 {
			if end := g.cellAt(to); end != cell && end != g.exit(cell) {
				return false
			}
		} else if !g.isClear(from, to, dearest) {
			return false
		}
	}
	move := to.Sub(from)
	for _, disc := range d.discs {
		if ahead := disc.at.Sub(from).Dot(move); ahead > 0 {
			nearest := from.Add(move.Scale(min(float64(ahead/move.Dot(move)), 1)))
			if isWithin(nearest, disc.at, d.radius+disc.radius) {
				return false
			}
		}
	}
	return true
}

// routeTo returns the way to a point, with its corners cut where there is room.
func (d *detourSearch) routeTo(end int32, arrives bool) (route []dmath.Vec2) {
	var steps []dmath.Vec2
	if arrives && (end == 0 || !isWithin(d.points[end].at, d.way.end, d.arriveAt)) {
		steps = append(steps, d.way.end)
	}
	for place := end; place != 0; place = d.points[place].came {
		steps = append(steps, d.points[place].at)
	}
	slices.Reverse(steps)
	for from := d.self.at; len(steps) > 0; {
		ahead := steps[:min(len(steps), maxShortcut)]
		d.gatherDiscs(from, lengthOf(from, ahead))
		last := len(ahead) - 1
		for last > 0 && !d.isFree(from, ahead[last], 1) {
			last--
		}
		from, steps = ahead[last], steps[last+1:]
		route = append(route, from)
	}
	return route
}
