// Package space steps a set of rigid bodies.
//
// It holds two kinds of data. The picture is a cache of the world's components:
// definitions, poses, velocities, the tree and the pairs of fat boxes. It may be
// brought up to date at any moment, as for a query, and no result depends on when,
// or on which slot anything has. The memory is state: what each thing was like at
// the end of the last step, and the contacts and impulses. Only a step changes it.
//
//   - roster.go, mass.go: describing the picture
//   - notice.go: where picture and memory differ; sleep.go: waking and sleeping
//   - pairs.go, crowd.go: the broad phase and its limit; contact.go: the narrow phase; events.go
//   - step.go, joint.go, sweep.go: a step, its joints and continuous collision
//   - movers.go, meeting.go: what characters ask and tell
//   - query.go: rays and casts; memory.go: keyframes and the checksum
package space

import (
	"slices"

	"github.com/molen-sim/molen/internal/state/workers"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/broad"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
	"github.com/molen-sim/molen/value"
)

const (
	slop   = 0.005 // things this close are touching
	margin = 0.02  // things this close get a contact
	// MaxCoordinate bounds a position, so that it keeps a precision far below the slop.
	MaxCoordinate = 1e9
)

// A Space is the bodies of one world.
type Space struct {
	Snapshot
	gravity geom.Vec
	sleeps  bool

	bodyOf, colliderOf, jointOf map[kernel.ID]int32
	rosters                     uint64 // counts the changes to those, and never goes back

	saved   value.Value // of the memory, until that changes
	sum     uint64
	hasSum  bool
	encoded []byte

	// Within a step.
	dt      float64
	solver  solver.Solver
	pool    workers.Pool
	scratch []scratch // by thread
	live    []livePair
	joined  []int32 // the joints in the solver
	waking  []int32
	islands []island
	events  []Event
	found   []int32
	merged  []activePair

	// From the characters, for the next step.
	meetings []meeting
	riders   []int32
}

// A Snapshot is a copy of a space, picture and all. The zero Snapshot is ready.
type Snapshot struct {
	bodies    pool[body]
	colliders pool[collider]
	joints    pool[joint]
	pairs     pool[pair]
	contacts  pool[contact]
	extras    pool[[collide.MaxManifolds - 1]manifold]
	tree      broad.Tree

	bodyOrder, jointOrder []int32      // those that exist, in creation order
	awake                 []int32      // in creation order once tidied, and then with no sleeper
	active                []activePair // every pair with an end that is awake, and some others
	dirty                 []int32      // bodies whose picture has changed since the last step
	moved                 []int32      // colliders that may have new pairs
	counts
}

type counts struct {
	roster                   uint64 // the value of rosters that the slots go with
	colliderCount            int32
	sortedActive             int // the length of active's ordered part
	restructured, awakeMixed bool
}

// New returns an empty space.
func New(gravity geom.Vec, sleeps bool) *Space {
	s := &Space{gravity: gravity, sleeps: sleeps, scratch: make([]scratch, 1)}
	s.clear()
	return s
}

func (s *Space) clear() {
	s.Snapshot = Snapshot{}
	s.bodies.add()
	s.colliders.add()
	s.joints.add()
	s.pairs.add()
	s.contacts.add()
	s.extras.add()
	s.bodyOf, s.colliderOf, s.jointOf = map[kernel.ID]int32{}, map[kernel.ID]int32{}, map[kernel.ID]int32{}
	s.renumber()
	s.forget()
}

func (s *Space) renumber() {
	s.rosters++
	s.roster = s.rosters
}

// forget drops what was derived from the memory.
func (s *Space) forget() { s.saved, s.hasSum = value.Value{}, false }

// CopyFrom makes s a copy of another, in its own buffers.
func (s *Snapshot) CopyFrom(from *Snapshot) {
	s.bodies.copyFrom(&from.bodies)
	s.colliders.copyFrom(&from.colliders)
	s.joints.copyFrom(&from.joints)
	s.pairs.copyFrom(&from.pairs)
	s.contacts.copyFrom(&from.contacts)
	s.extras.copyFrom(&from.extras)
	s.tree.CopyFrom(&from.tree)
	s.bodyOrder, s.jointOrder = append(s.bodyOrder[:0], from.bodyOrder...), append(s.jointOrder[:0], from.jointOrder...)
	s.awake, s.active = append(s.awake[:0], from.awake...), append(s.active[:0], from.active...)
	s.dirty, s.moved = append(s.dirty[:0], from.dirty...), append(s.moved[:0], from.moved...)
	s.counts = from.counts
}

// Restore puts the space back as it was in a snapshot of it.
func (s *Space) Restore(from *Snapshot) {
	same := s.roster == from.roster
	s.CopyFrom(from)
	if s.forget(); !same {
		reindex(s.bodyOf, s.bodies.at, func(b *body) kernel.ID { return b.id })
		reindex(s.colliderOf, s.colliders.at, func(c *collider) kernel.ID { return c.id })
		reindex(s.jointOf, s.joints.at, func(j *joint) kernel.ID { return j.id })
	}
}

func reindex[T any](index map[kernel.ID]int32, items []T, id func(*T) kernel.ID) {
	clear(index)
	for slot := range items {
		if id := id(&items[slot]); !id.IsZero() {
			index[id] = int32(slot)
		}
	}
}

// A pool gives out slots that do not move. Slot 0 stays zero, and means none.
type pool[T any] struct {
	at   []T
	free []int32
}

func (p *pool[T]) add() (slot int32) {
	if n := len(p.free); n > 0 {
		slot, p.free = p.free[n-1], p.free[:n-1]
		return slot
	}
	if len(p.at) == cap(p.at) { // append grows by a quarter, which leaves four times the pool as garbage
		p.at = slices.Grow(p.at, len(p.at))
	}
	p.at = append(p.at, *new(T))
	return int32(len(p.at) - 1)
}

func (p *pool[T]) remove(slot int32) { p.at[slot], p.free = *new(T), append(p.free, slot) }

func (p *pool[T]) copyFrom(from *pool[T]) {
	p.at, p.free = append(p.at[:0], from.at...), append(p.free[:0], from.free...)
}

// Gravity returns what [New] was given.
func (s *Space) Gravity() geom.Vec { return s.gravity }
