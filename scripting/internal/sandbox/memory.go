package sandbox

import (
	"runtime"
	"runtime/metrics"
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A memoryWatch holds the scripts to Limits.Memory.
//
// goja does not say what it allocates, so the only way to count what scripts hold is to walk
// all of it. That is done at places which are the same on every machine. A count is left out if
// the process has allocated too little for it to find too much, which changes no result.
//
// A few operations take much memory for one step. So that a loop of those cannot kill the
// process between two counts, it is also stopped once it holds several times the limit. Only
// that moment depends on the machine.
type memoryWatch struct {
	samples  [2]metrics.Sample
	schedule engine.CountSchedule
	lastCount

	period     uint64 // of the budget, at the last look
	heapAtTick uint64 // the size of the process's heap when the tick began
	collectAt  uint64 // the size from which it is worth finding out how much of it is garbage
}

type lastCount struct {
	held      uint64
	countedAt uint64 // the bytes that the process had allocated by then
}

const (
	// bytesPerStep is about the most that a step allocates: a small object.
	bytesPerStep = 512
	// ticksPerCount is about how often scripts that take few steps are counted.
	ticksPerCount = 32
	// countPerByte bounds what an allocated byte counts for. It is highest on a 32-bit machine.
	countPerByte = 3
	// The last resort is at this many times the limit, and no lower than minLastResort.
	lastResortFactor, minLastResort = 3, 256 << 20
)

func (m *memoryWatch) read() (allocated, heapSize uint64) {
	m.samples[0].Name, m.samples[1].Name = "/gc/heap/allocs:bytes", "/memory/classes/heap/objects:bytes"
	metrics.Read(m.samples[:])
	return m.samples[0].Value.Uint64(), m.samples[1].Value.Uint64()
}

// checkMemory is called when a handler has ended, and whenever the budget polls.
func (r *realm) checkMemory() error {
	m, limit := &r.memory, uint64(r.Limits.Memory)
	every := int64(limit / bytesPerStep)
	if !r.CountIsDue(&m.schedule, every, every/ticksPerCount) {
		return nil
	}
	allocated, heapSize := m.read()
	if min(countPerByte*heapSize, m.held+countPerByte*(allocated-m.countedAt)) > limit && r.recount() > limit {
		return r.MemoryError()
	}
	return nil
}

// checkLastResort is called before a tick's first handler, and whenever the budget polls.
func (r *realm) checkLastResort() error {
	m, most := &r.memory, max(lastResortFactor*uint64(r.Limits.Memory), minLastResort)
	allocated, heapSize := m.read()
	if m.period != r.Meter.Period || m.collectAt == 0 {
		m.period, m.heapAtTick, m.collectAt = r.Meter.Period, heapSize, heapSize+most+most/2
	}
	if heapSize > most && allocated-m.countedAt > most/lastResortFactor && r.recount() > most {
		return r.MemoryError()
	}
	// No walk sees what a built-in is still building, such as the result of map.
	if heapSize > m.collectAt && r.nesting > 0 {
		runtime.GC()
		_, heapSize = m.read()
		if heapSize > m.heapAtTick+most {
			return r.MemoryError()
		}
	}
	return nil
}

func (r *realm) pollMemory() error {
	if err := r.checkMemory(); err != nil {
		return err
	}
	return r.checkLastResort()
}

func (r *realm) recount() uint64 {
	m := &r.memory
	m.held = uint64(r.countMemory())
	m.countedAt, _ = m.read()
	return m.held
}

// roots returns what leads to the variables and the handlers of all scripts.
func (r *realm) roots() (roots []goja.Value) {
	r.eachScope(func(s *scope, handlers []goja.Value) {
		roots = append(roots, slices.Concat(handlers, s.documents, []goja.Value{s.global})...)
		for _, top := range s.tops {
			roots = append(roots, top)
		}
	})
	return roots
}

func (r *realm) countMemory() int64 {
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
				inViews += engine.DataBytes(v.of)
			}
		}
		return false
	})
	walked := walker.Count(r.vm, r.roots())
	return walked + inViews
}
