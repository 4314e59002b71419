package navigation_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/navigation"
	"github.com/molen-sim/molen/value"
)

type side struct {
	Team int32 `json:"team"`
}

// An area is a world with a grid of unit cells from the origin.
type area struct{ *kernel.World }

func newArea(rows ...string) area {
	teams := kernel.Plugin{Name: "teams", Components: []kernel.Component{kernel.Define[side]("side")}}
	a := area{must.Get(kernel.New(kernel.Config{TickRate: 30}, physics.Plugin(), navigation.Plugin(), teams))}
	must.Get(a.Spawn(navigation.Grids.With(navigation.Grid{
		Size: [2]int32{int32(len(rows[0])), int32(len(rows))}, Rows: kernel.Some(rows), Colliders: kernel.Some[uint32](1),
	})))
	return a
}

func (a area) put(at dmath.Vec2, components string, args ...any) kernel.ID {
	return must.Get(a.SpawnJSON(kernel.ID{}, value.MustParse(fmt.Sprintf(`{"transform": {"pos": [%v, 0, %v]}, %s}`, at[0], at[1], fmt.Sprintf(components, args...)))))
}

func (a area) at(id kernel.ID) dmath.Vec2 {
	pos := kernel.Transforms.View(a.World, id).Pos
	return dmath.Vec2{pos[0], pos[2]}
}

func (a area) status(id kernel.ID) navigation.Status {
	return navigation.Agents.View(a.World, id).Status.Or(navigation.Idle)
}

func (a area) run(t *testing.T, ticks int) {
	t.Helper()
	for range ticks {
		if err := a.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

func randomRows(r *rand.Rand, size int, marks string) (rows []string) {
	for range size {
		row := make([]byte, size)
		for x := range row {
			row[x] = marks[r.IntN(len(marks))]
		}
		rows = append(rows, string(row))
	}
	return rows
}

func middle(cell, size int) dmath.Vec2 {
	return dmath.Vec2{float64(cell%size) + 0.5, float64(cell/size) + 0.5}
}
