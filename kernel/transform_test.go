package kernel_test

import (
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

func TestATransformScalesThenTurnsThenMoves(t *testing.T) {
	halfTurn := dmath.Quat{0, 1, 0, 0}
	parent := kernel.Transform{Pos: dmath.Vec3{10, 20, 30}, Rot: kernel.Some(halfTurn), Scale: kernel.Some(dmath.Vec3{2, 4, 8})}
	local, world := dmath.Vec3{1, 1, 1}, dmath.Vec3{8, 24, 22}
	same(t, parent.ToWorld(local), world)
	same(t, parent.ToLocal(world), local)
	same(t, parent.Compose(kernel.Transform{Pos: local}), kernel.Transform{Pos: world, Rot: parent.Rot, Scale: parent.Scale})
	same(t, kernel.Transform{}.Compose(kernel.Transform{}).Scale.Present(), false)
}
