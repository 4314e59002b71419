package dmath_test

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
)

// The digits are the same on every machine, down to the last.
func Example() {
	fmt.Println(dmath.Sin(1e22), dmath.Exp(0.5))
	// Output: -0.8522008497671888 1.6487212707001282
}

func ExampleVec2() {
	a, b := dmath.Vec2{3, 4}, dmath.Vec2{1, 2}
	fmt.Println(a.Add(b), a.Sub(b), a.Mul(b), a.Scale(2))
	fmt.Println(a.Dot(b), a.Cross(b), a.Norm())
	// Output:
	// [4 6] [2 2] [3 8] [6 8]
	// 11 2 5
}

// A point on a model is scaled, turned and moved to find it in the world.
func ExampleQuat_Rotate() {
	pos, rot, scale := dmath.Vec3{10, 1, 1}, dmath.Yaw(dmath.Pi/2), dmath.Vec3{1, 1, 2}
	nose := dmath.Vec3{0, 0, 1}
	fmt.Printf("%.1f\n", pos.Add(rot.Rotate(nose.Mul(scale))))
	// Output: [12.0 1.0 1.0]
}

// A turret turns a third of the way toward a target on its +X side.
func ExampleQuat_Slerp() {
	aim := dmath.LookAlong(dmath.Vec3{5, 0, 0}, dmath.Vec3{0, 1, 0})
	turret := dmath.Identity().Slerp(aim, 1.0/3)
	fmt.Printf("%.0f°\n", float64(turret.Yaw()*(180/dmath.Pi)))
	// Output: 30°
}

func ExampleInt32() {
	fmt.Println(dmath.Int32(3e9), dmath.Uint32(-1.5), dmath.Int64(1e30))
	// Output: -1294967296 4294967295 9223372036854775807
}

func ExampleUint64() {
	fmt.Println(dmath.Uint64(-1), dmath.Uint64(2.9), dmath.Uint64(1e19), dmath.Uint64(1e30), dmath.Uint64(dmath.Sqrt(-1)))
	// Output: 0 2 10000000000000000000 18446744073709551615 0
}

// Half way from 350° to 30° is across north, not back through south.
func ExampleLerpAngle() {
	heading := dmath.LerpAngle(dmath.Radians(350), dmath.Radians(30), 0.5)
	fmt.Printf("%.0f°\n", dmath.Degrees(dmath.WrapAngle(heading)))
	// Output: 10°
}

// A test steers from side to side, once in eight ticks.
func ExampleTriangleWave() {
	var steering []float64
	for tick := range 8 {
		steering = append(steering, dmath.TriangleWave(float64(float64(tick)/8)))
	}
	fmt.Println(steering)
	// Output: [0 0.5 1 0.5 0 -0.5 -1 -0.5]
}
