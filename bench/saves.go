package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/keyframe"
)

// peakOf returns the time that work takes, and the most that it adds to the heap, garbage included.
func peakOf(work func()) (took time.Duration, bytes float64) {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	heap := func() float64 {
		metrics.Read(sample)
		return float64(sample[0].Value.Uint64())
	}
	runtime.GC()
	before, done := heap(), make(chan time.Duration)
	go func() { done <- timed(1, work)() }()
	for ticks := time.Tick(5 * time.Millisecond); took == 0; bytes = max(bytes, heap()-before) {
		select {
		case took = <-done:
		case <-ticks:
		}
	}
	return took, bytes
}

// Saving and loading through a tree of values took these multiples of the baseline, in CPU time
// with GOGC=400, as the command sets it. The goal is a third.
const (
	treeSaving  = 2.7
	treeLoading = 5.9
)

// largeSaves saves and loads a million entities. The baseline is json.Valid of the file, which
// reads it and builds nothing.
func largeSaves() (rows []row) {
	empty := liveHeap()
	w := bodies(1_000_000)
	world := liveHeap() - empty
	file := must.Get(keyframe.Take(w)).Bytes()
	add := func(work string, tree float64, run func()) {
		var peak float64
		t := takeTurns(3, func() time.Duration {
			took, bytes := peakOf(run)
			peak = max(peak, bytes)
			return took
		}, timed(1, func() { json.Valid(file) }))
		rows = append(rows,
			row{work, ratio(t[0], t[1]), "× `json.Valid` of the file", atMost(math.Floor(100*tree/3) / 100), against(t[0], t[1])},
			row{"The same, its peak of extra memory", peak / world, "× the world's own", atMost(2), fmt.Sprintf("%.0f MB; the world, %.0f MB", peak/1e6, world/1e6)})
	}
	add("Saving a million entities to a writer", treeSaving, func() { must.Get(must.Get(keyframe.Take(w)).WriteTo(io.Discard)) })
	add(fmt.Sprintf("Saving them as %d MB of bytes", len(file)/1e6), treeSaving, func() { must.Get(keyframe.Take(w)).Bytes() })
	add("Loading them from those bytes", treeLoading, func() { must.Do(must.Get(keyframe.Parse(file)).Load(w)) })
	return rows
}
