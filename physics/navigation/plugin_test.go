package navigation

import "testing"

func TestProbeGivesItsDigest(t *testing.T) {
	p := Plugin()
	if got, err := p.Fingerprint(); err != nil || got != p.Probe.Digest {
		t.Errorf("got %s, %v; expected %s", got, err, p.Probe.Digest)
	}
}
