package kernel

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
)

// maxCoveredHandlers bounds the handlers that a runaway script can make a world list.
const maxCoveredHandlers = 1000

// coverage notes which handlers have run, for molen check. It is no part of the
// state, and a restore leaves it alone.
type coverage struct {
	plugin string // whose Setup is running
	ran    map[tooldata.Handler]*bool
}

// coverHandler lists a handler, and returns what it must call whenever it runs.
func (w *World) coverHandler(h tooldata.Handler) (markRun func()) {
	c := &w.coverage
	if c.ran == nil {
		c.ran = map[tooldata.Handler]*bool{}
	}
	ran := c.ran[h]
	if ran == nil {
		ran = new(bool)
		if len(c.ran) < maxCoveredHandlers {
			c.ran[h] = ran
		}
	}
	return func() { *ran = *ran || !w.Rehearsing() }
}

func (b tooling) CoverHandler(h tooldata.Handler) (markRun func()) { return b.w.coverHandler(h) }

func (b tooling) OnCommand(commandType string, handle func(*Tick, *Delivery) error) (stop func(), err error) {
	return b.w.addCommandHandler(commandType, handle)
}

func (b tooling) Handlers() (ran, idle []tooldata.Handler) {
	hasRun := b.w.coverage.ran
	all := slices.SortedFunc(maps.Keys(hasRun), func(a, b tooldata.Handler) int {
		return cmp.Or(strings.Compare(a.Script, b.Script), strings.Compare(a.Plugin, b.Plugin),
			strings.Compare(a.Event, b.Event), strings.Compare(a.Command, b.Command))
	})
	for _, h := range all {
		if *hasRun[h] {
			ran = append(ran, h)
		} else {
			idle = append(idle, h)
		}
	}
	return ran, idle
}
