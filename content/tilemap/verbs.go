package tilemap

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// in returns the map of a world that has the plugin's verbs.
func in(w *kernel.World) *Map {
	m, _ := kernel.Lookup[*Map](w)
	return m
}

var verbs = []*kernel.Verb{
	kernel.DefineVerb("tiles.get(layer, column, row)", "Returns the tile in a cell, or null.",
		func(w *kernel.World, layer string, column, row int32) (*Tile, error) {
			return in(w).Get(layer, column, row)
		}),
	kernel.DefineVerb("tiles.set(layer, column, row, tile, flip)", `Puts a tile in a cell, by a name such as "dungeon:12" or by class.`,
		func(w *kernel.World, layer string, column, row int32, tile string, flip kernel.Opt[string]) error {
			return in(w).Set(layer, column, row, tile, flip.Or(""))
		}),
	kernel.DefineVerb("tiles.clear(layer, column, row)", "Empties a cell.",
		func(w *kernel.World, layer string, column, row int32) error {
			return in(w).Set(layer, column, row, "", "")
		}),
	kernel.DefineVerb("tiles.find(layer, tile)", "Returns the column and row of each tile that has a name or a class, row by row.",
		func(w *kernel.World, layer, tile string) ([][2]int32, error) { return in(w).Find(layer, tile) }),
	kernel.DefineVerb("tiles.isWall(column, row)", "Reports whether any layer makes a cell solid, one-way or a slope.",
		func(w *kernel.World, column, row int32) (bool, error) { return in(w).IsWall(column, row), nil }),
	kernel.DefineVerb("tiles.cellAt(pos)", "Returns the column and row at a position.",
		func(w *kernel.World, pos dmath.Vec3) ([2]int32, error) {
			column, row := in(w).CellAt(pos)
			return [2]int32{column, row}, nil
		}),
	kernel.DefineVerb("tiles.center(column, row)", "Returns the position of a cell's middle.",
		func(w *kernel.World, column, row int32) (dmath.Vec3, error) { return in(w).Center(column, row), nil }),
	kernel.DefineVerb("tiles.info()", "Returns the map's extent and its custom properties.",
		func(w *kernel.World) (Info, error) { return in(w).Info(), nil }),
}
