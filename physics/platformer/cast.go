package platformer

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// A cast is a circle that moves along a line. A ray has the radius 0.
type cast struct {
	origin, dir    dmath.Vec2 // dir has length 1
	radius, length float64
}

// A strike is where a cast meets a piece.
type strike struct {
	distance      float64
	point, normal dmath.Vec2
	outside       dmath.Vec2 // a point just off the face that was met
}

// corners returns p's outline, anticlockwise.
func (p *piece) corners() [4]dmath.Vec2 {
	return [4]dmath.Vec2{{p.left, p.bottom}, {p.right, p.bottom}, {p.right, p.topRight}, {p.left, p.topLeft}}
}

// contains reports whether a point is in p or on its edge.
func (p *piece) contains(at dmath.Vec2) bool {
	return p.left <= at[0] && at[0] <= p.right && p.bottom <= at[1] && at[1] <= p.lineAt(at[0])
}

func (c *cast) at(distance float64) dmath.Vec2 { return c.origin.Add(c.dir.Scale(distance)) }

// bounds returns the corners of all that c covers between two distances.
func (c *cast) bounds(from, to float64) (lo, hi dmath.Vec2) {
	a, b := c.at(from), c.at(to)
	for i := range 2 {
		lo[i], hi[i] = min(a[i], b[i])-c.radius, max(a[i], b[i])+c.radius
	}
	return lo, hi
}

// meet returns where c first comes into p. It misses a piece that it starts inside, and
// meets a one-way piece only from above.
func (c *cast) meet(p *piece) (first strike, ok bool) {
	tolerance := max(footing, float64((dmath.Abs(p.left)+dmath.Abs(p.bottom))*0x1p-46))
	corners := p.corners()
	first.distance = math.Inf(1)
	for i, a := range corners {
		edge := corners[(i+1)%4].Sub(a)
		length := dmath.Hypot(edge[0], edge[1], 0)
		if length == 0 {
			continue
		}
		along := dmath.Vec2{float64(edge[0] / length), float64(edge[1] / length)}
		normal, from := dmath.Vec2{along[1] + 0, 0 - along[0]}, c.origin.Sub(a)
		if off := from.Sub(along.Scale(dmath.Clamp(from.Dot(along), 0, length))); dmath.Hypot(off[0], off[1], 0) < c.radius-tolerance {
			return first, false
		}
		gap, rate := from.Dot(normal)-c.radius, c.dir.Dot(normal)
		if rate > -1e-12 || gap < -tolerance {
			continue
		}
		distance := max(float64(gap/-rate), 0)
		if s := c.at(distance).Sub(a).Dot(along); -tolerance <= s && s <= length+tolerance && distance < first.distance {
			nudge := min(float64(64*tolerance), float64(length*0.25))
			outside := a.Add(along.Scale(dmath.Clamp(s, float64(2*nudge), length-float64(2*nudge)))).Add(normal.Scale(nudge))
			first = strike{distance, c.at(distance).Sub(normal.Scale(c.radius)), normal, outside}
		}
	}
	for _, corner := range corners {
		// A circle that only grazes a corner passes it, as it does a seam in a floor.
		from := c.origin.Sub(corner)
		ahead, aside := -from.Dot(c.dir), dmath.Abs(float64(from[0]*c.dir[1])-float64(from[1]*c.dir[0]))
		if ahead <= 0 || aside >= c.radius-tolerance || p.contains(c.origin) {
			continue
		}
		distance := max(ahead-dmath.Sqrt(float64((c.radius-aside)*(c.radius+aside))), 0)
		if distance < first.distance-tolerance {
			off := c.at(distance).Sub(corner)
			normal := dmath.Vec2{float64(off[0] / c.radius), float64(off[1] / c.radius)}
			first = strike{distance, corner, normal, corner.Add(normal.Scale(float64(64 * tolerance)))}
		}
	}
	return first, first.distance <= c.length && (p.layer&oneWay == 0 || first.normal[1] > 0)
}

// clip returns the distances between which c is near a box. It misses if from is above to.
func (c *cast) clip(lo, hi dmath.Vec2) (from, to float64) {
	to = c.length
	for i, u := range c.dir {
		near, far := (lo[i]-c.radius-slack)-c.origin[i], (hi[i]+c.radius+slack)-c.origin[i]
		switch {
		case u != 0:
			near, far = float64(near/u), float64(far/u)
			from, to = max(from, min(near, far)), min(to, max(near, far))
		case near > 0 || far < 0:
			return 1, 0
		}
	}
	return from, to
}
