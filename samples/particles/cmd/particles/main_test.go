package main

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
)

func TestEachSceneRunsItsOwnVariant(t *testing.T) {
	outputs := map[string]bool{}
	for _, name := range []string{"plain", "windy", "fixed"} {
		var out strings.Builder
		args := []string{"sim", "run", "../../" + name + ".scene.json", "--ticks", "3", "--hash"}
		if code := (cli.Program{Plugins: variants()}).Run(t.Context(), args, &out, &out); code != 0 || outputs[out.String()] {
			t.Errorf("%s: exit %d, want 0 and a hash of its own:\n%s", name, code, &out)
		}
		outputs[out.String()] = true
	}
}
