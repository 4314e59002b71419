package malformed

import (
	"path"
	"strings"
	"testing"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func within(folder, files string) (paths []string) {
	for file := range strings.FieldsSeq(files) {
		paths = append(paths, folder+file)
	}
	return paths
}

// playScene loads a scene with one file replaced, and uses all that it declares.
func playScene(t *testing.T, sceneFile, file string, doc value.Value, opts scene.Options) {
	files := patched{file: {Data: doc.AppendJSON(nil)}}
	game, err := scene.Load(files, sceneFile, opts)
	var w *kernel.World
	if unpanicked(t, err) == nil {
		w, err = game.Build(kernel.Match{})
	}
	if refused(t, err, file, doc) {
		return
	}
	playable(t, w, game)
	_ = stage.New(game.Camera()).Set(w).AppendJSON(nil, func(string) bool { return false })
	_, _ = scene.Typings(files, []string{sceneFile}, opts)
}

func FuzzProject(f *testing.F) {
	files := within(frozen, "game/scene.json game/base.json game/project.json game/types.json game/terrain/terrain.json game/rich.overlay.json peace/mod.json")
	fuzzDocuments(f, files, func(t *testing.T, file string, doc value.Value) {
		playScene(t, files[0], file, doc, options.With(files[5:]...))
	})
}

func FuzzSamples(f *testing.F) {
	files := within("samples/", "arena/scene.json platformer/scene.json marbles/scene.json duel/scene.json glide/scene.json")
	fuzzDocuments(f, files, func(t *testing.T, file string, doc value.Value) { playScene(t, file, file, doc, options) })
}

// FuzzFixture covers the files of a run: a fixture, commands and assertions.
func FuzzFixture(f *testing.F) {
	game := load("game")
	fuzzDocuments(f, within(frozen+"game/", "run.replay.json commands.json run.assert.json"), func(t *testing.T, file string, doc value.Value) {
		fixture, err := &replay.Fixture{Ticks: 8}, error(nil)
		switch path.Base(file) {
		case "commands.json":
			fixture.Commands, err = replay.CommandsFromJSON(doc)
		case "run.assert.json":
			err = fixture.Assert(doc)
		default:
			fixture, err = replay.FixtureFromJSON(doc)
		}
		if refused(t, err, file, doc) {
			return
		}
		if again, err := replay.FixtureFromJSON(fixture.JSON()); path.Base(file) == "run.replay.json" && (err != nil || !value.Equal(again.JSON(), fixture.JSON())) {
			t.Fatalf("%v does not read back: %v", fixture.JSON(), err)
		}
		fixture.Ticks = min(fixture.Ticks, 8)
		if report, err := fixture.Verify(t.Context(), game.Build, replay.Options{}); unpanicked(t, err) == nil {
			_, _ = report.String(), report.JSON()
		}
	})
}

func FuzzBindings(f *testing.F) {
	files := within("samples/", "arena/scene.json platformer/scene.json wrecking/scene.json towers/base.json circuit/scene.json glide/scene.json skirmish/scene.json")
	var blocks []value.Value
	for i, file := range files {
		blocks = append(blocks, readJSON(file).Get("input"))
		must.Get(input.New(blocks[i], "p1"))
		f.Add(uint8(i), []byte("a change"))
	}
	f.Fuzz(func(t *testing.T, which uint8, dice []byte) {
		block := spoiled(t, blocks[int(which)%len(blocks)], dice)
		m, err := input.New(block, "p1")
		if err != nil {
			return
		}
		for tick, key := range partsOf(block.Get("bindings")) {
			m.Key(key.Key, true)
			m.Axis(input.Device{}, tick, 0.7)
			m.Button(input.Device{}, tick, 1)
			for _, c := range m.Commands(int64(tick)) {
				if !c.Payload.Finite() {
					t.Fatalf("%+v", c)
				}
			}
		}
		m.ReleaseAll()
		m.Commands(1000)
	})
}

// FuzzTexts covers the small languages inside documents: selectors, tween paths,
// colours, and a payload's schema with its patterns.
func FuzzTexts(f *testing.F) {
	seeds := []string{ // the first four are valid in the scenes below, in order
		"#a07040", "rows[1][0].x", `^(a|[b-d]{2,3})\w+$`,
		`{"$defs": {"n": {"type": "integer", "multipleOf": 2}}, "anyOf": [{"$ref": "#/$defs/n"}, {"items": {"$ref": "#"}}]}`,
		"#a has:bag tag:x .bag.rows[1][0].length",
	}
	for _, text := range seeds {
		f.Add(text)
	}
	const bag = `{"rows": [[1], [{"x": 2}]]}`
	f.Fuzz(func(t *testing.T, text string) {
		defer boundAllocation(t)()
		if s, err := assertion.ParseSelector(text); err == nil {
			e := assertion.Entity{ID: "a", Components: value.MustParse(`{"bag": ` + bag + `}`)}
			_, _ = s.Matches(e), s.Value(e)
		}
		quoted := string(value.String(text).AppendJSON(nil))
		for i, members := range []string{
			`"entities": [{"components": {"transform": {"pos": [0, 0, 0]}, "renderable": {"color": ` + quoted + `}}}]`,
			`"components": {"bag": {"description": "Rows.", "examples": [{}]}}, "entities": [{"id": "a", "components": {"bag": ` + bag + `}}], "scripts": [{"id": "s", "checkpoint": "state", "config": {"path": ` + quoted + `},
				"code": "molen.tween('a', { component: 'bag', path: config.path, to: 5, ticks: 2 })"}]`,
			`"commands": {"go": {"payload": {"pattern": ` + quoted + `}}}`,
			`"commands": {"go": {"payload": ` + text + `}}`,
		} {
			game, err := scene.Load(patched{"s.json": {Data: []byte(`{"format": "molen/scene@3", "name": "s", ` + members + `}`)}}, "s.json", options)
			var w *kernel.World
			if unpanicked(t, err) == nil {
				w, err = game.Build(kernel.Match{})
			}
			if unpanicked(t, err) == nil {
				for seq, payload := range value.MustParse(`["abccd", 4, [[2], {"a": 1e300}]]`).Elements() {
					_ = unpanicked(t, w.Submit(kernel.Command{Source: "p1", Seq: int64(seq), Type: "go", Payload: payload}))
				}
				playable(t, w, game)
				stage.New(value.Value{}).Set(w)
			} else if text == seeds[i] {
				t.Fatal(err)
			}
		}
	})
}
