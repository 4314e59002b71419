package sandbox

import (
	"runtime"
	"runtime/metrics"
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// A memoryWatch holds the scripts to Limits.Memory.
//
// goja does not say what it allocates, so the only way to count what scripts hold is to walk
// all of it. That is done only when it could be too much: when the process has allocated, since
// the last count, what the scripts then had left. The count is the same on every machine. The
// moment is not, so a script that passes the limit faults a little sooner or later.
type memoryWatch struct {
	samples   [2]metrics.Sample
	period    uint64 // of the budget, at the last look
	held      int64  // at the last count
	countedAt uint64 // the bytes that the process had allocated by then

	heapAtTick uint64 // the size of the process's heap when the tick began
	collectAt  uint64 // the size from which it is worth finding out how much of it is garbage
}

// minHiddenGrowth is the least by which the heap must grow within a tick for a script to be
// blamed without a count.
const minHiddenGrowth = 256 << 20

func (m *memoryWatch) read() (allocated, heapSize uint64) {
	m.samples[0].Name, m.samples[1].Name = "/gc/heap/allocs:bytes", "/memory/classes/heap/objects:bytes"
	metrics.Read(m.samples[:])
	return m.samples[0].Value.Uint64(), m.samples[1].Value.Uint64()
}

// checkMemory is called before a tick's first handler, and whenever the budget polls.
func (r *realm) checkMemory() error {
	m, limit := &r.memory, int64(r.Limits.Memory)
	allocated, heapSize := m.read()
	hiddenGrowth := uint64(max(2*limit, minHiddenGrowth))
	if m.period != r.Meter.Period || m.collectAt == 0 {
		m.period, m.heapAtTick, m.collectAt = r.Meter.Period, heapSize, heapSize+2*hiddenGrowth
	}
	if m.held > limit || heapSize > uint64(limit) && allocated-m.countedAt > uint64(max(limit-m.held, limit/4)) {
		m.held = r.countMemory()
		m.countedAt, heapSize = m.read()
		if m.held > limit {
			return r.MemoryError()
		}
	}
	// No walk sees what a built-in is still building, such as the result of map.
	if heapSize > m.collectAt && r.nesting > 0 {
		runtime.GC()
		_, heapSize = m.read()
		if heapSize > m.heapAtTick+hiddenGrowth {
			return r.MemoryError()
		}
	}
	return nil
}

func (r *realm) countMemory() int64 {
	var roots []goja.Value
	r.eachScope(func(s *scope, handlers []goja.Value) {
		roots = slices.Concat(roots, handlers, s.documents, []goja.Value{s.global})
		for _, top := range s.tops {
			roots = append(roots, top)
		}
	})
	var inViews int64
	wholes := map[*view]bool{}
	walker := r.raw.NewWalker(func(o *goja.Object) bool { return !r.builtins[o] }, func(pointer any) bool {
		var v *view
		switch held := pointer.(type) {
		case *objectView:
			v = &held.view
		case *arrayView:
			v = &held.view
		case *query:
			inViews += int64(held.Count()) * engine.BytesPerValue
		}
		for ; v != nil && !wholes[v]; v = v.parent {
			if wholes[v] = true; v.parent == nil {
				inViews += dataSize(v.of)
			}
		}
		return false
	})
	walked := walker.Count(r.vm, roots)
	return walked + inViews
}

func dataSize(data value.Value) int64 {
	if data.Kind() < value.KindArray {
		return engine.BytesPerValue + int64(len(data.Text()))
	}
	size := int64(engine.BytesPerObject)
	for i := range data.Len() {
		size += dataSize(data.At(i))
	}
	return size
}
