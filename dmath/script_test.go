package dmath_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

var (
	//go:embed testdata/sweep.js
	sweep string
	//go:embed testdata/sweep.txt
	sweepInNode string
)

// sweepMisses runs a version of the sweep, and returns Node's lines that it did not print.
func sweepMisses(t *testing.T, source string) (misses []string) {
	t.Helper()
	program, err := scripting.Compile([]scripting.Script{{ID: "sweep", Source: source}}, scripting.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var console strings.Builder
	if _, err := kernel.New(kernel.Config{}, program.Plugin(&console)); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(sweepInNode) {
		if !strings.Contains(console.String(), line) {
			misses = append(misses, line)
		}
	}
	return misses
}

func TestScriptsSeeNodesBits(t *testing.T) {
	for _, line := range sweepMisses(t, sweep) {
		t.Errorf("a script does not give Node's %q", line)
	}
}

func TestSweepSeesOneWrongBit(t *testing.T) {
	broken := strings.Replace(sweep, "mix(hash, Math[name]", "mix(hash, (i === 900 && name === 'cbrt' ? 1 + Number.EPSILON : 1) * Math[name]", 1)
	if misses := sweepMisses(t, broken); len(misses) != 1 {
		t.Errorf("missed %q, want only cbrt", misses)
	}
}
