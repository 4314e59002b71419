package kernel_test

import (
	"runtime"
	"strconv"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// The digests are those that came of encoding each component whole.
func TestALargeComponentIsDigestedInPieces(t *testing.T) {
	heap := value.Object(value.M("rows", value.ArrayOf(100, func(row int) value.Value {
		return value.ArrayOf(4000, func(i int) value.Value { return value.Int(row + i) })
	})))
	for entities, want := range map[int]string{
		2:    "sha256:7ecf38e1947dc42201f010e1dc5a41b25cd06394d88b46c431b5e43c5e307e52 def08a2520813278",
		5000: "sha256:6a61c59c45e43a8ea2baa4108a35b8ecb2c0a653becb9ce9c760b0308d3a84e2 a366130d1ed3fee1",
	} {
		w := must.Get(kernel.New(kernel.Config{}))
		state := must.Get(w.Save())
		for i := range entities {
			component := value.Object(value.M("n", value.Int(i)))
			if i == 1 {
				component = heap
			}
			state.Entities = append(state.Entities, kernel.Entity{ID: "a" + strconv.Itoa(i), Components: value.Object(value.M("heap", component))})
		}
		must.Do(w.Load(state))

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := w.Hash() + " " + strconv.FormatUint(w.Checksum(), 16)
		runtime.ReadMemStats(&after)
		if got != want {
			t.Errorf("%d entities: got %s, want %s", entities, got, want)
		}
		if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 3<<20 {
			t.Errorf("%d entities: the digests of 3.6 MB allocate %d bytes", entities, bytes)
		}
	}
}
