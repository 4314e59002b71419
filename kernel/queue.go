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

func byTurn(a, b *queued) int {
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
	pending []*queued // by turn
	senders []Sender  // by source
	late    LatePolicy
	encoded []byte // the canonical bytes of pending, or nil until they are needed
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
	after := sort.Search(len(q.pending), func(i int) bool { return byTurn(q.pending[i], c) > 0 })
	q.pending, q.encoded = slices.Insert(q.pending, after, c), nil
	q.raise(c.Source, c.Seq)
}

func (q *queue) insertAll(batch []*queued) {
	for _, c := range batch {
		q.raise(c.Source, c.Seq)
	}
	q.pending, q.encoded = append(q.pending, batch...), nil
	slices.SortStableFunc(q.pending, byTurn)
}

// takeDue moves the commands of one tick in with the handed ones, in running order.
func (q *queue) takeDue(handed []*queued, tick int64) []*queued {
	from := sort.Search(len(q.pending), func(i int) bool { return q.pending[i].due() >= tick })
	to := from
	for to < len(q.pending) && q.pending[to].due() == tick {
		to++
	}
	due := slices.Insert(handed, 0, q.pending[from:to]...)
	for _, c := range q.pending[from:to] {
		if from > 0 || q.encoded == nil {
			q.encoded = nil
		} else {
			q.encoded = q.encoded[len(c.canonical):]
		}
	}
	if to > from {
		// Commands whose tick had passed when they came stay for ever, at the front.
		copy(q.pending[to-from:], q.pending[:from])
		clear(q.pending[:to-from])
		q.pending = q.pending[to-from:]
	}
	slices.SortStableFunc(due, bySender)
	return due
}

func (q *queue) copyFrom(src *queue) {
	q.pending, q.senders, q.late = copied(q.pending, src.pending), copied(q.senders, src.senders), src.late
	q.encoded = nil
}
