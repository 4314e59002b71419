package cli

import (
	"sync/atomic"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// loggingOnce builds worlds of which only the first logs. Verifying makes more
// to explain a difference, and they run the same ticks again.
func (s *session) loggingOnce(g game) replay.Build {
	if g.scene == nil {
		return g.build
	}
	var built atomic.Bool
	return func(match kernel.Match) (*kernel.World, error) {
		if built.Swap(true) {
			return g.scene.Quiet().Build(s.seed.under(match))
		}
		return g.build(match)
	}
}
