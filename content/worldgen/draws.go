package worldgen

import (
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// mul and div round their results, so that no CPU fuses them with a sum.
func mul(a, b float64) float64 { return float64(a * b) }
func div(a, b float64) float64 { return float64(a / b) }

func lerp(a, b, t float64) float64 { return a + mul(b-a, t) }
func sat(x float64) float64        { return dmath.Clamp(x, 0, 1) }

// A seed gives numbered draws, so that adding one choice moves no other.
type seed uint32

func seedOf(parts ...string) seed {
	return seed(kernel.SeedWord(value.String("wg1|" + strings.Join(parts, "|"))))
}

func mix(h seed) seed {
	h = (h ^ h>>16) * 0x85EBCA6B
	h = (h ^ h>>13) * 0xC2B2AE35
	return h ^ h>>16
}

func (s seed) unit() float64       { return div(float64(s), 1<<32) }
func (s seed) draw(k seed) float64 { return mix(s ^ (k+1)*0x9E3779B1).unit() }

func cell(i, j int64, s, t seed) seed {
	return mix(mix(seed(i)^s*0x9E3779B1) ^ seed(j)*0x85EBCA77 ^ t)
}

// within returns a number of a range.
func within(r value.Value, u float64) float64 {
	return lerp(r.Get("min").Float(), r.Get("max").Float(), u)
}

// choose returns the index of an entry of a list, by their weights.
func choose(list value.Value, u float64) int {
	total := 0.0
	for i := range list.Len() {
		total += list.At(i).Get("weight").Float()
	}
	left := mul(u, total)
	for i := range list.Len() {
		weight := list.At(i).Get("weight").Float()
		if weight > left {
			return i
		}
		left -= weight
	}
	return list.Len() - 1
}

func pick(list value.Value, u float64) value.Value { return list.At(choose(list, u)) }

// noise is three octaves of value noise.
func noise(x, z float64, s seed) float64 {
	smooth := func(t float64) float64 { return mul(mul(t, t), 3-mul(2, t)) }
	sum, weight := 0.0, 1.0
	for range 3 {
		i, j := dmath.Int64(dmath.Floor(x)), dmath.Int64(dmath.Floor(z))
		f, g := smooth(x-dmath.Floor(x)), smooth(z-dmath.Floor(z))
		row := func(j int64) float64 { return lerp(cell(i, j, s, 0).unit(), cell(i+1, j, s, 0).unit(), f) }
		sum += mul(weight, lerp(row(j), row(j+1), g))
		x, z, weight, s = mul(x, 2), mul(z, 2), mul(weight, 0.5), s+1013
	}
	return div(sum, 1.75)
}

// first returns the first of some values that is defined.
func first(values ...value.Value) value.Value {
	for _, v := range values {
		if v.Defined() {
			return v
		}
	}
	return value.Value{}
}

func textsOf(list value.Value) (texts []string) {
	for _, v := range list.Elements() {
		texts = append(texts, v.Text())
	}
	return texts
}
