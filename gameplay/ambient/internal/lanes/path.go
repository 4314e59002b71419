package lanes

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
)

// A Path is a line of two or more points. Distances along it are horizontal.
type Path struct {
	Points []dmath.Vec3
	Length float64
	at     []float64 // the distance of each point
}

// A Sample is a place on a path.
type Sample struct {
	Pos   dmath.Vec3 `json:"pos"`
	Dir   dmath.Vec2 `json:"dir"`
	Grade float64    `json:"grade"`
}

// Flat drops a point's height.
func Flat(p dmath.Vec3) dmath.Vec2 { return dmath.Vec2{p[0], p[2]} }

// Right returns the direction to the right of dir.
func Right(dir dmath.Vec2) dmath.Vec2 { return dmath.Vec2{-dir[1], dir[0]} }

// Shift moves a point horizontally.
func Shift(p dmath.Vec3, by dmath.Vec2) dmath.Vec3 {
	return dmath.Vec3{p[0] + by[0], p[1], p[2] + by[1]}
}

func distance(a, b dmath.Vec3) float64 { return Flat(a).Sub(Flat(b)).Norm() }

func mix(a, b dmath.Vec3, t float64) dmath.Vec3 { return a.Add(b.Sub(a).Scale(t)) }

// newPath drops repeated points, and keeps the slice. What is left may be one point, of no length.
func newPath(points ...dmath.Vec3) Path {
	p := Path{Points: points[:1], at: make([]float64, 1, len(points))}
	for _, point := range points[1:] {
		if d := distance(point, p.Points[len(p.Points)-1]); d > 1e-4 {
			p.Length += d
			p.Points, p.at = append(p.Points, point), append(p.at, p.Length)
		}
	}
	return p
}

// At returns the place at distance s, which is clamped to the path.
func (p *Path) At(s float64) Sample {
	if len(p.at) == 1 {
		return Sample{Pos: p.Points[0], Dir: dmath.Vec2{0, 1}}
	}
	s = dmath.Clamp(s, 0, p.Length)
	i := 0
	if len(p.at) > 2 {
		i, _ = slices.BinarySearch(p.at[1:len(p.at)-1], s)
	}
	slope := p.Points[i+1].Sub(p.Points[i]).Scale(float64(1 / (p.at[i+1] - p.at[i])))
	return Sample{p.Points[i].Add(slope.Scale(s - p.at[i])), Flat(slope), slope[1]}
}

// Slice returns the part between two distances.
func (p *Path) Slice(from, to float64) Path {
	first, _ := slices.BinarySearch(p.at, from+0.01)
	last, _ := slices.BinarySearch(p.at, to-0.01)
	return newPath(slices.Concat([]dmath.Vec3{p.At(from).Pos}, p.Points[first:max(first, last)], []dmath.Vec3{p.At(to).Pos})...)
}

// Beside returns the points of a parallel line, so far to the right.
func (p *Path) Beside(offset float64) []dmath.Vec3 {
	points := make([]dmath.Vec3, len(p.Points))
	for i, point := range p.Points {
		before, after := p.At(p.at[i]-5e-5).Dir, p.At(p.at[i]+5e-5).Dir
		points[i] = Shift(point, Right(before.Add(after)).Scale(float64(offset/max(1+before.Dot(after), 0.5))))
	}
	return points
}

// Nearest returns the distance along the path of its nearest place to a point, and how far off that is.
func (p *Path) Nearest(to dmath.Vec2) (s, off float64) {
	off = Flat(p.Points[0]).Sub(to).Norm()
	for i := range len(p.at) - 1 {
		if along, d := p.nearestOn(i, to); d < off {
			s, off = along, d
		}
	}
	return s, off
}

func (p *Path) nearestOn(segment int, to dmath.Vec2) (s, off float64) {
	a := Flat(p.Points[segment])
	ab := Flat(p.Points[segment+1]).Sub(a)
	t := dmath.Clamp(float64(to.Sub(a).Dot(ab)/ab.Dot(ab)), 0, 1)
	return dmath.Lerp(p.at[segment], p.at[segment+1], t), a.Add(ab.Scale(t)).Sub(to).Norm()
}

// cross returns how far along ab and cd they cross, from 0 to 1.
func cross(a, b, c, d dmath.Vec3) (t, u float64, ok bool) {
	ab, cd, ac := Flat(b.Sub(a)), Flat(d.Sub(c)), Flat(c.Sub(a))
	area := ab.Cross(cd)
	if dmath.Abs(area) < 1e-9 {
		return 0, 0, false
	}
	t, u = float64(ac.Cross(cd)/area), float64(ac.Cross(ab)/area)
	return t, u, min(t, u) >= -1e-9 && max(t, u) <= 1+1e-9
}

// A grid finds what is near a place. An item may be found more than once.
type grid[T comparable] map[[2]int32][]T

const gridSize = 32

func cellOf(p dmath.Vec2, size float64) [2]int32 {
	return [2]int32{dmath.Int32(dmath.Floor(float64(p[0] / size))), dmath.Int32(dmath.Floor(float64(p[1] / size)))}
}

// cellsAlong visits the cells within a margin of the line from a to b.
func cellsAlong(a, b dmath.Vec3, margin float64, visit func(cell [2]int32)) {
	n := max(1, dmath.Ceil(float64(distance(a, b)/gridSize)))
	for i := 0.0; i < n; i++ {
		p, q := mix(a, b, float64(i/n)), mix(a, b, float64((i+1)/n))
		low := cellOf(dmath.Vec2{min(p[0], q[0]) - margin, min(p[2], q[2]) - margin}, gridSize)
		high := cellOf(dmath.Vec2{max(p[0], q[0]) + margin, max(p[2], q[2]) + margin}, gridSize)
		for x := low[0]; x <= high[0]; x++ {
			for z := low[1]; z <= high[1]; z++ {
				visit([2]int32{x, z})
			}
		}
	}
}

func (g grid[T]) add(a, b dmath.Vec3, item T) {
	cellsAlong(a, b, 0, func(cell [2]int32) {
		if list := g[cell]; len(list) == 0 || list[len(list)-1] != item {
			g[cell] = append(list, item)
		}
	})
}

// near counts what it visits as the builder's work, and finds nothing once that is past the limit.
func (g grid[T]) near(work *int, a, b dmath.Vec3, margin float64, visit func(T)) {
	cellsAlong(a, b, margin, func(cell [2]int32) {
		if *work > maxWork {
			return
		}
		list := g[cell]
		*work += len(list)
		for _, item := range list {
			visit(item)
		}
	})
}
