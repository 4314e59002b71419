package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// only copies the one file in a folder to a name that a script can know.
func only(ts *testscript.TestScript, _ bool, args []string) {
	files, err := os.ReadDir(ts.MkAbs(args[0]))
	if err != nil || len(files) != 1 {
		ts.Fatalf("%s holds %v (%v), want one file", args[0], files, err)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(ts.ReadFile(filepath.Join(args[0], files[0].Name()))), 0o600))
}

func TestViewOfABundleWithAMod(t *testing.T) {
	v := newViewTest(t)
	mod := filepath.Join(t.TempDir(), "mod.json")
	v.write(mod, `{"scripts": [{"id": "extra", "path": "extra.js", "checkpoint": "state"}]}`)
	v.write(filepath.Join(filepath.Dir(mod), "extra.js"), `molen.on("tick", () => molen.spawn({}));`)
	v.view("scene.json", "--with", mod)
	v.ask("frame", pushCart, `"end":40`)
	v.ask("save", `{"name": "old", "format": "recording"}`, "path")
	v.stop()
	v.exits(0, "wrote", "bundle", "scene.json", "--with", mod, "--out", "releases")
	v.setSpeed("2")
	v.view("old.mrec", "--bundles", "releases")
	if info := v.ask("info", "", "old.mrec"); strings.Contains(info, "different world") {
		t.Error(info)
	}
	bundles, _ := filepath.Glob("releases/*.zip")
	v.view(bundles[0])
	v.ask("frame", pushCart, `"end":40`)
	v.ask("save", `{"name": "a", "format": "fixture"}`, "path")
	v.exits(0, "", "replay", "releases/a.replay.json")
}
