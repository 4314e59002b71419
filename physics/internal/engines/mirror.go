package engines

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// A Mirror keeps, for queries, a shape for each entity that has a transform and one other
// component. Between two queries it reads only the entities that have changed.
//
// A search tree can follow a small move, but cannot take in a shape. So new shapes, and those
// that have jumped, go into a list of their own, and leave a blank where they were. A list
// is merged into the one before it when it is nearly as long. That keeps the lists few, and
// moves each shape a logarithmic number of times.
type Mirror struct {
	world     *kernel.World
	component kernel.Component
	fill      func(*List) error
	outline   Outliner

	journal *kernel.Journal // nil until the first query, so that a game without any pays nothing
	changes kernel.Changes
	listed  bool

	lists  []*mirrorList // the first is what fill gave; those past the length are spare
	count  int           // of shapes that are not blank
	blanks int           // in the first list

	// firstPlaces is the inverse of mapped, which is the first list's IDs when it was last needed.
	firstPlaces map[kernel.ID]int
	mapped      []kernel.ID
	isMapped    bool
	laterPlaces map[kernel.ID]mirrorPlace

	added  []rankedShape
	places []int
	found  []Found
}

// An Outliner reads the shape of an entity that exists. It reports whether the entity has
// one, and whether that is valid.
type Outliner func(id kernel.ID, s *planar.Shape) (has, valid bool)

// A mirrorList is in creation order. A blank has the zero ID.
type mirrorList struct {
	List
	lastRank int32
}

type mirrorPlace struct {
	list  *mirrorList
	place int
}

type rankedShape struct {
	planar.Shape
	id   kernel.ID
	rank int32
}

// A Found is a shape that a probe has found. It is good until the next query.
type Found struct {
	ID    kernel.ID
	Shape *planar.Shape
}

const (
	// listGrowth is how many times longer than the next each list is, at least.
	listGrowth = 4
	// A mirror is filled anew once one shape in so many has changed.
	refillShare = 8
	// fewChanges are followed however short the list is.
	fewChanges = 16
)

// NewMirror returns a mirror. Fill lists all the shapes, and gives the error for one that is not valid.
func NewMirror(w *kernel.World, component kernel.Component, fill func(*List) error, outline Outliner) *Mirror {
	return &Mirror{
		world: w, component: component, fill: fill, outline: outline, lists: []*mirrorList{{}},
		firstPlaces: map[kernel.ID]int{}, laterPlaces: map[kernel.ID]mirrorPlace{},
	}
}

// Len returns the number of shapes.
func (m *Mirror) Len() int { return m.count }

// Refresh brings the mirror up to date. It must succeed before each search.
func (m *Mirror) Refresh() (err error) {
	if m.journal == nil {
		m.journal = m.world.NewJournal(kernel.Transforms, m.component)
	}
	m.journal.Take(&m.changes)
	if !m.listed || m.changes.Lost || m.changes.Reranked || !m.catchUp() {
		err = m.refill()
	}
	m.listed, m.changes = err == nil, kernel.Changes{IDs: m.changes.IDs[:0]}
	m.journal.SetLimit(fewChanges + m.count/refillShare)
	return err
}

func (m *Mirror) refill() error {
	first := m.lists[0]
	err := m.fill(&first.List)
	m.lists, m.count, m.blanks, m.isMapped = m.lists[:1], first.Len(), 0, false
	clear(m.laterPlaces)
	if err == nil && m.count > 0 {
		first.lastRank = m.world.Rank(first.IDs[m.count-1])
	}
	return err
}

// catchUp reports whether it could follow the changes without a refill.
func (m *Mirror) catchUp() bool {
	w := m.world
	m.added = m.added[:0]
	for _, id := range m.changes.IDs {
		now, has := rankedShape{id: id, rank: w.Rank(id)}, false
		if w.Exists(id) {
			var valid bool
			if has, valid = m.outline(id, &now.Shape); has && !valid {
				return false
			}
		}
		at, listed := m.placeOf(id)
		// A rank past the list's last is that of a new entity with the old one's name.
		if listed && has && now.rank <= at.list.lastRank && isNear(at.list.At(at.place), &now.Shape) {
			at.list.Replace(at.place, now.Shape)
			continue
		}
		if listed {
			m.blank(id, at)
		}
		if has {
			m.added = append(m.added, now)
		}
	}
	return 2*m.blanks <= m.lists[0].Len() && (len(m.added) == 0 || m.merge())
}

// isNear reports whether a shape has moved by no more than its own size.
func isNear(old, now *planar.Shape) bool {
	apart := now.Centre.Sub(old.Centre)
	return max(dmath.Abs(apart[0]), dmath.Abs(apart[1])) <= float64(2*(old.Radius+max(old.Half[0], old.Half[1])))
}

func (m *Mirror) placeOf(id kernel.ID) (at mirrorPlace, ok bool) {
	if at, ok = m.laterPlaces[id]; ok {
		return at, true
	}
	first := m.lists[0]
	if !m.isMapped && !slices.Equal(m.mapped, first.IDs) {
		clear(m.firstPlaces)
		for place, id := range first.IDs {
			m.firstPlaces[id] = place
		}
		m.mapped = append(m.mapped[:0], first.IDs...)
	}
	m.isMapped = true
	place, ok := m.firstPlaces[id]
	return mirrorPlace{first, place}, ok && first.IDs[place] == id
}

// blank leaves a shape that no search sees.
func (m *Mirror) blank(id kernel.ID, at mirrorPlace) {
	unseen := *at.list.At(at.place)
	unseen.Layer, unseen.Mask = 0, 0
	at.list.Replace(at.place, unseen)
	at.list.IDs[at.place] = kernel.ID{}
	delete(m.laterPlaces, id)
	m.count--
	if at.list == m.lists[0] {
		m.blanks++
	}
}

// merge makes one list of the added shapes and of the lists that are not much longer. It
// reports false if those would include the first.
func (m *Mirror) merge() bool {
	// The journal may name an entity twice.
	byRank := func(a, b rankedShape) int { return cmp.Compare(a.rank, b.rank) }
	slices.SortFunc(m.added, byRank)
	m.added = slices.CompactFunc(m.added, func(a, b rankedShape) bool { return a.id == b.id })
	m.count += len(m.added)
	for last := len(m.lists) - 1; m.lists[last].Len() <= listGrowth*len(m.added); last-- {
		if last == 0 {
			return false
		}
		for place, id := range m.lists[last].IDs {
			if !id.IsZero() {
				m.added = append(m.added, rankedShape{*m.lists[last].At(place), id, m.world.Rank(id)})
			}
		}
		m.lists = m.lists[:last]
	}
	slices.SortFunc(m.added, byRank)

	n := len(m.lists)
	m.lists = slices.Grow(m.lists, 1)[:n+1]
	if m.lists[n] == nil {
		m.lists[n] = &mirrorList{}
	}
	list := m.lists[n]
	shapes := list.Edit(len(m.added))
	list.IDs = list.IDs[:0]
	for place := range m.added {
		s := &m.added[place]
		shapes[place], list.IDs, list.lastRank = s.Shape, append(list.IDs, s.id), s.rank
		m.laterPlaces[s.id] = mirrorPlace{list, place}
	}
	return true
}

// Cast returns the nearest entity that a ray hits, and of equals the oldest. If there is none,
// the id is zero and the distance is the ray's length.
func (m *Mirror) Cast(r *planar.Ray) (id kernel.ID, distance float64) {
	distance = r.Length
	for _, list := range m.lists {
		hit := list.Cast(r)
		if hit.Shape == planar.None {
			continue
		}
		other := list.IDs[hit.Shape]
		if id.IsZero() || hit.Distance < distance || hit.Distance == distance && m.world.Rank(other) < m.world.Rank(id) {
			id, distance = other, hit.Distance
		}
	}
	return id, distance
}

// Find returns what a probe finds, in creation order. The slice is good until the next query.
func (m *Mirror) Find(p *planar.Probe) []Found {
	m.found = m.found[:0]
	ordered := true
	for _, list := range m.lists {
		m.places = list.AppendAll(m.places[:0], p)
		ordered = ordered && (len(m.found) == 0 || len(m.places) == 0)
		for _, place := range m.places {
			m.found = append(m.found, Found{list.IDs[place], list.At(place)})
		}
	}
	if !ordered {
		slices.SortFunc(m.found, func(a, b Found) int { return cmp.Compare(m.world.Rank(a.ID), m.world.Rank(b.ID)) })
	}
	return m.found
}
