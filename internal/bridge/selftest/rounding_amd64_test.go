package selftest

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/state/fpenv/fpenvtest"
)

func TestAMachineThatRoundsOtherwiseDisagrees(t *testing.T) {
	var report Report
	fpenvtest.With(fpenvtest.Settings["round upward"], func() { report = Run(nil) })
	for _, want := range []string{"set to round upward", "✗ sin:", "✗ unfused arithmetic:"} {
		if !strings.Contains(report.String(), want) {
			t.Errorf("no %q in:\n%v", want, report)
		}
	}
}
