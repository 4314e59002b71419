package character

import (
	"testing"

	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/rig"
	"github.com/molen-sim/molen/physics/kinematics"
)

func TestFingerprint(t *testing.T) { rig.WantFingerprint(t, Plugin()) }

func TestWalkingJumpingAndLanding(t *testing.T) {
	const jumper = `"transform": {}, "moveIntent": {"dir": [3, 0], "jump": true},
		"character": {"speed": 4, "jumpSpeed": 8, "gravity": 16, "vy": 0, "grounded": true}`
	w := rig.New(t, `{
		"free": {`+jumper+`},
		"solid": {`+jumper+`, "kinematicBody": {"vel": [0, 0, 0], "slide": true}, "collider": {"shape": "circle", "layer": 0, "mask": 1}},
		"wall": {"transform": {"pos": [2.5, 0, 0]}, "collider": {"shape": "aabb", "layer": 1, "mask": 0}}
	}`, physics.Plugin(), kinematics.Plugin(kinematics.NoGround), Plugin())
	w.Run(1)
	w.Want("free.transform.pos", "[1,1,0]")
	w.Want("solid.character.grounded", "false")
	w.Run(2)
	w.Want("free.transform.pos", "[3,0,0]")
	w.Want("solid.character.grounded", "true")
	w.Want("solid.kinematicBody.vel", "[0,0,0]")
	w.Run(1) // jump is still set
	w.Want("free.character.vy", "4")
	w.WantNoAllocation()
}
