package assertion

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// The values of "when".
const (
	always     = "always"
	eventually = "eventually"
)

// A timing says in which ticks an assertion is judged.
type timing struct {
	timed bool   // false for an assertion about the end of the run
	when  string // "" with "at", and optional for events
	from  int64
	to    kernel.Opt[int64] // included; absent for the end of the run
}

// readTiming also refuses keys that do not go together, and names the one at fault.
func readTiming(entry value.Value) (t timing, key string, err error) {
	t.when = entry.Get("when").Text()
	from, hasFrom := entry.Get("from").Int()
	to, hasTo := entry.Get("to").Int()
	at, hasAt := entry.Get("at").Int()
	t.timed, t.from = t.when != "" || hasFrom || hasTo || hasAt, from
	if hasAt {
		t.from, t.to = at, kernel.Some(at)
	} else if hasTo {
		t.to = kernel.Some(to)
	}
	refuse := func(key, message, hint string) (timing, string, error) {
		return t, key, &value.Error{Message: message, Hint: hint}
	}
	switch op, isEvent := entry.Get("op").Text(), entry.Get("event").Defined(); {
	case hasAt && (t.when != "" || hasFrom || hasTo):
		return refuse("at", `"at" names one tick, so it does not go with "when", "from" or "to"`, `for a range of ticks, write "from" and "to"`)
	case hasTo && to < from:
		return refuse("to", fmt.Sprintf("the range ends at tick %d, before it begins at tick %d", to, from), "")
	case !isEvent && t.when == "" && (hasFrom || hasTo):
		return refuse("when", `a range of ticks needs "when"`, `add "when": "always" or "when": "eventually"`)
	case t.timed && op == "at_tick":
		return refuse("op", "at_tick has its own tick", `write "op": "occurred", with "at" or a range`)
	case isEvent && (t.when == always && op != "never" || t.when == eventually && op != "occurred"):
		return refuse("when", fmt.Sprintf("%q does not go with %q for an event", t.when, op), `leave "when" out: "from" and "to" say in which ticks events count`)
	}
	return t, "", nil
}

func (t timing) covers(tick int64) bool { return t.from <= tick && tick <= t.to.Or(tick) }

// label is as in "always from 10 to 600", and "" for the end of the run.
func (t timing) label() string {
	to, bounded := t.to.Get()
	if t.when == "" && bounded && to == t.from {
		return fmt.Sprintf("at %d", to)
	}
	text := t.when
	if t.from > 0 || t.timed && t.when == "" {
		text = spaced(text, fmt.Sprintf("from %d", t.from))
	}
	if bounded {
		text = spaced(text, fmt.Sprintf("to %d", to))
	}
	return text
}

// gap says why a run from tick first to tick last does not cover the range, or returns "".
// The last is that of the final state, or for events that of the final step.
func (t timing) gap(first, last int64) string {
	switch needed := t.to.Or(t.from); {
	case first > t.from && t.to.Or(first) < first:
		return fmt.Sprintf("the run starts at tick %d, after tick %d", first, needed)
	case first > t.from:
		return fmt.Sprintf(`the run starts at tick %d, so earlier ticks were not judged; to leave them out, write "from": %d`, first, first)
	case last < needed:
		return fmt.Sprintf("the run stops at tick %d, and does not reach tick %d", last, needed)
	}
	return ""
}

func spaced(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + " " + b
}
