package lint_test

import (
	"runtime"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/molen-sim/molen/scripts/check-dmath/internal/lint"
)

func TestFindings(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("needs the go command")
	}
	analysistest.Run(t, analysistest.TestData(), lint.New(), "./floats", "./sources", "./order", "./exempt", "./calls")
}
