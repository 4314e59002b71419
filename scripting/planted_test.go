package scripting

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

var plantedFlag = flag.Bool("planted", false, "build the compiler with each planted fault, and see that generated programs find it")

// plantedFaults are changes to the files of internal/compiled.
var plantedFaults = []struct{ name, file, right, wrong string }{
	{"a shift takes six bits of its count", "operators.go", "toInt32(x) << (toInt32(y) & 31)", "toInt32(x) << (toInt32(y) & 63)"},
	{"a remainder loses the sign of zero", "operators.go", "a > 0 && b > 0 &&", "b > 0 &&"},
	{"the turns of a loop share a variable", "compile_loops.go", "*f.at(i) = m.newCell(f.at(i).cell().held).value()", "_, _ = m, i"},
	{"a variable has no dead zone", "compiler.go", "if !use.Early {\n\t\treturn read", "if !use.Early || v.Kind == scopes.Let {\n\t\treturn read"},
	{"a jump in finally does not win", "compile_statements.go", "jump != flowOn {", "jump != flowOn && next == flowOn {"},
	{"a cached write ignores freezing", "sites.go", "o.shape == s.shape && o.lock < frozen", "o.shape == s.shape"},
	{"an iterator loses its place when a table is packed", "table.go", "i > len(t.entries) || i > 0 && t.entries[i-1].serial >= serial", "i > len(t.entries)"},
	{"halves of a surrogate pair stay apart", "strings.go", "text(wellFormed(a.text() + b.text()))", "text(a.text() + b.text())"},
	{"an inner view is new at each read", "view.go", "links.inner[at] = r", "_ = links"},
	{"a throw is blamed on its value's line", "compile_statements.go", "c.mark(n.Throw)", "c.last"},
	{"a catch takes one step too many", "compile_statements.go", "m.Charge(engine.StepsPerCatch)", "m.Charge(engine.StepsPerCatch + 1)"},
	{"a snapshot misses a deletion from a Map", "builtin_collections.go", "m.barrier(&c.object, undefined)\n\t\t\tc.table.remove(i)", "c.table.remove(i)"},
}

// Without its flag, this checks only that each fault can still be planted.
func TestGeneratedProgramsFindPlantedFaults(t *testing.T) {
	for _, fault := range plantedFaults {
		t.Run(fault.name, func(t *testing.T) {
			file := must.Get(filepath.Abs(filepath.Join("internal", "compiled", fault.file)))
			source := string(must.Get(os.ReadFile(file)))
			if n := strings.Count(source, fault.right); n != 1 {
				t.Fatalf("%s has %q %d times, want once", fault.file, fault.right, n)
			}
			if !*plantedFlag {
				return
			}
			changed, overlay := filepath.Join(t.TempDir(), fault.file), filepath.Join(t.TempDir(), "overlay.json")
			succeed(t, os.WriteFile(changed, []byte(strings.Replace(source, fault.right, fault.wrong, 1)), 0o600))
			succeed(t, os.WriteFile(overlay, must.Get(json.Marshal(map[string]any{"Replace": map[string]string{file: changed}})), 0o600))
			out, _ := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-overlay", overlay, "-run", "RunAlikeOnBothEngines", ".", "-programs", "200000").CombinedOutput()
			found := regexp.MustCompile(`a difference after \d+ programs, at seed (\d+).*`).FindSubmatch(out)
			if found == nil {
				t.Fatalf("it was not found:\n%s", out)
			}
			t.Logf("%s", found[0])
			if d := newTrial(must.Get(strconv.ParseUint(string(found[1]), 10, 64))).compare(&tally{}); d != nil {
				t.Errorf("that seed fails without the fault too: %+v", *d)
			}
		})
	}
}
