// Package profile measures time and allocations by system, script and handler, for sim run --profile.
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
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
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

// An account holds what a part has spent itself, without the parts inside it.
type account struct {
	cost
	part
	calls int64
}

// A part is a scope, or one handler in a script's scope.
type part struct {
	scope   kernel.Scope
	handler tooldata.Registration // zero for the scope itself
}

// A Profile charges every moment of a step to the innermost scope.
type Profile struct {
	clock       func() time.Duration
	allocations func() (objects, bytes uint64)

	accounts []*account // in the order they first ran
	byPart   map[part]*account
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
		byPart: map[part]*account{},
	}
}

// Watch charges the steps of a world from now on.
func (p *Profile) Watch(w *kernel.World) error {
	w.Observe(kernel.Observer{
		Enter: func(scope kernel.Scope) { p.enter(part{scope: scope}) },
		Leave: func(kernel.Scope) { p.leave() },
	})
	if scripts, ok := kernel.Lookup[tooling.Scripts](w); ok {
		scripts.WatchHandlers(func(handler tooldata.Registration) {
			p.enter(part{kernel.Scope{Kind: kernel.ScopeScript, Name: handler.Script}, handler})
		}, p.leave)
	}
	return nil
}

func (p *Profile) enter(entered part) {
	p.charge()
	a, grew := p.byPart[entered], len(p.open) == cap(p.open)
	if a == nil {
		a, grew = &account{part: entered}, true
		p.byPart[entered], p.accounts = a, append(p.accounts, a)
	}
	a.calls++
	if p.open = append(p.open, a); grew {
		p.last.objects, p.last.bytes = p.allocations()
	}
	p.last.time = p.clock()
}

func (p *Profile) leave() {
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
	steps := p.byPart[part{scope: kernel.Scope{Kind: kernel.ScopeStep}}]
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
	scopes, handlers := p.rows()
	for _, a := range scopes {
		line(a.cost, a.calls, scopeLabel(a.scope))
		for _, h := range handlers[a.scope] {
			line(h.cost, h.calls, "  "+handlerLabel(h.handler))
		}
	}
	line(total, steps.calls, "total")
	_, _ = io.WriteString(out, b.String())
}

// rows returns the scopes, with the cost of a script's handlers added to its own, and those
// handlers. Each list has the slowest first.
func (p *Profile) rows() (scopes []account, handlers map[kernel.Scope][]account) {
	handlers = map[kernel.Scope][]account{}
	for _, a := range p.accounts {
		if a.handler == (tooldata.Registration{}) {
			scopes = append(scopes, *a)
		} else {
			handlers[a.scope] = append(handlers[a.scope], *a)
		}
	}
	slowestFirst := func(a, b account) int { return cmp.Compare(b.time, a.time) }
	for i := range scopes {
		own := handlers[scopes[i].scope]
		slices.SortStableFunc(own, slowestFirst)
		for _, h := range own {
			scopes[i].add(cost{}, h.cost)
		}
	}
	slices.SortStableFunc(scopes, slowestFirst)
	return scopes, handlers
}

func handlerLabel(h tooldata.Registration) string {
	label := fmt.Sprintf("on %q", h.Event)
	if h.Command != "" {
		label = fmt.Sprintf("onCommand %q", h.Command)
	}
	if h.At != "" {
		label += ", at " + h.At
	}
	return document.Escape(label)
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
