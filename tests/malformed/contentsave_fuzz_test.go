package malformed

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// fuzzSaves spoils the part at a path of each game's own keyframe, and loads the result.
func fuzzSaves(f *testing.F, games []*scene.Scene, path ...string) {
	var saves []value.Value
	for i, game := range games {
		w := must.Get(game.Build(kernel.Match{}))
		for range 8 {
			must.Do(w.Step())
		}
		save := value.MustParse(string(must.Get(keyframe.Take(w)).Bytes()))
		saves = append(saves, with(save, value.Value{}, "plugins", "$identity")) // or each load would run the probes
		f.Add(uint8(i), []byte{})
	}
	f.Add(uint8(0), []byte("a change"))
	f.Fuzz(func(t *testing.T, which uint8, dice []byte) {
		defer boundAllocation(t)()
		game, save := games[int(which)%len(games)], saves[int(which)%len(games)]
		w := must.Get(game.Build(kernel.Match{}))
		before := w.Hash()
		k, err := keyframe.Parse(with(save, spoiled(t, at(save, path...), dice), path...).AppendJSON(nil))
		if err == nil {
			err = k.Load(w)
		}
		if unpanicked(t, err) == nil {
			reloadable(t, w, game)
		} else if len(dice) == 0 || w.Hash() != before {
			t.Fatalf("the save was whole, or the world changed though the load failed: %v", err)
		}
	})
}

// FuzzVariables spoils a script's saved variables, for each engine.
func FuzzVariables(f *testing.F) {
	interpreted := options
	interpreted.Interpret = true
	const file = own + "variables.scene.json"
	fuzzSaves(f, []*scene.Scene{must.Get(scene.Load(checkout, file, options)), must.Get(scene.Load(checkout, file, interpreted))}, "plugins", "$variables")
}

// FuzzContentSaves spoils the saves of games with changed tiles, traffic, figures and a setup module.
func FuzzContentSaves(f *testing.F) {
	var games []*scene.Scene
	for _, file := range append(within(own, "level/scene.json traffic/scene.json figures.scene.json"), "testdata/setup/scene.json") {
		games = append(games, must.Get(scene.Load(checkout, file, options)))
	}
	fuzzSaves(f, games)
}

// FuzzSetup gives spoiled arguments to the calls that only a setup module has.
func FuzzSetup(f *testing.F) {
	const file = "testdata/setup/scene.json"
	arguments := value.MustParse(`{
		"handle": {"name": "basket"}, "components": {"transform": {"pos": [0, 1, 0]}, "basket": {"size": 1}}, "spawn": {"id": "a", "validate": false},
		"system": {"phase": "late", "priority": 1, "name": "s"}, "type": "go", "verdict": {"ok": true, "message": "no"}, "provider": "p", "state": {"n": [1]},
		"command": {"kind": "command", "source": "p1", "seq": 0, "tick": 1, "type": "go", "payload": null},
		"timer": {"ticks": 2, "event": "e"}, "rows": [[1, 2]], "rowOptions": {"idPrefix": "r"}, "seed": 7}`)
	const module = `import { createRng, defineComponent, scheduleTimer, spawnFromData } from "@bendyline/molen-kernel";
		const a = ARGUMENTS;
		defineComponent(a.handle.name, { defaults: () => a.state });
		export function setup(world) {
			const id = world.spawn(a.components, a.spawn);
			world.spawnRaw(a.components);
			world.addSystem((w) => { for (const [e] of w.query(a.handle)) w.patch(e, a.handle, a.state); }, a.system);
			world.registerCommand(a.type, (w) => { w.set(id, a.handle, a.state); w.emit(a.type, a.state); }, { validatePayload: () => a.verdict });
			world.registerSnapshotProvider(a.provider, () => a.state, () => {});
			world.submitCommand(a.command);
			scheduleTimer(world, id, a.timer);
			spawnFromData(world, a.rows, () => a.components, a.rowOptions);
			createRng(a.seed).int(a.seed);
		}`
	f.Add([]byte{})
	f.Add([]byte("a change"))
	f.Fuzz(func(t *testing.T, dice []byte) {
		defer boundAllocation(t)()
		source := strings.Replace(module, "ARGUMENTS", string(spoiled(t, arguments, dice).AppendJSON(nil)), 1)
		game, err := scene.Load(patched{"setup.mjs": {Data: []byte(source)}}, file, options.With("setup.mjs"))
		var w *kernel.World
		if unpanicked(t, err) == nil {
			w, err = game.Build(kernel.Match{})
		}
		if unpanicked(t, err) == nil {
			reloadable(t, w, game)
		} else if len(dice) == 0 {
			t.Fatal(err)
		}
	})
}
