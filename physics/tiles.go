package physics

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Plane is the pair of world axes along which the columns and rows of [Tiles] run.
type Plane uint8

// The planes.
const (
	XZ Plane = iota // seen from above, for kinematics and the queries
	XY              // seen from the side, for the platformer
)

// A CellKind says how a cell stops a body.
type CellKind uint8

// The kinds of cell. From above, a slope is solid and a one-way cell is empty.
const (
	EmptyCell CellKind = iota
	SolidCell
	OneWayCell // stops only what falls on it
	SlopeCell
)

// A Cell is one place in [Tiles].
type Cell struct {
	Kind        CellKind
	Left, Right float64 // the height of a slope's floor at each edge, from 0 to 1 of the cell's
}

// IsWall reports whether the cell stops a body that is seen from above.
func (c Cell) IsWall() bool { return c.Kind == SolidCell || c.Kind == SlopeCell }

// Tiles is a grid of cells that is one collider. Whoever owns the cells, and saves them if
// they change, gives a *Tiles to the world with [kernel.Provide]. Outside the grid is empty.
type Tiles struct {
	Entity        kernel.ID // stands for the grid in events and in the results of queries
	Plane         Plane
	Origin        dmath.Vec2 // the least corner of cell (0, 0)
	CellSize      dmath.Vec2 // above 0
	Columns, Rows int        // counted along +x, and along +z or +y
	Layer, Mask   uint32     // as of a [Collider]

	// Cell reads a cell, and is asked only for those in the grid.
	Cell func(column, row int) Cell
	// Version returns a number that differs whenever a cell does, also after a restore.
	// It serves caches, and is no part of state. It is nil if no cell ever changes.
	Version func() uint64
	// Changes returns, in order, the changes since Version gave a number, if it still knows them
	// all. It spares caches the reading of every cell, and may be nil.
	Changes func(version uint64) (_ []CellChange, complete bool)
	// Address returns the numbers by which the game knows a cell, which are the ones that
	// events and queries give. It is nil if they are the column and the row.
	Address func(column, row int) (x, y int)
}

// A CellChange says that a cell of [Tiles] has changed.
type CellChange struct {
	Column, Row int
	Old, New    Cell
}

// TilesOf returns the world's tiles if they lie in a plane, or else nil.
func TilesOf(w *kernel.World, plane Plane) *Tiles {
	if t, _ := kernel.Lookup[*Tiles](w); t != nil && t.Plane == plane {
		return t
	}
	return nil
}

// At returns any cell, in the grid or outside it.
func (t *Tiles) At(column, row int) Cell {
	if column < 0 || column >= t.Columns || row < 0 || row >= t.Rows {
		return Cell{}
	}
	return t.Cell(column, row)
}

// IsWall is [Cell.IsWall] of any cell.
func (t *Tiles) IsWall(column, row int) bool { return t.At(column, row).IsWall() }

// AddressOf returns a cell as a [Collision] names it.
func (t *Tiles) AddressOf(column, row int) kernel.Opt[dmath.Vec2] {
	if t.Address != nil {
		column, row = t.Address(column, row)
	}
	return kernel.Some(dmath.Vec2{float64(column), float64(row)})
}
