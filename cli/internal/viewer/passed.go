package viewer

import (
	"context"

	"github.com/molen-sim/molen/value"
)

// A passedStep is one that a frame went through on the way to its own, and that had commands or events.
type passedStep struct {
	Tick     int64         `json:"tick"`
	Commands []value.Value `json:"commands,omitempty"`
	Events   []value.Value `json:"events,omitempty"`
}

// advance goes some ticks on, or back. It returns the steps on the way forward, up to the one that
// fills a list.
func (v *Viewer) advance(ctx context.Context, ticks int64) (passed []passedStep, err error) {
	if ticks <= 0 {
		v.moveTo(v.tick + ticks)
		return nil, nil
	}
	r, live, listed := v.runs[0], v.live(), 0
	for left := ticks; left > 0 && err == nil; left-- {
		from := v.tick
		if live {
			err = v.play(ctx)
		} else {
			v.moveTo(from + 1)
			err = v.seekRuns(ctx)
		}
		if v.tick == from {
			break
		}
		if items := len(r.Commands) + len(r.Events); items > 0 && listed < maxListed && r.Position == v.tick {
			passed, listed = append(passed, passedStep{v.tick, r.Commands, r.Events}), listed+items
		}
	}
	if last := len(passed) - 1; last >= 0 && passed[last].Tick == v.tick {
		passed = passed[:last]
	}
	return passed, err
}
