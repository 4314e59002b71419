// Package profile measures time and allocations by system and by script, for sim run --profile.
package profile

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
)

// A cost is time and allocations: a reading of the counters, or a sum of
// differences between readings.
type cost struct {
	time           time.Duration
	objects, bytes uint64
}

func (c *cost) add(from, to cost) {
	c.time += to.time - from.time
	c.objects += to.objects - from.objects
	c.bytes += to.bytes - from.bytes
}

// An account holds what a scope has spent itself, without the scopes inside it.
type account struct {
	cost
	scope kernel.Scope
	calls int64
}

// A Profile charges every moment of a step to the innermost scope.
type Profile struct {
	clock       func() time.Duration
	allocations func() (objects, bytes uint64)

	accounts []*account // in the order they first ran
	byScope  map[kernel.Scope]*account
	open     []*account
	last     cost
}

// New returns a profile that reads the real clock and heap.
func New() *Profile {
	began, stats := time.Now(), new(runtime.MemStats)
	return &Profile{
		clock: func() time.Duration { return time.Since(began) },
		// Package runtime/metrics is cheaper, but counts small objects a span at a time.
		allocations: func() (objects, bytes uint64) {
			runtime.ReadMemStats(stats)
			return stats.Mallocs, stats.TotalAlloc
		},
		byScope: map[kernel.Scope]*account{},
	}
}

// Watch charges the steps of a world from now on.
func (p *Profile) Watch(w *kernel.World) error {
	w.Observe(kernel.Observer{Enter: p.enter, Leave: p.leave})
	return nil
}

func (p *Profile) enter(scope kernel.Scope) {
	p.charge()
	a, grew := p.byScope[scope], len(p.open) == cap(p.open)
	if a == nil {
		a, grew = &account{scope: scope}, true
		p.byScope[scope], p.accounts = a, append(p.accounts, a)
	}
	a.calls++
	if p.open = append(p.open, a); grew {
		p.last.objects, p.last.bytes = p.allocations()
	}
	p.last.time = p.clock()
}

func (p *Profile) leave(kernel.Scope) {
	p.charge()
	p.open = p.open[:len(p.open)-1]
	p.last.time = p.clock()
}

// charge ends a stretch. Its callers read the clock again to begin the next, so
// that the time spent counting allocations is nobody's.
func (p *Profile) charge() {
	now := cost{time: p.clock()}
	now.objects, now.bytes = p.allocations()
	if len(p.open) > 0 {
		p.open[len(p.open)-1].add(p.last, now)
	}
	p.last = now
}

// Print writes the table, the slowest first, or nothing if no step has begun.
func (p *Profile) Print(out io.Writer) {
	steps := p.byScope[kernel.Scope{Kind: kernel.ScopeStep}]
	if steps == nil {
		return
	}
	var total cost
	for _, a := range p.accounts {
		total.add(cost{}, a.cost)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "profile, in means for each tick of %d:\n", steps.calls)
	fmt.Fprintf(&b, "%10s %6s %9s %10s %11s\n", "ms", "share", "calls", "allocs", "bytes")
	line := func(c cost, calls int64, name string) {
		ticks := float64(steps.calls)
		fmt.Fprintf(&b, "%10.4f %5.1f%% %9.1f %10.1f %11.0f  %s\n",
			1e3*c.time.Seconds()/ticks, 100*float64(c.time)/float64(max(total.time, 1)),
			float64(calls)/ticks, float64(c.objects)/ticks, float64(c.bytes)/ticks, name)
	}
	slices.SortStableFunc(p.accounts, func(a, b *account) int { return cmp.Compare(b.time, a.time) })
	for _, a := range p.accounts {
		line(a.cost, a.calls, scopeLabel(a.scope))
	}
	line(total, steps.calls, "total")
	_, _ = io.WriteString(out, b.String())
}

func scopeLabel(scope kernel.Scope) string {
	return [...]string{
		kernel.ScopeStep:     "kernel",
		kernel.ScopeCommands: "commands",
		kernel.ScopeSystem:   "system ",
		kernel.ScopeScript:   "script ",
		kernel.ScopeMessage:  "message ",
	}[scope.Kind] + document.Escape(scope.Name)
}
