package kernel

import (
	"math/bits"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// Rand is a world's one random generator: sfc32 as Molen defines it, which
// counts before it adds and has no warm-up. Each method takes exactly one draw.
type Rand struct {
	state  [4]uint32
	inPass bool // a column pass is running
}

// SeedWord returns the 32 bits that a seed, which is a string or a number, stands for.
func SeedWord(seed value.Value) uint32 {
	word := dmath.Uint32(seed.Float())
	if seed.Kind() == value.KindString {
		word = 0x811C9DC5 // FNV-1a
		for _, unit := range wtf8.UTF16(seed.Text()) {
			word = (word ^ uint32(unit)) * 0x01000193
		}
	}
	return word
}

func seededRand(seed value.Value) Rand {
	word := SeedWord(seed)
	var r Rand
	for i := range r.state {
		word += 0x9E3779B9
		x := (word ^ word>>16) * 0x21F0AAAD
		x = (x ^ x>>15) * 0x735A2D97
		r.state[i] = x ^ x>>15
	}
	return r
}

// Uint32 returns 32 random bits.
func (r *Rand) Uint32() uint32 {
	if r.inPass {
		panic("a column pass cannot draw random numbers, since its order is not fixed")
	}
	a, b, c, counter := r.state[0], r.state[1], r.state[2], r.state[3]+1
	result := a + b + counter
	r.state = [4]uint32{b ^ b>>9, 9 * c, bits.RotateLeft32(c, 21) + result, counter}
	return result
}

// Next returns a number from 0 up to, and not including, 1.
func (r *Rand) Next() float64 { return float64(float64(r.Uint32()) / (1 << 32)) }

// Int returns an integer from 0 up to, and not including, n.
func (r *Rand) Int(n int) int { return int(dmath.Int64(dmath.Floor(float64(r.Next() * float64(n))))) }

// Range returns a number from lo up to hi.
func (r *Rand) Range(lo, hi float64) float64 { return lo + float64(r.Next()*(hi-lo)) }

// State returns the generator's four words. The last goes up by one at each draw.
func (r *Rand) State() [4]uint32 { return r.state }

func randJSON(state [4]uint32) value.Value {
	words := value.ArrayOf(len(state), func(i int) value.Value { return value.Int(state[i]) })
	return value.Object(value.M("algo", value.String("sfc32")), value.M("state", words))
}
