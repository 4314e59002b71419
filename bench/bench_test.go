package bench

import (
	"crypto/sha256"
	"os"
	"path"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func load(name string) (*replay.Fixture, replay.Build) {
	files := os.DirFS("testdata")
	f := must(replay.FixtureFromJSON(value.MustParse(must(textfile.Read(files, path.Join(name, "case.replay.json"))))))
	return f, must(scene.Load(files, path.Join(name, f.Scene), scene.Options{})).Build
}

func TestWorkloadsGiveMolenJSHashes(t *testing.T) {
	for _, name := range []string{"crowd", "swarm", "long-match"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, build := load(name)
			if report := must(f.Verify(t.Context(), build, replay.Options{})); report.Verdict != replay.Match {
				t.Error(report)
			}
		})
	}
}

// hashedBytes returns as many bytes as the state hash of w digests, but for the
// few by which a keyframe's own members differ.
func hashedBytes(w *kernel.World) []byte {
	return must(keyframe.Take(w)).JSON().AppendCanonical(nil)
}

func BenchmarkCrowdHash(b *testing.B) {
	f, build := load("crowd")
	w := must(f.Start(build)).World
	bytes := hashedBytes(w)
	var ours, plain time.Duration
	for b.Loop() {
		start := time.Now()
		w.Hash()
		ours += time.Since(start)
		start = time.Now()
		sha256.Sum256(bytes)
		plain += time.Since(start)
	}
	b.ReportMetric(float64(ours.Microseconds())/float64(b.N), "µs/hash")
	b.ReportMetric(float64(ours)/float64(plain), "×sha256")
}

// Molen JS's stated figures, and the speed of SHA-256 without SHA instructions
// on the machine that gave them.
const (
	crowdStepJS          = 290 * time.Millisecond
	statedBytesPerSecond = 268e6
)

// BenchmarkCrowdStep is a fair comparison only with GODEBUG=cpu.sha=off.
func BenchmarkCrowdStep(b *testing.B) {
	f, build := load("crowd")
	w := must(f.Start(build)).World
	bytes := make([]byte, 1<<16)
	var ours, yardstick time.Duration
	for b.Loop() {
		start := time.Now()
		if err := w.Step(); err != nil {
			b.Fatal(err)
		}
		ours += time.Since(start)
		start = time.Now()
		sha256.Sum256(bytes)
		yardstick += time.Since(start)
	}
	faster := float64(b.N*len(bytes)) / yardstick.Seconds() / statedBytesPerSecond
	b.ReportMetric(float64(ours.Microseconds())/float64(b.N), "µs/step")
	b.ReportMetric(crowdStepJS.Seconds()/faster/(ours.Seconds()/float64(b.N)), "×MolenJS")
}
