package dmath_test

import (
	"testing"

	"github.com/molen-sim/molen/dmath"
)

func (s *source) direction() dmath.Vec3 {
	v := dmath.Vec3{s.binades(-2, 2), s.binades(-2, 2), s.binades(-2, 2)}
	return v.Div(v.Norm())
}

func TestRotationsDoWhatTheySay(t *testing.T) {
	s := newSource()
	right, up, forward := dmath.Vec3{1, 0, 0}, dmath.Vec3{0, 1, 0}, dmath.Vec3{0, 0, 1}
	var results []float64
	check := func(name string, got, want dmath.Vec3) {
		t.Helper()
		if !(got.Sub(want).Norm() < 1e-9) {
			t.Fatalf("%s: got %v, want %v", name, got, want)
		}
		results = append(results, got[:]...)
	}
	for range 1000 {
		a, b, v := s.direction(), s.direction(), s.direction()
		angle, pitch, roll := dmath.WrapAngle(s.binades(-7, 3)), s.binades(-3, 0), s.binades(-3, 2)
		q, r := dmath.AxisAngle(a, angle), dmath.Euler(pitch, angle, roll)

		along := a.Scale(a.Dot(v))
		check("AxisAngle", q.Rotate(v), along.Add(v.Sub(along).Scale(dmath.Cos(angle))).Add(a.Cross(v).Scale(dmath.Sin(angle))))
		check("Mul", q.Mul(r).Rotate(v), q.Rotate(r.Rotate(v)))
		check("Conj", q.Conj().Rotate(q.Rotate(v)), v)
		check("Euler", r.Rotate(v), dmath.Yaw(angle).Rotate(dmath.AxisAngle(right, pitch).Rotate(dmath.AxisAngle(forward, roll).Rotate(v))))
		check("Yaw", dmath.Vec3{r.Yaw()}, dmath.Vec3{angle})
		check("Arc", dmath.Arc(a.Scale(3), b.Scale(0.5)).Rotate(a), b)
		check("Arc to the opposite", dmath.Arc(a, a.Scale(-1)).Rotate(a), a.Scale(-1))
		check("LookAlong", dmath.LookAlong(r.Rotate(forward).Scale(2), r.Rotate(up)).Rotate(v), r.Rotate(v))
		check("Slerp at its midpoint", r.Slerp(q.Mul(r), 0.5).Rotate(v), dmath.AxisAngle(a, float64(angle/2)).Mul(r).Rotate(v))
		check("Slerp clamps", q.Slerp(r, 2).Rotate(v), r.Rotate(v))
	}
	check("Slerp goes the short way", dmath.Yaw(3).Slerp(dmath.Yaw(-3), 0.25).Rotate(right), dmath.Yaw(1.5+dmath.Pi/2).Rotate(right))
	check("Arc from +Z to -Z", dmath.Arc(forward, forward.Scale(-1)).Rotate(forward), forward.Scale(-1))

	// The checks above allow for rounding; this one holds every platform to the same bits.
	if got, want := digest(results), "c7c555398b4b4b2e"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}

func TestDegenerateRotationsAreTheIdentity(t *testing.T) {
	zero, up := dmath.Vec3{}, dmath.Vec3{0, 1, 0}
	for i, q := range []dmath.Quat{
		dmath.Quat{}.Unit(),
		dmath.Arc(zero, up),
		dmath.Arc(up, zero),
		dmath.LookAlong(zero, up),
		dmath.LookAlong(up, up),
	} {
		if q != dmath.Identity() {
			t.Errorf("case %d: got %v", i, q)
		}
	}
}
