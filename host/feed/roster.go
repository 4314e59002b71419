package feed

import (
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/kernel"
)

// historyTicks is how far back a rollback can be followed. A match's window is at most 60.
const historyTicks = 128

// A roster is the entities that the feed knows. It refers to each by its index in all, which
// stays the same for as long as anything may mention the entity.
type roster struct {
	all  []entity
	free []int32 // indices that nothing uses
	kept int     // how many were in use after the last sweep

	previous, current []Pose // by index: at the last two ticks

	changed bool // live may be other than in the last frame
	tick    int64
	live    []int32     // the world's entities, in creation order
	ids     []kernel.ID // theirs
	spawned []kernel.ID // since the last look
	history []pastTick  // by tick, modulo historyTicks; only in a match

	correcting    bool  // a rollback is on its way back to correctedTick
	correctedTick int64 // at which entities have their pose from before it

	scratch struct {
		live  []int32
		ids   []kernel.ID
		bytes []byte
		rows  [256]unsafe.Pointer
		isNew map[kernel.ID]bool
	}
}

type entity struct {
	handle     Handle // the latest that it was given, or that its index was
	frame      uint64 // the last that had it
	born       int64  // the tick that spawned it; -1 if that is not known
	id         kernel.ID
	correction *correction // nil unless a rollback has touched it; kept for the index's next user
	marked     bool
}

// A pastTick is the roster before a tick ran, and what the tick spawned.
type pastTick struct {
	tick   int64
	valid  bool
	live   []int32
	ids    []kernel.ID
	births []birth // of its latest run, even if that was rolled back
}

// A birth is how a spawned entity is recognised when its tick is run again.
type birth struct {
	digest uint64 // of its components
	id     kernel.ID
	index  int32
}

func (r *roster) past(tick int64) *pastTick { return &r.history[tick%historyTicks] }

// startAfresh forgets every entity, so that all those in the world are new.
func (f *Feed) startAfresh() {
	f.live, f.ids, f.spawned, f.correcting, f.history = f.live[:0], f.ids[:0], f.spawned[:0], false, nil
	f.changed = true
	if f.confirmed != nil {
		f.history = make([]pastTick, historyTicks)
	}
	f.startHUD()
	f.look(false)
}

// rollBack returns to the roster of the world's tick, if it has that.
func (f *Feed) rollBack() bool {
	tick := f.world.Tick()
	if f.history == nil || tick > f.tick || !f.past(tick).valid || f.past(tick).tick != tick {
		return false
	}
	f.beginCorrections()
	f.changed = true
	f.live, f.ids, f.spawned = append(f.live[:0], f.past(tick).live...), append(f.ids[:0], f.past(tick).ids...), f.spawned[:0]
	f.look(false)
	return true
}

// update makes the roster that of the world.
func (f *Feed) update(stepped bool) {
	s := &f.scratch
	var births *[]birth
	if f.history != nil && stepped {
		births = &f.past(f.tick).births
	}
	s.ids = f.tools.AppendIDs(s.ids[:0])
	if len(f.spawned) > 0 || !slices.Equal(s.ids, f.ids) {
		f.merge(stepped, births)
	} else if births != nil {
		*births = (*births)[:0]
	}
	f.tick = f.world.Tick()
	if f.history != nil {
		p := f.past(f.tick)
		if p.tick != f.tick {
			p.births = p.births[:0]
		}
		p.tick, p.valid, p.live, p.ids = f.tick, true, append(p.live[:0], f.live...), append(p.ids[:0], f.ids...)
	}
	if len(f.all)-len(f.free) > 2*f.kept+historyTicks {
		f.sweep()
	}
}

// merge pairs the world's entities with the roster's. Both are in creation order, so those
// that live on come in the same order, before all that are new.
func (f *Feed) merge(stepped bool, births *[]birth) {
	f.changed = true
	s := &f.scratch
	if s.isNew == nil {
		s.isNew = map[kernel.ID]bool{}
	}
	for _, id := range f.spawned {
		s.isNew[id] = true
	}
	old := len(s.ids)
	for old > 0 && s.isNew[s.ids[old-1]] {
		old--
	}
	for _, id := range f.spawned {
		delete(s.isNew, id)
	}
	s.live, f.spawned = s.live[:0], f.spawned[:0]
	for i, id := range f.ids {
		if len(s.live) < old && s.ids[len(s.live)] == id {
			s.live = append(s.live, f.live[i])
		}
	}
	born, before := int64(-1), 0
	if stepped {
		born = f.tick
	}
	if births != nil {
		before = len(*births)
	}
	for _, id := range s.ids[len(s.live):] {
		index := int32(-1)
		if births != nil {
			index = f.recognise(id, births, before)
		}
		if index < 0 {
			index = f.newEntity(born)
		}
		if births != nil {
			(*births)[len(*births)-1].index = index
		}
		f.current[index].Flags = 0 // so that it is not drawn on its way from anywhere
		s.live = append(s.live, index)
	}
	if births != nil {
		*births = slices.Delete(*births, 0, before)
	}
	f.live, s.live, f.ids, s.ids = s.live, f.live, s.ids, f.ids
}

// recogniseLimit bounds the search among the births of one tick, which mostly come in the same order.
const recogniseLimit = 64

// recognise appends an entity's birth, and returns the index of a like one among the first
// few, which are those of the tick's last run, or else -1.
func (f *Feed) recognise(id kernel.ID, births *[]birth, earlier int) int32 {
	f.scratch.bytes = f.world.Components(id).AppendExact(f.scratch.bytes[:0])
	now := birth{xxh3.Hash(f.scratch.bytes), id, -1}
	position := len(*births) - earlier
	*births = append(*births, now)
	near := (*births)[min(max(position-recogniseLimit, 0), earlier):min(position+recogniseLimit, earlier)]
	at := slices.IndexFunc(near, func(b birth) bool { return b.index >= 0 && b.digest == now.digest && b.id == id })
	if at < 0 {
		at = slices.IndexFunc(near, func(b birth) bool { return b.index >= 0 && b.digest == now.digest })
	}
	if at < 0 {
		return -1
	}
	index := near[at].index
	near[at].index = -1
	return index
}

func (r *roster) newEntity(born int64) (index int32) {
	if last := len(r.free) - 1; last >= 0 {
		index, r.free = r.free[last], r.free[:last]
	} else {
		index = int32(len(r.all))
		r.all = append(r.all, entity{handle: Handle(index)})
		r.previous, r.current = append(r.previous, Pose{}), append(r.current, Pose{})
	}
	e := &r.all[index]
	*e = entity{handle: e.handle, born: born, correction: e.correction}
	if e.correction != nil {
		*e.correction = correction{}
	}
	return index
}

// sweep frees the indices that no list has.
func (f *Feed) sweep() {
	mark := func(list []int32) {
		for _, index := range list {
			f.all[index].marked = true
		}
	}
	mark(f.live)
	mark(f.shown)
	for i := range f.history {
		mark(f.history[i].live)
		for _, b := range f.history[i].births {
			f.all[b.index].marked = true
		}
	}
	f.free = f.free[:0]
	for i := len(f.all) - 1; i >= 0; i-- { // so that the lowest is used first
		if e := &f.all[i]; !e.marked && e.handle < lastHandles {
			f.free = append(f.free, int32(i))
		} else {
			e.marked = false
		}
	}
	f.kept = len(f.all) - len(f.free)
}
