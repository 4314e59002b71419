package scripting

import (
	"os"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

// A case that fell back would pass on goja, and show nothing of the fast path.
func TestCorrectedResultsHoldOnBothEngines(t *testing.T) {
	assertions, err := os.ReadFile("testdata/assert.js")
	succeed(t, err)
	for _, name := range []string{"clone", "constants", "dead_code", "equal_numbers", "holes", "optional_chains", "parameters", "quoting", "sorting"} {
		source, err := os.ReadFile("testdata/cases/" + name + ".js")
		succeed(t, err)
		for _, interpret := range []bool{false, true} {
			program, err := Compile(lettered(string(source)+string(assertions)), Options{Interpret: interpret})
			succeed(t, err)
			_, err = kernel.New(kernel.Config{}, program.Plugin(nil))
			if fallbacks := program.Fallbacks(); err != nil || fallbacks != nil {
				t.Errorf("%s, interpreted %v: error %v, fallbacks %v", name, interpret, err, fallbacks)
			}
		}
	}
}
