package main

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/replay"
)

func TestWorkloadsGiveMolenJSHashes(t *testing.T) {
	for _, name := range []string{"crowd", "swarm", "long-match"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, build := load(name)
			if report := must(f.Verify(t.Context(), build, replay.Options{})); report.Verdict != replay.Matched {
				t.Error(report)
			}
		})
	}
}

func TestAMissedGoalIsShownAsMissed(t *testing.T) {
	for g, met := range map[goal]bool{atMost(1): false, atMost(2): true, atMost(3): true, atLeast(1): true, atLeast(3): false} {
		if text := (row{measured: 2, goal: g}).String(); strings.Contains(text, "| yes |") != met {
			t.Error(text)
		}
	}
}
