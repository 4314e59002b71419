package blame_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// A yard is a small game of Go systems, scripts and a terrain, with one fault
// planted in it. Each fault waits for a tick, and has innocent neighbours.
type yard string

const yardScene = `{
  "format": "molen/scene@3", "name": "yard", "seed": "gravel", "tickRate": 10, "uses": ["weather"],
  "physics": {"engine": "kinematics", "ground": "terrain"},
  "terrain": {"descriptor": "terrain.json", "heightmap": "height.png"},
  "entities": [
    {"id": "kite", "components": {"transform": {"pos": [0, 0, 0]}, "renderable": {"shape": "box", "color": "#ff0000"}}},
    {"id": "keeper", "components": {"health": {"hp": 9}}},
    {"id": "post", "components": {"transform": {"pos": [0.5, 0, 6]}, "collider": {"shape": "circle", "radius": 0.5, "layer": 1, "mask": 1, "isStatic": true}}},
    {"id": "ball", "components": {"transform": {"pos": [0.5, 0, 3.25]}, "kinematicBody": {"vel": [0, 0, 5], "slide": false},
      "collider": {"shape": "circle", "radius": 0.5, "layer": 1, "mask": 1}}},
    {"id": "sledge", "components": {"transform": {"pos": [0.25, 0, 0]}, "kinematicBody": {"vel": [5, 0, 0], "slide": true},
      "collider": {"shape": "circle", "radius": 0.5, "layer": 1, "mask": 1}}}
  ],
  "scripts": [
    {"id": "clock", "path": "clock.js", "checkpoint": "state"},
    {"id": "rules", "path": "rules.js", "checkpoint": "state"},
    {"id": "bruises", "path": "bruises.js", "checkpoint": "state"}
  ]
}`

// when returns the planted text if this is the yard's fault, and else the sound one.
func (y yard) when(fault, planted, sound string) string {
	if slices.Contains(strings.Split(string(y), " and "), fault) {
		return planted
	}
	return sound
}

func (y yard) files() fstest.MapFS {
	heights := image.NewGray16(image.Rect(0, 0, 9, 9))
	if y == "terrain" {
		heights.SetGray16(5, 0, color.Gray16{Y: 1})
	}
	var heightmap bytes.Buffer
	must.Do(png.Encode(&heightmap, heights))
	text := func(parts ...string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(strings.Join(parts, "\n"))} }
	return fstest.MapFS{
		"scene.json":   text(strings.Replace(yardScene, "#ff0000", y.when("recolour", "#00ff00", "#ff0000"), 1)),
		"height.png":   {Data: heightmap.Bytes()},
		"terrain.json": text(`{"format": "molen/terrain@2", "name": "flat", "chunkSize": 8, "height": {"min": 0, "max": 4}, "tiles": {"heightUrl": "height.png"}}`),
		"clock.js": text(`molen.on('tick', () => molen.setState({now: molen.tick, luck: molen.rng()}));`,
			`molen.on('hit', (hit) => { hit.damage *= `+y.when("listener", "3", "1")+` });`),
		"rules.js": text(`molen.on('tick', () => {`,
			`if (`+y.when("verb", "molen.countCalls()", "molen.tick")+` === 5) molen.emit('hit', {damage: `+y.when("payload", "2", "1")+`});`,
			`if (molen.tick === 7) {`, y.when("spawn", `molen.spawn({health: {hp: 1}});`, ""), y.when("destroy", `molen.destroy('post');`, ""),
			y.when("remove", `molen.remove('kite', 'renderable');`, ""), y.when("script's draw", `molen.rng();`, ""), `}`,
			`if (molen.tick === 11) molen.emit('game-over', {winner: '`+y.when("winner", "blue", "red")+`'}); });`),
		"bruises.js": text(`const hurt = (by) => molen.patch('keeper', 'health', {hp: molen.get('keeper', 'health').hp - by});`,
			`molen.on('hit', ({damage}) => hurt(damage));`,
			`molen.on('gust', ({force}) => hurt(force / 8));`,
			`molen.on('collision', () => hurt(`+y.when("collision", "0.5", "0.25")+`));`),
	}
}

func (y yard) wind(w *kernel.World, kite kernel.ID) func(*kernel.Tick) error {
	ticks := int64(0)
	return func(t *kernel.Tick) error {
		now, gusts, push := t.Number, []float64{0.1, 0.2, 0.3}, 0.0
		if t.Rand.Next(); y == "Go variable" {
			now, ticks = ticks, ticks+1
		}
		if now != 6 {
			return nil
		}
		force := 1.0
		switch y {
		case "clock":
			for start := time.Now(); time.Since(start) == 0; { // some clocks are coarse
			}
			push = float64(time.Now().UnixNano() % 1e12)
		case "map order": // large, so that two walks all but never agree
			order := map[int]bool{}
			for i := range 5000 {
				order[i] = true
			}
			for i := range order {
				push = math.Mod(float64(push*31)+float64(i), 1e9+7)
			}
		case "draw":
			t.Rand.Next()
		case "reversed sum":
			slices.Reverse(gusts)
		case "Go payload":
			force = 2
		}
		for _, gust := range gusts {
			push += gust
		}
		kernel.Transforms.Edit(w, kite).Pos[0] += push
		return w.Emit("gust", value.Object(value.M("force", value.Number(force))))
	}
}

// A callCount is state of a world that no save holds.
type callCount int

var countCalls = kernel.DefineVerb("countCalls()", "", func(w *kernel.World) (int32, error) {
	calls, _ := kernel.Lookup[*callCount](w)
	*calls++
	return int32(*calls) - 1, nil
})

func (y yard) weather(w *kernel.World) error {
	kernel.Provide(w, new(callCount))
	kite, drag := w.ID("kite"), 0.5
	if y == "constant" {
		drag = math.Nextafter(drag, 1)
	}
	systems := map[string]func(*kernel.Tick) error{"wind": y.wind(w, kite), "drag": func(*kernel.Tick) error {
		return kernel.Transforms.Patch(w, kite, func(at *kernel.Transform) { at.Pos[0] = float64(at.Pos[0] * drag) })
	}}
	order := strings.Fields(y.when("swap", "drag wind", "wind drag"))
	return errors.Join(w.AddSystem(order[0], systems[order[0]]), w.AddSystem(order[1], systems[order[1]]))
}

func (y yard) build() replay.Build {
	return must.Get(scene.Load(y.files(), "scene.json", scene.Options{Plugins: []kernel.Plugin{{Name: "weather", Setup: y.weather, Verbs: []*kernel.Verb{countCalls}}}})).Build
}

func openRecording(file *bytes.Buffer) *replay.Recording {
	return must.Get(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))
}

// tracedYard returns the sound yard's fixture, and the options that hold its trace.
func tracedYard(t *testing.T) (*replay.Fixture, replay.Options) {
	var trace bytes.Buffer
	f := &replay.Fixture{Ticks: 12}
	must.Do(f.Record(t.Context(), yard("").build(), &trace, replay.Options{}))
	return f, replay.Options{Trace: openRecording(&trace)}
}

// record leaves out the ticks before from.
func (y yard) record(from int, trace bool) *replay.Recording {
	w := must.Get(y.build()(kernel.Match{}))
	for range from {
		must.Do(w.Step())
	}
	var file bytes.Buffer
	recorder := must.Get(replay.NewRecorder(&file, w, replay.RecordOptions{Trace: trace}))
	for w.Tick() < 12 {
		must.Do(w.Step())
	}
	must.Do(recorder.Close())
	return openRecording(&file)
}

func says(t *testing.T, r *replay.Report, verdict replay.Verdict, tick int64, phrases ...string) {
	t.Helper()
	t.Log("\n", r)
	if r.Verdict != verdict || r.Tick.Or(-1) != tick {
		t.Errorf("%s at tick %d, want %s at tick %d", r.Verdict, r.Tick.Or(-1), verdict, tick)
	}
	text := strings.Join(strings.Fields(r.String()), " ")
	for _, phrase := range phrases {
		if unwanted, not := strings.CutPrefix(phrase, "!"); strings.Contains(text, unwanted) == not {
			t.Errorf("the report should say %q", phrase)
		}
	}
}

func TestPlantedFaultsAreLocatedAndBlamed(t *testing.T) {
	const drift, chance, hidden = replay.BehaviorDrift, replay.NonDeterministic, replay.HiddenState
	f, opts := tracedYard(t)
	says(t, must.Get(f.Verify(t.Context(), yard("").build(), opts)), replay.Matched, -1)
	says(t, must.Get(f.Check(t.Context(), yard("").build(), opts)), replay.Matched, -1)
	for _, c := range []struct {
		fault          yard
		verdict        replay.Verdict
		tick           int64
		system, script string
		phrases        []string
	}{
		{"clock", chance, 6, "wind", "", []string{"kite.transform.pos[0] one run:"}},
		{"map order", chance, 6, "wind", "", []string{"kite.transform.pos[0] one run:"}},
		{"draw", drift, 6, "wind", "", []string{"drawn from the RNG recorded: 1 now: 2"}},
		{"reversed sum", drift, 6, "wind", "", []string{"recorded: 0.6000000000000001 now: 0.6 (1 ULP apart)"}},
		{"constant", drift, 6, "drag", "", []string{"kite.transform.pos[0]", "(1 ULP apart)", "look at Go code"}},
		{"verb", hidden, 5, "scripts", "rules", []string{`straight: hit {"damage":1} restored: (no such event)`, "behind a verb"}},
		{"Go variable", hidden, 6, "wind", "", []string{"kite.transform.pos[0]", "kernel.Provider"}},
		{"swap", drift, 6, "drag", "", []string{`changed places with system "wind"`, "the systems were"}},
		{"payload", drift, 5, "scripts", "rules", []string{`recorded: hit {"damage":1} now: hit {"damage":2}`, `script "rules" changed`}},
		{"terrain", drift, 7, "kinematics", "", []string{"sledge.transform.pos[1]", "identity: terrain changed"}},

		{"Go payload", drift, 6, "wind", "", []string{`now: gust {"force":2}`}},
		{"listener", drift, 5, "scripts", "clock", []string{`hit {"damage":3}`}},
		{"winner", drift, 11, "scripts", "rules", []string{"though the state is the same", `recorded: game-over {"winner":"red"} now: game-over {"winner":"blue"}`}},
		{"collision", drift, 3, "kinematics", "bruises", []string{`script "bruises", called from system "kinematics"`, "keeper.health.hp"}},
		{"script's draw", drift, 7, "scripts", "rules", []string{"drawn from the RNG recorded: 0 now: 1"}},
		{"spawn", drift, 7, "scripts", "rules", []string{`entity e0 recorded: (absent) now: {"health":{"hp":1}}`, "!nextEntitySeq"}},
		{"destroy", drift, 7, "scripts", "rules", []string{"entity post", "now: (absent)"}},
		{"remove", drift, 7, "scripts", "rules", []string{"kite.renderable", "now: (absent)"}},
		{"recolour", drift, 0, "$build", "", []string{"kite.renderable.color", "every event is the same", `scene "yard" changed`, "--ignore renderable.color"}},
	} {
		t.Run(string(c.fault), func(t *testing.T) {
			r := must.Get(f.Verify(t.Context(), c.fault.build(), opts))
			if c.verdict == hidden && r.Passed() {
				r = must.Get(f.Check(t.Context(), c.fault.build(), opts))
			}
			says(t, r, c.verdict, c.tick, c.phrases...)
			reports := []*replay.Report{r}
			if c.verdict != hidden {
				reports = append(reports, must.Get(opts.Trace.Verify(t.Context(), c.fault.build(), replay.Options{})),
					must.Get(replay.Compare(t.Context(), opts.Trace, c.fault.record(0, true), replay.Options{})))
			}
			for _, r := range reports {
				doc := r.JSON()
				got := fmt.Sprint(doc.Get("tick"), " ", doc.Get("cause").Get("system").Text(), " ", doc.Get("cause").Get("script").Text())
				if want := fmt.Sprint(c.tick, " ", c.system, " ", c.script); got != want {
					t.Errorf("blamed %q, want %q:\n%v", got, want, r)
				}
			}
		})
	}
}

func TestARecolourIsNotARuleChange(t *testing.T) {
	f, opts := tracedYard(t)
	says(t, must.Get(f.Verify(t.Context(), yard("recolour").build(), replay.Options{})), replay.BehaviorDrift, 0, "--trace, would name", "!cause:")
	opts.Filter.Ignore = []string{"renderable.color"}
	says(t, must.Get(f.Verify(t.Context(), yard("recolour").build(), opts)), replay.Matched, -1, "ignoring renderable.color")
	says(t, must.Get(f.Verify(t.Context(), yard("recolour and collision and winner").build(), opts)), replay.BehaviorDrift, 3,
		`cause: tick 3, script "bruises"`, `first differing event: tick 11, from script "rules"`)
	f.Ticks++
	says(t, must.Get(f.Verify(t.Context(), yard("recolour").build(), opts)), replay.BehaviorDrift, 0, "the trace has 12 ticks", "!look at Go code")
	opts.Trace = nil
	if _, err := f.Verify(t.Context(), yard("recolour").build(), opts); !errors.Is(err, replay.ErrNoTrace) {
		t.Error(err)
	}
}

func TestAnotherSeedIsNotBlamedOnTheCode(t *testing.T) {
	f, opts := tracedYard(t)
	f.Seed = value.String("sand")
	says(t, must.Get(f.Verify(t.Context(), yard("").build(), opts)), replay.BehaviorDrift, 0, `the seed was "gravel", and is "sand"`, "!look at Go code")
}

func TestCheckBlamesARestoreThatLosesState(t *testing.T) {
	build := func(kernel.Match) (*kernel.World, error) {
		w, count := must.Get(kernel.New(kernel.Config{})), 0
		return w, errors.Join(w.AddSystem("count", func(*kernel.Tick) error { count++; return nil }), w.AddProvider(kernel.Provider{
			Name: "count", Save: func() value.Value { return value.Int(count) },
			Load: func(value.Value) (func(), error) { return func() {}, nil },
		}))
	}
	r := must.Get((&replay.Fixture{Ticks: 5}).Check(t.Context(), build, replay.Options{}))
	says(t, r, replay.HiddenState, 1, "the restore itself $world.count straight: 1 restored: 0", "a provider's Load")
}

func TestCompare(t *testing.T) {
	compare := func(a, b *replay.Recording, filter keyframe.Filter) *replay.Report {
		return must.Get(replay.Compare(t.Context(), a, b, replay.Options{Filter: filter}))
	}
	var exactly keyframe.Filter
	for _, trace := range []bool{false, true} {
		sound := yard("").record(0, trace)
		says(t, compare(sound, yard("").record(0, true), exactly), replay.Matched, -1, "no differences in 12 ticks")
		says(t, compare(sound, yard("").record(4, trace), exactly), replay.Partial, 0, "agree in the 8 ticks that both have", "the second from 4 to 12")
		says(t, compare(yard("constant").record(4, trace), sound, exactly), replay.NonDeterministic, 6)
		says(t, compare(sound, yard("winner").record(0, trace), exactly), replay.BehaviorDrift, 11, `script "rules" changed`)
	}
	says(t, compare(yard("").record(0, false), yard("constant").record(0, false), exactly), replay.NonDeterministic, 6, "--trace, would name")

	sound := yard("").record(0, true)
	says(t, compare(sound, yard("constant").record(9, true), exactly), replay.NonDeterministic, 9, "already differ before this tick", "kite.transform.pos[0]")
	says(t, compare(sound, yard("constant").record(0, true), keyframe.Filter{Tolerance: 1e-9}), replay.Matched, -1, "differences up to 1e-9")
	says(t, compare(sound, yard("Go payload").record(0, true), keyframe.Filter{Tolerance: 1}), replay.Matched, -1)
	says(t, compare(sound, yard("collision").record(0, true), keyframe.Filter{Tolerance: 0.2}), replay.BehaviorDrift, 3, `script "bruises"`)
}
