package fixed

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func width[T Number]() uint {
	if is16[T]() {
		return 32
	}
	return 64
}

// draw gives every size alike, and often the limits and the powers of two that make ties.
func draw[T Number](r *rand.Rand) T {
	shift := r.UintN(width[T]())
	if r.IntN(4) == 0 {
		return T(1-2*r.IntN(2))<<shift + T(r.IntN(3)-1)
	}
	return T(r.Uint64()) >> shift
}

func exact[T Number](a T) *big.Int { return big.NewInt(int64(a)) }

// nearest is ⌊n/d + ½⌋.
func nearest(n, d *big.Int) *big.Int {
	q := new(big.Rat).SetFrac(n, d)
	q.Add(q, big.NewRat(1, 2))
	return new(big.Int).Div(q.Num(), q.Denom())
}

func nearestRoot(n *big.Int) *big.Int {
	return nearest(new(big.Int).Sqrt(new(big.Int).Lsh(n, 2)), big.NewInt(2))
}

func saturated[T Number](n *big.Int) T {
	if lowest := T(1) << (width[T]() - 1); n.Cmp(exact(lowest)) < 0 {
		return lowest
	} else if n.Cmp(exact(^lowest)) > 0 {
		return ^lowest
	}
	return T(n.Int64())
}

type arithmetic[T any] interface {
	Number
	Mul(T) T
	Div(T) T
	Sqrt() T
	Abs() T
}

func testArithmetic[T arithmetic[T]](t *testing.T) {
	r, one := seeded(), exact(T(1)<<(width[T]()/2))
	times := func(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }
	for range 20000 {
		a, b, c := draw[T](r), draw[T](r), draw[T](r)
		check := func(name string, got, want T) {
			if got != want {
				t.Fatalf("%s with %d, %d, %d: %d, want %d", name, a, b, c, got, want)
			}
		}
		x, y, z := exact(a), exact(b), exact(c)
		product := nearest(times(x, y), one)
		check("Mul", a.Mul(b), T(product.And(product, new(big.Int).SetUint64(math.MaxUint64)).Uint64()))
		quotient := new(big.Int).Lsh(x, 64)
		if b != 0 {
			quotient = nearest(times(x, one), y)
		}
		check("Div", a.Div(b), saturated[T](quotient))
		check("Sqrt", a.Sqrt(), saturated[T](nearestRoot(times(exact(max(a, 0)), one))))
		check("Abs", a.Abs(), saturated[T](new(big.Int).Abs(x)))
		squares := times(x, x)
		squares.Add(squares, times(y, y)).Add(squares, times(z, z))
		check("Norm", Vec3[T]{a, b, c}.Norm(), saturated[T](nearestRoot(squares)))
	}
}

func TestArithmeticEqualsBigIntegers(t *testing.T) {
	t.Run("Q16", testArithmetic[Q16])
	t.Run("Q32", testArithmetic[Q32])
}

func TestConversions(t *testing.T) {
	r := seeded()
	for range 5000 {
		a, b := draw[Q16](r), draw[Q32](r)
		if ToQ16(a.Float()) != a || a.Q32().Q16() != a || ToQ32(a.Float()) != a.Q32() || float64(a.Int()) != dmath.Floor(a.Float()) {
			t.Fatalf("%v does not convert and come back", a)
		}
		rat, _ := new(big.Rat).SetString(b.String())
		if f, _ := rat.Float64(); b.Float() != f || b.Q16() != saturated[Q16](nearest(exact(b), exact(One16))) {
			t.Fatalf("%v gives %v and %v", b, b.Float(), b.Q16())
		}
	}
	for _, c := range []struct {
		x   float64
		q16 Q16
		q32 Q32
	}{
		{math.NaN(), 0, 0}, {math.Inf(1), Max16, Max32}, {-1e300, Min16, Min32}, {math.Pi, Pi16, Pi32},
		{0x1p-17, 1, 1 << 15}, {-0x1p-17, 0, -1 << 15}, {0x1p-33, 0, 1}, {-0x3p-33, 0, -1},
	} {
		if ToQ16(c.x) != c.q16 || ToQ32(c.x) != c.q32 {
			t.Errorf("%v gives %d and %d, want %d and %d", c.x, ToQ16(c.x), ToQ32(c.x), c.q16, c.q32)
		}
	}
}

func testAgainstFloats[T Number](t *testing.T) {
	r, one := seeded(), T(1)<<(width[T]()/2)
	float := func(a T) float64 { return widen(a).Float() }
	for range 20000 {
		a, b := draw[T](r), draw[T](r)
		check := func(name string, got T, want float64) {
			if steps := math.Abs(float64(got) - float64(want*float64(one))); !(steps <= 0.501) {
				t.Fatalf("%s with %v, %v: %v, want %v", name, a, b, got, want)
			}
		}
		// A float cannot hold every Q32, so the angle is a sum of two.
		whole, part := float(a&-one), float(a&(one-1))
		u := dmath.Vec2{dmath.Sin(whole), dmath.Cos(whole)}
		sin, cos := u.Dot(dmath.Vec2{dmath.Cos(part), dmath.Sin(part)}), u.Dot(dmath.Vec2{-dmath.Sin(part), dmath.Cos(part)})
		check("Sin", Sin(a), sin)
		check("Cos", Cos(a), cos)
		if math.Abs(cos) > 0.05 {
			check("Tan", Tan(a), float64(sin/cos))
		}
		check("Atan", Atan(a), dmath.Atan(float(a)))
		check("Atan2", Atan2(a, b), dmath.Atan2(float(a), float(b)))
		for _, x := range []T{a, one - b, b - one} {
			check("Asin", Asin(x), dmath.Asin(dmath.Clamp(float(x), -1, 1)))
			check("Acos", Acos(x), dmath.Acos(dmath.Clamp(float(x), -1, 1)))
		}
		length := max(dmath.Hypot(float(a), float(b), 0), 1e-300)
		check("Unit", Vec2[T]{a, b}.Unit()[1], float64(float(b)/length))
	}
}

func TestTrigonometryIsWithinHalfAStep(t *testing.T) {
	t.Run("Q16", testAgainstFloats[Q16])
	t.Run("Q32", testAgainstFloats[Q32])
}
