package main

import (
	"bytes"
	"context"
	"time"

	"github.com/molen-sim/molen/internal/viewer"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// scrubbing seeks all over a recording, from far away, to each distance from a mark.
func scrubbing() []row {
	const tenMinutes, distances, rounds = hour / 6, 64, 20
	ctx, build := context.Background(), endlessPlatformer()
	var file bytes.Buffer
	w := must(build(kernel.Match{}))
	recorder := must(replay.NewRecorder(&file, w, replay.RecordOptions{}))
	moves := must(replay.FixtureFromJSON(sampleJSON("win.replay.json"))).Commands
	play := func(w *kernel.World) {
		for tick := range int64(tenMinutes) {
			if n := tick / 15; tick%15 == 0 {
				c := moves[n*(n+1)/2%int64(len(moves))]
				c.Seq, c.Tick = n, tick
				must(0, w.Step(c))
			} else {
				must(0, w.Step())
			}
		}
	}
	play(w)
	must(0, recorder.Close())
	step := race(4, func() { play(must(build(kernel.Match{}))) })[0] / tenMinutes

	recording := must(viewer.OpenRecording(bytes.NewReader(file.Bytes()), int64(file.Len())))
	heap, began := liveHeap(), time.Now()
	shown := must(viewer.Open(ctx, viewer.Options{}, viewer.Source{Game: viewer.Game{Build: build}, Recording: recording}))
	indexing, held := time.Since(began), liveHeap()-heap
	var worst time.Duration
	for distance := range int64(distances) {
		var n int64
		worst = max(worst, race(rounds, func() {
			n++
			must(0, shown.Seek(ctx, n*211%(tenMinutes/distances)*distances+distance))
		})[0])
	}
	return []row{
		{"The longest scrub in ten minutes of the platformer at 60 Hz", ratio(worst, step), " steps", atMost(60), brief(worst)},
		{"The viewer's index of it", held / 1e6, " MB", goal{}, brief(indexing) + " to build"},
	}
}
