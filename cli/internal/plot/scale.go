package plot

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// The page, and the frame of the curve on it.
const (
	width, height = 880, 500
	left, right   = 90, 840
	top, bottom   = 100, 410
)

// A scale places ticks evenly, and distances by their logarithm.
type scale struct {
	from, to  int64
	low, high int64 // powers of ten, at the bottom and the top
	decades   int64 // between two lines of the grid
}

func (s *Series) scale() scale {
	sc := scale{from: s.from, to: max(s.to, s.from+1), low: -1, decades: 1}
	if s.peak.Distance == 0 {
		return sc
	}
	least := s.peak.Distance
	for _, c := range s.columns {
		if c.distance > 0 {
			least = min(least, c.distance)
		}
	}
	sc.low = dmath.Int64(math.Ceil(dmath.Log10(least))) - 1
	span := dmath.Int64(math.Floor(dmath.Log10(s.peak.Distance))) + 1 - sc.low
	sc.decades = roundStep(span, 10)
	sc.high = sc.low + (span+sc.decades-1)/sc.decades*sc.decades
	return sc
}

func (sc scale) x(tick int64) float64 {
	return between(left, right, float64(tick-sc.from), float64(sc.to-sc.from))
}

func (sc scale) y(power float64) float64 {
	return between(bottom, top, power-float64(sc.low), float64(sc.high-sc.low))
}

func between(start, end, part, whole float64) float64 {
	return start + float64(float64((end-start)*part)/whole)
}

// roundStep returns the least of 1, 2, 5, 10, 20… that crosses span in so many steps.
func roundStep(span, steps int64) int64 {
	for power := int64(1); ; power *= 10 {
		for _, digit := range [...]int64{1, 2, 5} {
			if digit*power*steps >= span {
				return digit * power
			}
		}
	}
}
