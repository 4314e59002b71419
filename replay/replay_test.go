package replay_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// game builds worlds of a dozen balls, and calls move for each in every tick.
func game(move func(t *kernel.Tick, ball *kernel.Transform) error) replay.Build {
	plugin := kernel.Plugin{
		Name:     "balls",
		Commands: []kernel.CommandType{kernel.DefineCommandJSON("nudge", nil)},
		Setup: func(w *kernel.World) error {
			for range 12 {
				if _, err := w.Spawn(kernel.Transforms.With(kernel.Transform{})); err != nil {
					return err
				}
			}
			balls := kernel.Query1(w, kernel.Transforms.Write())
			return w.AddSystem("move", func(t *kernel.Tick) error {
				for row := range balls.All() {
					if err := move(t, row.A); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	return func(match kernel.Match) (*kernel.World, error) {
		return kernel.New(kernel.Config{Match: match}, plugin)
	}
}

// bouncing sets the balls to a height at tick 7, and drops them at tick 15.
func bouncing(height float64) replay.Build {
	return game(func(t *kernel.Tick, ball *kernel.Transform) error {
		ball.Pos[0] += t.Rand.Next()
		switch t.Number {
		case 7:
			ball.Pos[1] = height
			return t.World.Emit("bounce", value.Value{})
		case 15:
			ball.Pos[1] = 0
		}
		return nil
	})
}

func recorded(t *testing.T, ticks int64, build replay.Build) *replay.Fixture {
	t.Helper()
	nudge := kernel.Command{Source: "ann", Tick: 3, Type: "nudge", Payload: value.Null()}
	f := &replay.Fixture{Ticks: ticks, Seed: value.String("otter"), Commands: []kernel.Command{nudge}}
	if err := f.Record(t.Context(), build, nil, replay.Options{}); err != nil {
		t.Fatal(err)
	}
	f, err := replay.FixtureFromJSON(value.MustParse(f.JSON().String()))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func verify(t *testing.T, f *replay.Fixture, build replay.Build, want replay.Verdict, lines ...string) {
	t.Helper()
	report, err := f.Verify(t.Context(), build, replay.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if report.Verdict != want {
		t.Errorf("the verdict is %s, want %s", report.Verdict, want)
	}
	for _, line := range lines {
		if !strings.Contains(report.String(), line) {
			t.Errorf("no %q in:\n%v", line, report)
		}
	}
}

func TestAnUnchangedGameMatches(t *testing.T) {
	f := recorded(t, 10, bouncing(0.3))
	verify(t, f, bouncing(0.3), replay.Matched, fmt.Sprintf("✓ replay matches (10 ticks, hash %s, 12 events)\n", f.Expected.StateHash))
}

func TestAConstantChangedInItsLastDigitIsDrift(t *testing.T) {
	changed := bouncing(math.Nextafter(0.3, 1))
	f := recorded(t, 10, bouncing(0.3))
	verify(t, f, changed, replay.BehaviorDrift, "(the build is deterministic):\n  expected: "+f.Expected.StateHash, "first differs at tick 7\n")
	f.Expected.TickHashes = nil
	verify(t, f, changed, replay.BehaviorDrift, "(record with --record")
}

func TestDriftThatHealsBeforeTheEndIsStillDrift(t *testing.T) {
	verify(t, recorded(t, 20, bouncing(0.3)), bouncing(0.4), replay.BehaviorDrift, "first differs at tick 7\n")
}

func TestAWrongEventCountIsDrift(t *testing.T) {
	f := recorded(t, 10, bouncing(0.3))
	f.Expected.EventCount = kernel.Some[int64](11)
	verify(t, f, bouncing(0.3), replay.BehaviorDrift, "✖ replay event count differs: expected 11, actual 12\n")
}

func TestASystemThatReadsTheClockIsNonDeterministic(t *testing.T) {
	start := time.Now()
	clocked := game(func(t *kernel.Tick, ball *kernel.Transform) error {
		if t.Number == 4 {
			for now := time.Since(start); time.Since(start) == now; { // some clocks are coarse
				ball.Pos[2] = 1
			}
			ball.Pos[2] = time.Since(start).Seconds()
		}
		return nil
	})
	verify(t, recorded(t, 10, clocked), clocked, replay.NonDeterministic,
		"✖ replay non-deterministic: state first diverges at tick 4\n  changed e0.transform: ", "\n  …and 2 more\n  cause: tick 4, system \"move\"\n")
}

func TestAGameWhoseFirstRunDiffersIsNonDeterministic(t *testing.T) {
	f, warm := recorded(t, 10, bouncing(0.3)), false
	cached := func(match kernel.Match) (*kernel.World, error) {
		if warm {
			return bouncing(0.3)(match)
		}
		warm = true
		return bouncing(0.5)(match)
	}
	verify(t, f, cached, replay.NonDeterministic, "the first run in a process")
}

func TestAKeyframeAloneOnlyCountsTicks(t *testing.T) {
	w, _ := bouncing(0.3)(kernel.Match{})
	k, _ := keyframe.Take(w)
	run, err := (&replay.Fixture{Keyframe: k}).Start(nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := run.Step(t.Context()); err != nil {
		t.Fatal(err)
	}
	after, _ := keyframe.Take(run.World)
	if diff := fmt.Sprint(keyframe.Diff(k, after)); diff != `[changed $world.tick: {"value":0} -> {"value":1}]` {
		t.Error(diff)
	}
}

func TestWhatCannotBeVerifiedIsAnError(t *testing.T) {
	good := bouncing(0.3)
	withContent := func(kernel.Match) (*kernel.World, error) {
		return kernel.New(kernel.Config{}, keyframe.Content{"levels": {Hash: "b"}}.Plugin())
	}
	for want, c := range map[string]struct {
		spoil func(*replay.Fixture)
		build replay.Build
	}{
		`no "expected"`:            {func(f *replay.Fixture) { f.Expected = nil }, good},
		`neither "scene" nor`:      {func(*replay.Fixture) {}, nil},
		"this source and seq":      {func(f *replay.Fixture) { f.Commands = append(f.Commands, f.Commands...) }, good},
		`did you mean "nudge"`:     {func(f *replay.Fixture) { f.Commands[0].Type = "nudg" }, good},
		`"levels" was a but the l`: {func(f *replay.Fixture) { f.Commands, f.Content = nil, keyframe.Content{"levels": {Hash: "a"}} }, withContent},
		`tick 0, system "move": x`: {func(*replay.Fixture) {}, game(func(*kernel.Tick, *kernel.Transform) error { return errors.New("x") })},
	} {
		f := recorded(t, 5, good)
		c.spoil(f)
		if _, err := f.Verify(t.Context(), c.build, replay.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
