package scripting

import (
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

const (
	// dataPerMemory is how many times Limits.Memory the scripts' components and states may count for.
	dataPerMemory = 4
	// memoryPerCountStep sets how often they are counted: at the default limit, once in 2²⁴ steps.
	// A step writes about 32 bytes at most.
	memoryPerCountStep = 16
)

// checkData is called when a handler of s has ended. A count of bytes on each write would slow
// every write, so the world is walked instead, seldom enough for that to cost next to nothing.
func (h *host) checkData(s *script) error {
	if !h.CountIsDue(&h.dataCounts, int64(h.Limits.Memory/memoryPerCountStep), 0) {
		return nil
	}
	limit := dataPerMemory * int64(h.Limits.Memory)
	if bytes, largest := h.countData(limit); bytes > limit {
		return &engine.Failure{Script: s.ID, Cause: engine.DataError(limit, largest)}
	}
	return nil
}

// countData counts every molen.state, and the components that are kept as JSON. Those that
// have a Go type are left to the limit on entities. It stops once it has passed limit.
func (h *host) countData(limit int64) (total int64, largest string) {
	var most int64
	add := func(bytes int64, kind, name string) {
		if total += bytes; bytes > most {
			most, largest = bytes, kind+" "+value.String(name).Brief()
		}
	}
	for _, s := range h.scripts {
		add(engine.DataBytes(s.state.data), "the state of script", s.ID)
	}
	ids := h.tools.AppendIDs(nil)
	for _, name := range h.tools.Components() {
		if h.Meter.Component(name).Converted {
			continue
		}
		column, bytes := h.tools.Column(name), int64(0)
		for i := 0; i < len(ids) && total+bytes <= limit; i++ {
			if slot, _ := column.Locate(ids[i]); slot >= 0 {
				bytes += engine.DataBytes(column.JSON(slot, value.Value{}))
			}
		}
		add(bytes, "the component", name)
	}
	return total, largest
}
