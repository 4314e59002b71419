package libmolen

// #include "shim.h"
import "C"

import (
	"errors"
	"math"
	"time"

	"github.com/molen-sim/molen/bindings/c/internal/guest"
	"github.com/molen-sim/molen/internal/bridge/play"
)

// maxSeconds keeps a time.Duration from overflowing.
const maxSeconds = 1e9

//export molen_go_advance
func molen_go_advance(game C.molen_game, seconds C.double, maxTicks C.int32_t, progress *C.molen_progress) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		if !(seconds >= 0) || math.IsInf(float64(seconds), 1) {
			return play.BadArgument("seconds is %v; expected a finite number, from 0", seconds)
		}
		// Rounding down would leave a thirtieth of a second just short of a tick at 30 a second.
		elapsed := time.Duration(math.Ceil(min(float64(seconds), maxSeconds) * float64(time.Second)))
		p, err := g.Advance(elapsed, int(maxTicks))
		if progress != nil && !errors.Is(err, play.ErrArgument) {
			*progress = C.molen_progress{
				tick: C.int64_t(p.Tick), confirmed: C.int64_t(p.Confirmed), end: C.int64_t(p.End), rollbacks: C.int64_t(p.Rollbacks),
				round_trip: C.double(p.RoundTrip.Seconds()), tick_rate: C.int32_t(p.TickRate),
				flags: flag(p.Ready, C.MOLEN_READY) | flag(p.Playing, C.MOLEN_PLAYING) | flag(p.Connected, C.MOLEN_CONNECTED) |
					flag(p.Finished, C.MOLEN_FINISHED) | flag(p.Disputed, C.MOLEN_DISPUTED),
			}
		}
		return err
	})
}

func flag(set bool, bit C.uint32_t) C.uint32_t {
	if set {
		return bit
	}
	return 0
}

//export molen_go_step
func molen_go_step(game C.molen_game, ticks C.int64_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error { return g.Step(int64(ticks)) })
}
