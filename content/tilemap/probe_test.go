package tilemap_test

import (
	"testing"

	"github.com/molen-sim/molen/content/tilemap"
)

func TestTheProbeHasItsDigest(t *testing.T) {
	p := tilemap.Probed()
	if got, err := p.Fingerprint(); err != nil || got != p.Probe.Digest {
		t.Fatal(got, err)
	}
}
