package navigation

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/value"
)

const (
	maxCount    = 1024
	maxMeasured = 1 << 26
)

// NearestOptions bound a search by [Nearest].
type NearestOptions struct {
	Range kernel.Opt[float64] `json:"range" molen:"min=0"`
	Count kernel.Opt[int32]   `json:"count"` // 1 if absent
}

// ScanOptions bound a search by [Scan].
type ScanOptions struct {
	Range kernel.Opt[float64] `json:"range" molen:"min=0"`
	Every kernel.Opt[int32]   `json:"every"` // a seeker takes part in one tick of so many
}

// A Sighting is an entity and its nearest target.
type Sighting struct {
	Entity   kernel.ID `json:"entity"`
	Target   kernel.ID `json:"target"`
	Distance float64   `json:"distance"`
}

// Nearest returns the matching entities nearest to a point, the older first of
// equals. The seeker, which may be the zero ID, is left out, and is what Same and
// Differ compare with.
func Nearest(w *kernel.World, from dmath.Vec2, seeker kernel.ID, filter Filter, o NearestOptions) ([]kernel.ID, error) {
	x, err := indexFor(w, &filter)
	count := int(o.Count.Or(1))
	switch {
	case err != nil:
		return nil, err
	case count < 1 || count > maxCount:
		return nil, fmt.Errorf("count is %d; expected 1 to %d", count, maxCount)
	case seeker.IsZero() && len(x.matcher.relative) > 0:
		return nil, errors.New("same and differ compare with the entity that seeks, and from is a point; expected an id")
	}
	found := x.search(from, seeker, o.Range.Or(math.MaxFloat64), count)
	if err := x.chargeSearch(); err != nil {
		return nil, err
	}
	ids := make([]kernel.ID, len(found))
	for i, f := range found {
		ids[i] = f.id
	}
	return ids, nil
}

// Scan returns, in creation order, each seeker that has a target in range.
func Scan(w *kernel.World, seekers, targets Filter, o ScanOptions) (sightings []Sighting, err error) {
	who, err := seekers.matcher(w)
	if err != nil {
		return nil, fmt.Errorf("seekers: %w", err)
	}
	x, err := indexFor(w, &targets)
	every := int64(o.Every.Or(1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("targets: %w", err)
	case every < 1:
		return nil, fmt.Errorf("every is %d; expected 1 or above", every)
	case len(who.relative) > 0:
		return nil, errors.New("seekers: same and differ have nothing to compare with; expected them in targets")
	}
	candidates := w.Select(append(slices.Clip(who.with), kernel.Transforms.Name()), nil)
	if err := w.Charge(int64(len(candidates)) * (1 + who.steps())); err != nil {
		return nil, err
	}
	for _, id := range candidates {
		if every > 1 && (w.Tick()+turnOf(w.Name(id)))%every != 0 || !who.admits(w, id) {
			continue
		}
		if found := x.search(ground(kernel.Transforms.View(w, id)), id, o.Range.Or(math.MaxFloat64), 1); len(found) > 0 {
			sightings = append(sightings, Sighting{id, found[0].id, dmath.Sqrt(found[0].square)})
		}
		if err := x.chargeSearch(); err != nil {
			return nil, err
		}
		if x.measured > maxMeasured {
			return nil, fmt.Errorf("%w: the scan measured over %d distances; give it a shorter range, or every", kernel.ErrLimit, maxMeasured)
		}
	}
	return sightings, nil
}

// turnOf spreads names over ticks, in a way that no other entity's death disturbs.
func turnOf(name string) int64 {
	var sum uint32
	for i := range len(name) {
		sum = (sum + uint32(name[i])) * 2654435761
	}
	return int64(sum >> 8)
}

// An index finds the nearest entities by working outward along x, until none can be nearer.
type index struct {
	spotList
	catchUp engines.CatchUpCharge

	// The rest belongs to one query.
	matcher       matcher
	query         uint64
	filterResults []filterResult // by rank
	found         []find
	measured      int   // distances
	paid          int   // those of them that have been charged for
	tested        int64 // entities put through the matcher since then
}

// A filterResult spares a query from reading an entity twice.
type filterResult struct {
	query    uint64
	admitted bool
	fields   [2]value.Value // of the relative tests
}

type find struct {
	square float64 // of the distance
	id     kernel.ID
	rank   int32
}

func newIndex(w *kernel.World) *index {
	return &index{spotList: spotList{world: w, rows: kernel.Query1(w, kernel.Transforms.Read()), byID: map[kernel.ID]spot{}}}
}

// indexFor returns the world's index, ready for a query.
func indexFor(w *kernel.World, filter *Filter) (x *index, err error) {
	x, ok := kernel.Lookup[*index](w)
	if !ok {
		return nil, errNoPlugin
	}
	x.refresh()
	writes, _ := kernel.Transforms.ScriptWrites(w)
	if err := w.Charge(x.catchUp.Steps(w, writes, x.count)); err != nil {
		return nil, err
	}
	x.query, x.measured, x.paid, x.tested = x.query+1, 0, 0, 0
	x.matcher, err = filter.matcher(x.world)
	return x, err
}

func (x *index) search(from dmath.Vec2, seeker kernel.ID, reach float64, count int) []find {
	x.found = x.found[:0]
	for i := range x.matcher.relative {
		t := &x.matcher.relative[i]
		if t.want = t.read(x.world, seeker); !t.want.Defined() {
			return nil
		}
	}
	bound := float64(reach * reach)
	walk := x.walkFrom(from[0])
	for s := walk.next(); s != nil; s, x.measured = walk.next(), x.measured+1 {
		apart := s.at.Sub(from)
		if float64(apart[0]*apart[0]) > bound {
			break
		}
		f := find{apart.Dot(apart), s.id, s.rank}
		if f.square > bound || s.id == seeker || !x.matches(s) {
			continue
		}
		at, _ := slices.BinarySearchFunc(x.found, f, func(a, b find) int { return cmp.Or(cmp.Compare(a.square, b.square), cmp.Compare(a.rank, b.rank)) })
		if x.found = slices.Insert(x.found, at, f); len(x.found) >= count {
			x.found = x.found[:count]
			bound = x.found[count-1].square
		}
	}
	return x.found
}

func (x *index) matches(s *spot) bool {
	if missing := int(s.rank) + 1 - len(x.filterResults); missing > 0 {
		x.filterResults = append(x.filterResults, make([]filterResult, missing)...)
	}
	v, id := &x.filterResults[s.rank], s.id
	if v.query != x.query {
		x.tested++
		v.query, v.admitted = x.query, x.matcher.admits(x.world, id)
		for i := 0; v.admitted && i < len(x.matcher.relative); i++ {
			v.fields[i] = x.matcher.relative[i].read(x.world, id)
		}
	}
	for i := range x.matcher.relative {
		if !v.admitted || !x.matcher.relative[i].accepts(v.fields[i]) {
			return false
		}
	}
	return v.admitted
}
