package netsim

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A Straight is an offline run of a recording's commands, with no session. The ticks
// before a save that it starts from are there, and empty.
type Straight struct {
	Commands [][]kernel.Command // of each tick
	Events   [][]string         // of each tick: the type, a space and the payload
	Hashes   []string           // before each tick, and after the last
}

// RunStraight plays a room's recording.
func RunStraight(recording []byte, build replay.Build) (*Straight, error) {
	r, err := mrec.NewReader(bytes.NewReader(recording), int64(len(recording)))
	if err != nil {
		return nil, err
	}
	match, err := kernel.MatchFromJSON(r.Header.Get("match"))
	if err != nil {
		return nil, err
	}
	w, err := build(match)
	if err != nil {
		return nil, err
	}
	if len(r.Chunks) > 0 && r.Chunks[0].Kind == mrec.Reset {
		save, err := r.Keyframe(r.Chunks[0])
		if err == nil {
			err = save.Load(w)
		}
		if err != nil {
			return nil, err
		}
	}
	first := w.Tick()
	s := &Straight{make([][]kernel.Command, first), make([][]string, first), append(make([]string, first), w.Hash())}
	var events []string
	w.Observe(kernel.Observer{Event: func(e *kernel.Event) {
		payload, _ := e.JSON()
		events = append(events, e.Type+" "+payload.String())
	}})
	for _, chunk := range r.Chunks {
		if !chunk.HoldsTicks() {
			continue
		}
		ticks, err := r.Ticks(chunk)
		for err == nil && ticks.More() {
			var t *mrec.Tick
			if t, err = ticks.Next(); err == nil {
				events = nil
				err = w.Step(t.Commands...)
				s.Commands, s.Events, s.Hashes = append(s.Commands, t.Commands), append(s.Events, events), append(s.Hashes, w.Hash())
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Verify closes the room, and holds every peer to a straight run of the
// recording. It is for matches in which nobody should fail or differ.
func (n *Network) Verify(build replay.Build) (*Straight, error) {
	recording, err := n.Close()
	if err != nil {
		return nil, err
	}
	s, err := RunStraight(recording, build)
	if err != nil {
		return nil, fmt.Errorf("the recording: %w", err)
	}
	var faults []error
	for _, note := range n.Notes {
		if slices.Contains([]string{"desync", "healed", "disputed", "recording-failed"}, note.Kind) {
			faults = append(faults, fmt.Errorf("the room noted %+v", note))
		}
	}
	for i, p := range n.Peers {
		if err := p.Verify(s); err != nil {
			faults = append(faults, fmt.Errorf("peer %d (%q): %w", i, p.Session.Seat(), err))
		}
	}
	return s, errors.Join(faults...)
}

// Verify holds a peer that has finished or left to a straight run.
func (p *Peer) Verify(s *Straight) error {
	at := p.Session.Confirmed()
	switch {
	case p.Err != nil:
		return p.Err
	case !p.Left && !p.Session.Finished():
		return fmt.Errorf("it is stuck at tick %d of %d (playing: %v)", at, p.opts.End, p.Session.Playing())
	case len(p.Reports) > 0 || p.Session.Disputed():
		return errors.New("it raised an alarm")
	case at >= int64(len(s.Hashes)):
		return fmt.Errorf("it confirmed %d ticks, and the recording has %d", at, len(s.Commands))
	case p.Session.World() == nil:
		return nil // it left before the offer
	case p.Session.World().Hash() != s.Hashes[at]:
		return fmt.Errorf("its hash at tick %d is %s, and offline %s", at, p.Session.World().Hash(), s.Hashes[at])
	}
	faults := []error{p.verifyEvents(s.Events[:at])}
	for _, seat := range p.Session.Seats() {
		faults = append(faults, p.verifyCommands(seat, s.Commands))
	}
	return errors.Join(faults...)
}

func (p *Peer) verifyEvents(want [][]string) error {
	got := make([][]string, len(want))
	latest := map[int64]lockstep.Event{}
	for _, e := range p.Events {
		before, known := latest[e.ID]
		switch {
		case e.First == known, !known && e.Status == lockstep.Withdrawn,
			known && (before.Status != lockstep.Predicted || e.Status == lockstep.Predicted),
			known && (before.Tick != e.Tick || before.Type != e.Type || !value.Equal(before.Payload, e.Payload)):
			return fmt.Errorf("it heard %+v after %+v", e, before)
		case e.Status == lockstep.Confirmed && e.Tick >= int64(len(got)):
			return fmt.Errorf("it heard %+v, of a tick that is not confirmed", e)
		case e.Status == lockstep.Confirmed:
			got[e.Tick] = append(got[e.Tick], e.Type+" "+e.Payload.String())
		}
		latest[e.ID] = e
	}
	for _, e := range p.Events {
		if latest[e.ID].Status == lockstep.Predicted {
			return fmt.Errorf("it heard no more of %+v", e)
		}
	}
	for tick := range int64(len(want)) {
		skipped := slices.ContainsFunc(p.skipped, func(span [2]int64) bool { return tick >= span[0] && tick < span[1] })
		if !slices.Equal(got[tick], want[tick]) && (!skipped || got[tick] != nil) {
			return fmt.Errorf("of tick %d it heard %q, and offline there is %q", tick, got[tick], want[tick])
		}
	}
	return nil
}

// verifyCommands checks that what ran in a seat's name is what it gave, once
// and in order. Only a lost connection may leave a gap.
func (p *Peer) verifyCommands(seat string, ticks [][]kernel.Command) error {
	if len(p.Submitted) == 0 || slices.ContainsFunc(p.Net.Peers, func(other *Peer) bool {
		return other != p && slices.Contains(other.Session.Seats(), seat)
	}) {
		return nil
	}
	given := slices.DeleteFunc(slices.Clone(p.Submitted), func(c kernel.Command) bool { return c.Source != seat })
	for _, c := range slices.Concat(ticks...) {
		if c.Source != seat || strings.HasPrefix(c.Type, "$") {
			continue
		}
		at := slices.IndexFunc(given, func(g kernel.Command) bool {
			return g.Seq == c.Seq && g.Type == c.Type && value.Identical(g.Payload, c.Payload)
		})
		if at < 0 || at > 0 && p.connections == 1 {
			return fmt.Errorf("%v ran, which is not the next command that it gave", c.JSON())
		}
		given = given[at+1:]
	}
	return nil
}
