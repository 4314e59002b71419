package worldgen

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// A ring is points in x and z. It is not closed.
type ring []dmath.Vec2

// A polygon is an outline, and then its holes.
type polygon []ring

type bounds struct{ low, high dmath.Vec2 }

func vec2(v value.Value) dmath.Vec2 { return dmath.Vec2{v.At(0).Float(), v.At(1).Float()} }
func vec3(v value.Value) dmath.Vec3 {
	return dmath.Vec3{v.At(0).Float(), v.At(1).Float(), v.At(2).Float()}
}

// lift returns the point at a height above one of the ground's plane.
func lift(p dmath.Vec2, y float64) dmath.Vec3 { return dmath.Vec3{p[0], y, p[1]} }

func ringOf(v value.Value) (r ring) {
	for _, p := range v.Elements() {
		r = append(r, vec2(p))
	}
	return r
}

func polygonOf(outline, holes value.Value) polygon {
	p := polygon{ringOf(outline)}
	for _, hole := range holes.Elements() {
		p = append(p, ringOf(hole))
	}
	return p
}

func boundsOf(r ring) bounds {
	b := bounds{r[0], r[0]}
	for _, p := range r {
		b = bounds{dmath.Vec2{min(b.low[0], p[0]), min(b.low[1], p[1])}, dmath.Vec2{max(b.high[0], p[0]), max(b.high[1], p[1])}}
	}
	return b
}

func (r ring) at(i int) dmath.Vec2 { return r[(i+len(r))%len(r)] }

// measure returns the area, which is positive if the ring turns from +x to +z, and the centroid.
func (r ring) measure() (area float64, centroid dmath.Vec2) {
	for i := range r {
		a, b := r[i].Sub(r[0]), r.at(i+1).Sub(r[0])
		area, centroid = area+a.Cross(b), centroid.Add(a.Add(b).Scale(a.Cross(b)))
	}
	if area == 0 {
		return 0, centroid
	}
	return div(area, 2), r[0].Add(centroid.Scale(div(1, mul(3, area))))
}

func direction(a, b dmath.Vec2) dmath.Vec2 {
	return b.Sub(a).Scale(div(1, max(b.Sub(a).Norm(), 1e-12)))
}

// outward returns the normal of an edge of a ring whose area is positive.
func outward(a, b dmath.Vec2) dmath.Vec2 {
	d := direction(a, b)
	return dmath.Vec2{d[1], -d[0]}
}

func distanceToSegment(p, a, b dmath.Vec2) float64 {
	along, t := b.Sub(a), 0.0
	if length := along.Dot(along); length > 0 {
		t = sat(div(p.Sub(a).Dot(along), length))
	}
	return p.Sub(a.Add(along.Scale(t))).Norm()
}

func xAt(a, b dmath.Vec2, z float64) float64 { return lerp(a[0], b[0], div(z-a[1], b[1]-a[1])) }

// crossings returns where the line at z enters and leaves the polygon, in order.
func (p polygon) crossings(z float64) (xs []float64) {
	for _, r := range p {
		for i, a := range r {
			if b := r.at(i + 1); a[1] > z != (b[1] > z) {
				xs = append(xs, xAt(a, b, z))
			}
		}
	}
	slices.Sort(xs)
	return xs
}

func (p polygon) holds(point dmath.Vec2) bool {
	for span := range slices.Chunk(p.crossings(point[1]), 2) {
		if point[0] >= span[0] && point[0] <= span[1] {
			return true
		}
	}
	return false
}

// trapezoids cuts the polygon at the z of each of its points.
func (p polygon) trapezoids() (pieces []ring) {
	var cuts []float64
	for _, point := range slices.Concat(p...) {
		cuts = append(cuts, point[1])
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for k := 1; k < len(cuts); k++ {
		low, high := cuts[k-1], cuts[k]
		var sides []dmath.Vec2 // x at low and at high
		for _, r := range p {
			for i, a := range r {
				if b := r.at(i + 1); a[1] > low != (b[1] > low) {
					sides = append(sides, dmath.Vec2{xAt(a, b, low), xAt(a, b, high)})
				}
			}
		}
		slices.SortStableFunc(sides, func(a, b dmath.Vec2) int { return dmath.ClampInt(dmath.Sign(a[0]+a[1]-(b[0]+b[1])), -1, 1) })
		for s := range slices.Chunk(sides, 2) {
			pieces = append(pieces, ring{{s[0][0], low}, {s[1][0], low}, {s[1][1], high}, {s[0][1], high}})
		}
	}
	return pieces
}
