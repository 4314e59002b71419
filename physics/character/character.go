// Package character walks, jumps and drops entities over flat ground or terrain.
// One that also has a kinematicBody leaves the moving to package kinematics, and
// so is stopped by colliders. The components are in package physics. Package rigid
// walks those that are its bodies.
package character

import (
	"errors"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/value"
)

// Plugin adds the systems "character" and "character-ground", which run before
// and after kinematics. It goes after [physics.Plugin].
func Plugin() kernel.Plugin {
	return kernel.Plugin{
		Name:  "character",
		Setup: setup,
		Probe: kernel.Probe{
			With: []kernel.Plugin{physics.Plugin()},
			Start: engines.Spawner(`[
				{"transform": {"pos": [0.1, 0, 0.3]}, "moveIntent": {"dir": [1.3, -0.7], "jump": true},
				 "character": {"speed": 4.1, "jumpSpeed": 2.3, "gravity": 27.7, "vy": 0, "grounded": true}},
				{"transform": {"pos": [0, -0.1, 0]}, "moveIntent": {"dir": [0.3, 0.1], "jump": false},
				 "kinematicBody": {"vel": [0, 0, 0], "slide": true},
				 "character": {"speed": 3.3, "jumpSpeed": 5, "gravity": 9.81, "vy": 0.7, "grounded": false}}
			]`),
			Ticks:  6,
			Digest: "sha256:aff3f1fd990512cb40cd90351177800cce46b2c6f1decd45103d8a3cb4c85d08",
		},
	}
}

// ForScenes becomes [Plugin] in a scene whose physics.character is true.
func ForScenes() kernel.Plugin {
	return kernel.Plugin{Settings: `{"physics": {"properties": {"character": {"type": "boolean"}}}}`, Configure: configure}
}

func configure(s kernel.Scene, p *kernel.Plugin) error {
	chosen := s.Get("physics").Get("character").Bool()
	engines.WarnOfBody(s, physics.Characters.Name(), chosen || engines.IsRigid(s), `"physics": {"character": true}`)
	if !chosen { // a moveIntent is then often a script's own input
		return nil
	}
	*p = Plugin()
	s.WarnIdle(kernel.IdleRule{Component: "moveIntent", Lacks: "character"})
	if engines.Chosen(s) == "platformer" {
		s.Reject(&value.Error{
			Message: "the character systems do not work with the platformer engine",
			Hint:    "give the entity a platformBody and a platformIntent",
		}, "physics", "character")
	}
	return nil
}

// Neither system emits, and a flush precedes each, so no removal can be queued
// and a write through a pointer is the same as a patch.
func setup(w *kernel.World) error {
	if _, err := engines.CollidersOf(w); err != nil {
		return err
	}
	transforms, characters, bodies := kernel.Transforms.Write(), physics.Characters.Write(), physics.KinematicBodies.Write()
	walkers := kernel.Query2(w, transforms, characters, kernel.Without(physics.KinematicBodies))
	driven := kernel.Query3(w, transforms, characters, bodies)

	move := func(t *kernel.Tick) error {
		terrain, _ := kernel.Lookup[*physics.Terrain](w)
		walkedElsewhere, _ := kernel.Lookup[engines.Walks](w)
		for row := range walkers.All() {
			if walkedElsewhere != nil && walkedElsewhere(row.ID) {
				continue
			}
			walk(&row.A.Pos, row.B, physics.MoveIntents.View(w, row.ID), terrain, t.Dt)
		}
		for row := range driven.All() {
			if walkedElsewhere != nil && walkedElsewhere(row.ID) {
				continue
			}
			dx, vy, dz := intend(row.B, physics.MoveIntents.View(w, row.ID), t.Dt)
			row.C.Vel = dmath.Vec3{float64(dx / t.Dt), vy, float64(dz / t.Dt)}
			row.B.VY, row.B.Grounded = vy, false
		}
		return nil
	}
	settle := func(*kernel.Tick) error {
		terrain, _ := kernel.Lookup[*physics.Terrain](w)
		walkedElsewhere, _ := kernel.Lookup[engines.Walks](w)
		for row := range driven.All() {
			if walkedElsewhere != nil && walkedElsewhere(row.ID) {
				continue
			}
			c, vy := row.B, &row.C.Vel[1]
			if grounded := land(&row.A.Pos, vy, terrain); c.Grounded != grounded || c.VY != *vy {
				c.Grounded, c.VY = grounded, *vy
			}
		}
		return nil
	}
	return errors.Join(
		w.AddSystemAt(kernel.PhasePhysics, -100, "character", move),
		w.AddSystemAt(kernel.PhasePhysics, 100, "character-ground", settle),
	)
}

// intend returns this tick's move in the plane, and the vertical velocity.
func intend(c *physics.Character, intent *physics.MoveIntent, dt float64) (dx, vy, dz float64) {
	var x, z float64
	vy = c.VY
	if intent != nil {
		if x, z = intent.Dir[0], intent.Dir[1]; intent.Jump && c.Grounded {
			vy = c.JumpSpeed
		}
	}
	length := max(dmath.Hypot(x, z, 0), 1)
	along := func(d float64) float64 { return float64(float64(float64(d/length)*c.Speed) * dt) }
	return along(x), vy - float64(c.Gravity*dt), along(z)
}

func walk(pos *dmath.Vec3, c *physics.Character, intent *physics.MoveIntent, terrain *physics.Terrain, dt float64) {
	dx, vy, dz := intend(c, intent, dt)
	pos[0], pos[1], pos[2] = pos[0]+dx, pos[1]+float64(vy*dt), pos[2]+dz
	c.VY = vy
	c.Grounded = land(pos, &c.VY, terrain)
}

// land stands a character on the ground if it has reached it and is not rising.
func land(pos *dmath.Vec3, vy *float64, terrain *physics.Terrain) bool {
	var ground float64
	if terrain != nil {
		ground = terrain.HeightAt(pos[0], pos[2])
	}
	grounded := pos[1] <= ground && *vy <= 0
	if grounded {
		pos[1], *vy = ground, 0
	}
	return grounded
}
