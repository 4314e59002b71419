package bench

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/molen-sim/molen/internal/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// BenchmarkRecordingCrowd steps two worlds in turn, one of them recorded.
func BenchmarkRecordingCrowd(b *testing.B) {
	f, build := load("crowd")
	worlds := [2]*kernel.World{must(f.Start(build)).World, must(f.Start(build)).World}
	must(replay.NewRecorder(io.Discard, worlds[1], replay.RecordOptions{}))
	var took [2]time.Duration
	for b.Loop() {
		for i, w := range worlds {
			start := time.Now()
			must(0, w.Step())
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(100*float64(took[1]-took[0])/float64(took[0]), "%added")
}

// BenchmarkAnHourRecorded plays the platformer for an hour at 60 Hz. Its player
// changes direction four times a second, and has lives enough never to lose.
func BenchmarkAnHourRecorded(b *testing.B) {
	const hour = 60 * 60 * 60
	build := endlessPlatformer()
	for b.Loop() {
		var file bytes.Buffer
		w := must(build(value.Value{}))
		recorder := must(replay.NewRecorder(&file, w, replay.RecordOptions{}))
		fixture := must(replay.FixtureFromJSON(sampleJSON("win.replay.json")))
		for tick := range int64(hour) {
			var handed []kernel.Command
			if tick%15 == 0 {
				c := fixture.Commands[int(tick/15*(tick/15+1)/2%int64(len(fixture.Commands)))]
				c.Seq, c.Tick = tick/15, tick
				handed = append(handed, c)
			}
			must(0, w.Step(handed...))
		}
		must(0, recorder.Close())

		open := func() *replay.Recording { return must(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))) }
		var heap []uint64
		start := time.Now()
		report := must(open().Verify(b.Context(), build, replay.Options{Progress: func(done, _ int64) {
			if done == hour/10 || done == hour {
				heap = append(heap, liveHeap())
			}
		}}))
		replaying := time.Since(start)
		start = time.Now()
		must(open().Seek(b.Context(), build, hour-1)) // as far from a keyframe as can be
		if b.ReportMetric(100*float64(time.Since(start))/float64(replaying), "%seek"); !report.Passed() {
			b.Fatal(report)
		}
		b.ReportMetric(float64(file.Len())/1e6, "MB")
		b.ReportMetric(float64(heap[1])/float64(heap[0]), "×heap-at-a-tenth")
		b.ReportMetric(float64(report.Events)/hour, "events/tick")
	}
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

var platformer = os.DirFS("../samples/platformer")

func sampleJSON(file string) value.Value {
	return value.MustParse(must(textfile.Read(platformer, file)))
}

func endlessPlatformer() replay.Build {
	files := fstest.MapFS{}
	for _, name := range must(fs.Glob(platformer, "scripts/*")) {
		files[name] = &fstest.MapFile{Data: must(fs.ReadFile(platformer, name))}
	}
	text := sampleJSON("scene.json").With(value.M("tickRate", value.Int(60))).String()
	endless := strings.Replace(text, `"lives":3`, `"lives":1000000`, 1)
	if endless == text {
		panic("the platformer no longer gives three lives")
	}
	files["scene.json"] = &fstest.MapFile{Data: []byte(endless)}
	return must(scene.Load(files, "scene.json", scene.Options{})).Build
}
