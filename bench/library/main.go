// Command library is libmolen for the benchmarks. It also counts allocations, and collects garbage
// as often as the benchmarks' own process does.
package main

import "C"

import (
	"runtime"

	_ "github.com/molen-sim/molen/bindings/c"
)

//export allocations
func allocations() float64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.Mallocs)
}

func main() {}
