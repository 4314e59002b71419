package solver

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/molen-sim/molen/internal/state/workers"
	"github.com/molen-sim/molen/physics/internal/geom"
)

// jumble fills a solver with contacts at random. One body has more than there are colours.
func jumble(seed uint64, k *kernels) *Solver {
	r := rand.New(rand.NewPCG(seed, 1))
	vec := func(size float64) geom.Vec {
		return geom.V(r.Float64()-0.5, r.Float64()-0.5, r.Float64()-0.5).Scale(2 * size)
	}
	s := &Solver{kernels: k, Bodies: make([]Body, 2+r.IntN(300))}
	for i := range s.Bodies[1:] {
		b := &s.Bodies[i+1]
		if b.Linear, b.Angular = vec(4), vec(9); i%9 != 8 {
			b.InvMass, b.InvInertia, b.Accel, b.AngularDamping = 0.1+r.Float64(), geom.Diagonal(vec(5).Abs()), vec(10), float64(i%3)
		}
	}
	for i := range 3 * len(s.Bodies) {
		c := Contact{A: r.Int32N(int32(len(s.Bodies))), B: 1, Count: r.Int32N(5), Normal: Narrow(vec(1).Unit(geom.Vec{Y: 1}))}
		if c.Friction, c.Restitution, c.Slide = r.Float32(), r.Float32(), Narrow(vec(0.01)); i%10 != 0 {
			c.B = r.Int32N(int32(len(s.Bodies)))
		}
		for p := range c.Points[:c.Count] {
			c.Points[p] = Point{Narrow(vec(0.5)), Narrow(vec(0.5)), float32(vec(0.02).X), r.Float32() / 100}
		}
		if c.A != c.B && s.Bodies[c.A].InvMass+s.Bodies[c.B].InvMass > 0 {
			s.Contacts = append(s.Contacts, c)
		}
	}
	return s
}

func TestFastKernelsAndThreadsGiveThePlainBits(t *testing.T) {
	var pool workers.Pool
	overflows := 0
	for seed := range uint64(40) {
		plain, fast := jumble(seed, &plainKernels), jumble(seed, fastestKernels())
		for threads, s := range []*Solver{plain, fast} {
			pool.Start(1 + 3*threads)
			s.Step(1.0/60, &pool)
			pool.Stop()
		}
		if !reflect.DeepEqual(plain.Bodies, fast.Bodies) || !reflect.DeepEqual(plain.Contacts, fast.Contacts) {
			t.Fatalf("seed %d: the results differ", seed)
		}
		overflows += len(fast.colours[overflow])
	}
	if overflows == 0 {
		t.Error("no contact was left without a colour")
	}
}
