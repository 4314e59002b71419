package port_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scene/prefab"
	"github.com/molen-sim/molen/scripting/port"
	"github.com/molen-sim/molen/value"
)

// The keeper uses every way in which a script reaches the hash.
const keeper = `
	let beats = 0;
	molen.spawn('frog', 'first');
	molen.spawnType('pond.newt', {health: {hp: molen.rng()}});
	molen.every(config.period, 'beat');
	molen.on('tick', () => { molen.spawn('frog', {transform: {pos: [molen.rng(), beats, 0]}}); });
	molen.on('beat', () => { beats++; molen.patchState({sound: molen.audio.play('croak', {gain: 1})}); });
	molen.onCommand('feed', ({n}) => molen.patchState({fed: n + molen.rng()}));`

func loadKeeper(s *port.Script) error {
	w, beats := s.World, s.Variable("beats", value.Int(0))
	one := func(key string, v value.Value) value.Value { return value.Object(value.M(key, v)) }
	must.Get(prefab.Spawn(w, "frog", value.Value{}, w.ID("first")))
	must.Get(prefab.SpawnType(w, "pond.newt", one("health", one("hp", value.Number(w.Rand().Next()))), kernel.ID{}))
	must.Get(gameplay.Every(w, s.Config.Get("period").Float(), "beat", value.Value{}))
	s.OnTick(func(t *kernel.Tick) error {
		_, err := prefab.Spawn(w, "frog", one("transform", one("pos", value.Numbers(t.Rand.Next(), beats.Float(), 0))), kernel.ID{})
		return err
	})
	s.On("beat", func(*kernel.Event) error {
		*beats = value.Number(beats.Float() + 1)
		handle := must.Get(s.PlaySound("croak", one("gain", value.Int(1))))
		return s.SetState(s.State().With(value.M("sound", value.String(handle))))
	})
	s.OnCommand("feed", func(t *kernel.Tick, d *kernel.Delivery) error {
		return s.SetState(s.State().With(value.M("fed", value.Number(must.Get(d.Payload.JSON()).Get("n").Float()+t.Rand.Next()))))
	})
	return nil
}

// A neighbour draws in each kind of handler, and sees whether a flush came before it.
const neighbour = `
	molen.setState({loaded: molen.rng()});
	molen.on('tick', () => molen.patchState({tick: molen.rng(), seen: molen.query('health').count()}));
	molen.on('beat', () => molen.patchState({beat: molen.rng(), sound: molen.audio.play('plop')}));
	molen.onCommand('feed', () => molen.patchState({fed: molen.rng()}));`

const (
	before = `{"id": "before", "path": "neighbour.js", "checkpoint": "state"}`
	after  = `{"id": "after", "path": "neighbour.js", "checkpoint": "state"}`
	kept   = `{"id": "keeper", "path": "keeper.js", "checkpoint": "state", "config": {"period": 3}}`
)

func pond(t *testing.T, scripts, typeScripts string, setup func(*kernel.World) error) *scene.Scene {
	t.Helper()
	game, err := scene.Load(fstest.MapFS{
		"project.json": {Data: []byte(`{"format": "molen/project@1", "name": "pond", "types": ["types.json"]}`)},
		"types.json": {Data: []byte(`{"format": "molen/types@1", "namespace": "pond", "types": {
			"pond.newt": {"components": {"health": {"hp": 2}}, "scripts": [` + typeScripts + `]}}}`)},
		"scene.json": {Data: []byte(`{"format": "molen/scene@3", "name": "pond", "uses": ["go"], "commands": {"feed": {}},
			"prefabs": {"frog": {"components": {"health": {"hp": 1}}}}, "scripts": [` + scripts + `]}`)},
		"keeper.js": {Data: []byte(keeper)}, "neighbour.js": {Data: []byte(neighbour)},
	}, "scene.json", scene.Options{Plugins: []kernel.Plugin{{Name: "go", Setup: setup}}})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func replacing(id string, load func(*port.Script) error) func(*kernel.World) error {
	return func(w *kernel.World) error { return port.Replace(w, id, load) }
}

func TestAPortHasTheScriptsHashesAndChecksums(t *testing.T) {
	for _, c := range []struct{ name, id, scripts, typeScripts string }{
		{"in the middle", "keeper", before + "," + kept + "," + after, ""},
		{"the only script", "keeper", kept, ""},
		{"with no checkpoint", "keeper", strings.Replace(kept, `"checkpoint": "state",`, "", 1), ""},
		{"of a type", "type:pond.newt:keeper", after, kept},
	} {
		t.Run(c.name, func(t *testing.T) {
			script := must.Get(pond(t, c.scripts, c.typeScripts, nil).Build(kernel.Match{}))
			game := pond(t, c.scripts, c.typeScripts, replacing(c.id, loadKeeper))
			ported := must.Get(game.Build(kernel.Match{}))
			step := func(w *kernel.World) {
				if err := w.Step(kernel.Command{Source: "p", Seq: w.Tick(), Tick: w.Tick(), Type: "feed", Payload: value.MustParse(`{"n": 2}`)}); err != nil {
					t.Fatal(err)
				}
			}
			for tick := range 20 {
				if len(ported.Unsaved()) == 0 {
					var snapshot kernel.Snapshot
					err := ported.Snapshot(&snapshot)
					for range 4 {
						step(ported)
					}
					if err = errors.Join(err, ported.Restore(&snapshot), game.Reload(ported)); err != nil {
						t.Fatal(err)
					}
					saved := must.Get(ported.Save())
					ported = must.Get(game.Build(kernel.Match{}))
					if err := ported.Load(saved); err != nil {
						t.Fatal(err)
					}
				}
				step(script)
				step(ported)
				if script.Hash() != ported.Hash() || script.Checksum() != ported.Checksum() {
					t.Fatalf("they part in tick %d", tick)
				}
			}
			if y := ported.Get(ported.Find("e20"), "transform").Get("pos").At(1).Float(); y != 6 {
				t.Errorf("the last frog counted %v beats, want 6", y)
			}
		})
	}
}

func TestMistakesAreNamed(t *testing.T) {
	loading := func(load func(s *port.Script)) func(*kernel.World) error {
		return replacing("keeper", func(s *port.Script) error {
			load(s)
			return nil
		})
	}
	for want, setup := range map[string]func(*kernel.World) error{
		`no script "keepr" to replace; did you mean "keeper"?`: replacing("keepr", loadKeeper),
		"already been replaced": func(w *kernel.World) error {
			return errors.Join(port.Replace(w, "keeper", loadKeeper), port.Replace(w, "keeper", loadKeeper))
		},
		"too late":             replacing("keeper", func(s *port.Script) error { return port.Replace(s.World, "keeper", loadKeeper) }),
		`did you mean "feed"?`: loading(func(s *port.Script) { s.OnCommand("fed", nil) }),
		"use OnTick":           loading(func(s *port.Script) { s.On("tick", nil) }),
		"expected an object":   replacing("keeper", func(s *port.Script) error { return s.SetState(value.Int(1)) }),
		"no more handlers": loading(func(s *port.Script) {
			s.OnTick(func(*kernel.Tick) error {
				s.On("beat", nil)
				return nil
			})
		}),
		`script "keeper", in Go at port_test.go:`: loading(func(s *port.Script) {
			s.OnTick(func(*kernel.Tick) error { return errors.New("no") })
		}),
		`did you mean "frog"?`: func(w *kernel.World) error {
			return w.AddSystem("spawn", func(*kernel.Tick) error {
				_, err := prefab.Spawn(w, "frogg", value.Value{}, kernel.ID{})
				return err
			})
		},
	} {
		w, err := pond(t, kept, "", setup).Build(kernel.Match{})
		if err == nil {
			err = w.Step()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to contain %q", err, want)
		}
	}
}
