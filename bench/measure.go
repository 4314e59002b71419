package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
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
// all alike; the quartile, unlike the minimum, is no luckiest tick.
func race(rounds int, contestants ...func()) []time.Duration {
	times := make([][]time.Duration, len(contestants))
	for range rounds {
		for i, run := range contestants {
			start := time.Now()
			run()
			times[i] = append(times[i], time.Since(start))
		}
	}
	quartiles := make([]time.Duration, len(times))
	for i := range times {
		slices.Sort(times[i])
		quartiles[i] = times[i][rounds/4]
	}
	return quartiles
}

// mean is for comparing with a stated time, which includes collecting garbage.
func mean(rounds int, run func()) time.Duration {
	start := time.Now()
	for range rounds {
		run()
	}
	return time.Since(start) / time.Duration(rounds)
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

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

func sha256Speed() float64 {
	bytes := make([]byte, 1<<16)
	return float64(len(bytes)) / race(400, func() { sha256.Sum256(bytes) })[0].Seconds()
}

// Molen JS cannot be run here. Its times are stated for a machine on which
// SHA-256, without SHA instructions, ran at this many bytes a second.
const statedSpeed = 268e6

var machineFactor = sync.OnceValue(func() float64 {
	self := exec.Command(must(os.Executable()), "-yardstick")
	self.Env = append(os.Environ(), "GODEBUG=cpu.sha=off,cpu.sha2=off")
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(self.Output()))), 64)) / statedSpeed
})

// molenJS carries one of its stated times over to this machine.
func molenJS(stated time.Duration) time.Duration {
	return time.Duration(float64(stated) / machineFactor())
}
