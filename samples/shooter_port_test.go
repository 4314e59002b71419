package samples_test

import (
	"errors"
	"os"
	"testing"

	"github.com/molen-sim/molen/content/tilemap"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/navigation"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/port"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

func TestTheShootersEnemiesInGoGiveTheSameHashAtEveryTick(t *testing.T) {
	t.Parallel()
	fixture := must.Get(replay.FixtureFromJSON(value.MustParse(string(must.Get(os.ReadFile("shooter/win.replay.json"))))))
	start := func(overlays ...string) *kernel.World {
		opts := scene.Options{TypeScript: typescript.Transpile, Plugins: []kernel.Plugin{enemiesInGo}, Overlays: overlays}
		return must.Get(fixture.Start(must.Get(scene.Load(os.DirFS("."), "shooter/scene.json", opts)).Build)).World
	}
	// The overlay also empties the script, so only the port can move an enemy.
	script, ported := start(), start("testdata/shooter-port.overlay.json")
	var snapshot kernel.Snapshot
	for tick := range fixture.Ticks {
		if tick%50 == 0 { // a rollback must restore the port's variables too
			must.Do(errors.Join(ported.Snapshot(&snapshot), ported.Step(), ported.Step(), ported.Restore(&snapshot)))
		}
		must.Do(errors.Join(script.Step(), ported.Step()))
		if script.Hash() != ported.Hash() {
			t.Fatalf("they part in tick %d", tick)
		}
	}
	if result := ported.Get(ported.Find("game"), "progress").Get("result").Text(); result != "won" {
		t.Errorf("the result is %q, want won", result)
	}
}

// The rest of this file is shooter/scripts/enemies.ts in Go. It needs no copy of the walls.

var enemiesInGo = kernel.Plugin{
	Name:  "enemies",
	Setup: func(w *kernel.World) error { return port.Replace(w, "enemies", loadEnemies) },
}

type horde struct {
	*port.Script
	level         *tilemap.Map
	columns, rows int32
}

// ways holds the script's variables for the length of a tick.
type ways struct{ x, z, dueAt []float64 }

func loadEnemies(s *port.Script) error {
	level, err := tilemap.Of(s.World)
	if err != nil {
		return err
	}
	h := horde{s, level, level.Info().Columns, level.Info().Rows}
	zeros := value.Numbers(make([]float64, h.columns*h.rows)...)
	wayX, wayZ, dueAt := s.Variable("wayX", zeros), s.Variable("wayZ", zeros), s.Variable("dueAt", zeros)
	s.OnTick(func(*kernel.Tick) error {
		known := ways{floats(*wayX), floats(*wayZ), floats(*dueAt)}
		err := h.steer(known)
		*wayX, *wayZ, *dueAt = value.Numbers(known.x...), value.Numbers(known.z...), value.Numbers(known.dueAt...)
		return err
	})
	s.On("enemy-hit", func(e *kernel.Event) error {
		payload, err := e.JSON()
		if err != nil {
			return err
		}
		return h.hit(s.World.Find(payload.Get("enemy").Text()), payload.Get("by"), payload.Get("damage").Float())
	})
	return nil
}

func floats(list value.Value) []float64 {
	numbers := make([]float64, list.Len())
	for i := range numbers {
		numbers[i] = list.At(i).Float()
	}
	return numbers
}

func (h horde) place(id kernel.ID) dmath.Vec2 {
	pos := kernel.Transforms.View(h.World, id).Pos
	return dmath.Vec2{pos[0], pos[2]}
}

func (h horde) standingPlayers() (goals []dmath.Vec2) {
	w := h.World
	for _, id := range w.Select([]string{"player"}, nil) {
		if !w.Get(id, "player").Get("away").Bool() && w.Get(id, "health").Get("hp").Float() > 0 {
			goals = append(goals, h.place(id))
		}
	}
	return goals
}

func (h horde) steer(known ways) error {
	w, goals := h.World, h.standingPlayers()
	if len(goals) == 0 {
		return nil
	}
	tick, elbowRoom := float64(w.Tick()), h.Config.Get("elbowRoom").Float()
	var due []int32
	lastIn := map[int32]dmath.Vec2{}
	for _, id := range w.Select([]string{"enemy", "transform"}, nil) {
		at, speed := h.place(id), w.Get(id, "enemy").Get("speed").Float()
		column, row := int32(at[0]), int32(at[1])
		cell := row*h.columns + column
		if known.dueAt[cell] <= tick {
			known.dueAt[cell] = tick + 1
			due = append(due, cell)
		}

		dirX, dirZ := known.x[cell], known.z[cell]
		if neighbour, ok := lastIn[cell]; ok {
			dx, dz := at[0]-neighbour[0], at[1]-neighbour[1]
			push := elbowRoom / (float64(dx*dx) + float64(dz*dz) + 0.05)
			dirX, dirZ = dirX+float64(dx*push), dirZ+float64(dz*push)
		}
		lastIn[cell] = at

		toX, toZ := at[0]+float64(float64(dirX*speed)*w.Dt()), at[1]+float64(float64(dirZ*speed)*w.Dt())
		if h.level.IsWall(int32(toX), row) {
			toX = at[0]
		}
		if h.level.IsWall(int32(toX), int32(toZ)) {
			toZ = at[1]
		}
		if err := kernel.Transforms.Patch(w, id, func(t *kernel.Transform) { t.Pos = dmath.Vec3{toX, 0, toZ} }); err != nil {
			return err
		}
	}
	return h.plan(known, due, goals)
}

func (h horde) plan(known ways, cells []int32, goals []dmath.Vec2) error {
	groups := make([][]dmath.Vec2, len(goals))
	for _, cell := range cells {
		centre := dmath.Vec2{float64(cell%h.columns) + 0.5, float64(cell/h.columns) + 0.5}
		i := nearestGoal(goals, centre)
		groups[i] = append(groups[i], centre)
	}
	for i, centres := range groups {
		bearings, err := navigation.Flow(h.World, centres, goals[i])
		if err != nil {
			return err
		}
		for j, bearing := range bearings {
			cell := int32(centres[j][1])*h.columns + int32(centres[j][0])
			known.x[cell], known.z[cell] = bearing.Dir[0], bearing.Dir[1]
			known.dueAt[cell] = float64(h.World.Tick()) + float64(bearing.Cost*h.Config.Get("ticksPerCell").Float())
		}
	}
	return nil
}

func nearestGoal(goals []dmath.Vec2, from dmath.Vec2) (best int) {
	var least float64
	for i, goal := range goals {
		dx, dz := goal[0]-from[0], goal[1]-from[1]
		if squared := float64(dx*dx) + float64(dz*dz); i == 0 || squared < least {
			best, least = i, squared
		}
	}
	return best
}

func (h horde) hit(id kernel.ID, by value.Value, damage float64) error {
	w := h.World
	hp := w.Get(id, "health").Get("hp").Float()
	if hp == 0 {
		return nil
	}
	if err := w.Patch(id, "health", value.M("hp", value.Number(max(0, hp-damage)))); err != nil || hp > damage {
		return err
	}
	position := value.M("position", w.Get(id, "transform").Get("pos"))
	w.Destroy(id)
	if _, err := h.PlaySound("splat", value.Object(position)); err != nil {
		return err
	}
	return w.Emit("enemy-killed", value.Object(value.M("by", by), position, value.M("points", w.Get(id, "enemy").Get("points"))))
}
