package fuzz

import (
	"math"

	"github.com/molen-sim/molen/value"
)

// ordinary is how large tame numbers get, where a schema leaves them room.
const ordinary = 100

// bounds returns the least and the greatest number that a schema allows.
func bounds(schema value.Value, whole bool) (low, high float64) {
	low, high = -math.MaxFloat64, math.MaxFloat64
	if whole {
		low, high = -value.MaxInteger, value.MaxInteger
	}
	for key, bound := range schema.Members() {
		switch x := bound.Float(); key {
		case "minimum":
			low = max(low, x)
		case "maximum":
			high = min(high, x)
		case "exclusiveMinimum":
			low = max(low, math.Nextafter(x, math.MaxFloat64))
		case "exclusiveMaximum":
			high = min(high, math.Nextafter(x, -math.MaxFloat64))
		}
	}
	if whole {
		return math.Ceil(low), math.Floor(high)
	}
	return low, high
}

func (m *maker) number(schema value.Value, whole bool) float64 {
	low, high := bounds(schema, whole)
	var x float64
	if m.chance(m.wild) {
		x = pick(m.rand, low, high, low, high, low+1, high-1, math.Nextafter(low, high), math.Nextafter(high, low),
			0, math.Copysign(0, -1), 1, -1, math.SmallestNonzeroFloat64, 1e-9, 1<<31, -1<<31, 1<<32, value.MaxInteger)
	} else {
		x = m.tameNumber(low, high)
	}
	if step := schema.Get("multipleOf").Float(); step > 0 {
		x = float64(math.Round(float64(x/step)) * step)
	}
	if whole {
		x = math.Round(x) + 0 // adding 0 drops the sign of a zero
	}
	return min(max(x, low), high)
}

// tameNumber is near zero, or anywhere in a range that a person chose.
func (m *maker) tameNumber(low, high float64) float64 {
	if high-low > 1e6 || m.chance(0.3) {
		centre, reach := min(max(0, low), high), pick[float64](m.rand, 2, 10, ordinary)
		low, high = max(low, centre-reach), min(high, centre+reach)
	}
	x := low + float64(m.rand.Float64()*(high-low))
	grain := pick[float64](m.rand, 1, 4, 1000)
	if high-low < 1 || math.Abs(x) > value.MaxInteger {
		return x
	}
	return float64(math.Round(float64(x*grain))/grain) + 0
}
