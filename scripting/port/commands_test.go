package port_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/scripting/port"
	"github.com/molen-sim/molen/value"
)

func molen(t *testing.T, p kernel.Plugin, wantCode int, args []string, want ...string) {
	t.Helper()
	var out strings.Builder
	code := cli.Program{Plugins: []kernel.Plugin{p}}.Run(t.Context(), args, &out, &out)
	t.Logf("molen %s\n%s", args, &out)
	if code != wantCode {
		t.Errorf("exit %d, want %d", code, wantCode)
	}
	for _, text := range want {
		if !strings.Contains(out.String(), text) {
			t.Errorf("the output lacks %q", text)
		}
	}
}

// arena copies the sample, and returns its fixture and a function that edits its scene.
func arena(t *testing.T) (fixture string, edit func(func(value.Value) value.Value)) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../samples/arena")); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "win.replay.json"), func(change func(value.Value) value.Value) {
		file := filepath.Join(dir, "scene.json")
		doc := change(value.MustParse(string(must.Get(os.ReadFile(file)))))
		if err := os.WriteFile(file, doc.AppendJSON(nil), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func useEnemies(doc value.Value) value.Value {
	return doc.With(value.M("uses", value.Array(value.String("enemies"))))
}

func TestTheArenasFixturePassesWithItsEnemiesInGo(t *testing.T) {
	fixture, edit := arena(t)
	edit(useEnemies)
	molen(t, Enemies, 0, []string{"replay", fixture}, "replay matches (760 ticks")
	molen(t, Enemies, 0, []string{"check", fixture})
	molen(t, Enemies, 0, []string{"sim", "run", filepath.Join(filepath.Dir(fixture), "scene.json"), "--ticks", "200", "--profile"}, "arena_test.go:")
}

type Enemy struct {
	Speed       float64             `json:"speed"`
	ChargeSpeed kernel.Opt[float64] `json:"chargeSpeed"`
	Points      int32               `json:"points"`
}

func TestAStructKeepsTheHashesOfACustomComponent(t *testing.T) {
	fixture, edit := arena(t)
	edit(func(doc value.Value) value.Value {
		return useEnemies(doc).With(value.M("components", doc.Get("components").With(value.M("enemy", value.Value{}))))
	})
	typed := Enemies
	typed.Components = []kernel.Component{kernel.Define[Enemy]("enemy")}
	molen(t, typed, 0, []string{"replay", fixture}, "replay matches (760 ticks")
}

func TestBlameNamesTheGoHandler(t *testing.T) {
	fixture, edit := arena(t)
	molen(t, Enemies, 0, []string{"replay", fixture, "--record", "--trace"})
	edit(useEnemies)
	molen(t, Enemies, 0, []string{"replay", fixture}, "replay matches (760 ticks")
	wrong := kernel.Plugin{Name: "enemies", Setup: func(w *kernel.World) error {
		return port.Replace(w, "enemies", func(s *port.Script) error {
			err := loadEnemies(s)
			s.OnTick(func(*kernel.Tick) error {
				for _, id := range w.Select([]string{"enemy"}, nil) {
					physics.KinematicBodies.Edit(w, id).Vel[0]++
				}
				return nil
			})
			return err
		})
	}}
	molen(t, wrong, 1, []string{"replay", fixture}, `"enemies"`, "commands_test.go:", "vel")
}

func TestTheScriptsRecordingsAndSavesPlayOnThePort(t *testing.T) {
	fixture, edit := arena(t)
	dir := filepath.Dir(fixture)
	game, recording, save := filepath.Join(dir, "scene.json"), filepath.Join(dir, "old.mrec"), filepath.Join(dir, "old.json")
	molen(t, Enemies, 0, []string{"sim", "run", game, "--ticks", "300", "--commands", fixture, "--record", recording, "--save", save})
	edit(useEnemies)
	molen(t, Enemies, 0, []string{"replay", recording, "--scene", game}, "replay matches (300 ticks")
	molen(t, Enemies, 1, []string{"replay", recording}, "--scene")
	won := value.MustParse(string(must.Get(os.ReadFile(fixture)))).Get("expected").Get("stateHash").Text()
	molen(t, Enemies, 0, []string{"sim", "run", game, "--ticks", "460", "--from", save, "--hash"}, "hash: "+won+"\n", `script "enemies" changed`)
}
