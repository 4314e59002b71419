package material

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

func (g *graph) seedOf(n value.Value) float64 {
	seed := g.seed
	for _, unit := range wtf8.UTF16(n.Get("id").Text()) {
		seed = (seed^uint32(unit))*0x9E3779B1 + 1
	}
	return float64(seed)
}

// lattice hashes a point to [0, 1). The sum is in floats, and rounds, because Molen JS's does.
func lattice(i, j, seed float64) float64 {
	term := func(n, factor float64) float64 { return float64(float64(dmath.Int32(n)) * factor) }
	h := dmath.Uint32(term(i, 374761393) + term(j, 668265263) + term(seed, 2147483647))
	h = (h ^ h>>13) * 1274126177
	return float64(float64(h^h>>16) / (1 << 32))
}

// noise blends the corners around a point: their values, or else slopes in random directions.
func noise(x, y, seed float64, ofValues bool) float64 {
	i, j := dmath.Floor(x), dmath.Floor(y)
	f, g := x-i, y-j
	corner := func(a, b float64) float64 {
		v := lattice(i+a, j+b, seed)
		if ofValues {
			return v
		}
		angle := float64(float64(v*math.Pi) * 2)
		return float64(dmath.Cos(angle)*(f-a)) + float64(dmath.Sin(angle)*(g-b))
	}
	mixed := dmath.Lerp(dmath.Lerp(corner(0, 0), corner(1, 0), smooth(f)), dmath.Lerp(corner(0, 1), corner(1, 1), smooth(f)), smooth(g))
	if ofValues {
		return mixed
	}
	return float64(mixed*0.5) + 0.5
}

func fractal(params value.Value, source node, seed float64) node {
	ofValues, octaves := params.Get("kind").Text() == "value", whole(params.Get("octaves"))
	scale, gain, lacunarity := params.Get("scale").Float(), params.Get("gain").Float(), params.Get("lacunarity").Float()
	seed += params.Get("seedOffset").Float()
	return func(at *point) sample {
		p := source(at).rgba
		x, y := float64(p[0]*scale), float64(p[1]*scale)
		sum, weights, weight, frequency := 0.0, 0.0, 1.0, 1.0
		for octave := range octaves {
			sum += float64(weight * noise(float64(x*frequency), float64(y*frequency), seed+float64(octave*1013), ofValues))
			weights += weight
			weight, frequency = float64(weight*gain), float64(frequency*lacunarity)
		}
		return scalar(sat(float64(sum / weights)))
	}
}

func worley(params value.Value, source node, seed float64) node {
	scale, jitter, output := params.Get("scale").Float(), params.Get("jitter").Float(), params.Get("output").Text()
	return func(at *point) sample {
		p := source(at).rgba
		x, y := float64(p[0]*scale), float64(p[1]*scale)
		nearest, second := math.MaxFloat64, math.MaxFloat64
		for cell := range 9 {
			m, n := dmath.Floor(x)+float64(cell%3-1), dmath.Floor(y)+float64(cell/3-1)
			d := dmath.Hypot(m+float64(jitter*lattice(m, n, seed))-x, n+float64(jitter*lattice(m, n, seed+7919))-y, 0)
			if d < nearest {
				nearest, second = d, nearest
			} else if d < second {
				second = d
			}
		}
		switch output {
		case "f2":
			return scalar(min(second, 1))
		case "f2-f1":
			return scalar(min(second-nearest, 1))
		default:
			return scalar(min(nearest, 1))
		}
	}
}
