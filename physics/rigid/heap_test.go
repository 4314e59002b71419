package rigid_test

import (
	"testing"

	"github.com/molen-sim/molen/kernel"
)

// The cross-check runs this on every target, with AVX2 on and off.
func TestHeapHasOneHashEverywhere(t *testing.T) {
	const (
		hash            = "sha256:0f0141c9b6297be23f1a35aeb9b6cabe52b0e20e666596d0e5fefe1c0cca8c53"
		checksum uint64 = 0x385f24552f934cf8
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
