package lockstep

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// roomMinHistory is how many ticks a peer may be behind whatever they weigh, so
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
	if !r.game.Restorable && h.base == 0 && h.bytes <= r.options.HistoryBytes {
		return 0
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
