package scene_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// A release is one version of a game whose guard loses a point in each tick.
type release struct {
	project   string // members of project.json
	field     string
	max       int
	migration string
	plugin    kernel.Plugin
}

const (
	patchProject = `"version": "1.1", "migrations": [{"from": "1.0", "to": "1.1", "path": "m.js"}]`
	goodPatch    = `
		const { max } = molen.prefab('knight').unit;
		for (const { components: c } of save.entities) c.unit = { max, life: c.unit.hp / c.unit.max * max };
		for (const c of save.commands) c.payload = { life: c.payload.hp };
		save.states.siege = { life: save.states.siege.hp };
	`
)

var firstRelease = release{project: `"version": "1.0"`, field: "hp", max: 100}

func patched(migration string) release {
	return release{project: patchProject, field: "life", max: 150, migration: migration}
}

func (r release) load() (*scene.Scene, error) {
	fill := strings.NewReplacer("FIELD", r.field, "MAX", fmt.Sprint(r.max)).Replace
	r.plugin.Name = "own"
	return scene.Load(fstest.MapFS{
		"project.json": {Data: []byte(`{"format": "molen/project@1", ` + r.project + `, "name": "keep"}`)},
		"m.js":         {Data: []byte(r.migration)},
		"scene.json": {Data: []byte(fill(`{
			"format": "molen/scene@3", "name": "keep", "uses": ["own"],
			"components": {"unit": {"description": "d", "examples": [{"max": 1, "FIELD": 1}], "schema": {"type": "object", "required": ["max", "FIELD"]}}},
			"commands": {"heal": {"payload": {"type": "object", "required": ["FIELD"]}}},
			"prefabs": {"knight": {"components": {"unit": {"max": MAX, "FIELD": MAX}}}},
			"entities": [{"id": "guard", "prefab": "knight"}],
			"scripts": [{"id": "siege", "path": "siege.js", "checkpoint": "state"}]
		}`))},
		"siege.js": {Data: []byte(fill(`
			const add = (n) => molen.patch('guard', 'unit', { FIELD: molen.get('guard', 'unit').FIELD + n });
			molen.onCommand('heal', (p) => add(p.FIELD));
			molen.on('tick', () => { add(-1); molen.setState({ FIELD: (molen.state.FIELD ?? 0) + 1 }); });
		`))},
	}, "scene.json", scene.Options{Plugins: []kernel.Plugin{r.plugin}, Limits: scene.Limits{Scripts: scripting.Limits{Steps: 10_000}}})
}

func (r release) build(match kernel.Match) (*kernel.World, error) {
	s, err := r.load()
	if err != nil {
		return nil, err
	}
	return s.Build(match)
}

// after returns a world that has run some ticks, with a heal of 5 queued for tick 45.
func (r release) after(t *testing.T, ticks int) *kernel.World {
	t.Helper()
	w, err := r.build(kernel.Match{})
	if err == nil {
		err = w.Submit(kernel.Command{Source: "p", Tick: 45, Type: "heal", Payload: value.Object(value.M(r.field, value.Int(5)))})
	}
	for i := 0; err == nil && i < ticks; i++ {
		err = w.Step()
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func saveOf(t *testing.T, w *kernel.World) *keyframe.Keyframe {
	t.Helper()
	k, err := keyframe.Take(w)
	if err == nil {
		k, err = keyframe.Parse(k.Bytes())
	}
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestAnOldSaveMigrates(t *testing.T) {
	old := saveOf(t, firstRelease.after(t, 40))
	chained := patched(goodPatch)
	chained.project = `"version": "2", "migrations": [{"from": "1.2", "to": "2"}, {"from": "1.0", "to": "1.1", "path": "m.js"}]`
	chained.plugin.Migrations = []kernel.Migration{{From: "1.1", To: "1.2", Run: func(s *kernel.State) error {
		s.Entities = append(s.Entities, kernel.Entity{Components: s.Entities[0].Components})
		return nil
	}}}
	for version, r := range map[string]release{"1.1": patched(goodPatch), "2": chained} {
		w := r.after(t, 3)
		err := old.Load(w)
		for i := 0; err == nil && i < 10; i++ {
			err = w.Step()
		}
		if err != nil {
			t.Fatal(err)
		}
		// 60 of 100 became 90 of 150; then came ten ticks and the heal.
		if got := w.Get(w.ID("guard"), "unit").String(); got != `{"max":150,"life":85}` {
			t.Errorf("%s: the guard is %s", version, got)
		}
		now := saveOf(t, w)
		if got := now.State().Providers.Get("$scripts").Get("states").String(); got != `{"siege":{"life":50}}` || now.Identity().Version != version {
			t.Errorf("%s: the new save has version %q and the states %s", version, now.Identity().Version, got)
		}
		if added := w.Get(w.ID("e0"), "unit").Get("life").Float() == 90 && now.State().NextEntity == 1; added != (version == "2") {
			t.Errorf("%s: the entity that Go adds after the script: %v", version, added)
		}
	}
}

func TestAFailingMigrationChangesNothing(t *testing.T) {
	old := saveOf(t, firstRelease.after(t, 40))
	file, state := old.Bytes(), fmt.Sprint(old.State())
	inGo := func(run func(*kernel.State) error) release {
		r := release{project: `"version": "1.1"`, field: "life", max: 150}
		r.plugin.Migrations = []kernel.Migration{{From: "1.0", To: "1.1", Run: run}}
		return r
	}
	for want, r := range map[string]release{
		`there is no migration from version "1.0"`: {project: `"version": "1.1"`, field: "life", max: 150},
		"m.js:6:8: Error: halfway":                 patched(goodPatch + "throw new Error('halfway')"),
		"more than 10000 steps":                    patched("for (;;) {}"),
		`entity "guard": unit`:                     patched("save.entities[0].components.unit.max = 150"),
		"pending":                                  patched(goodPatch + "save.commands[0].payload = {}"),
		"undefined":                                patched(goodPatch + "save.entities[0].components.unit.life = undefined"),
		"NaN":                                      patched(goodPatch + "save.entities[0].components.unit.life = 0 / 0"),
		"an id of its own":                         patched(goodPatch + "save.entities.push(save.entities[0])"),
		"save.entities[1]":                         patched(goodPatch + "save.entities.push({ id: 'bare' })"),
		"save.tick":                                patched(goodPatch + "save.tick = 0"),
		"states.siege":                             patched(goodPatch + "save.states.siege = 3"),
		`unknown prefab "knigt"`:                   patched("molen.prefab('knigt')"),
		"no random numbers":                        patched("molen.rng()"),
		"never used the global save":               patched("function migrate(save) { save.entities = []; }"),
		"save cannot be replaced":                  patched("save = { ...save, entities: [] }"),
		`for the provider "fgo"`:                   patched(goodPatch + "save.plugins.fgo = {}"),
		"snapped":                                  inGo(func(s *kernel.State) error { s.Entities[0].ID = "gone"; panic("snapped") }),
		"the tick or the senders":                  inGo(func(s *kernel.State) error { s.Senders[0].HighestSeq++; return nil }),
	} {
		w, twin := r.after(t, 3), r.after(t, 3)
		err := old.Load(w)
		for _, part := range []string{want, `version "1.0"`, `version "1.1"`} {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("got %v, want %q", err, part)
			}
		}
		if err := errors.Join(w.Step(), twin.Step()); err != nil || w.Checksum() != twin.Checksum() || w.Hash() != twin.Hash() {
			t.Errorf("%s: the world changed (%v)", want, err)
		}
		if !bytes.Equal(old.Bytes(), file) || fmt.Sprint(old.State()) != state {
			t.Fatalf("%s: the save changed", want)
		}
	}
}

func TestSavesWithNoVersionOrALaterOne(t *testing.T) {
	none := release{project: `"engine": "any"`, field: "hp", max: 100}
	adopting := firstRelease
	adopting.project += `, "migrations": [{"from": "", "to": "1.0"}]`
	for _, c := range []struct {
		saved, game release
		want        error
	}{
		{none, firstRelease, kernel.ErrOtherVersion},
		{firstRelease, none, kernel.ErrOtherVersion},
		{patched(""), firstRelease, kernel.ErrOtherVersion},
		{none, adopting, nil},
		{patched("throw 1"), patched("throw 1"), nil},
	} {
		if err := saveOf(t, c.saved.after(t, 1)).Load(c.game.after(t, 0)); !errors.Is(err, c.want) {
			t.Errorf("%s into %s: got %v, want %v", c.saved.project, c.game.project, err, c.want)
		}
	}
	if none.after(t, 5).Hash() != firstRelease.after(t, 5).Hash() {
		t.Error("the version is in the hash")
	}
}

func TestMigrationsThatCannotWorkAreRefusedWithTheScene(t *testing.T) {
	for steps, want := range map[string]string{
		`{"from": "1", "to": "2"}`:                             `from "2" to the game's version, "3"`,
		`{"from": "1", "to": "2"}, {"from": "2", "to": "1"}`:   "no migration leads on",
		`{"from": "1", "to": "3"}, {"from": "1", "to": "2"}`:   "/migrations/0 already leads",
		`{"from": "1", "to": "1"}`:                             "another version",
		`{"from": "3", "to": "4"}`:                             `raise "version"`,
		`{"from": "1", "to": "3", "path": "absent.js"}`:        "absent.js",
		`{"from": "1", "to": "3", "path": "../../outside.js"}`: "leads outside",
		`{"from": "1", "to": "3", "path": "m.js"}`:             "m.js:2:1",
	} {
		r := patched("let let")
		r.project = `"version": "3", "migrations": [` + steps + `]`
		if _, err := r.load(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", steps, err, want)
		}
	}
}

func TestARecordingNeverMigrates(t *testing.T) {
	w := firstRelease.after(t, 40)
	var file bytes.Buffer
	recorder, err := replay.NewRecorder(&file, w, replay.RecordOptions{FromKeyframe: true})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(w.Step(), recorder.Close()); err != nil {
		t.Fatal(err)
	}
	recording, err := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	if got := recording.Summary().Identity.Version; got != "1.0" {
		t.Errorf("the recording has version %q", got)
	}
	if report, err := recording.Verify(context.Background(), firstRelease.build, replay.Options{}); err != nil || report.Verdict != replay.Matched {
		t.Errorf("on its own version: %v, %v", report, err)
	}
	if _, err := recording.Verify(context.Background(), patched(goodPatch).build, replay.Options{}); !errors.Is(err, kernel.ErrOtherVersion) {
		t.Errorf("on the patch: %v", err)
	}
}
