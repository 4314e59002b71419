package port_test

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/scene/prefab"
	"github.com/molen-sim/molen/scripting/port"
	"github.com/molen-sim/molen/value"
)

// This file is samples/arena/scripts/enemies.ts in Go.

var Enemies = kernel.Plugin{
	Name:  "enemies",
	Setup: func(w *kernel.World) error { return port.Replace(w, "enemies", loadEnemies) },
}

func loadEnemies(s *port.Script) error {
	w := s.World
	s.OnTick(func(*kernel.Tick) error { return chase(w) })
	s.On("charge-started", func(e *kernel.Event) error {
		id, _, err := e.Entity()
		if err != nil {
			return err
		}
		return headForPlayer(w, id, w.Get(id, "enemy").Get("chargeSpeed").Float())
	})
	s.On("enemy-hit", func(e *kernel.Event) error {
		payload, err := e.JSON()
		if err != nil {
			return err
		}
		return hit(s, w.Find(payload.Get("entity").Text()), payload.Get("damage").Float())
	})
	return nil
}

func chase(w *kernel.World) (err error) {
	over := gameplay.Machines.View(w, w.Find("game")).State == "lost"
	for _, id := range w.Select([]string{"enemy"}, nil) {
		machine := gameplay.Machines.View(w, id)
		if over || machine != nil && machine.State == "bracing" {
			err = headForPlayer(w, id, 0)
		} else if machine == nil || machine.State != "charging" {
			err = headForPlayer(w, id, w.Get(id, "enemy").Get("speed").Float())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func headForPlayer(w *kernel.World, id kernel.ID, pace float64) error {
	from, to := kernel.Transforms.View(w, id).Pos, kernel.Transforms.View(w, w.Find("player")).Pos
	x, z := to[0]-from[0], to[2]-from[2]
	scale := pace / max(1, dmath.Hypot(x, z, 0))
	return physics.KinematicBodies.Patch(w, id, func(body *physics.KinematicBody) {
		body.Vel = dmath.Vec3{float64(x * scale), 0, float64(z * scale)}
	})
}

func hit(s *port.Script, id kernel.ID, damage float64) error {
	w := s.World
	hp := w.Get(id, "health").Get("hp").Float()
	if hp <= 0 {
		return nil
	}
	if err := w.Patch(id, "health", value.M("hp", value.Number(hp-damage))); err != nil || hp > damage {
		return err
	}
	if w.Rand().Next() < s.Config.Get("dropChance").Float() {
		drops := s.Config.Get("drops")
		drop := drops.At(w.Rand().Int(drops.Len())).Text()
		place := value.Object(value.M("pos", w.Get(id, "transform").Get("pos")))
		if _, err := prefab.Spawn(w, drop, value.Object(value.M("transform", place)), kernel.ID{}); err != nil {
			return err
		}
	}
	w.Destroy(id)
	return w.Emit("enemy-killed", value.Object(
		value.M("entity", value.String(w.Name(id))), value.M("points", w.Get(id, "enemy").Get("points"))))
}
