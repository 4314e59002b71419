package lockstep

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"

	"github.com/klauspost/compress/zstd"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/text/inflation"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// maxStateBytes bounds a state between peers, both as sent and once inflated.
const maxStateBytes = 256 << 20

func thisPeer(state *keyframe.Keyframe) matchfile.Peer {
	return matchfile.Peer{Engine: version.Engine, Platform: runtime.GOOS + "/" + runtime.GOARCH, State: state}
}

// leftFrame starts the skippable Zstandard frame, of two bytes, that may end a state.
const leftFrame = "\x50\x2a\x4d\x18\x02\x00\x00\x00"

func deflate(text []byte) []byte {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil
	}
	//dmath:allow only its padding, which is off, is random
	data := encoder.EncodeAll(text, nil)
	return inflation.Pad(data, inflation.LeastStored(len(text))-len(data))
}

func inflate(data []byte, maxBytes uint64) ([]byte, error) {
	maxBytes = min(maxBytes, uint64(inflation.Most(int64(len(data)))))
	//dmath:allow only its streaming mode, which is not used, starts goroutines
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxBytes))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(data, nil)
}

// encodeState returns a state as it travels: one Zstandard frame that holds a line
// for the engine, a line for the platform, and the keyframe's file. If players have
// left, a skippable frame with their seats follows.
func encodeState(k *keyframe.Keyframe, left seatSet) []byte {
	peer := thisPeer(k)
	data := deflate(append([]byte(peer.Engine+"\n"+peer.Platform+"\n"), k.Bytes()...))
	if left != 0 {
		data = binary.LittleEndian.AppendUint16(append(data, leftFrame...), uint16(left))
	}
	return data
}

// decodeState gives no state for what it cannot read.
func decodeState(data []byte) (peer matchfile.Peer, left seatSet) {
	text, err := inflate(data, maxStateBytes)
	if parts := bytes.SplitN(text, []byte("\n"), 3); err == nil && len(parts) == 3 {
		const longest = 100
		peer.Engine, peer.Platform = string(parts[0][:min(len(parts[0]), longest)]), string(parts[1][:min(len(parts[1]), longest)])
		peer.State, _ = keyframe.Parse(parts[2])
	}
	if at := len(data) - 2; at > 0 && bytes.HasSuffix(data[:at], []byte(leftFrame)) {
		left = seatSet(binary.LittleEndian.Uint16(data[at:]))
	}
	return peer, left
}

// giveState answers the room's request for the state at a tick, or for the save.
func (s *Session) giveState(tick int64) {
	if !s.welcomed && s.save != nil {
		s.out.AddState(wire.State{Purpose: wire.Start, Tick: tick, Data: deflate(s.save.keyframe.Bytes())})
		return
	}
	answer := wire.State{Purpose: wire.Answer, Tick: tick} // if it stays empty, the room asks another peer
	if s.terms.checks(tick) {
		state, err := s.line.stateAt(tick)
		if err == nil {
			answer.Data = encodeState(state, s.line.leftAt(tick))
		} else if errors.Is(err, errUnrepeatable) && s.opts.OnReport != nil {
			s.opts.OnReport(Report{Kind: Unrepeatable, Tick: tick - 1})
		}
	}
	s.out.AddState(answer)
}

// takeState takes a piece of another peer's state, and with the last one joins,
// heals or reports a dispute.
func (s *Session) takeState(m wire.State) error {
	switch {
	case s.opts.CommandsOnly && m.Purpose == wire.Join:
		return fmt.Errorf("it is too late to follow the match on its commands alone: the room offers only a peer's state of tick %d", m.Tick)
	case s.opts.CommandsOnly && m.Purpose == wire.Heal:
		return fmt.Errorf("by tick %d the other peers had agreed on a state that the match's commands do not give", m.Tick)
	}
	s.statePieces = append(s.statePieces, m.Data...)
	if len(s.statePieces) > maxStateBytes {
		return fmt.Errorf("%w: it sent a state of over %d bytes", errProtocol, maxStateBytes)
	}
	if m.More {
		return nil
	}
	other, left := decodeState(s.statePieces)
	s.statePieces, other.Name, other.Checksum = nil, m.From, m.Sum
	if m.Purpose == wire.Join && !s.welcomed {
		s.line.dropPredictions()
		if err := s.line.adopt(other.State, m.Tick, m.Sum, left); err != nil {
			return fmt.Errorf("joining with the state at tick %d: %w", m.Tick, err)
		}
		s.noteJoinedState(other.State, left)
		return nil
	}
	if m.Tick <= s.line.first || m.Tick > s.line.confirmed {
		return fmt.Errorf("%w: it sent a state for tick %d", errProtocol, m.Tick)
	}
	if err := s.reportDesync(m.Tick, other, m.Purpose == wire.Dispute); err != nil || m.Purpose == wire.Dispute {
		return err
	}
	s.stats.Heals++
	s.epoch, s.checked = m.Epoch, m.Tick
	if err := s.line.heal(other.State, m.Tick, m.Sum); err != nil {
		return fmt.Errorf("healing with the state at tick %d: %w", m.Tick, err)
	}
	return nil
}
