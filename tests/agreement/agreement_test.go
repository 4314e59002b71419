// Package agreement_test opens the same runs through replay, inspect, shot and view, and holds
// them to one answer about the state at a tick and about who wrote it.
package agreement_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// A sample is a place in a run: the world's tick, and the viewer's, which counts steps.
type sample struct{ tick, position int64 }

func straight(ticks ...int64) (samples []sample) {
	for _, tick := range ticks {
		samples = append(samples, sample{tick, tick})
	}
	return samples
}

func hops(ticks ...int) string {
	var commands []string
	for i, tick := range ticks {
		commands = append(commands, fmt.Sprintf(`{"kind": "command", "type": "hop", "payload": {}, "source": "player", "seq": %d, "tick": %d}`, i, tick))
	}
	return "[" + strings.Join(commands, ",") + "]"
}

// recordFixture writes run.replay.json with its trace.
func recordFixture(t *testing.T, members string) {
	write("run.replay.json", `{"format": "molen/replay@1", "engine": "0.1.0", "scene": "scene.json", `+members+`}`)
	molen(t, "replay", "run.replay.json", "--record", "--trace")
}

// recordSession writes run.mrec and run.trace.mrec as a host would, of 90 steps: the frog hops
// every 9 ticks, its script is reloaded at tick 20, and it is moved from outside at tick 33. With
// rewind, tick 50 goes back to tick 12.
func recordSession(rewind bool) {
	load := func() *scene.Scene { return must.Get(scene.Load(os.DirFS("."), "scene.json", scene.Options{})) }
	w := must.Get(load().Build(kernel.Match{}))
	var plain, traced bytes.Buffer
	recorders := []*replay.Recorder{
		must.Get(replay.NewRecorder(&plain, w, replay.RecordOptions{})),
		must.Get(replay.NewRecorder(&traced, w, replay.RecordOptions{Trace: true})),
	}
	var saved *kernel.State
	for step := range int64(90) {
		switch {
		case step == 12:
			saved = must.Get(w.Save())
		case step == 20:
			write("frog.js", strings.Replace(read("frog.js"), "HOP = 0.5", "HOP = 0.25", 1))
			must.Do(load().Reload(w))
		case step == 33:
			kernel.Transforms.Edit(w, w.Find("frog")).Pos[2] = -2
		case step == 50 && rewind:
			must.Do(w.Load(saved))
		}
		var commands []kernel.Command
		if w.Tick()%9 == 3 {
			commands = []kernel.Command{{Source: "player", Seq: step, Tick: w.Tick(), Type: "hop", Payload: value.Object()}}
		}
		must.Do(w.Step(commands...))
	}
	for _, r := range recorders {
		must.Do(r.Close())
	}
	write("run.mrec", plain.String())
	write("run.trace.mrec", traced.String())
}

func TestEveryCommandAgreesOnStateAndWriters(t *testing.T) {
	for _, c := range []struct {
		name, file string
		make       func(t *testing.T)
		samples    []sample // in no order, so that the viewer goes back as well as forward
		frogAtLast string   // where the frog is at the last sample
	}{
		{"a fixture with an overlay", "run.replay.json", func(t *testing.T) {
			recordFixture(t, `"overlays": ["fast.overlay.json"], "ticks": 70, "commands": `+hops(3, 40))
		}, straight(66, 0, 9, 41, 30, 35, 70), "[4.75,1,0]"},
		{"a fixture with a keyframe and an earlier command", "run.replay.json", func(t *testing.T) {
			molen(t, "sim", "run", "scene.json", "--ticks", "5", "--save", "five.json")
			recordFixture(t, `"initialKeyframe": `+read("five.json")+`, "ticks": 45, "commands": `+hops(2, 7))
		}, straight(5, 6, 40, 8, 50), "[-0.875,0.5,0]"},
		{"a recording with a hot reload and a change from outside", "run.mrec", func(*testing.T) { recordSession(false) },
			straight(22, 0, 20, 34, 33, 21, 67, 90), "[1.625,3,-2]"},
		{"a recording that was also rewound", "run.mrec", func(*testing.T) { recordSession(true) },
			[]sample{{30, 68}, {4, 4}, {12, 50}, {13, 51}, {11, 11}, {52, 90}}, "[-0.75,1.75,0]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			enter(t, "testdata/pond")
			c.make(t)
			// The truth is the trace, which the world that first made the run wrote.
			want := &truth{t, c.samples, map[int64]value.Value{}, map[int64]string{}, map[string]value.Value{}}
			for _, file := range []string{"run.trace.mrec", c.file} {
				args := []string{file}
				if strings.HasSuffix(file, ".mrec") {
					args = append(args, "--scene", "scene.json")
				}
				molen(t, append([]string{"replay"}, args...)...)
				want.inspect(args)
				want.shot(args)
				want.view(args)
			}
			want.view([]string{"run.trace.mrec", "run.trace.mrec", "--scene", "scene.json"}) // beside another, a trace runs no code
			if last := c.samples[len(c.samples)-1]; last.tick == last.position {
				want.inspect([]string{"run.trace.mrec"}) // nor does it without a scene
			}
			frog := want.states[c.samples[len(c.samples)-1].tick].Get("frog")
			if got := frog.Get("transform").Get("pos").String(); got != c.frogAtLast {
				t.Errorf("the frog ends at %s, want %s", got, c.frogAtLast)
			}
			if pictures := slices.Compact(slices.Sorted(maps.Values(want.pictures))); len(pictures) < 4 {
				t.Errorf("only %d of the pictures differ", len(pictures))
			}
		})
	}
}

// A truth keeps the first answer to each question, and holds every later one to it.
type truth struct {
	*testing.T
	samples   []sample
	states    map[int64]value.Value  // by tick: the components of each entity
	pictures  map[int64]string       // by tick
	histories map[string]value.Value // by ID.PATH: the changes
}

func (t *truth) inspect(args []string) {
	inspect := func(flags ...string) value.Value {
		return value.MustParse(molen(t.T, slices.Concat([]string{"inspect", "--json"}, args, flags)...))
	}
	for _, s := range t.samples {
		state := value.Object()
		for _, e := range inspect("--tick", fmt.Sprint(s.tick)).Get("entities").Elements() {
			state = state.With(value.M(e.Get("id").Text(), e.Get("components")))
		}
		if want, known := t.states[s.tick]; known && !value.Equal(state, want) {
			t.Errorf("inspect %v at tick %d:\n got %v\nwant %v", args, s.tick, state, want)
		} else {
			t.states[s.tick] = state
		}
	}
	for _, field := range fields {
		changes := inspect("--history", field).Get("changes")
		if want, known := t.histories[field]; known && !value.Equal(changes, want) {
			t.Errorf("inspect %v --history %s:\n got %v\nwant %v", args, field, changes, want)
		} else {
			t.histories[field] = changes
		}
	}
}

// fields are those whose writers are compared.
var fields = []string{
	"frog.transform", "frog.transform.pos[0]", "frog.transform.pos[1]", "frog.transform.pos[2]", "frog.renderable",
	"frog.gait", "frog.gait.speed", "frog.gait.hopping", "frog.gait.blinking", "fly.transform", "fly.renderable.color",
}

// shot compares each picture with that of a scene that holds just what inspect printed.
func (t *truth) shot(args []string) {
	picture := func(args ...string) string {
		molen(t.T, slices.Concat([]string{"shot", "--size", "96x64", "--out", "shot.png"}, args)...)
		return read("shot.png")
	}
	first := slices.MinFunc(t.samples, func(a, b sample) int { return int(a.tick - b.tick) }).tick
	if t.samples[0].tick != t.samples[0].position { // the rewound run has no sample at its start
		first = 0
	}
	for _, s := range t.samples {
		if t.pictures[s.tick] == "" {
			var entities []value.Value
			for id, components := range t.states[s.tick].Members() {
				if components.Get("renderable").Defined() {
					entities = append(entities, value.Object(value.M("id", value.String(id)), value.M("components", components)))
				}
			}
			write("still.json", value.MustParse(read("scene.json")).With(value.M("entities", value.Array(entities...)), value.Member{Key: "scripts"}).String())
			t.pictures[s.tick] = picture("still.json")
		}
		if picture(slices.Concat(args, []string{"--ticks", strconv.FormatInt(s.tick-first, 10)})...) != t.pictures[s.tick] {
			t.Errorf("shot %v at tick %d does not show what inspect prints", args, s.tick)
		}
	}
}

func (t *truth) view(args []string) {
	post := view(t.T, args...)
	for _, s := range t.samples {
		for _, id := range []string{"frog", "fly"} {
			entity := post("frame", fmt.Sprintf(`{"seek": %d, "selected": %q}`, s.position, id)).Get("entity")
			got, want := entity.Get("components"), t.states[s.tick].Get(id)
			if got.Defined() != want.Defined() || got.Defined() && !value.Equal(got, want) {
				t.Errorf("view %v at tick %d:\n got %v\nwant %v", args, s.tick, got, want)
			}
			for _, field := range fields {
				if path, ours := strings.CutPrefix(field, id+"."); ours && want.Defined() {
					if got, want := entity.Get("writers").Get(path), lastWrite(t.histories[field], s); !value.Equal(got, want) {
						t.Errorf("view %v at tick %d: %s was written by %v, want %v", args, s.tick, field, got, want)
					}
				}
			}
		}
	}
}

// lastWrite finds in inspect's changes the last that a sample has seen, and spells it as the viewer does.
func lastWrite(changes value.Value, s sample) (last value.Value) {
	beforeRewind := s.position != s.tick // all that came before the rewind has been seen
	for i, change := range changes.Elements() {
		tick, _ := change.Get("tick").Int()
		writer := replay.Writer{System: change.Get("system").Text(), Script: change.Get("script").Text()}
		if i > 0 && float64(tick) < changes.At(i-1).Get("tick").Float() {
			beforeRewind = false
		}
		precedesStep := writer.System == "$build" || writer.System == "$outside"
		if !beforeRewind && (tick > s.tick || tick == s.tick && !precedesStep) {
			break
		}
		said := writer.String()
		if at := change.Get("at").Text(); at != "" {
			said += ", at " + at
		}
		last = value.Object(value.M("writer", value.String(said)), value.M("tick", value.Int(tick)))
	}
	return last
}
