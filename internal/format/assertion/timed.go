package assertion

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/kernel"
)

// A follower judges one timed assertion as a run goes.
type follower struct {
	assertion
	probe   *Probe // nil for events
	matched bool   // the selector has picked an entity in some tick of the range
	events  int64  // how many were in the range
	last    string // what the last tick of an "eventually" had

	// Once no later tick can change the verdict.
	settled kernel.Opt[int64]
	passed  bool
	message string
}

func (f *follower) settle(tick int64, passed bool, message string) {
	f.settled, f.passed, f.message = kernel.Some(tick), passed, message
}

func (f *follower) hear(tick int64) {
	if f.settled.Present() || !f.covers(tick) {
		return
	}
	f.events++
	switch want, _ := f.want.Int(); {
	case f.op != "count":
		f.settle(tick, f.op == "occurred", fmt.Sprintf("first occurred at tick %d", tick))
	case f.events > want:
		f.settle(tick, false, fmt.Sprintf("count %d != %s at tick %d", f.events, asString(f.want), tick))
	}
}

// look judges the state that w is in.
func (f *follower) look(w *kernel.World) {
	tick := w.Tick()
	if f.isEvent || f.settled.Present() || !f.covers(tick) {
		return
	}
	if f.selector.joined && !f.matched { // a name with dots may only now have come to be
		s := f.selector.resolve(func(t test) bool { return len(NewProbe(w, Selector{tests: []test{t}}).Matches()) > 0 })
		if len(s.path) < len(f.probe.path) {
			f.probe = NewProbe(w, s)
		}
	}
	ids := f.probe.Matches()
	f.matched = f.matched || len(ids) > 0
	holds, witness := f.judge(ids)
	switch {
	case f.when == always && holds:
	case f.when == always:
		f.settle(tick, false, fmt.Sprintf("first fails at tick %d: %s", tick, f.describe(ids, witness)))
	case f.when == eventually && holds:
		f.settle(tick, true, fmt.Sprintf("first holds at tick %d: %s", tick, f.describe(ids, witness)))
	case f.when == eventually:
		f.last = fmt.Sprintf("at tick %d, %s", tick, f.describe(ids, witness))
	default:
		f.settle(tick, holds, fmt.Sprintf("at tick %d, %s", tick, f.describe(ids, witness)))
	}
}

// mayBeEmpty reports whether the assertion is about each of a group, which is true of a
// group that is empty for a while. An entity that is named has to be there.
func (f *follower) mayBeEmpty() bool {
	_, named := f.selector.id()
	return f.when == always && f.op != "count" && !f.needsOne() && (!named || strings.HasPrefix(f.op, "all_"))
}

func (f *follower) needsOne() bool { return f.op == "exists" || strings.HasPrefix(f.op, "any_") }

// judge also returns the index of the match that decides, or else 0.
func (f *follower) judge(ids []kernel.ID) (holds bool, witness int) {
	if f.op == "count" {
		want, ok := f.want.Int()
		return ok && want == int64(len(ids)), 0
	}
	if len(ids) == 0 {
		return f.mayBeEmpty(), 0
	}
	a, needsOne := f.assertion, f.needsOne()
	a.selector = f.probe.Selector
	for i, id := range ids {
		if a.holds(f.probe.Read(id)) == needsOne {
			return needsOne, i
		}
	}
	return !needsOne, 0
}

func (f *follower) describe(ids []kernel.ID, witness int) string {
	if len(ids) == 0 && f.op != "count" {
		return "no entities matched the selector"
	}
	if f.op == "count" {
		_, text := f.judgeCount(int64(len(ids)))
		if len(ids) > 0 {
			text += ", the newest being #" + f.probe.world.Name(ids[len(ids)-1])
		}
		return text
	}
	name, got := "#"+f.probe.world.Name(ids[witness]), f.probe.Read(ids[witness])
	switch {
	case len(f.probe.path) == 0:
		return name + " matches"
	case !got.Defined():
		return name + " has no " + f.probe.pathText
	case !f.want.Defined():
		return fmt.Sprintf("%s %s is %s", name, f.probe.pathText, unsigned(got).Brief())
	}
	return fmt.Sprintf("%s %s is %s (%s %s)", name, f.probe.pathText, unsigned(got).Brief(), f.op, unsigned(f.want).Brief())
}

// result is the verdict on a run from tick first to tick last.
func (f *follower) result(first, last int64) Result {
	r := Result{Op: f.op, When: f.label(), Target: f.target}
	if f.isEvent {
		last-- // the step of the last tick has not run
	}
	ticks := fmt.Sprintf("ticks %d to %d", f.from, f.to.Or(last))
	switch gap := f.gap(first, last); {
	case f.settled.Present():
		r.Passed, r.Message, r.Tick = f.passed, f.message, f.settled
	case gap != "":
		r.Unjudged, r.Message = true, gap
	case f.isEvent && f.op == "count":
		r.Passed, r.Message = f.judgeCount(f.events)
		r.Message += " in " + ticks
	case f.isEvent:
		r.Passed, r.Message = f.op == "never", "did not occur in "+ticks
	case f.when == eventually:
		r.Message = fmt.Sprintf("holds in none of %s; %s", ticks, f.last)
	case f.mayBeEmpty() && !f.matched:
		r.Unjudged, r.Message = true, fmt.Sprintf("no entities matched the selector in %s, so nothing was checked", ticks)
	default:
		r.Passed, r.Message = true, "holds in "+ticks
	}
	return r
}
