//go:build browser

package site_test

import (
	"os"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

// Between them: changing looks, plugins' meshes, terrain, figures, and each kind of camera.
func TestThePageDrawsFromTheFeedWhatASetHas(t *testing.T) {
	for _, sample := range []string{"../cli/internal/site/testdata/shapes", "marbles", "circuit", "ride", "../testdata/conformance/terrain-ground"} {
		t.Run(sample[strings.LastIndex(sample, "/")+1:], func(t *testing.T) {
			t.Parallel()
			changes := node(t, exported(t, sample), string(must.Get(os.ReadFile("testdata/entities.js"))))
			if strings.HasSuffix(sample, "shapes") && string(changes) == "0\n" {
				t.Error("no look changed")
			}
		})
	}
}

func TestAFrameOutlastsTheGrowthOfMemory(t *testing.T) {
	t.Parallel()
	got := node(t, exported(t, "arena"), `import { readFileSync } from "node:fs"; import { start } from "./molen.js";
		const instantiate = WebAssembly.instantiate;
		let instance;
		WebAssembly.instantiate = async (...given) => (instance = await instantiate(...given));
		const molen = await start(), game = JSON.parse(readFileSync("game.json", "utf8")), world = molen.load(game);
		const { poses } = world.readFrame(), before = poses.join(), memory = instance.exports.mem.buffer;
		while (instance.exports.mem.buffer === memory) molen.load(game);
		console.log(poses.length > 0, poses.join() === before, world.readFrame().poses.join() === before);`)
	if string(got) != "true true true\n" {
		t.Errorf("got %s", got)
	}
}
