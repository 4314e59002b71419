package vehicle_test

import (
	"testing"

	"github.com/molen-sim/molen/physics/vehicle"
)

func TestProbeMatchesItsDigest(t *testing.T) {
	p := vehicle.Plugin()
	if got, err := p.Fingerprint(); err != nil || got != p.Probe.Digest {
		t.Errorf("the fingerprint is %s (%v), want %s", got, err, p.Probe.Digest)
	}
}
