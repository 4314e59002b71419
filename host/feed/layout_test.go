package feed

import (
	"testing"
	"unsafe"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

func TestAPlainTransformIsATransform(t *testing.T) {
	if ours, theirs := unsafe.Sizeof(plainTransform{}), unsafe.Sizeof(kernel.Transform{}); ours != theirs {
		t.Fatalf("%d bytes against %d", ours, theirs)
	}
	unmoved := identity
	unmoved.Flags = Placed
	for given, want := range map[kernel.Transform]Pose{
		{}:                             unmoved,
		{Teleport: kernel.Some(false)}: unmoved,
		{
			Pos: dmath.Vec3{1, 2, 3}, Rot: kernel.Some(dmath.Quat{4, 5, 6, 7}), Scale: kernel.Some(dmath.Vec3{8, 9, 10}), Teleport: kernel.Some(true),
		}: {[3]float32{1, 2, 3}, [4]float32{4, 5, 6, 7}, [3]float32{8, 9, 10}, Placed | Teleported},
	} {
		var got Pose
		got.set((*plainTransform)(unsafe.Pointer(&given)))
		if got != want {
			t.Errorf("%v gives %v, want %v", given, got, want)
		}
	}
}
