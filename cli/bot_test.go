package cli_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/kernel"
)

// rafts is a Go game of 240 ticks a second, whose system ends with meddle.
func rafts(meddle func(t *kernel.Tick, raft *kernel.Transform) error) cli.Program {
	game := kernel.Plugin{Name: "rafts", Setup: func(w *kernel.World) error {
		raft, err := w.SpawnAs(w.ID("raft"), kernel.Transforms.With(kernel.Transform{}))
		if err != nil {
			return err
		}
		return w.AddSystem("drift", func(t *kernel.Tick) error {
			at := kernel.Transforms.Edit(w, raft)
			if at.Pos[0] += t.Rand.Next(); meddle == nil {
				return nil
			}
			return meddle(t, at)
		})
	}}
	return cli.Program{Plugins: []kernel.Plugin{game}, Config: kernel.Config{TickRate: 240}}
}

// inProcess runs a Go game's own command, as if it were a process.
func inProcess(ctx context.Context, t *testing.T, program cli.Program, args ...string) *process {
	p := &process{t: t, name: strings.Join(args, " "), done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.code = program.Run(ctx, args, &p.stdout, &p.stderr)
	}()
	return p
}

func (r *relayProcess) ownBot(ctx context.Context, t *testing.T, program cli.Program, flags string, more ...string) *process {
	return inProcess(ctx, t, program, append(strings.Fields("bot --token secret --relay "+r.url+" "+flags), more...)...)
}

func onlyReport(t *testing.T, dir, pattern string) string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(dir, pattern))
	if len(files) != 1 {
		all, _ := os.ReadDir(dir)
		t.Fatalf("want one %s, got %v", pattern, all)
	}
	return files[0]
}

func TestBotsOfAGoGame(t *testing.T) {
	t.Parallel()
	r, sound := startRelay(t), rafts(nil)
	odd := rafts(func(t *kernel.Tick, raft *kernel.Transform) error {
		if t.Number == 20 {
			raft.Pos[1]++
		}
		return nil
	})

	t.Run("a dispute", func(t *testing.T) {
		dir := t.TempDir()
		a := r.ownBot(t.Context(), t, sound, "--room dispute --ticks 60")
		b := r.ownBot(t.Context(), t, odd, "--room dispute --ticks 60 --reports", dir)
		a.exits(1, "the match is disputed")
		b.exits(1, "the match is disputed", "a desync at tick 20 is disputed")
		onlyReport(t, dir, "desync-tick-20-*.mrec")
	})
	t.Run("a majority heals", func(t *testing.T) {
		dir, flags := t.TempDir(), "--room heal --ticks 90 --players 3 --reports"
		a, b, c := r.ownBot(t.Context(), t, sound, flags, dir), r.ownBot(t.Context(), t, sound, flags, dir), r.ownBot(t.Context(), t, odd, flags, dir)
		oneHash(t, a, b, c)
		c.exits(0, "a desync at tick 20 was healed", "warning")
		inProcess(t.Context(), t, sound, "replay", onlyReport(t, dir, "desync-tick-20-*.mrec")).exits(1, "raft", "pos[1]")
	})
	t.Run("a fault", func(t *testing.T) {
		dir := t.TempDir()
		sinking := rafts(func(t *kernel.Tick, _ *kernel.Transform) error {
			if t.Number == 12 {
				return errors.New("the raft sank")
			}
			return nil
		})
		a, b := r.ownBot(t.Context(), t, sinking, "--room fault"), r.ownBot(t.Context(), t, sinking, "--room fault --reports", dir)
		a.exits(1, "the raft sank", "--reports DIR")
		b.exits(1, "the raft sank")
		inProcess(t.Context(), t, sinking, "replay", onlyReport(t, dir, "fault-tick-12-*.mrec")).exits(1, "the raft sank")
	})
	t.Run("last ticks that are not compared", func(t *testing.T) {
		terms := termsFile(t, `{"match": {"seats": ["p1", "p2"]}, "checkEvery": 15}`)
		r.referee(t.Context(), t, sound, "--room sparse --terms", terms).prints("joining room")
		a, b := r.ownBot(t.Context(), t, sound, "--room sparse --ticks 25"), r.ownBot(t.Context(), t, odd, "--room sparse --ticks 25")
		a.exits(1, "no checksum covers ticks 15 to 24")
		b.exits(1, "no checksum covers ticks 15 to 24")
	})
	t.Run("nobody to compare with", func(t *testing.T) {
		// The referee only keeps the room's terms while it has no player.
		terms := termsFile(t, `{"match": {"seats": ["p1", "p2"]}}`)
		r.referee(t.Context(), t, sound, "--room lonely --terms", terms).prints("joining room")
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		r.ownBot(ctx, t, sound, "--room lonely --seat p2")
		r.prints(`joined.*lonely.*p2|lonely.*joined.*p2`)
		interrupt()
		r.prints(`left.*lonely.*p2|lonely.*left.*p2`)
		r.ownBot(t.Context(), t, sound, "--room lonely --seat p1 --ticks 30").exits(1, "the bot played alone")
	})
	t.Run("Ctrl-C", func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		a, b := r.ownBot(ctx, t, sound, "--room leave --ticks 1000000"), r.ownBot(t.Context(), t, sound, "--room leave --ticks 90")
		a.prints("playing in room")
		interrupt()
		a.exits(130, "interrupted")
		b.prints("hash: ")
	})
	t.Run("an opponent that does not stay", func(t *testing.T) {
		a, b := r.ownBot(t.Context(), t, sound, "--room deserted --ticks 30"), r.ownBot(t.Context(), t, sound, "--room deserted --ticks 200")
		a.exits(0)
		b.exits(1, "hash: ", "the bot finished alone")
	})
	t.Run("refusals", func(t *testing.T) {
		for flags, want := range map[string]string{
			"--room alone --wait 200ms":  "within 200ms (--wait)",
			"--room door --token guess":  "refused",
			"--room door --seat nowhere": `"nowhere"`,
			"--room door --relay :7777":  "expected ws://",
		} {
			r.ownBot(t.Context(), t, sound, flags).exits(1, want)
		}
		for _, flags := range []string{"", "--room a --players 1", "--room a --window 61", "--room a --spectator --seat p1"} {
			r.ownBot(t.Context(), t, sound, flags).exits(2)
		}
	})
}

func TestBotsFallBackToDelay(t *testing.T) {
	t.Parallel()
	r, dir := startRelay(t), t.TempDir()
	for name, text := range map[string]string{
		"scene.json": `{"format": "molen/scene@3", "name": "count", "tickRate": 240, "scripts": [{"id": "count", "path": "count.js"}]}`,
		"count.js":   `let ticks = 0; molen.on("tick", () => { ticks++ })`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	bot := func(flags string) *process {
		return r.ownBot(t.Context(), t, cli.Program{}, fmt.Sprint("--ticks 30 ", flags), dir)
	}
	a, b := bot("--room delay"), bot("--room delay")
	oneHash(t, a, b)
	a.exits(0, "window 0", `"count"`)
	bot("--room rollback --window 4").exits(1, `"count"`, "checkpoint")
}
