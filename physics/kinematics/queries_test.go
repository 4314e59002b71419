package kinematics

import (
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/rig"
)

func TestListenersFindBodiesWhereTheyNowStand(t *testing.T) {
	w := rig.New(t, `{}`, physics.Plugin(), Plugin(Flat))
	random := func() dmath.Vec3 { return dmath.Vec3{w.Rand().Range(-9, 9), 0, w.Rand().Range(-9, 9)} }
	ids := make([]kernel.ID, 120)
	for i := range ids {
		var err error
		ids[i], err = w.Spawn(kernel.Transforms.With(kernel.Transform{Pos: random()}),
			physics.Colliders.With(physics.Collider{Layer: 1, Mask: 1}), physics.KinematicBodies.With(physics.KinematicBody{Vel: random(), Slide: true}))
		w.Must(err)
	}
	queries := 0
	physics.Collisions.On(w.World, func(*physics.Collision) error {
		queries++
		if kernel.Transforms.Revision(w.World) == 0 {
			t.Fatal("a pointer is out, so every query lists the colliders anew")
		}
		at := random()
		want := slices.DeleteFunc(slices.Clone(ids), func(id kernel.ID) bool {
			d := kernel.Transforms.View(w.World, id).Pos.Sub(at)
			return d.Dot(d) >= 25
		})
		got, err := physics.OverlapCircle(w.World, at, 4.5, physics.AllLayers)
		if !slices.Equal(got, want) {
			t.Fatalf("tick %d: found %v, want %v", w.Tick(), got, want)
		}
		return err
	})
	if w.Run(4); queries < 200 {
		t.Errorf("only %d collisions", queries)
	}
}
