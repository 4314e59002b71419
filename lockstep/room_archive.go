package lockstep

import "github.com/molen-sim/molen/lockstep/internal/wire"

// An archive may take HistoryBytes/archiveRatio, and stand for frames that would
// take HistoryBytes*archiveRatio in the history, as they will in a peer's memory.
const archiveRatio = 4

// A roomArchive holds the frames that have left the history, from tick 0, as
// packets: a few bytes a tick. It lets players back in when no peer has a state to
// give, as after all have crashed. Once it outgrows its limits it is given up.
type roomArchive struct {
	out              wire.Outbox
	packets          [][]byte
	packed, unpacked int64 // bytes
	givenUp          bool
}

func (a *roomArchive) add(tick int64, sealed *roomTick, historyBytes int64) {
	if a.givenUp {
		return
	}
	if a.out.Send == nil {
		a.out.Send = func(packet []byte) {
			a.packets, a.packed = append(a.packets, packet), a.packed+int64(len(packet))
		}
	}
	a.out.Add(wire.Frame{Tick: tick, Commands: sealed.commands})
	a.unpacked += int64(sealed.bytes)
	if a.packed > historyBytes/archiveRatio || a.unpacked > historyBytes*archiveRatio {
		*a = roomArchive{givenUp: true}
	}
}

// replay sends the frames from a tick on.
func (a *roomArchive) replay(from int64, send func(wire.Message)) {
	a.out.Flush()
	var decoder wire.Decoder
	for _, packet := range a.packets {
		messages, _ := decoder.Decode(packet) // the room encoded it
		for _, m := range messages {
			if frame, ok := m.(wire.Frame); ok && frame.Tick >= from {
				send(frame)
			}
		}
	}
}
