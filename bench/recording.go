package main

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing/fstest"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func recordingTrials() []trial {
	return []trial{{"recording", recordingCrowd}, {"hour", anHour}, {"fixture", aLongFixture}}
}

// recordingCrowd takes totals, since writing a chunk or a keyframe is rare and slow.
func recordingCrowd() []row {
	plain, recorded := start("crowd"), start("crowd")
	must.Get(replay.NewRecorder(io.Discard, recorded, replay.RecordOptions{}))
	var took [2]time.Duration
	for range 1800 { // up to and including a keyframe
		t := race(1, stepper(plain), stepper(recorded))
		took[0], took[1] = took[0]+t[0], took[1]+t[1]
	}
	return []row{{"Recording `crowd`", 100 * (ratio(took[1], took[0]) - 1), "% added to a step", atMost(15), brief((took[1] - took[0]) / 1800)}}
}

const hour = 60 * 60 * 60

func anHour() []row {
	ctx, build := context.Background(), endlessPlatformer()
	file := recordingOf(build, scrambledWin(hour))
	open := func() *replay.Recording { return must.Get(replay.Open(bytes.NewReader(file), int64(len(file)))) }
	var heap []float64
	watch := replay.Options{Progress: func(done, _ int64) {
		if done == hour/10 || done == hour {
			heap = append(heap, liveHeap())
		}
	}}
	t := race(1, func() {
		if report := must.Get(open().Verify(ctx, build, watch)); !report.Passed() {
			panic(report)
		}
	}, func() { must.Get(open().Seek(ctx, build, hour-1)) }) // as far from a keyframe as can be
	return []row{
		{"An hour of the platformer at 60 Hz, four commands a second", float64(len(file)) / 1e6, " MB", atMost(5), ""},
		{"The heap at the end of verifying it", heap[1] / heap[0], "× that at a tenth", atMost(1.1), brief(t[0]) + " to verify"},
		{"The longest seek in it", 100 * ratio(t[1], t[0]), "% of replaying it", atMost(2), brief(t[1])},
	}
}

// scrambledWin returns a function that plays the commands of the recorded win, in a scrambled order.
func scrambledWin(ticks int64) func(*kernel.World) {
	moves := must.Get(replay.FixtureFromJSON(sampleJSON("win.replay.json"))).Commands
	return func(w *kernel.World) {
		for tick := range ticks {
			if n := tick / 15; tick%15 == 0 {
				c := moves[n*(n+1)/2%int64(len(moves))]
				c.Seq, c.Tick = n, tick
				must.Do(w.Step(c))
			} else {
				must.Do(w.Step())
			}
		}
	}
}

func recordingOf(build replay.Build, play func(*kernel.World)) []byte {
	var file bytes.Buffer
	w := must.Get(build(kernel.Match{}))
	recorder := must.Get(replay.NewRecorder(&file, w, replay.RecordOptions{}))
	play(w)
	must.Do(recorder.Close())
	return file.Bytes()
}

var platformer = os.DirFS("samples/platformer") // the command runs from the root

func sampleJSON(file string) value.Value {
	return value.MustParse(must.Get(textfile.Read(platformer, file)))
}

func endlessPlatformer() replay.Build {
	files := fstest.MapFS{}
	for _, name := range must.Get(fs.Glob(platformer, "scripts/*")) {
		files[name] = &fstest.MapFile{Data: must.Get(fs.ReadFile(platformer, name))}
	}
	text := sampleJSON("scene.json").With(value.M("tickRate", value.Int(60))).String()
	endless := strings.Replace(text, `"lives":3`, `"lives":1000000`, 1)
	if endless == text {
		panic("the platformer no longer gives three lives")
	}
	files["scene.json"] = &fstest.MapFile{Data: []byte(endless)}
	return must.Get(scene.Load(files, "scene.json", scene.Options{})).Build
}
