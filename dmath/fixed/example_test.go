package fixed_test

import (
	"fmt"

	"github.com/molen-sim/molen/dmath/fixed"
)

func Example() {
	speed, dt := 3*fixed.One16, fixed.ToQ16(0.25)
	fmt.Println(speed.Mul(dt), speed.Div(dt), dt.Sqrt(), fixed.Sin(fixed.Pi16/2), speed.Div(0))
	// Output: 0.75 12 0.5 1 32767.9999847412109375
}

func ExampleVec2() {
	a, b := fixed.Vec2[fixed.Q16]{3 * fixed.One16, 4 * fixed.One16}, fixed.Vec2[fixed.Q16]{fixed.One16, 2 * fixed.One16}
	fmt.Println(a.Add(b), a.Sub(b), a.Scale(fixed.One16/2), a.Dot(b), a.Cross(b), a.Norm())
	// Output: [4 6] [2 2] [1.5 2] 11 2 5
}

func ExampleVec3() {
	const one = fixed.One32
	a, b := fixed.Vec3[fixed.Q32]{2 * one, 3 * one, 6 * one}, fixed.Vec3[fixed.Q32]{one, -one, 4 * one}
	fmt.Println(a.Add(b), a.Sub(b), a.Scale(one/2), a.Dot(b), a.Cross(b), a.Norm())
	// Output: [3 2 10] [1 4 2] [1 1.5 3] 23 [18 -2 -5] 7
}

func ExampleOverlapSlice() {
	square := func(lo, hi fixed.Q16) fixed.Box {
		return fixed.Box{Min: fixed.Vec2[fixed.Q16]{lo, lo}, Max: fixed.Vec2[fixed.Q16]{hi, hi}}
	}
	const one = fixed.One16
	walls := []fixed.Box{square(0, one), square(one, 2*one), square(5*one, 6*one)}
	hits := make([]bool, len(walls))
	fixed.OverlapSlice(hits, walls, square(2*one, 3*one))
	fmt.Println(hits)
	// Output: [false true false]
}
