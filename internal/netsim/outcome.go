package netsim

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
)

// An Outcome says what a match's result can be taken from.
type Outcome string

// The outcomes, from the best.
const (
	Refereed  Outcome = "outcome from the referee"
	Recorded  Outcome = "outcome from the recording"
	NoOutcome Outcome = "no outcome"
)

// VerifyOutcome closes the room, and checks what must hold however the peers
// differed: nobody is stuck, a referee's outcome is that of the commands, and if any
// peer finished on another state, the recording does not pass for a sound match.
func (n *Network) VerifyOutcome(ctx context.Context, build replay.Build) (Outcome, error) {
	if !n.Finished() {
		return NoOutcome, fmt.Errorf("the match is stuck at %+v", n.Room.Status())
	}
	file, err := n.Close()
	if err != nil {
		return NoOutcome, err
	}
	straight, err := RunStraight(file, build)
	if err != nil {
		return NoOutcome, fmt.Errorf("the recording: %w", err)
	}
	recording, err := replay.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return NoOutcome, err
	}
	outcome := NoOutcome
	ruling, err := recording.Referee(ctx, build, replay.RefereeOptions{Save: n.Peers[0].opts.Save})
	if err == nil && ruling.Checked == ruling.World.Tick() {
		outcome = Recorded
	} else if err != nil && !errors.Is(err, replay.ErrRefused) {
		return NoOutcome, err
	}
	for i, p := range n.Peers {
		if outcome == Recorded && p.Err == nil && p.Session.Finished() && !p.follows(straight) {
			return NoOutcome, fmt.Errorf("peer %d finished on a state that the commands do not give, and the recording passes", i)
		}
	}
	if n.Referee == nil {
		return outcome, nil
	}
	// A referee takes no state and guesses no tick, so it is right wherever it stopped.
	if n.Referee.Session.World() != nil && !n.Referee.follows(straight) {
		return NoOutcome, fmt.Errorf("the referee's state at tick %d is not that of the commands", n.Referee.Session.Confirmed())
	}
	if n.Referee.givesOutcome() {
		outcome = Refereed
	}
	return outcome, nil
}

func (p *Peer) follows(s *Straight) bool {
	return p.Session.World().Hash() == s.Hashes[p.Session.Confirmed()]
}

// givesOutcome reports whether a referee saw the match to its end, with no alarm.
func (p *Peer) givesOutcome() bool {
	dismissed, ok := errors.AsType[*lockstep.Dismissed](p.Err)
	return (p.Err == nil || ok && dismissed.Over()) && len(p.Reports) == 0
}
