package render

import "github.com/molen-sim/molen/dmath"

// Corners snap to this many steps a sample, so that coverage is decided in
// integers, and triangles that share an edge leave no gap and no overlap.
const steps = 256

// A vertex has its pos in the world, or in a lens's space. Its normal stays in the world's.
type vertex struct{ pos, normal, color, uv dmath.Vec3 }

// A fragment is the part of a triangle at one sample.
type fragment struct {
	index   int // of the sample
	depth   float64
	corners *[3]vertex
	weights dmath.Vec3 // of the corners
	back    bool       // the triangle faces away
}

func (f *fragment) mix(a, b, c dmath.Vec3) dmath.Vec3 {
	return a.Scale(f.weights[0]).Add(b.Scale(f.weights[1])).Add(c.Scale(f.weights[2]))
}

// A pass draws solids through a lens.
type pass struct {
	lens
	plot func(f *fragment)

	projected, polygon, spare []vertex
	corners                   [3]vertex
	fragment                  fragment
}

func (p *pass) draw(s *solid) {
	p.projected = append(p.projected[:0], s.vertices...)
	for i := range p.projected {
		p.projected[i].pos = p.Project(p.projected[i].pos)
	}
	for i := 0; i < len(s.indices); i += 3 {
		p.polygon = append(p.polygon[:0], p.projected[s.indices[i]], p.projected[s.indices[i+1]], p.projected[s.indices[i+2]])
		if p.outside(p.polygon[0].pos)|p.outside(p.polygon[1].pos)|p.outside(p.polygon[2].pos) != 0 {
			for plane := range planes {
				p.polygon, p.spare = p.clip(p.spare[:0], p.polygon, plane), p.polygon
			}
		}
		for k := 2; k < len(p.polygon); k++ {
			p.corners = [3]vertex{p.polygon[0], p.polygon[k-1], p.polygon[k]}
			p.fill(s.twoSided)
		}
	}
}

type point struct{ x, y int64 }

// snap returns where a vertex falls on the grid, and 1/w there.
func (p *pass) snap(v *vertex) (point, float64) {
	inverseW := float64(1 / p.W(max(v.pos[2], p.near)))
	along := func(x float64, samples int) int64 {
		return int64(dmath.ClampInt(dmath.Round(float64((1+float64(x*inverseW))*float64(samples*steps/2))), 0, samples*steps))
	}
	return point{along(v.pos[0], p.width), along(-v.pos[1], p.height)}, inverseW
}

// side is twice the area of a, b, c: positive if they run anticlockwise on the screen.
func side(a, b, c point) int64 { return (b.y-a.y)*(c.x-a.x) - (b.x-a.x)*(c.y-a.y) }

// fill plots the samples whose middles are in the triangle of p.corners.
func (p *pass) fill(twoSided bool) {
	var at [3]point
	var inverseW dmath.Vec3
	for i := range at {
		at[i], inverseW[i] = p.snap(&p.corners[i])
	}
	area, f := side(at[0], at[1], at[2]), &p.fragment
	f.corners, f.back = &p.corners, area < 0
	if area == 0 || f.back && !twoSided {
		return
	}
	if f.back {
		at[1], at[2], inverseW[1], inverseW[2] = at[2], at[1], inverseW[2], inverseW[1]
		p.corners[1], p.corners[2] = p.corners[2], p.corners[1]
	}
	depths := dmath.Vec3{p.corners[0].pos[2], p.corners[1].pos[2], p.corners[2].pos[2]}
	bottom := min(max(at[0].y, at[1].y, at[2].y)/steps, int64(p.height-1))
	for y := min(at[0].y, at[1].y, at[2].y) / steps; y <= bottom; y++ {
		var start, slope [3]int64
		from, to := int64(0), int64(p.width-1)
		for i := range at {
			a, b := at[(i+1)%3], at[(i+2)%3]
			start[i], slope[i] = side(a, b, point{steps / 2, y*steps + steps/2}), (b.y-a.y)*steps
			from, to = narrow(from, to, start[i], slope[i], b.x < a.x)
		}
		for x := from; x <= to; x++ {
			w0 := float64(float64(start[0]+slope[0]*x) * inverseW[0])
			w1 := float64(float64(start[1]+slope[1]*x) * inverseW[1])
			w2 := float64(float64(start[2]+slope[2]*x) * inverseW[2])
			share := float64(1 / (w0 + w1 + w2))
			w0, w1, w2 = float64(w0*share), float64(w1*share), float64(w2*share)
			f.weights[0], f.weights[1], f.weights[2] = w0, w1, w2
			f.index, f.depth = int(y)*p.width+int(x), float64(w0*depths[0])+float64(w1*depths[1])+float64(w2*depths[2])
			p.plot(f)
		}
	}
}

// narrow cuts a span down to where start + slope·x is positive. A sample on the
// edge itself belongs to the triangle right of it, or below it.
func narrow(from, to, start, slope int64, top bool) (int64, int64) {
	switch {
	case slope > 0 && start < 0:
		return max(from, (slope-1-start)/slope), to
	case slope < 0 && start > 0:
		return from, min(to, (start-1)/-slope)
	case slope > 0 || start > 0 || start == 0 && slope == 0 && top:
		return from, to
	default:
		return from, -1
	}
}
