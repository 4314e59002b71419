package replaytest_test

import (
	"testing"

	"github.com/molen-sim/molen/replay/replaytest"
	"github.com/molen-sim/molen/scene"
)

// Two fixtures share a scene, and only one has an overlay.
func TestOverlays(t *testing.T) {
	replaytest.Run(t, "../../testdata/overlays", replaytest.Scenes(scene.Load, scene.Options{}))
}
