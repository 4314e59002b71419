package rigid_test

import (
	"testing"

	"github.com/molen-sim/molen/kernel"
)

// The cross-check runs this on every target, with AVX2 on and off.
func TestHeapHasOneHashEverywhere(t *testing.T) {
	const (
		hash            = "sha256:024d41280f9034e36da49d8088392ed251cf9b65f7331a7d124e194a361e37ec"
		checksum uint64 = 0x330df8b94a2740c7
	)
	for _, threads := range []int{1, 4} {
		y := newYard(t, threads)
		y.heap(8, 4) // enough for threads to be used
		y.run(30)
		var s kernel.Snapshot
		y.ok(y.Snapshot(&s))
		y.run(2)
		y.ok(y.Restore(&s))
		y.run(30)
		if y.Hash() != hash || y.Checksum() != checksum {
			t.Errorf("on %d threads: %s, checksum %#x", threads, y.Hash(), y.Checksum())
		}
		if low := y.pos(y.ID("b0")); low[1] < 0.9 || low[1] > 2 {
			t.Errorf("the first body does not lie on the bowl's side: it is at %v", low)
		}
	}
}
