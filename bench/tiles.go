package main

import (
	"fmt"
	"time"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

const tileBodies = 100

// amongTiles returns a world of bouncing bodies in one walled room of a square map.
func amongTiles(side int) *kernel.World {
	const room = 32
	w, cells := walkersWithin(tileBodies, room/2-2), make([]physics.CellKind, side*side)
	for i := range cells {
		if x, z := i%side%room, i/side%room; x == 0 || z == 0 || x == room-1 || z == room-1 || x%4 == 0 && z%4 == 0 {
			cells[i] = physics.SolidCell
		}
	}
	kernel.Provide(w, &physics.Tiles{
		Entity: w.ID("map"), Origin: dmath.Vec2{-room / 2, -room / 2}, CellSize: dmath.Vec2{1, 1}, Columns: side, Rows: side, Layer: 1,
		Cell: func(column, row int) physics.Cell { return physics.Cell{Kind: cells[row*side+column]} },
	})
	for id := range w.Entities() {
		physics.KinematicBodies.Edit(w, id).Bounce = kernel.Some(1.0)
	}
	return w
}

func tileMapSize() (rows []row) {
	withSnapshot := func(w *kernel.World) func() {
		step, snapshot := warmStepper(w), new(kernel.Snapshot)
		return func() {
			step()
			must.Do(w.Snapshot(snapshot))
			w.Checksum()
		}
	}
	measure := func(what string, prepare func(*kernel.World) func()) {
		times := race(300, prepare(amongTiles(32)), prepare(amongTiles(1024)))
		rows = append(rows, row{
			what + " on a map of 1,024 × 1,024", ratio(times[1], times[0]), "× on one of 32 × 32", atMost(1.2),
			fmt.Sprintf("%v a body", times[1]/time.Duration(tileBodies)),
		})
	}
	measure("A step", warmStepper)
	measure("A step, a snapshot and a checksum", withSnapshot)
	return rows
}
