package profile

import (
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
)

func TestProfileChargesTheInnermostScope(t *testing.T) {
	var now cost
	spend := func(n uint64) { now.add(cost{}, cost{time.Duration(n) * time.Millisecond, n, 8 * n}) }
	p := New()
	p.clock = func() time.Duration { return now.time }
	p.allocations = func() (objects, bytes uint64) {
		now.time += time.Hour // which must not show
		return now.objects, now.bytes
	}
	w, err := kernel.New(kernel.Config{}, kernel.Plugin{Name: "game", Setup: p.Watch})
	if err != nil {
		t.Fatal(err)
	}
	script := kernel.Scope{Kind: kernel.ScopeScript, Name: "brain"}
	err = w.AddSystem("think", func(*kernel.Tick) error {
		for range 2 {
			spend(1)
			tooling.Of(w).Enter(script)
			spend(3)
			tooling.Of(w).Leave(script)
		}
		return nil
	})
	for i := 0; i < 5 && err == nil; i++ {
		spend(100) // between steps
		err = w.Step()
	}
	var got strings.Builder
	p.Print(&got)
	const want = `profile, in means for each tick of 5:
        ms  share     calls     allocs       bytes
    6.0000  75.0%       2.0        6.0          48  script brain
    2.0000  25.0%       1.0        2.0          16  system think
    0.0000   0.0%       1.0        0.0           0  kernel
    0.0000   0.0%       1.0        0.0           0  commands
    8.0000 100.0%       1.0        8.0          64  total
`
	if err != nil || got.String() != want {
		t.Errorf("got %v and\n%s", err, got.String())
	}
}
