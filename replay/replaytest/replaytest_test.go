package replaytest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay/replaytest"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
)

func river(speed float64) kernel.Plugin {
	return kernel.Plugin{Name: "river", Setup: func(w *kernel.World) error {
		raft, err := w.SpawnAs(w.ID("raft"), kernel.Transforms.With(kernel.Transform{}))
		if err != nil {
			return err
		}
		return w.AddSystem("current", func(*kernel.Tick) error {
			kernel.Transforms.Edit(w, raft).Pos[0] += speed
			return nil
		})
	}}
}

func Example() {
	game := replaytest.Plugins(kernel.Config{}, river(1))

	// In a test, replaytest.Run(t, "testdata", game) does this for every fixture.
	fmt.Println(replaytest.Verify(context.Background(), "testdata/raft.replay.json", game))
	// Output: <nil>
}

func TestGoGame(t *testing.T) {
	replaytest.Run(t, "testdata", replaytest.Plugins(kernel.Config{}, river(1)))
}

// Towers has a project and an overlay. The other samples are played by their own tests.
func TestScenes(t *testing.T) {
	replaytest.Run(t, "../../samples/towers", replaytest.Scenes(scene.Load, scene.Options{TypeScript: typescript.Transpile}))
}

func TestDriftIsBlamedByTheTrace(t *testing.T) {
	err := replaytest.Verify(t.Context(), "testdata/raft.replay.json", replaytest.Plugins(kernel.Config{}, river(2)))
	if err == nil || !strings.Contains(err.Error(), "current") {
		t.Errorf("got %v, want the system named", err)
	}
}

func TestAssertionsBesideAFixtureCount(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	assertions := `{"format":"molen/assert@1","assertions":[{"event":"landed","op":"occurred"},
		{"when":"always","select":"#raft .transform.pos[0]","op":"lt","value":2}]}`
	if err := os.WriteFile(filepath.Join(dir, "raft.assert.json"), []byte(assertions), 0o644); err != nil {
		t.Fatal(err)
	}
	err := replaytest.Verify(t.Context(), filepath.Join(dir, "raft.replay.json"), replaytest.Plugins(kernel.Config{}, river(1)))
	if err == nil || !strings.Contains(err.Error(), "landed") || !strings.Contains(err.Error(), "first fails at tick 2") {
		t.Errorf("got %v, want the failed assertion", err)
	}
}
