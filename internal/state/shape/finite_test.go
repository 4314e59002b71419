package shape

import (
	"math"
	"testing"
	"unsafe"
)

func TestFiniteFindsABadNumberAnywhereAndNoneBeyond(t *testing.T) {
	good := []float64{math.MaxFloat64, -math.MaxFloat64, 0, 5e-324, math.Float64frombits(0x3ff000007ff00000)}
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Float64frombits(1<<64 - 1)} {
		for n := range 100 {
			for at := range n + 2 {
				numbers := make([]float64, n+2)
				for i := range numbers {
					numbers[i] = good[i%len(good)]
				}
				numbers[at] = bad
				p, size, want := unsafe.Pointer(&numbers[1]), uintptr(8*n), at == 0 || at > n
				if fast, plain := finite(p, size), finitePlain(p, size); fast != want || plain != want {
					t.Fatalf("%v at %d of %d: finite is %v, and its twin %v", bad, at-1, n, fast, plain)
				}
			}
		}
	}
}
