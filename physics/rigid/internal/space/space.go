// Package space steps a set of rigid bodies.
//
// It holds two kinds of data. The picture is a cache of the world's components:
// definitions, poses, velocities, the tree and the pairs of fat boxes. It may be
// brought up to date at any moment, as for a query, and no result depends on when,
// or on which slot anything has. The memory is state: what each thing was like at
// the end of the last step, and the contacts and impulses. Only a step changes it.
//
//   - roster.go, mass.go: the records of the picture; listing.go, links.go: changing which there are
//   - notice.go: where picture and memory differ; sleep.go: waking and sleeping
//   - pairs.go, crowd.go: the broad phase and its limit; contact.go: the narrow phase; events.go
//   - step.go, joint.go, sweep.go: a step, its joints and continuous collision
//   - movers.go, meeting.go: what characters ask and tell
//   - sensors.go: what passes a sensor within a step; spin.go, thin.go: rolling, gyroscopes and rods
//   - query.go: rays and casts; touching.go: a body's contacts; memory.go: keyframes and the checksum
//   - pool.go, snapshot.go: copying and digesting only what has changed
package space

import (
	"github.com/molen-sim/molen/internal/state/workers"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/broad"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/pages"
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

	JustDestroyed func(kernel.ID) bool // in this tick, and so perhaps before any step knew it; may be nil

	bodyOf, colliderOf, jointOf, linkOf map[kernel.ID]int32
	rosters                             uint64 // counts the changes to those, and never goes back
	unsettled                           unsettled
	stepping                            bool // a step has begun, and not reached its end

	saved   value.Value // of the memory, until that changes
	sums    struct{ bodies, colliders, joints, pairs pages.Sum }
	encoded []byte

	// Within a step.
	dt                   float64
	solver               solver.Solver
	pool                 workers.Pool
	scratch              []scratch // by thread
	live                 []livePair
	anyWatched, anyStirs bool    // of the live pairs
	joined               []int32 // the joints in the solver
	waking               []int32
	islands              []island
	events               []Event
	found                []int32
	partners             []int32 // of the collider whose pairs are being found
	partnered            []bool  // by collider: it is among those
	merged               []activePair
	sensing              sensing
	gyrating             []bool // by index in the solver, if there are gyroscopes

	// From the characters, for the next step.
	meetings []meeting
	riders   [][2]int32 // the bodies of a character and of what it rides
}

// A Snapshot is a copy of a space, picture and all. The zero Snapshot is ready.
type Snapshot struct {
	bodies    pool[body]
	colliders pool[collider]
	joints    pool[joint]
	links     pool[link]
	pairs     pool[pair]
	contacts  pool[contact]
	extras    pool[[collide.MaxManifolds - 1]manifold]
	tree      broad.Tree

	jointOrder                  []int32      // those that exist, in creation order
	awake                       []int32      // in creation order once tidied, and then with no sleeper
	active                      []activePair // every pair with an end that is awake, and some others
	dirty                       []int32      // bodies whose picture has changed since the last step
	dirtyColliders, dirtyJoints []int32      // those that were unlisted or put since then
	moved                       []int32      // colliders that may have new pairs
	counts
}

type counts struct {
	uses          uses
	roster        uint64 // the value of rosters that the slots go with
	colliderCount int32
	sortedActive  int // the length of active's ordered part
	awakeMixed    bool
	reranked      bool // the keys in active may be out of date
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
	s.links.add()
	s.pairs.add()
	s.contacts.add()
	s.extras.add()
	s.bodyOf, s.colliderOf, s.jointOf = map[kernel.ID]int32{}, map[kernel.ID]int32{}, map[kernel.ID]int32{}
	s.linkOf = map[kernel.ID]int32{}
	s.renumber()
	s.forget()
}

func (s *Space) renumber() {
	s.rosters++
	s.roster = s.rosters
}

// forget drops what was derived from the memory.
func (s *Space) forget() { s.saved = value.Value{} }

// copyFrom makes s a copy of another, in its own buffers.
func (s *Snapshot) copyFrom(from *Snapshot) {
	s.bodies.copyFrom(&from.bodies)
	s.colliders.copyFrom(&from.colliders)
	s.joints.copyFrom(&from.joints)
	s.links.copyFrom(&from.links)
	s.pairs.copyFrom(&from.pairs)
	s.contacts.copyFrom(&from.contacts)
	s.extras.copyFrom(&from.extras)
	s.tree.CopyFrom(&from.tree)
	s.jointOrder = append(s.jointOrder[:0], from.jointOrder...)
	s.awake, s.active = append(s.awake[:0], from.awake...), append(s.active[:0], from.active...)
	s.dirty, s.moved = append(s.dirty[:0], from.dirty...), append(s.moved[:0], from.moved...)
	s.dirtyColliders, s.dirtyJoints = append(s.dirtyColliders[:0], from.dirtyColliders...), append(s.dirtyJoints[:0], from.dirtyJoints...)
	s.counts = from.counts
}

// Gravity returns what [New] was given.
func (s *Space) Gravity() geom.Vec { return s.gravity }
