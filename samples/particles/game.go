package particles

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"

	"github.com/molen-sim/molen/kernel"
)

// TickRate shows the game in real time. A tick is one step at any rate.
const TickRate = 60

const (
	count   = 200
	side    = 512 // of the box
	reach   = 24  // within which two particles repel
	push    = 60  // acceleration for each unit of overlap
	gravity = 30
	drag    = 0.999 // the share of velocity that a step keeps
	dt      = 1.0 / TickRate
)

// game returns a plugin that spawns the particles and moves them in every tick.
// The pair loop runs on a flat copy in creation order, beside zeroed
// accelerations of type A.
func game[P, A any](name string, component *kernel.ComponentOf[P], from func(Particle) P, step func(number int64, ps []P, acc []A)) kernel.Plugin {
	setup := func(w *kernel.World) error {
		for _, p := range scatter() {
			if _, err := w.Spawn(component.With(from(p))); err != nil {
				return err
			}
		}
		rows := kernel.Query1(w, component.Write())
		var ps []P
		var acc []A
		return w.AddSystem(name, func(t *kernel.Tick) error {
			ps, acc = ps[:0], acc[:0]
			for row := range rows.All() {
				var zero A
				ps, acc = append(ps, *row.A), append(acc, zero)
			}
			step(t.Number+1, ps, acc)
			i := 0
			for row := range rows.All() {
				*row.A = ps[i]
				i++
			}
			return nil
		})
	}
	return kernel.Plugin{Name: name, Components: []kernel.Component{component}, Setup: setup}
}

// scatter returns the first state. The digests are defined with mulberry32, so
// this does not draw from the world's generator, as another game would.
func scatter() []Particle {
	state := uint32(12345)
	draw := func() float64 {
		state += 0x6d2b79f5
		z := (state ^ state>>15) * (state | 1)
		z ^= z + (z^z>>7)*(z|61)
		return float64(float64(z^z>>14) / (1 << 32))
	}
	ps := make([]Particle, count)
	for i := range ps {
		ps[i].Pos[0], ps[i].Pos[1] = float64(draw()*side), float64(draw()*side)
		ps[i].Vel[0], ps[i].Vel[1] = float64((draw()-0.5)*80), float64((draw()-0.5)*80)
	}
	return ps
}

// digest is 32-bit FNV-1a of every x, then every y, vx and vy, little-endian.
func digest[P any](w *kernel.World, component *kernel.ComponentOf[P], bits func(*P) [4]uint64) string {
	var columns [4][]byte
	for row := range kernel.Query1(w, component.Read()).All() {
		for i, b := range bits(row.A) {
			columns[i] = binary.LittleEndian.AppendUint64(columns[i], b)
		}
	}
	h := fnv.New32a()
	for _, column := range columns {
		h.Write(column)
	}
	return fmt.Sprintf("%08x", h.Sum32())
}
