package main

import (
	"fmt"
	"os"

	"github.com/moby/sys/atomicwriter"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// None of this mentions the recording: it notices a change of state by itself.

func (g *game) save(w *kernel.World) error {
	saved, err := keyframe.Take(w)
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(g.saveFile, saved.Bytes(), 0o644)
}

func (g *game) load(w *kernel.World) error {
	data, err := os.ReadFile(g.saveFile)
	if err != nil {
		return err
	}
	saved, err := keyframe.Parse(data)
	if err == nil {
		err = saved.Load(w)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", g.saveFile, err)
	}
	return g.controls.Resync(w)
}

// A history is a ring of the latest states. Snapshots reuse their memory.
type history struct {
	ring          [600]kernel.Snapshot
	newest, count int
}

func (h *history) remember(w *kernel.World) error {
	if h.count > 0 && h.ring[h.newest].Tick() == w.Tick() {
		return nil
	}
	h.newest, h.count = (h.newest+1)%len(h.ring), min(h.count+1, len(h.ring))
	return w.Snapshot(&h.ring[h.newest])
}

// back goes one state into the past, and stays at the oldest.
func (h *history) back(w *kernel.World) error {
	if h.count == 0 {
		return nil
	}
	if h.count > 1 {
		h.newest, h.count = (h.newest+len(h.ring)-1)%len(h.ring), h.count-1
	}
	return w.Restore(&h.ring[h.newest])
}
