package cli_test

import (
	"context"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/kernel"
)

// miscounting is a Go game that counts its ticks in a variable, which no save holds.
func miscounting(each func(t *kernel.Tick)) cli.Program {
	game := kernel.Plugin{Name: "count", Setup: func(w *kernel.World) error {
		board, err := w.SpawnAs(w.ID("board"), kernel.Transforms.With(kernel.Transform{}))
		if err != nil {
			return err
		}
		count := 0.0
		return w.AddSystem("count", func(t *kernel.Tick) error {
			count++
			kernel.Transforms.Edit(w, board).Pos[0] = count
			each(t)
			return nil
		})
	}}
	return cli.Program{Plugins: []kernel.Plugin{game}, Config: kernel.Config{TickRate: 240}}
}

// The spectator goes wrong so far behind that the referee has to rerun ticks to heal it.
func TestARefereeWhoseRerunGoesWrongGivesNoOutcome(t *testing.T) {
	t.Parallel()
	r, farAhead := startRelay(t), make(chan struct{})
	referee := r.referee(t.Context(), t, miscounting(func(t *kernel.Tick) {
		if t.Number == 600 {
			close(farAhead)
		}
	}), "--room a --terms", termsFile(t, `{"match": {"seats": ["p1", "p2"]}, "delay": 4}`))
	referee.prints("joining room")
	spectator := r.ownBot(t.Context(), t, miscounting(func(tick *kernel.Tick) {
		switch tick.Number {
		case 10:
			select {
			case <-farAhead:
			case <-t.Context().Done():
			}
		case 350:
			tick.Rand.Next()
		}
	}), "--room a --spectator --ticks 1000000")
	r.prints(`(?s)joined.*joined`)
	playing, stop := context.WithCancel(t.Context())
	defer stop()
	for range 2 {
		r.ownBot(playing, t, miscounting(func(*kernel.Tick) {}), "--room a --ticks 1000000")
	}
	spectator.exits(1, "no other could give the right state")
	stop()
	referee.exits(1, "the game is not repeatable", "tick 350")
	if outcome := referee.stdout.String(); outcome != "" {
		t.Errorf("it printed %s", outcome)
	}
}
