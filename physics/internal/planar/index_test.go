package planar

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
)

// touchesPlainly is the contact rule as written, with no shared arithmetic.
func touchesPlainly(s *Shape, p dmath.Vec2, r float64) bool {
	d, reach := p.Sub(s.Centre), r+s.Radius
	if s.Radius == 0 {
		for i := range d {
			d[i] = p[i] - dmath.Clamp(p[i], s.Centre[i]-s.Half[i], s.Centre[i]+s.Half[i])
		}
	}
	return d.Dot(d) < float64(reach*reach)
}

func allPlainly(shapes []Shape, p *Probe) (found []int) {
	for i := range shapes {
		s := &shapes[i]
		if i != p.Skip && (s.Layer&p.Mask != 0 || s.Mask&p.Layer != 0) && touchesPlainly(s, p.Lo, p.Radius) {
			found = append(found, i)
		}
	}
	return found
}

func between(r *rand.Rand, lo, hi float64) float64 { return dmath.Lerp(lo, hi, r.Float64()) }

func within(r *rand.Rand, reach float64) dmath.Vec2 {
	return dmath.Vec2{between(r, -reach, reach), between(r, -reach, reach)}
}

func magnitude(r *rand.Rand, lo, hi float64) float64 { return dmath.Pow(10, between(r, lo, hi)) }

func circle(at dmath.Vec2, radius float64) Shape {
	return Shape{Centre: at, Radius: radius, Layer: 1, Mask: 1}
}

func box(at dmath.Vec2, x, y float64) Shape {
	return Shape{Centre: at, Half: dmath.Vec2{x, y}, Layer: 1, Mask: 1}
}

func walker(r *rand.Rand, n int) Shape {
	return circle(within(r, float64(1.4*math.Sqrt(float64(n)))), between(r, 0.3, 0.5))
}

// layouts make shape i of n. Most would defeat one naive broad phase or another.
var layouts = []struct {
	name  string
	shape func(r *rand.Rand, i, n int) Shape
}{
	{"even", func(r *rand.Rand, _, n int) Shape { return walker(r, n) }},
	{"one huge", func(r *rand.Rand, i, n int) Shape {
		if i == n/2 {
			return box(dmath.Vec2{1e9, 0}, 1e9-float64(1.3*math.Sqrt(float64(n))), 1e9)
		}
		return walker(r, n)
	}},
	{"outliers", func(r *rand.Rand, i, n int) Shape {
		if i%10 == 0 {
			return circle(within(r, magnitude(r, 3, 300)), 0.4)
		}
		return walker(r, n)
	}},
	{"mixed sizes", func(r *rand.Rand, i, n int) Shape {
		at := within(r, float64(300*math.Sqrt(float64(n))))
		if i%3 == 0 {
			return box(at, magnitude(r, -3, 3), magnitude(r, -3, 3))
		}
		return circle(at, magnitude(r, -3, 2.5))
	}},
	{"line", func(r *rand.Rand, i, _ int) Shape { return circle(dmath.Vec2{0, float64(i)}, between(r, 0.4, 0.6)) }},
	{"one point", func(*rand.Rand, int, int) Shape { return circle(dmath.Vec2{3, 3}, 0.5) }},
	{"one cell", func(r *rand.Rand, _, _ int) Shape { return circle(within(r, 0.5), 0.5) }},
	{"far from zero", func(r *rand.Rand, _, n int) Shape {
		s := walker(r, n)
		s.Centre = s.Centre.Add(dmath.Vec2{1e15, -1.9e9})
		return s
	}},
	{"lattice", func(r *rand.Rand, i, n int) Shape {
		side := int(math.Sqrt(float64(n))) + 1
		at := dmath.Vec2{float64(r.IntN(4*side) - 2*side), float64(r.IntN(4*side) - 2*side)}.Scale(0.5)
		if i%4 == 0 {
			return box(at, 0.5, 1)
		}
		return circle(at, 0.5)
	}},
}

// extreme has sizes and places from all over the range of a float.
func extreme(r *rand.Rand, _, _ int) Shape {
	size := func() float64 { return magnitude(r, -320, 307.9) }
	if r.IntN(2) == 0 {
		return box(within(r, size()), size(), size())
	}
	return circle(within(r, size()), size())
}

func fill(x *Index, r *rand.Rand, n int, shape func(*rand.Rand, int, int) Shape) []Shape {
	shapes := x.Edit(n)
	for i := range shapes {
		shapes[i] = shape(r, i, n)
	}
	return shapes
}

// eachList reuses one index for lists of every layout and of several lengths.
func eachList(t *testing.T, check func(t *testing.T, r *rand.Rand, x *Index, shapes []Shape)) {
	var x Index
	run := func(name string, shape func(*rand.Rand, int, int) Shape) {
		t.Run(name, func(t *testing.T) {
			for seed, n := range []int{400, 1, 13, 60, 250} {
				r := rand.New(rand.NewPCG(uint64(seed), 1))
				shapes := fill(&x, r, n, shape)
				for i := range shapes {
					if r.IntN(4) == 0 {
						shapes[i].Layer, shapes[i].Mask = r.Uint32N(4), r.Uint32N(4)
					}
				}
				check(t, r, &x, shapes)
			}
		})
	}
	for _, l := range layouts {
		run(l.name, l.shape)
	}
	run("extreme", extreme)
}

// nudge moves v by up to two steps of a float.
func nudge(r *rand.Rand, v float64) float64 {
	toward := math.Inf(r.IntN(2) - 1)
	for range r.IntN(3) {
		v = math.Nextafter(v, toward)
	}
	return dmath.Clamp(v, -math.MaxFloat64, math.MaxFloat64)
}

// grazing returns a circle that only just touches or misses one of the shapes.
func grazing(r *rand.Rand, shapes []Shape) Probe {
	s, other := &shapes[r.IntN(len(shapes))], &shapes[r.IntN(len(shapes))]
	p := Probe{Radius: max(other.Radius, other.Half[0]), Layer: r.Uint32N(4), Mask: 1 + r.Uint32N(3), Skip: r.IntN(len(shapes))}
	if r.IntN(4) == 0 {
		p.Radius = min(float64(p.Radius*magnitude(r, -1, 2)), math.MaxFloat64)
	}
	at, axis, sign := s.Centre, r.IntN(2), float64(2*r.IntN(2)-1)
	at[axis] = nudge(r, at[axis]+float64(sign*s.Half[axis])+float64(sign*(s.Radius+p.Radius)))
	p.MoveTo(at[0], at[1])
	return p
}

func TestSearchesMatchBruteForce(t *testing.T) {
	eachList(t, func(t *testing.T, r *rand.Rand, x *Index, shapes []Shape) {
		for range 500 {
			p := grazing(r, shapes)
			want := allPlainly(shapes, &p)
			after := r.IntN(len(shapes)+1) - 1
			for _, after := range []int{None, after} {
				next := None
				if i, _ := slices.BinarySearch(want, after+1); i < len(want) {
					next = want[i]
				}
				if got := x.Next(&p, after); got != next {
					t.Fatalf("Next(%+v, %d) = %d, want %d", p, after, got, next)
				}
			}
			if got := x.AppendAll(nil, &p); !slices.Equal(got, want) {
				t.Fatalf("AppendAll(%+v) = %v, want %v", p, got, want)
			}
		}
		if len(shapes) > shortList && (!x.hasGrid || !x.hasTree) {
			t.Fatal("the searches never left the scan")
		}
	})
}

func TestBoxProbesMatchAScan(t *testing.T) {
	eachList(t, func(t *testing.T, r *rand.Rand, x *Index, shapes []Shape) {
		for range 300 {
			p := grazing(r, shapes)
			p.Hi = p.Hi.Add(dmath.Vec2{magnitude(r, -2, 2), magnitude(r, -2, 1)})
			want := None
			for i := len(shapes) - 1; i >= 0; i-- {
				if p.finds(&shapes[i], i) {
					want = i
				}
			}
			if got := x.Next(&p, None); got != want {
				t.Fatalf("Next(%+v) = %d, want %d", p, got, want)
			}
		}
	})
}

// Shapes are placed so that their reach ends within rounding of a cell's edge.
func TestContactsAcrossCellEdges(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var x Index
	contacts := 0
	for range 60 {
		radius := magnitude(r, -2, 2)
		side := float64(cellSpans * (radius + radius))
		shapes := fill(&x, r, 64, func(r *rand.Rand, i, _ int) Shape {
			edge := float64(float64(3*(i-32)) * side)
			return circle(dmath.Vec2{nudge(r, edge+float64(float64(4*r.IntN(2)-2)*radius)), 0}, radius)
		})
		for range 300 {
			p := grazing(r, shapes)
			want := append(allPlainly(shapes, &p), None)[0]
			if got := x.Next(&p, None); got != want {
				t.Fatalf("Next(%+v) = %d, want %d", p, got, want)
			}
			if want != None {
				contacts++
			}
		}
	}
	if contacts < 1000 {
		t.Fatalf("only %d probes touched anything", contacts)
	}
}

func TestCastMatchesBruteForce(t *testing.T) {
	hits := 0
	eachList(t, func(t *testing.T, r *rand.Rand, x *Index, shapes []Shape) {
		for range 400 {
			// Aimed at the very edge of a shape, sometimes from far away.
			s := &shapes[r.IntN(len(shapes))]
			target := dmath.Vec2{nudge(r, s.edge(2*r.IntN(2))), s.Centre[1]}
			dir := []dmath.Vec2{within(r, 1), within(r, 1), {0, 1}, {-1, 0}}[r.IntN(4)]
			dir = dmath.Vec2{float64(dir[0] / dir.Norm()), float64(dir[1] / dir.Norm())}
			away := magnitude(r, -1, 10)
			ray := Ray{target.Sub(dir.Scale(away)), dir, float64(away * float64(1+r.IntN(2))), 1 + r.Uint32N(3)}

			want := Hit{None, ray.Length}
			for i := range shapes {
				d := ray.distance(&shapes[i])
				if shapes[i].Layer&ray.Mask != 0 && d >= 0 && d <= ray.Length && (want.Shape == None || d < want.Distance) {
					want = Hit{i, d}
				}
			}
			if got := x.Cast(&ray); got != want {
				t.Fatalf("Cast(%+v) = %v, want %v", ray, got, want)
			}
			if want.Shape != None {
				hits++
			}
		}
	})
	if hits < 5000 {
		t.Fatalf("only %d rays hit anything", hits)
	}
}

func TestEmptyList(t *testing.T) {
	var x Index
	p := Probe{Radius: 1, Mask: 1, Skip: None}
	if x.Next(&p, None) != None || x.AppendAll(nil, &p) != nil || x.Cast(&Ray{Dir: dmath.Vec2{1, 0}, Mask: 1}).Shape != None {
		t.Fatal("found a shape in an empty list")
	}
}
