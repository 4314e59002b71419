package material

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

func sat(x float64) float64    { return dmath.Clamp(x, 0, 1) }
func smooth(t float64) float64 { return float64(float64(t*t) * (3 - float64(2*t))) }

func cosSin(degrees value.Value) (cos, sin float64) {
	angle := float64(float64(degrees.Float()*math.Pi) / 180)
	return dmath.Cos(angle), dmath.Sin(angle)
}

func oneIf(condition bool) sample {
	if condition {
		return scalar(1)
	}
	return scalar(0)
}

func zero(*point) sample           { return scalar(0) }
func coordinates(at *point) sample { return pair(at.u, at.v) }

func (g *graph) build(n value.Value) node {
	params, source := document.NodeParams(n), cmp.Or(n.Get("input").Text(), n.Get("inputs").Get("a").Text())
	switch n.Get("type").Text() {
	case "const":
		return constant(params.Get("value"))
	case "uv-transform":
		return transform(params, g.node(source, coordinates))
	case "noise":
		return fractal(params, g.node(source, coordinates), g.seedOf(n))
	case "worley":
		return worley(params, g.node(source, coordinates), g.seedOf(n))
	case "gradient":
		return gradient(params)
	case "checker":
		return checker(params)
	case "bricks":
		return bricks(params)
	case "ramp":
		return ramp(params, g.node(source, zero))
	case "blend":
		return blend(params, g.node(source, zero), g.node(n.Get("inputs").Get("b").Text(), zero))
	case "threshold":
		return threshold(params, g.node(source, zero))
	case "invert":
		return invert(g.node(source, zero))
	case "levels":
		return levels(params, g.node(source, zero))
	case "height-to-normal":
		return g.normal(params, g.node(source, zero))
	default: // "uv"
		return coordinates
	}
}

func constant(v value.Value) node {
	s := scalar(v.Float())
	if v.Kind() == value.KindArray {
		s = color([4]float64{v.At(0).Float(), v.At(1).Float(), v.At(2).Float(), v.At(3).Float()})
	}
	return func(*point) sample { return s }
}

func transform(params value.Value, source node) node {
	cos, sin := cosSin(params.Get("rotateDeg"))
	scale, x, y := params.Get("scale").Float(), params.Get("offset").At(0).Float(), params.Get("offset").At(1).Float()
	return func(at *point) sample {
		p := source(at).rgba
		a, b := p[0]-0.5, p[1]-0.5
		return pair(float64((float64(a*cos)-float64(b*sin)+0.5)*scale)+x, float64((float64(a*sin)+float64(b*cos)+0.5)*scale)+y)
	}
}

func gradient(params value.Value) node {
	if params.Get("kind").Text() == "radial" {
		return func(at *point) sample { return scalar(sat(float64(dmath.Hypot(at.u-0.5, at.v-0.5, 0) * 2))) }
	}
	cos, sin := cosSin(params.Get("angleDeg"))
	return func(at *point) sample { return scalar(sat(float64(at.u*cos) + float64(at.v*sin))) }
}

func odd(x float64) bool { return dmath.Uint32(x)&1 == 1 }

func checker(params value.Value) node {
	scale := params.Get("scale").Float()
	return func(at *point) sample {
		return oneIf(odd(dmath.Floor(float64(at.u*scale)) + dmath.Floor(float64(at.v*scale))))
	}
}

func bricks(params value.Value) node {
	rows, columns := params.Get("rows").Float(), params.Get("cols").Float()
	mortar, offset := params.Get("mortarWidth").Float(), params.Get("offset").Float()
	return func(at *point) sample {
		x, y := float64(at.u*columns), float64(at.v*rows)
		course := dmath.Floor(y)
		if odd(course) {
			x += offset
		}
		f, g := x-float64(dmath.Int64(x)), y-course // f keeps the sign of x
		return oneIf(min(f, g) >= mortar && max(f, g) <= 1-mortar)
	}
}

func ramp(params value.Value, source node) node {
	type stop struct {
		t    float64
		rgba [4]float64
	}
	var stops []stop
	for _, s := range params.Get("stops").Elements() {
		bytes, _ := parseColor(s.Get("color").Text())
		next := stop{t: s.Get("t").Float()}
		for k, b := range bytes {
			next.rgba[k] = float64(float64(b) / 255)
		}
		stops = append(stops, next)
	}
	slices.SortStableFunc(stops, func(a, b stop) int { return cmp.Compare(a.t, b.t) })
	first, last := stops[0], stops[len(stops)-1]
	return func(at *point) sample {
		t := sat(source(at).scalar())
		if t <= first.t {
			return color(first.rgba)
		}
		if !(t < last.t) {
			return color(last.rgba)
		}
		i := sort.Search(len(stops), func(i int) bool { return stops[i].t >= t })
		a, b := stops[i-1], stops[i]
		for k := range a.rgba {
			a.rgba[k] = dmath.Lerp(a.rgba[k], b.rgba[k], float64((t-a.t)/(b.t-a.t)))
		}
		return color(a.rgba)
	}
}

var blendModes = map[string]func(a, b float64) float64{
	"mix":      func(_, b float64) float64 { return b },
	"multiply": func(a, b float64) float64 { return float64(a * b) },
	"add":      func(a, b float64) float64 { return a + b },
	"screen":   func(a, b float64) float64 { return 1 - float64((1-a)*(1-b)) },
	"overlay": func(a, b float64) float64 {
		if a < 0.5 {
			return float64(float64(2*a) * b)
		}
		return 1 - float64(float64(2*(1-a))*(1-b))
	},
}

func blend(params value.Value, under, over node) node {
	mode, factor := blendModes[params.Get("mode").Text()], params.Get("factor").Float()
	return func(at *point) sample {
		a, b := under(at).rgba, over(at).rgba
		for k := range 3 {
			a[k] = dmath.Lerp(a[k], mode(a[k], b[k]), factor)
		}
		return color(a)
	}
}

func threshold(params value.Value, source node) node {
	edge, width := params.Get("edge").Float(), params.Get("smoothness").Float()
	low, high := edge-width, edge+width
	return func(at *point) sample {
		x := source(at).scalar()
		if high > low {
			return scalar(smooth(sat(float64((x - low) / (high - low)))))
		}
		return oneIf(x >= edge)
	}
}

func invert(source node) node {
	return func(at *point) sample {
		s := source(at)
		if s.kind != colorKind {
			return scalar(1 - s.scalar())
		}
		return color([4]float64{1 - s.rgba[0], 1 - s.rgba[1], 1 - s.rgba[2], s.rgba[3]})
	}
}

func levels(params value.Value, source node) node {
	inMin, inMax := params.Get("inMin").Float(), params.Get("inMax").Float()
	outMin, outMax := params.Get("outMin").Float(), params.Get("outMax").Float()
	power := float64(1 / params.Get("gamma").Float())
	return func(at *point) sample {
		t := sat(float64((source(at).scalar() - inMin) / (inMax - inMin)))
		return scalar(outMin + float64(dmath.Pow(t, power)*(outMax-outMin)))
	}
}

func (g *graph) normal(params value.Value, source node) node {
	strength, du, dv := params.Get("strength").Float(), float64(1/float64(g.width)), float64(1/float64(g.height))
	return func(at *point) sample {
		if at.nearby == nil {
			at.nearby = g.newPoint()
		}
		height := func(u, v float64) float64 { return source(at.nearby.moveTo(u, v)).scalar() }
		tilt := func(rise, step float64) float64 { return -float64(float64(rise/float64(2*step)) * strength) }
		x := tilt(height(at.u+du, at.v)-height(at.u-du, at.v), du)
		y := tilt(height(at.u, at.v+dv)-height(at.u, at.v-dv), dv)
		length := dmath.Hypot(x, y, 1)
		encode := func(n float64) float64 { return float64(float64(n/length)*0.5) + 0.5 }
		return color([4]float64{encode(x), encode(y), encode(1), 1})
	}
}
