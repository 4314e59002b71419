// Package assertion judges a run against an assertions document.
//
// [Parse] the document once. For each run call [Set.Watch], and after the last
// tick the function that it returns, and [Format]. An assertion with a timing is
// judged tick by tick, and a [Monitor] tells as soon as one has broken.
//
// "Never" and "count 0" hold for any misspelt name, so such a pass is checked:
// [Names] looks for the name in the run, in what plugins declare, and in the
// game's [Sources].
package assertion

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const defaultTolerance = 1e-6

// A Set is a parsed assertions document. Runs may share it.
type Set struct{ assertions []assertion }

type assertion struct {
	op, target string
	isEvent    bool
	selector   Selector
	want       value.Value
	tolerance  float64
	timing
}

// Parse reads an assertions document. An error is a *document.Report.
func Parse(doc value.Value) (*Set, error) {
	if err := document.Check("assert", doc); err != nil {
		return nil, err
	}
	var set Set
	var issues []*value.Error
	for i, entry := range doc.Get("assertions").Elements() {
		a := assertion{op: entry.Get("op").Text(), want: entry.Get("value"), tolerance: defaultTolerance}
		if tol := entry.Get("tol"); tol.Defined() {
			a.tolerance = tol.Float()
		}
		timing, key, err := readTiming(entry)
		if err != nil {
			issues = append(issues, document.IssueAt(err, "assertions", strconv.Itoa(i), key))
		}
		a.timing = timing
		if event := entry.Get("event"); event.Defined() {
			a.target, a.isEvent = event.Text(), true
		} else {
			a.target = entry.Get("select").Text()
			if a.selector, err = ParseSelector(a.target); err != nil {
				issues = append(issues, document.IssueAt(err, "assertions", strconv.Itoa(i), "select"))
			}
		}
		set.assertions = append(set.assertions, a)
	}
	if err := document.NewReport("assert", doc, issues); err != nil {
		return nil, err
	}
	return &set, nil
}

// A Tally remembers of one run's events only what a Set asks about.
type Tally struct{ byType map[string]*occurrences }

type occurrences struct {
	count  int64
	atTick map[int64]bool // has a key for each tick that is asked about
}

// NewTally returns the tally for a run in which nothing has happened yet.
func (s *Set) NewTally() *Tally {
	t := &Tally{byType: map[string]*occurrences{}}
	for _, a := range s.assertions {
		if !a.isEvent {
			continue
		}
		if t.byType[a.target] == nil {
			t.byType[a.target] = &occurrences{atTick: map[int64]bool{}}
		}
		if tick, ok := a.want.Int(); ok && a.op == "at_tick" {
			t.byType[a.target].atTick[tick] = false
		}
	}
	return t
}

// Hear counts one event.
func (t *Tally) Hear(tick int64, eventType string) {
	if o := t.byType[eventType]; o != nil {
		o.count++
		if _, asked := o.atTick[tick]; asked {
			o.atTick[tick] = true
		}
	}
}

// A Result is the verdict on one assertion.
type Result struct {
	Passed  bool
	Op      string
	Target  string // the selector or event type, as written
	Message string

	When string            // as in "always from 10"; "" for the end of the run
	Tick kernel.Opt[int64] // the one that decided a timed assertion, if one did
	// Unjudged marks a failure for want of evidence: the run lacks some of the ticks,
	// or nothing was ever selected.
	Unjudged bool
}

// Evaluate returns a result for each assertion, in order. The tally must come
// from this set. Unlike [Set.Watch], it takes every name on trust, and
// leaves timed assertions unjudged.
func (s *Set) Evaluate(entities []Entity, tally *Tally) []Result {
	results := make([]Result, len(s.assertions))
	named := map[string][]Entity{} // so that an assertion for each entity does not search them all
	for _, a := range s.assertions {
		if id, ok := a.selector.id(); ok {
			named[id] = nil
		}
	}
	for i, e := range entities {
		if _, asked := named[e.ID]; asked {
			named[e.ID] = entities[i : i+1]
		}
	}
	for i, a := range s.assertions {
		r := Result{Op: a.op, Target: a.target}
		if a.timed {
			r.Unjudged = true
		} else if a.isEvent {
			r.Passed, r.Message = a.judgeEvents(tally.byType[a.target])
		} else if id, ok := a.selector.id(); ok {
			r.Passed, r.Message = a.judgeState(named[id])
		} else {
			r.Passed, r.Message = a.judgeState(entities)
		}
		results[i] = r
	}
	return results
}

func (a assertion) judgeEvents(o *occurrences) (passed bool, message string) {
	switch {
	case a.op == "count":
		return a.judgeCount(o.count)
	case a.op == "at_tick":
		if tick, ok := a.want.Int(); ok && o.atTick[tick] {
			return true, "occurred at tick " + asString(a.want)
		}
		return false, "not at tick " + asString(a.want)
	case a.op == "never" && o.count == 0:
		return true, "never occurred"
	default:
		return a.op == "occurred" && o.count > 0, fmt.Sprintf("occurred %d time(s)", o.count)
	}
}

func (a assertion) judgeCount(n int64) (passed bool, message string) {
	if want, ok := a.want.Int(); ok && want == n {
		return true, fmt.Sprintf("count %d == %s", n, asString(a.want))
	}
	return false, fmt.Sprintf("count %d != %s", n, asString(a.want))
}

func (a assertion) judgeState(entities []Entity) (passed bool, message string) {
	var matches, holding int64
	var last value.Value
	for _, e := range entities {
		if a.selector.Matches(e) {
			matches++
			if last = a.selector.Value(e); a.holds(last) {
				holding++
			}
		}
	}
	switch {
	case a.op == "count":
		return a.judgeCount(matches)
	case a.op == "exists" && holding > 0:
		return true, fmt.Sprintf("matched %d", holding)
	case a.op == "exists":
		return false, "no matches"
	case matches == 0:
		return false, "no entities matched the selector"
	}
	over := fmt.Sprintf("%d values", matches)
	if matches == 1 {
		over = unsigned(last).String()
	}
	message = fmt.Sprintf("%s %s over %s: ", a.op, asString(a.want), over)
	if holding == matches || holding > 0 && strings.HasPrefix(a.op, "any_") {
		return true, message + "pass"
	}
	return false, message + "fail"
}

// holds applies the operator to the value of one match.
func (a assertion) holds(got value.Value) bool {
	absent := !got.Defined() || got.Kind() == value.KindNull
	op := strings.TrimPrefix(strings.TrimPrefix(a.op, "all_"), "any_")
	switch {
	case op == "exists":
		return !absent || len(a.selector.path) == 0
	case op == "eq" && !a.want.Defined():
		return absent
	case op == "eq":
		return got.Defined() && value.Equal(got, a.want)
	case got.Kind() != value.KindNumber || a.want.Kind() != value.KindNumber:
		return false
	}
	x, y := got.Float(), a.want.Float()
	return op == "approx" && math.Abs(x-y) <= a.tolerance ||
		op == "gt" && x > y || op == "gte" && x >= y ||
		op == "lt" && x < y || op == "lte" && x <= y
}
