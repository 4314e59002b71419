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

func TestSlidingGivesThePosesThatBetweenDoes(t *testing.T) {
	still := Pose{[3]float32{1, 2, 3}, identity.Rotation, identity.Scale, Placed}
	kinds := []Pose{still, identity}
	for i := range 11 { // each number in turn, and then the flags
		p := still
		if i < 10 {
			(*[10]float32)(unsafe.Pointer(&p))[i] += 0.25
		} else {
			p.Flags |= Teleported
		}
		kinds = append(kinds, p)
	}
	slid := 0
	for _, fraction := range []float32{0, 0.3, 1} {
		for _, a := range kinds {
			for _, b := range kinds {
				var got, want [1]Pose
				want[0].between(&a, &b, fraction)
				n := slide(got[:], []int32{0}, []Pose{a}, []Pose{b}, fraction)
				if n == 1 && got != want {
					t.Errorf("from %v to %v at %v gives %v, want %v", a, b, fraction, got, want)
				}
				slid += n
			}
		}
	}
	if slid <= len(kinds)*len(kinds) {
		t.Errorf("only %d slid, and as many need no blending", slid)
	}
}
