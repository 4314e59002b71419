package kernel

import (
	"cmp"
	"slices"
	"sort"

	"github.com/molen-sim/molen/value"
)

// A queued command never changes, so snapshots share it.
type queued struct {
	Command
	canonical []byte // every hash until it runs needs these
	handed    bool
}

func newQueued(c Command) *queued {
	return &queued{Command: c, canonical: c.JSON().AppendCanonical(nil)}
}

func (c *queued) due() int64 { return c.TickExecuted.value }

func byRunOrder(a, b *queued) int {
	if order := cmp.Compare(a.due(), b.due()); order != 0 {
		return order
	}
	return bySender(a, b)
}

// A Sender is a source of commands, with the highest seq accepted from it.
type Sender struct {
	Source     string
	HighestSeq int64
}

// The queue is the part of the command state that is hashed and saved.
type queue struct {
	pending []*queued // in the order they will run
	senders []Sender  // by source
	late    LatePolicy
	encoded []byte // the canonical bytes of pending, or nil until they are needed

	// A snapshot holds the array of pending too, so it is copied before it is changed.
	// A fixture queues its whole log, and rejectFaults takes a snapshot in each tick.
	shared bool
}

// unshare makes pending safe to change in place.
func (q *queue) unshare() {
	if q.shared {
		q.pending, q.shared = slices.Clone(q.pending), false
	}
}

func (q *queue) canonical() []byte {
	if q.encoded == nil {
		for _, c := range q.pending {
			q.encoded = append(q.encoded, c.canonical...)
		}
	}
	return q.encoded
}

func (q *queue) findSender(source string) (int, bool) {
	return slices.BinarySearchFunc(q.senders, source, func(s Sender, source string) int {
		return value.Compare(s.Source, source)
	})
}

func (q *queue) highest(source string) (int64, bool) {
	if i, ok := q.findSender(source); ok {
		return q.senders[i].HighestSeq, true
	}
	return 0, false
}

func (q *queue) raise(source string, seq int64) {
	if i, ok := q.findSender(source); ok {
		q.senders[i].HighestSeq = max(q.senders[i].HighestSeq, seq)
	} else {
		q.senders = slices.Insert(q.senders, i, Sender{source, seq})
	}
}

func (q *queue) insert(c *queued) {
	q.unshare()
	after := sort.Search(len(q.pending), func(i int) bool { return byRunOrder(q.pending[i], c) > 0 })
	q.pending, q.encoded = slices.Insert(q.pending, after, c), nil
	q.raise(c.Source, c.Seq)
}

func (q *queue) insertAll(batch []*queued) {
	for _, c := range batch {
		q.raise(c.Source, c.Seq)
	}
	q.unshare()
	q.pending, q.encoded = append(q.pending, batch...), nil
	slices.SortStableFunc(q.pending, byRunOrder)
}

// dueIn returns where in pending the commands of one tick are.
func (q *queue) dueIn(tick int64) (from, to int) {
	from = sort.Search(len(q.pending), func(i int) bool { return q.pending[i].due() >= tick })
	to = from
	for to < len(q.pending) && q.pending[to].due() == tick {
		to++
	}
	return from, to
}

func (q *queue) anyDueIn(tick int64) bool {
	from, to := q.dueIn(tick)
	return to > from
}

// takeDue moves the commands of one tick in with the handed ones, in running order.
func (q *queue) takeDue(handed []*queued, tick int64) []*queued {
	from, to := q.dueIn(tick)
	due := slices.Insert(handed, 0, q.pending[from:to]...)
	for _, c := range q.pending[from:to] {
		if from > 0 || q.encoded == nil {
			q.encoded = nil
		} else {
			q.encoded = q.encoded[len(c.canonical):]
		}
	}
	q.shorten(from, to, nil)
	slices.SortStableFunc(due, bySender)
	return due
}

// deleteDue removes those commands of one tick that del picks.
func (q *queue) deleteDue(tick int64, del func(*queued) bool) {
	from, to := q.dueIn(tick)
	q.shorten(from, to, slices.DeleteFunc(slices.Clone(q.pending[from:to]), del))
	q.encoded = nil
}

// shorten replaces pending[from:to] with some of those commands. It moves the
// earlier ones and not the later, which may be a whole log. There are earlier ones
// only if their tick had passed when they came: those stay for ever.
func (q *queue) shorten(from, to int, kept []*queued) {
	removed := to - from - len(kept)
	if removed == 0 {
		return
	}
	if from > 0 || len(kept) > 0 {
		q.unshare()
		copy(q.pending[removed:], q.pending[:from])
		copy(q.pending[removed+from:], kept)
	}
	if !q.shared {
		clear(q.pending[:removed])
	}
	q.pending = q.pending[removed:]
}

// copyFrom makes q the same as src, with which it then shares pending.
func (q *queue) copyFrom(src *queue) {
	q.pending, q.senders, q.late = src.pending, append(q.senders[:0], src.senders...), src.late
	q.encoded, q.shared, src.shared = nil, true, true
}

// saveTo puts the queue in a [State].
func (q *queue) saveTo(s *State) {
	s.Senders, s.Late = slices.Clone(q.senders), q.late
	for _, c := range q.pending {
		s.Pending = append(s.Pending, c.Command)
	}
}
