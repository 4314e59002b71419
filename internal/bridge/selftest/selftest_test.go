package selftest

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

func TestThisMachineAgrees(t *testing.T) {
	report := Run(nil)
	if ran, _ := report.count(); !report.Agrees() || ran != len(report) {
		t.Errorf("\n%v", report)
	}
}

func TestAWrongProbeIsNamedAndAMissingOneIsNotCounted(t *testing.T) {
	report := Run([]kernel.Plugin{{Name: "changed", Probe: kernel.Probe{Ticks: 1, Digest: "sha256:0"}}, {Name: "bare"}})
	for _, want := range []string{`✗ plugin changed: got "sha256:`, "- plugin bare: not run", "disagrees on 1 of"} {
		if report.Agrees() || !strings.Contains(report.String(), want) {
			t.Errorf("no %q in:\n%v", want, report)
		}
	}
}

func TestAProbeThatRunsNoTickFails(t *testing.T) {
	report := Run([]kernel.Plugin{{Name: "idle", Probe: kernel.Probe{Digest: "sha256:0"}}})
	if report.Agrees() || !strings.Contains(report.String(), "✗ plugin idle: its probe runs no tick") {
		t.Errorf("\n%v", report)
	}
}
