//go:build cgo

package libmolen

import (
	"testing"

	"github.com/molen-sim/molen/bindings/c/internal/guest"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/value"
)

// A test cannot name C's types, so these take them from an export. Each returns a call of it.

func reading[G ~uint64, T any, S ~int32](export func(G, *T) S, h guest.Handle) func() int {
	result := new(T)
	return func() int { return int(export(G(h), result)) }
}

func copying[G ~uint64, T any, N ~uint64 | ~uint32, S ~int32](export func(G, *T, N) S, h guest.Handle) func() int {
	buffer := make([]T, 1000)
	return func() int { return int(export(G(h), &buffer[0], N(len(buffer)))) }
}

func TestAFrameAllocatesNothing(t *testing.T) {
	h := must.Get(games.Open("../../samples/platformer", value.Value{}))
	defer games.Close(h)
	calls := []func() int{
		reading(molen_go_read_frame, h), copying(molen_go_copy_entities, h), copying(molen_go_copy_poses, h),
		copying(molen_go_copy_appeared, h), copying(molen_go_copy_gone, h), copying(molen_go_copy_events, h),
	}
	allocations := testing.AllocsPerRun(10, func() {
		for i, call := range calls {
			if status := call(); status != 0 {
				t.Fatalf("call %d gives the status %d", i, status)
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
