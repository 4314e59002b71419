package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A plain slice, copied whole, stands beside the queue and each of its copies.
func TestAQueueAndItsCopiesDoNotChangeEachOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var queues [4]queue // the first is the world's
	var want [4][]*queued
	live := &queues[0]
	for seq := range int64(5000) {
		tick, other := random.Int64N(6), 1+random.IntN(3)
		c := newQueued(Command{Source: "ann", Seq: seq, TickExecuted: Some(tick)})
		switch random.IntN(6) {
		case 0:
			live.insert(c)
			want[0] = append(want[0], c)
		case 1:
			live.insertAll([]*queued{c})
			want[0] = append(want[0], c)
		case 2:
			live.takeDue(nil, tick)
			want[0] = slices.DeleteFunc(want[0], func(c *queued) bool { return c.due() == tick })
		case 3:
			live.deleteDue(tick, func(c *queued) bool { return c.Seq%2 == 0 })
			want[0] = slices.DeleteFunc(want[0], func(c *queued) bool { return c.due() == tick && c.Seq%2 == 0 })
		case 4:
			queues[other].copyFrom(live)
			want[other] = slices.Clone(want[0])
		case 5:
			live.copyFrom(&queues[other])
			want[0] = slices.Clone(want[other])
		}
		slices.SortStableFunc(want[0], byRunOrder)
		for i := range queues {
			if !slices.Equal(queues[i].pending, want[i]) {
				t.Fatalf("after operation %d, queue %d holds %v, want %v", seq, i, queues[i].pending, want[i])
			}
		}
	}
}

func TestUndoingATickDoesNotCopyTheLog(t *testing.T) {
	var live, saved queue
	for tick := range int64(100) {
		live.insert(newQueued(Command{Source: "ann", Seq: tick, TickExecuted: Some(tick)}))
	}
	last := &live.pending[99]
	for tick := range int64(99) {
		saved.copyFrom(&live)
		live.takeDue(nil, tick)
		live.copyFrom(&saved)
		live.deleteDue(tick, func(*queued) bool { return true })
		if &live.pending[len(live.pending)-1] != last || &saved.pending[len(saved.pending)-1] != last {
			t.Fatalf("tick %d moved the commands of later ticks", tick)
		}
	}
}
