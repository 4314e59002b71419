package imports_test

import (
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

const module = "github.com/molen-sim/molen/"

// layers lists the public packages from the top down. A package may import those
// of lower layers, and within its own layer only what sideways allows.
var layers = [][]string{
	{"cmd/molen", "cmd/molen-wasm"},
	{"cli", "browser"},
	{"scene"},
	{"scripting", "scripting/typescript"},
	{"lockstep/relay", "lockstep/client"},
	{"lockstep"},
	{"host", "render"},
	{"replay/replaytest", "replay", "keyframe"},
	{"physics/vehicle", "physics/navigation"},
	{"physics/kinematics", "physics/platformer", "physics/character", "physics/rigid", "physics/navigation"},
	{"physics", "gameplay", "input"},
	{"drawing"},
	{"kernel"},
	{"dmath/fixed", "dmath", "value"},
}

var sideways = map[string][]string{
	"replay/replaytest": {"replay", "keyframe"},
	"replay":            {"keyframe"},
	"dmath/fixed":       {"dmath"},
}

// heavy is what a game written only in Go must not link.
var heavy = []string{"github.com/dop251/goja", "github.com/evanw/esbuild", "github.com/spf13/cobra"}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
}

// breaches returns the rules that a package breaks by depending on deps.
func breaches(name string, deps []string) (found []string) {
	layer := layerOf(name)
	if layer < 0 {
		return []string{name + " is in no layer"}
	}
	for _, dep := range deps {
		own := strings.TrimPrefix(dep, module)
		if other := layerOf(own); other >= 0 && other <= layer && !slices.Contains(sideways[name], own) {
			found = append(found, name+" must not import "+own)
		}
		if layer > layerOf("scripting") && slices.ContainsFunc(heavy, func(h string) bool { return strings.HasPrefix(dep, h) }) {
			found = append(found, name+" must not link "+dep)
		}
	}
	return found
}

func TestImportsRunDownward(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("needs the go command")
	}
	listing := must.Get(exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output())
	checked := 0
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		name, ours := strings.CutPrefix(fields[0], module)
		top, _, _ := strings.Cut(name, "/")
		if !ours || strings.Contains(name, "internal") || slices.Contains([]string{"samples", "bench", "scripts", "tests"}, top) {
			continue
		}
		checked++
		for _, breach := range breaches(name, fields[1:]) {
			t.Error(breach)
		}
	}
	if checked < len(layers) {
		t.Errorf("checked only %d packages", checked)
	}
}

func TestImportRulesCatchABreach(t *testing.T) {
	for name, dep := range map[string]string{
		"kernel": module + "gameplay", "keyframe": module + "replay", "replay": heavy[0] + "/parser", "newcomer": "fmt",
	} {
		if breaches(name, []string{dep}) == nil {
			t.Errorf("%s importing %s went unnoticed", name, dep)
		}
	}
}
