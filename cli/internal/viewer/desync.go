package viewer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

func isDesyncReport(s Source) bool {
	return s.Recording != nil && s.Recording.Summary().Origin == matchfile.OriginDesync
}

// openDesync makes a run for each of the two peers of a desync report. Both are the report's
// ticks as they play here, and each ends in its peer's state, if a report has that.
func (v *Viewer) openDesync(ctx context.Context, sources []Source) error {
	var disputes []matchfile.Dispute
	for _, source := range sources {
		if !isDesyncReport(source) {
			return errors.New("a desync report goes alone, or with another player's report; view " + source.Name + " by itself")
		}
		dispute, err := matchfile.ReadDispute((*playback.Recording)(source.Recording).File())
		if err != nil {
			return fmt.Errorf("%s: %w", source.Name, err)
		}
		disputes = append(disputes, dispute)
	}
	first, report, err := clearestReport(ctx, sources, disputes)
	source, dispute := sources[first], disputes[first]
	if err != nil {
		return fmt.Errorf("%s: %w", source.Name, err)
	}
	for _, peer := range dispute.Peers {
		side := source
		side.Name, side.last = peer.Name, stateOf(peer, dispute.Tick, disputes)
		if side.last == nil {
			side.Name = fmt.Sprintf("the rerun, for %s", peer.Name)
		}
		if err := v.add(ctx, side, false); err != nil {
			return fmt.Errorf("%s: %w", source.Name, err)
		}
	}
	v.name, v.difference = source.Name, explain(source, v.runs[0].End, report, [2]string{})
	if len(disputes) > 1 && disputes[0].Tick != disputes[1].Tick {
		v.difference.addFact("%s is of a later desync, at tick %d, and is not shown.", sources[1-first].Name, disputes[1-first].Tick-1)
	}
	v.moveTo(v.difference.Tick)
	return nil
}

// clearestReport picks the report of the earliest desync. Of two such, it takes one that names a field.
func clearestReport(ctx context.Context, sources []Source, disputes []matchfile.Dispute) (best int, report *replay.Report, err error) {
	for i, source := range sources {
		next, err := source.Recording.Verify(ctx, source.Game.Build, replay.Options{})
		if err != nil {
			return i, nil, err
		}
		if i == 0 || disputes[i].Tick < disputes[best].Tick || disputes[i].Tick == disputes[best].Tick && len(report.Cause.Fields) == 0 {
			best, report = i, next
		}
	}
	return best, report, nil
}

// stateOf returns a peer's whole state at a tick from any report that has it, or nil.
func stateOf(peer matchfile.Peer, tick int64, disputes []matchfile.Dispute) *kernel.State {
	for _, d := range disputes {
		i := slices.IndexFunc(d.Peers[:], func(p matchfile.Peer) bool {
			return p.Checksum == peer.Checksum && p.State != nil && p.State.Tick() == tick
		})
		if i >= 0 && !d.Excerpts {
			return d.Peers[i].State.State()
		}
	}
	return nil
}

// endIn makes a run end in a state. A run of no steps is that state alone.
func endIn(inputs *playback.Inputs, state *kernel.State) {
	if inputs.Steps > 0 {
		inputs.ByStep[inputs.Steps] = playback.Input{Reset: state}
		return
	}
	inputs.First = state.Tick
	inputs.Start = func() (*kernel.World, error) {
		w, err := inputs.NewWorld()
		if err != nil {
			return nil, err
		}
		return w, w.Load(state)
	}
}
