package main

import (
	"bytes"
	"context"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
)

// scrubbing seeks all over a recording, from far away, to each distance from a snapshot.
func scrubbing() []row {
	const tenMinutes, distances, rounds = hour / 6, 64, 20
	ctx, build, play := context.Background(), endlessPlatformer(), scrambledWin(tenMinutes)
	file := recordingOf(build, play)
	step := race(4, func() { play(must.Get(build(kernel.Match{}))) })[0] / tenMinutes

	recording := must.Get(playback.Open(bytes.NewReader(file), int64(len(file))))
	heap, began := liveHeap(), time.Now()
	timeline := playback.NewSimulation(must.Get(recording.Inputs(ctx, build)))
	must.Do(timeline.Index(ctx, nil))
	indexing, held := time.Since(began), liveHeap()-heap
	var worst time.Duration
	for distance := range int64(distances) {
		var n int64
		worst = max(worst, race(rounds, func() {
			n++
			must.Do(timeline.Show(ctx, n*211%(tenMinutes/distances)*distances+distance))
		})[0])
	}
	return []row{
		{"The longest scrub in ten minutes of the platformer at 60 Hz", ratio(worst, step), " steps", atMost(60), brief(worst)},
		{"The viewer's index of it", held / 1e6, " MB", goal{}, brief(indexing) + " to build"},
	}
}
