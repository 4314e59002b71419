package imports_test

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

const module = "github.com/molen-sim/molen/"

// layers lists the packages from the top down. A package may import those of
// lower layers, and within its own layer only what sideways allows. A package that
// is not listed counts as its owner or its group: see unitOf.
var layers = [][]string{
	{"cmd/molen", "cmd/molen-wasm", "cmd/libmolen"},
	{"cli", "browser", "bindings/c"},
	{"internal/open"},
	{"internal/bridge"},
	{"scene"},
	{"scripting", "scripting/typescript"},
	{"lockstep/relay", "lockstep/client", "internal/netsim"},
	{"lockstep"},
	{"host", "render"},
	{"host/feed"},
	{"host/hud"},
	{"replay/replaytest"},
	{"internal/corpus"},
	{"replay"},
	{"internal/playback"},
	{"internal/format"},
	{"keyframe"},
	{"internal/stock", "internal/stage"},
	{"physics/vehicle", "physics/navigation", "content/tilemap", "content/worldgen"},
	{"gameplay/ambient"},
	{"gameplay/figures", "internal/terraintiles"},
	{"physics/kinematics", "physics/platformer", "physics/character", "physics/rigid"},
	{"physics", "gameplay", "input"},
	{"scene/prefab", "scripting/port", "content/pack"},
	{"content/material", "internal/pack"},
	{"drawing", "internal/art", "internal/tooling", "internal/handover", "internal/grouping"},
	{"kernel"},
	{"internal/state", "internal/tooling/tooldata", "internal/atomicfile", "internal/ziparchive"},
	{"internal/disk"},
	{"internal/text", "dmath/mercator", "internal/boxtree"},
	{"dmath/fixed", "dmath", "value"},
	{"internal/state/canon", "internal/state/valuehook", "internal/text/wtf8", "internal/must", "internal/version", "internal/wine", "samples"},
}

var sideways = map[string][]string{
	"scripting/typescript": {"scripting/internal/source", "scripting/internal/scopes"},
	"dmath/fixed":          {"dmath"},
}

// heavy is what a game written only in Go must not link.
var heavy = []string{"github.com/dop251/goja", "github.com/evanw/esbuild", "github.com/spf13/cobra"}

func layerOf(unit string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, unit) })
}

// unitOf returns the name under which layers has a package: its own, that of its
// owner (cli for cli/internal/fuzz), or that of its group (internal/text for internal/text/spell).
func unitOf(name string) string {
	if layerOf(name) >= 0 {
		return name
	}
	if rest, shared := strings.CutPrefix(name, "internal/"); shared {
		group, _, _ := strings.Cut(rest, "/")
		return "internal/" + group
	}
	owner, _, _ := strings.Cut(name, "/internal/")
	return owner
}

// breaches returns the rules that a package breaks by depending on deps.
func breaches(name string, deps []string) (found []string) {
	unit := unitOf(name)
	layer := layerOf(unit)
	if layer < 0 {
		return []string{name + " is in no layer"}
	}
	for _, dep := range deps {
		own, ours := strings.CutPrefix(dep, module)
		if ours && unitOf(own) != unit && layerOf(unitOf(own)) <= layer && !slices.Contains(sideways[unit], own) {
			found = append(found, name+" must not import "+own)
		}
		if layer > layerOf("scripting") && slices.ContainsFunc(heavy, func(h string) bool { return strings.HasPrefix(dep, h) }) {
			found = append(found, name+" must not link "+dep)
		}
	}
	return found
}

// isProgram reports whether a package only uses the library, and so may import any of it.
func isProgram(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return name != "samples" && slices.Contains([]string{"samples", "bench", "scripts", "tests"}, top)
}

func TestImportsRunDownward(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("needs the go command")
	}
	checked := map[string]bool{}
	for _, platform := range [][]string{nil, {"GOOS=js", "GOARCH=wasm"}} {
		list := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...")
		list.Env = append(os.Environ(), platform...)
		for line := range strings.Lines(string(must.Get(list.Output()))) {
			fields := strings.Fields(line)
			name, ours := strings.CutPrefix(fields[0], module)
			if !ours || isProgram(name) {
				continue
			}
			checked[unitOf(name)] = true
			for _, breach := range breaches(name, fields[1:]) {
				t.Error(breach, platform)
			}
		}
	}
	for _, unit := range slices.Concat(layers...) {
		if !checked[unit] {
			t.Errorf("layers lists %s, which has no package", unit)
		}
	}
}

func TestImportRulesCatchABreach(t *testing.T) {
	for name, dep := range map[string]string{
		"kernel":                  module + "gameplay",
		"keyframe":                module + "replay",
		"host":                    module + "render",
		"scene":                   module + "bench",
		"replay":                  heavy[0] + "/parser",
		"internal/playback":       heavy[2],
		"value":                   module + "internal/text/spell",
		"internal/text/spell":     module + "internal/state/shape",
		"internal/text/wtf8":      module + "value",
		"internal/state/shape":    module + "kernel",
		"internal/format/mrec":    module + "internal/playback",
		"kernel/internal/storage": module + "internal/tooling",
		"scripting/typescript":    module + "scripting/internal/sandbox",
		"newcomer":                "fmt",
		"internal/newcomer/part":  "fmt",
	} {
		if breaches(name, []string{dep}) == nil {
			t.Errorf("%s importing %s went unnoticed", name, dep)
		}
	}
}
