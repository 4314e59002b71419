package lockstep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/value"
)

// maxUnconfirmed bounds a session's commands that the room has not confirmed.
const maxUnconfirmed = 4096

// Submit gives a command, and returns it with its source and seq, which no
// rollback changes. It runs [Terms].Delay ticks from now, or later if it reaches
// the room late. One that the game finds invalid is rejected then, by every peer.
// Of several seats, it is the first one's.
func (s *Session) Submit(commandType string, payload value.Value) (kernel.Command, error) {
	return s.SubmitAs(s.Seat(), commandType, payload)
}

// SubmitAs is [Session.Submit] for one of [Session.Seats].
func (s *Session) SubmitAs(seat, commandType string, payload value.Value) (kernel.Command, error) {
	own := slices.Index(s.seats, seat)
	payload = value.Merge(value.Null(), payload)
	var err error
	switch c := (wire.Command{Type: commandType, Payload: payload}); {
	case s.opts.Spectator:
		err = errors.New("a spectator cannot give commands")
	case !s.Playing():
		err = errors.New("the session is not playing")
	case own < 0:
		err = fmt.Errorf("the session holds %s, and not %q", seatsPhrase(s.seats), seat)
	case strings.HasPrefix(commandType, "$"):
		err = errors.New(`only the room gives commands that start with "$"`)
	case len(s.unsent)+len(s.line.own) >= maxUnconfirmed:
		err = fmt.Errorf("%d others are waiting to be confirmed", maxUnconfirmed)
	default:
		payload, err = asReceived(c)
	}
	if err != nil {
		return kernel.Command{}, fmt.Errorf("%w: %q: %w", kernel.ErrRejected, commandType, err)
	}
	c := kernel.Command{Source: seat, Seq: s.seqs[own], Tick: max(s.sent, s.inputTick()), Type: commandType, Payload: payload}
	s.seqs[own]++
	s.unsent = append(s.unsent, c)
	return c, nil
}

// asReceived returns the payload as the room will read it. What the room would
// dismiss a player for is an error here.
func asReceived(c wire.Command) (value.Value, error) {
	if !c.Payload.Finite() {
		return value.Value{}, errors.New("its payload holds a NaN or an infinity")
	}
	if size := c.Size(); size > wire.MaxCommand {
		return value.Value{}, fmt.Errorf("it takes %d bytes, and the limit is %d", size, wire.MaxCommand)
	}
	var (
		encoder wire.Encoder
		decoder wire.Decoder
	)
	messages, err := decoder.Decode(encoder.Append(nil, wire.Input{Commands: []wire.Command{c}}))
	if err != nil {
		return value.Value{}, err
	}
	return messages[0].(wire.Input).Commands[0].Payload, nil
}

// inputTick is the tick for which a command is given now.
func (s *Session) inputTick() int64 { return min(s.line.present()+int64(s.terms.Delay), s.end()-1) }

// sendInput covers the ticks up to inputTick, with as many commands as one takes.
func (s *Session) sendInput() {
	if tick := s.inputTick(); !s.opts.Spectator && tick >= s.sent {
		s.sendInputFor(tick)
	}
}

// SendNow sends one more tick's input without waiting for that tick to fall due. It is for
// the last commands before a connection is closed, such as those that let go of held keys.
func (s *Session) SendNow() {
	if s.Playing() && !s.opts.Spectator && s.sent < s.end() {
		s.sendInputFor(max(s.sent, s.inputTick()))
		s.out.Flush()
	}
}

func (s *Session) sendInputFor(tick int64) {
	if s.opts.OnInput != nil {
		s.opts.OnInput(tick)
	}
	var budget wire.InputBudget
	input, waiting := wire.Input{Tick: tick}, s.unsent[:0]
	for _, c := range s.unsent {
		next := wire.Command{Seat: slices.Index(s.seats, c.Source), Seq: c.Seq, Type: c.Type, Payload: c.Payload}
		if !budget.Take(next) {
			waiting = append(waiting, c)
			continue
		}
		c.Tick = tick
		input.Commands, s.line.own = append(input.Commands, next), append(s.line.own, c)
	}
	s.unsent, s.sent = waiting, tick+1
	s.out.Add(input)
}
