package terraintiles

import (
	"cmp"
	"maps"
	"slices"

	"github.com/molen-sim/molen/dmath"
)

// maxRetryWait is the most updates between two tries of a tile that fails.
const maxRetryWait = 32

// A policy decides which tiles to load and to drop. It reads no file and no clock.
type policy struct {
	*descriptor
	updates int64
	held    map[tile]*heldTile // loaded, loading, or waiting to load
	loading map[tile]bool      // also those dropped since, which take up a load until they end
	holes   map[tile]bool
}

type heldTile struct {
	surface   *surface // nil until it has loaded
	wantedAt  int64    // the last update that wanted it
	retryAt   int64
	retryWait int64
}

func newPolicy(d *descriptor) *policy {
	return &policy{descriptor: d, held: map[tile]*heldTile{}, loading: map[tile]bool{}, holes: map[tile]bool{}}
}

// update returns the loads to start for an observer at a point, in tiles. Each must end in one
// call of loaded, absent or failed.
func (p *policy) update(at dmath.Vec2) (start []tile) {
	p.updates++
	for _, t := range p.wanted(at) {
		if p.holes[t] {
			continue
		}
		if p.held[t] == nil {
			p.held[t] = &heldTile{}
		}
		h := p.held[t]
		h.wantedAt = p.updates
		if h.surface == nil && !p.loading[t] && h.retryAt <= p.updates && len(p.loading) < p.maxLoads {
			p.loading[t], start = true, append(start, t)
		}
	}
	p.drop(at)
	return start
}

// wanted returns the tile underfoot and those within the load radius, nearest first, up to the limit.
func (p *policy) wanted(at dmath.Vec2) []tile {
	i, j := dmath.Floor(at[0]), dmath.Floor(at[1])
	nearest := tile{dmath.ClampInt(i, 0, p.columns-1), dmath.ClampInt(j, 0, p.rows-1)}
	underfoot := float64(nearest.i) == i && float64(nearest.j) == j
	reach := dmath.ClampInt(p.loadRadius+1, 0, p.maxResident)
	var tiles []tile
	for j := max(nearest.j-reach, 0); j <= min(nearest.j+reach, p.rows-1); j++ {
		// A tile that is a columns and b rows away has at least a·b − 1 nearer ones, so
		// the limit bounds the search however large the radius is.
		across := min(reach, p.maxResident/max(j-nearest.j, nearest.j-j, 1))
		for i := max(nearest.i-across, 0); i <= min(nearest.i+across, p.columns-1); i++ {
			if t := (tile{i, j}); t.distance(at) <= p.loadRadius || underfoot && t == nearest {
				tiles = append(tiles, t)
			}
		}
	}
	slices.SortFunc(tiles, nearestTo(at))
	return tiles[:min(len(tiles), p.maxResident)]
}

func nearestTo(at dmath.Vec2) func(a, b tile) int {
	return func(a, b tile) int { return cmp.Or(cmp.Compare(a.distance(at), b.distance(at)), rowOrder(a, b)) }
}

func rowOrder(a, b tile) int { return cmp.Or(cmp.Compare(a.j, b.j), cmp.Compare(a.i, b.i)) }

// drop forgets the unwanted tiles that are far or were never started. If too many remain, it
// forgets those wanted longest ago, and of those the farthest first.
func (p *policy) drop(at dmath.Vec2) {
	maps.DeleteFunc(p.held, func(t tile, h *heldTile) bool {
		return h.wantedAt < p.updates && (t.distance(at) > p.unloadRadius || h.surface == nil && !p.loading[t])
	})
	if len(p.held) <= p.maxResident {
		return
	}
	nearer := nearestTo(at)
	best := slices.SortedFunc(maps.Keys(p.held), func(a, b tile) int {
		return cmp.Or(cmp.Compare(p.held[b].wantedAt, p.held[a].wantedAt), nearer(a, b))
	})
	for _, t := range best[p.maxResident:] {
		delete(p.held, t)
	}
}

func (p *policy) loaded(t tile, s *surface) {
	delete(p.loading, t)
	if h := p.held[t]; h != nil {
		h.surface = s
	}
}

func (p *policy) absent(t tile) {
	delete(p.loading, t)
	delete(p.held, t)
	p.holes[t] = true
}

// failed makes the tile wait twice as long each time, so that it holds up no other.
func (p *policy) failed(t tile) {
	delete(p.loading, t)
	if h := p.held[t]; h != nil {
		h.retryWait = min(max(2*h.retryWait, 2), maxRetryWait)
		h.retryAt = p.updates + h.retryWait
	}
}

// resident returns the loaded tiles, row by row.
func (p *policy) resident() []tile {
	tiles := slices.SortedFunc(maps.Keys(p.held), rowOrder)
	return slices.DeleteFunc(tiles, func(t tile) bool { return p.held[t].surface == nil })
}
