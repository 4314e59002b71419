package lockstep

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// roomMinHistory is how many ticks a peer may be behind whatever their size, so
// that one player's large commands cannot push the others out.
const roomMinHistory = 128

type roomTick struct {
	commands []wire.Command
	verdict  kernel.Opt[uint64] // the right checksum, if it is known
	vote     kernel.Opt[uint64] // the latest that a voter gave
	split    bool               // voters gave different ones
	bytes    int
}

// roomHistory holds the latest sealed ticks.
type roomHistory struct {
	base  int64 // the tick of ticks[0]
	ticks []roomTick
	bytes int
}

// open returns the first tick that is not sealed.
func (h *roomHistory) open() int64 { return h.base + int64(len(h.ticks)) }

func (h *roomHistory) at(tick int64) *roomTick { return &h.ticks[tick-h.base] }

func (h *roomHistory) verdict(tick int64) (uint64, bool) {
	if tick < h.base || tick >= h.open() {
		return 0, false
	}
	return h.at(tick).verdict.Get()
}

func (h *roomHistory) add(t roomTick) {
	h.ticks = append(h.ticks, t)
	h.bytes += t.bytes
}

func (h *roomHistory) dropBefore(tick int64) {
	for ; h.base < tick; h.base++ {
		h.bytes -= h.ticks[0].bytes
		h.ticks[0] = roomTick{}
		h.ticks = h.ticks[1:]
	}
}

// horizon returns the first tick that the limits let the room keep.
func (r *Room) horizon() int64 {
	h := &r.history
	if !r.game.Restorable && r.hasAllTicks() && h.bytes <= r.options.HistoryBytes {
		return h.base
	}
	tick, bytes := h.base, h.bytes
	for ; ; tick++ {
		// A peer shows how far it is only once in CheckEvery ticks.
		kept := h.open() - tick - r.checkEvery()
		if kept <= int64(r.options.HistoryTicks) && (bytes <= r.options.HistoryBytes || kept <= roomMinHistory) {
			return tick
		}
		bytes -= h.at(tick).bytes
	}
}

// forget drops old ticks, once it has dismissed those who still need them.
func (r *Room) forget() {
	horizon, dismissed := r.horizon(), false
	for _, m := range r.members {
		needs := m.reported() + r.checkEvery() - 1
		if m.need != nil {
			needs = m.need.tick
		}
		if m.admitted() && max(needs, m.replaysUntil) < horizon {
			m.dismiss(fmt.Sprintf("this peer fell too far behind: it is at tick %d, and the match at tick %d", m.reported(), r.history.open()))
			dismissed = true
		}
	}
	// After a dismissal the pass runs again, and first judges the ticks it held up.
	if !dismissed {
		r.recordUntil(horizon)
		for tick := r.history.base; tick < horizon; tick++ {
			r.archive.add(tick, r.history.at(tick), int64(r.options.HistoryBytes))
		}
		r.history.dropBefore(horizon)
	}
}

// An archive may take HistoryBytes/archiveRatio, and stand for frames that would
// take HistoryBytes*archiveRatio in the history, as they will in a peer's memory.
const archiveRatio = 4

// A roomArchive holds the frames that have left the history, from the first, as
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
