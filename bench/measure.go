package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// A row is one figure, and the goal that it is held to.
type row struct {
	work     string
	measured float64
	unit     string // such as "× plain slices"
	goal     goal
	detail   string // absolute figures, for a sense of scale
}

// A goal is a bound on a figure. The zero goal is none.
type goal struct {
	sign  string
	bound float64
}

func atMost(bound float64) goal  { return goal{"≤", bound} }
func atLeast(bound float64) goal { return goal{"≥", bound} }

func (r row) String() string {
	bound, met := "", ""
	if r.goal.sign != "" {
		bound, met = fmt.Sprint(r.goal.sign, " ", r.goal.bound), "**no**"
		if r.goal.sign == "≤" && r.measured <= r.goal.bound || r.goal.sign == "≥" && r.measured >= r.goal.bound {
			met = "yes"
		}
	}
	return fmt.Sprintf("%s | %.3g%s | %s | %s | %s", r.work, r.measured, r.unit, bound, met, r.detail)
}

// race times some functions in turn, round after round, and returns for each the
// lower quartile of its times. A busy machine only ever adds time, and adds it to
// all alike; the quartile, unlike the minimum, does not depend on one lucky run.
func race(rounds int, candidates ...func()) []time.Duration {
	var turns []turn
	for _, run := range candidates {
		turns = append(turns, timed(1, run))
	}
	return takeTurns(rounds, turns...)
}

// A turn does some work, and says how long one unit of it took.
type turn func() time.Duration

// timed is a turn of several runs. A long turn includes its share of collecting garbage.
func timed(runs int, run func()) turn {
	return func() time.Duration {
		start := time.Now()
		for range runs {
			run()
		}
		return time.Since(start) / time.Duration(runs)
	}
}

// takeTurns is race for candidates that keep their own time, as a peer does.
func takeTurns(rounds int, turns ...turn) []time.Duration {
	times := make([][]time.Duration, len(turns))
	for range rounds {
		for i, turn := range turns {
			times[i] = append(times[i], turn())
		}
	}
	quartiles := make([]time.Duration, len(times))
	for i := range times {
		slices.Sort(times[i])
		quartiles[i] = times[i][rounds/4]
	}
	return quartiles
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func against(ours, theirs time.Duration) string { return brief(ours) + " against " + brief(theirs) }

// brief rounds a time to three digits.
func brief(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
