package main

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// The hashes of crowd and swarm are Molen JS's. That of long-match is not, for the reason below.
func TestWorkloadsGiveTheirHashes(t *testing.T) {
	for _, name := range []string{"crowd", "swarm", "long-match"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, build := load(name)
			if report := must.Get(f.Verify(t.Context(), build, replay.Options{})); report.Verdict != replay.Matched {
				t.Error(report)
			}
		})
	}
}

// Molen JS's rounding lets a runner walk through the step, from tick 211 on.
func TestNoRunnerOfLongMatchEntersTheStep(t *testing.T) {
	f, _ := load("long-match")
	w, touches := start("long-match"), 0
	for range f.Ticks {
		must.Do(w.Step())
		for _, name := range []string{"a", "b"} {
			pos := kernel.Transforms.View(w, w.ID(name)).Pos
			switch depth := min(1.4-math.Abs(pos[0]), 1.3-pos[1]); {
			case depth > 1e-9:
				t.Fatalf("at tick %d, %s is inside the step, at %v", w.Tick(), name, pos)
			case depth > -1e-9:
				touches++
			}
		}
	}
	if touches == 0 {
		t.Error("no runner met the step")
	}
}

func TestAMissedGoalIsShownAsMissed(t *testing.T) {
	for g, met := range map[goal]bool{atMost(1): false, atMost(2): true, atMost(3): true, atLeast(1): true, atLeast(3): false} {
		if text := (row{measured: 2, goal: g}).String(); strings.Contains(text, "| yes |") != met {
			t.Error(text)
		}
	}
}

func TestTheColumnPassAndItsBaselinesDoTheSameWork(t *testing.T) {
	const n = 100
	m, arche := newMovers(n, 1), newArcheMovers(n)
	transforms, speeds := plainMovers(n)
	m.step(m.moveColumns)()
	arche.move()
	moveSlices(transforms, speeds)
	for i := range n {
		ours, theirs := kernel.Transforms.View(m.World, m.ids[i]).Pos, (*kernel.Transform)(arche.Get(arche.entities[i], arche.transform)).Pos
		if ours != drift.V || theirs != drift.V || transforms[i].Pos != drift.V {
			t.Fatalf("entity %d is at %v, in arche at %v, and in slices at %v", i, ours, theirs, transforms[i].Pos)
		}
	}
}

// Go copies a variable of a loop's header in every turn, which tripled arche's time.
func TestNoQueryIsDeclaredInALoopHeader(t *testing.T) {
	inHeader := regexp.MustCompile(`(?m)^\s*for \w+ := .*Query\(.*;.*`)
	for _, file := range must.Get(filepath.Glob("*.go")) {
		if loop := inHeader.Find(must.Get(os.ReadFile(file))); loop != nil {
			t.Errorf("%s: %s", file, loop)
		}
	}
}
