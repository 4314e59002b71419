package wasm

import (
	"os"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
)

// The browser has no transpiler, so a packed game must bring the packages that its module imports.
func TestAPackedGameRunsItsSetupModule(t *testing.T) {
	game, original, err := Pack(os.DirFS("../../../testdata"), "setup/scene.json", scene.Options{TypeScript: typescript.Transpile})
	must.Do(err)
	want, got := must.Get(original.Build(kernel.Match{})), must.Get(must.Get(game.Load(scene.Options{})).Build(kernel.Match{}))
	must.Do(want.Step())
	must.Do(got.Step())
	if changes := want.Identity().Changes(got.Identity()); got.Hash() != want.Hash() || !got.Exists(got.ID("tree-2")) || len(changes) > 0 {
		t.Errorf("the packed game differs: %q", changes)
	}
}
