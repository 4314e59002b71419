package platformer

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Filter narrows a query. The zero Filter finds all but sensors.
type Filter struct {
	Exclude kernel.Opt[[]kernel.ID] `json:"exclude"`
	Solids  kernel.Opt[bool]        `json:"solids"`  // tiles too; true if absent
	OneWay  kernel.Opt[bool]        `json:"oneWay"`  // as Solids if absent
	Bodies  kernel.Opt[bool]        `json:"bodies"`  // true
	Sensors kernel.Opt[bool]        `json:"sensors"` // false
}

func (f *Filter) layers() (layers uint32) {
	solids := f.Solids.Or(true)
	for bit, wanted := range [...]bool{solids, f.OneWay.Or(solids), f.Sensors.Or(false), f.Bodies.Or(true)} {
		if wanted {
			layers |= 1 << bit
		}
	}
	return layers
}

func (f *Filter) excludes(id kernel.ID) bool { return slices.Contains(f.Exclude.Or(nil), id) }

// A Hit is where a ray or a circle meets a solid, a body or a tile.
type Hit struct {
	ID       kernel.ID              `json:"id"`
	Distance float64                `json:"distance"`
	Point    dmath.Vec3             `json:"point"` // on what was hit, at the origin's z
	Normal   dmath.Vec3             `json:"normal"`
	Cell     kernel.Opt[dmath.Vec2] `json:"cell"` // of a tile, as in a collision
}

var verbs = []*kernel.Verb{
	kernel.DefineVerb("platformer.raycast(origin, dir, maxDist, options)",
		"Returns the nearest solid, body or tile along a ray in the XY plane, or null.",
		func(w *kernel.World, origin, dir dmath.Vec3, maxDist float64, options kernel.Opt[Filter]) (*Hit, error) {
			return orNull(Raycast(w, origin, dir, maxDist, options.Or(Filter{})))
		}),
	kernel.DefineVerb("platformer.castCircle(origin, radius, dir, maxDist, options)",
		"Returns the first solid, body or tile that a circle meets as it moves in the XY plane, or null.",
		func(w *kernel.World, origin dmath.Vec3, radius float64, dir dmath.Vec3, maxDist float64, options kernel.Opt[Filter]) (*Hit, error) {
			return orNull(CastCircle(w, origin, radius, dir, maxDist, options.Or(Filter{})))
		}),
	kernel.DefineVerb("platformer.overlapBox(center, halfExtents, options)",
		"Returns the ids of the solids and bodies that overlap a box in the XY plane, in creation order, and then the tile map's.",
		func(w *kernel.World, center dmath.Vec3, halfExtents dmath.Vec2, options kernel.Opt[Filter]) ([]kernel.ID, error) {
			return OverlapBox(w, center, halfExtents, options.Or(Filter{}))
		}),
}

func orNull(hit Hit, ok bool, err error) (*Hit, error) {
	if !ok {
		return nil, err
	}
	return &hit, nil
}

// Raycast returns the nearest solid, body or tile within maxDist along a ray in the XY
// plane. The older entity wins a tie, and tiles lose it. A ray misses what it starts
// inside, and hits what is one-way only from above. No query can be made in a column pass.
func Raycast(w *kernel.World, origin, dir dmath.Vec3, maxDist float64, f Filter) (hit Hit, ok bool, err error) {
	return castAlong(w, origin, 0, dir, maxDist, &f)
}

// CastCircle is [Raycast] for a circle that starts around origin.
func CastCircle(w *kernel.World, origin dmath.Vec3, radius float64, dir dmath.Vec3, maxDist float64, f Filter) (hit Hit, ok bool, err error) {
	if !dmath.IsFinite(radius) || radius <= 0 {
		return hit, false, fmt.Errorf("radius is %v; expected a finite number above 0", radius)
	}
	return castAlong(w, origin, radius, dir, maxDist, &f)
}

func finite(numbers ...float64) bool {
	return !slices.ContainsFunc(numbers, func(v float64) bool { return !dmath.IsFinite(v) })
}

func castAlong(w *kernel.World, origin dmath.Vec3, radius float64, dir dmath.Vec3, maxDist float64, f *Filter) (hit Hit, ok bool, err error) {
	switch {
	case !finite(origin[:]...):
		return hit, false, fmt.Errorf("origin is %v; expected finite numbers", origin)
	case !finite(dir[:]...) || dir[0] == 0 && dir[1] == 0:
		return hit, false, fmt.Errorf("dir is %v; expected finite numbers, with an x or a y that is not 0", dir)
	case !finite(maxDist) || maxDist < 0:
		return hit, false, fmt.Errorf("maxDist is %v; expected a finite number, 0 or more", maxDist)
	}
	cache, err := currentPieces(w)
	if err != nil {
		return hit, false, err
	}
	dir[2] = 0
	dir = dir.Div(max(dmath.Abs(dir[0]), dmath.Abs(dir[1])))
	dir = dir.Div(dmath.Hypot(dir[0], dir[1], 0))
	c := cast{dmath.Vec2{origin[0], origin[1]}, dmath.Vec2{dir[0], dir[1]}, radius, maxDist}
	take := func(p *piece, s strike) {
		if !ok || s.distance < c.length {
			hit = Hit{p.id, s.distance, dmath.Vec3{s.point[0], s.point[1], origin[2]}, dmath.Vec3{s.normal[0], s.normal[1], 0}, tilesOf(w).address(p)}
			ok, c.length = true, s.distance
		}
	}
	lo, hi := c.bounds(0, maxDist)
	pieces, err := cache.within(w, lo, hi, f.layers())
	if err != nil {
		return hit, false, err
	}
	for i := range pieces {
		p := &pieces[i]
		if s, met := c.meet(p); met && !f.excludes(p.id) {
			take(p, s)
		}
	}
	err = cache.castAtTiles(w, &c, f, take)
	return hit, ok && err == nil, err
}

// castAtTiles goes along c a stretch at a time, until it is past the nearest hit.
func (cache *queryCache) castAtTiles(w *kernel.World, c *cast, f *Filter, take func(*piece, strike)) error {
	grid := tilesOf(w)
	if !grid.exist() || f.excludes(grid.Entity) {
		return nil
	}
	from, to := c.clip(grid.bounds())
	stretch, margin := max(grid.stride(c.dir), c.radius), dmath.Vec2{slack, slack}
	for from <= min(to, c.length) {
		// So far off that a stretch is lost in rounding, the rest is taken at once.
		end := min(from+stretch, to)
		if end == from {
			end = to
		}
		lo, hi := c.bounds(from, end)
		lo, hi = lo.Sub(margin), hi.Add(margin)
		if err := w.Charge(1 + grid.count(lo, hi)/piecesPerStep); err != nil {
			return err
		}
		cache.cells = grid.appendIn(cache.cells[:0], lo, hi, f.layers())
		for i := range cache.cells {
			s, met := c.meet(&cache.cells[i])
			if !met {
				continue
			}
			// A face that another tile covers is a seam.
			cache.around = grid.appendIn(cache.around[:0], s.outside, s.outside, f.layers()&blocking)
			if !slices.ContainsFunc(cache.around, func(p piece) bool { return p.contains(s.outside) }) {
				take(&cache.cells[i], s)
			}
		}
		if end == to {
			break
		}
		from = end
	}
	return nil
}

// OverlapBox returns, in creation order, the solids and bodies that overlap a box in the XY
// plane, and last the tile map if a tile does. To touch is not to overlap.
func OverlapBox(w *kernel.World, center dmath.Vec3, halfExtents dmath.Vec2, f Filter) ([]kernel.ID, error) {
	if !finite(center[:]...) {
		return nil, fmt.Errorf("center is %v; expected finite numbers", center)
	}
	if !finite(halfExtents[:]...) || min(halfExtents[0], halfExtents[1]) <= 0 {
		return nil, fmt.Errorf("halfExtents is %v; expected finite numbers above 0", halfExtents)
	}
	cache, err := currentPieces(w)
	if err != nil {
		return nil, err
	}
	b := box{x: center[0], y: center[1], halfWidth: halfExtents[0], halfHeight: halfExtents[1]}
	lo, hi := b.bounds(dmath.Vec2{})
	pieces, err := cache.within(w, lo, hi, f.layers())
	if err != nil {
		return nil, err
	}
	ids := []kernel.ID{}
	for i := range pieces {
		if p := &pieces[i]; p.overlaps(&b) && !f.excludes(p.id) {
			ids = append(ids, p.id)
		}
	}
	if grid := tilesOf(w); grid.exist() && !f.excludes(grid.Entity) {
		if err := w.Charge(grid.count(lo, hi) / piecesPerStep); err != nil {
			return nil, err
		}
		for p := range grid.in(lo, hi, f.layers()) {
			if p.overlaps(&b) {
				ids = append(ids, p.id)
				break
			}
		}
	}
	return slices.Compact(ids), nil
}
