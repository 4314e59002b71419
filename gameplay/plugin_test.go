package gameplay

import (
	"testing"
)

func TestProbeHasItsDigest(t *testing.T) {
	p := Plugin()
	if got, err := p.Fingerprint(); err != nil || got != p.Probe.Digest {
		t.Errorf("got %q, %v; want %q", got, err, p.Probe.Digest)
	}
}
