package render

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/stage"
)

const (
	minShadowSide, maxShadowSide = 256, 2048

	shadowReach = 4 // times the mean depth of the picture; a plain to the horizon would else take every texel
)

// sun points at the light, which is high behind the default view's left shoulder.
var sun = direction(dmath.Vec3{-0.4, 0.8, 0.45})

// A shadowMap is how far the sun's rays get, over the part of the world that is in view.
type shadowMap struct {
	pass
	depths []float32
	texel  float64 // its side, in the world
}

// fit aims the map at the samples of a view.
func (m *shadowMap) fit(set *stage.Set, view *lens, samples []sample) {
	const stride = 3 // of the samples that are looked at
	side := min(max(view.width, view.height, minShadowSide), maxShadowSide)
	m.lens = lens{Lens: stage.Lens{Orthographic: true}, width: side, height: side}
	m.Right, m.Up, m.Forward = stage.Camera{Position: sun, Up: dmath.Vec3{0, 1, 0}}.Axes()
	var total, seen float64
	for _, s := range samples {
		if s.prop != noProp {
			total, seen = total+float64(s.depth), seen+1
		}
	}
	farthest := float64(shadowReach * float64(total/max(seen, 1)))
	low, high := dmath.Vec2{math.MaxFloat32, math.MaxFloat32}, dmath.Vec2{-math.MaxFloat32, -math.MaxFloat32}
	for y := 0; y < view.height; y += stride {
		for x := 0; x < view.width; x += stride {
			if s := &samples[y*view.width+x]; s.prop != noProp && float64(s.depth) <= farthest {
				p := view.unproject(x, y, float64(s.depth))
				for i, along := range [...]float64{p.Dot(m.Right), p.Dot(m.Up)} {
					low[i], high[i] = min(low[i], along), max(high[i], along)
				}
			}
		}
	}
	// Texels come in a few sizes and lie on a fixed grid, so that shadows hold still as the view moves.
	needed := float64(max(high[0]-low[0], high[1]-low[1], 1e-3) / float64(side-8*stride))
	m.texel = dmath.Pow(1.25, dmath.Ceil(float64(dmath.Log(needed)/dmath.Log(1.25))))
	middle := func(i int) float64 {
		return float64(dmath.Round(float64((low[i]+high[i])/(m.texel+m.texel))) * m.texel)
	}
	before := set.Bounds.Center().Dot(m.Forward) - set.Bounds.Radius() - 1
	m.Eye = m.Right.Scale(middle(0)).Add(m.Up.Scale(middle(1))).Add(m.Forward.Scale(before))
	m.HalfWide = float64(m.texel * ratio(side, 2))
	m.HalfTall = m.HalfWide
}

// cast fills the map with the props that stop light.
func (m *shadowMap) cast(props []stage.Prop, s *solid, skinOf func(*stage.Prop) skin) {
	m.depths = filled(m.depths, m.width*m.height, math.MaxFloat32)
	var cut skin
	m.plot = func(f *fragment) {
		if !cut.hasHole(f) {
			m.depths[f.index] = min(m.depths[f.index], float32(f.depth))
		}
	}
	for i := range props {
		if p := &props[i]; !p.Faint && !p.Textured() && !m.misses(p) {
			cut = skinOf(p)
			m.draw(s.shape(p))
		}
	}
}

// light returns how much of the sun reaches a point, from 0 to 1. Facing is the
// cosine between the surface there and the sun, and above 0.
func (m *shadowMap) light(point dmath.Vec3, facing float64) float64 {
	p, half := m.Project(point), ratio(m.width, 2)
	x, y := float64((1+p[0])*half)-0.5, float64((1-p[1])*half)-0.5
	if last := float64(m.width - 1); !(x >= 0 && y >= 0 && x < last && y < last) {
		return 1
	}
	// A surface must not shade itself, though it slopes away from a texel's middle and its depth is rounded.
	slope := float64(dmath.Sqrt(1-float64(facing*facing)) / facing)
	depth := float64(p[2]*(1-1e-6)) - float64(m.texel*(0.5+float64(1.6*slope)))
	column, row := dmath.ClampInt(x, 0, m.width-2), dmath.ClampInt(y, 0, m.width-2)
	lit := func(i int) float64 {
		if float64(m.depths[row*m.width+column+i]) < depth {
			return 0
		}
		return 1
	}
	across, down := x-float64(column), y-float64(row)
	return dmath.Lerp(dmath.Lerp(lit(0), lit(1), across), dmath.Lerp(lit(m.width), lit(m.width+1), across), down)
}

// filled returns n of a value, in buffer if that is long enough.
func filled[T any](buffer []T, n int, with T) []T {
	if cap(buffer) < n {
		buffer = make([]T, n)
	}
	for i := range buffer[:n] {
		buffer[i] = with
	}
	return buffer[:n]
}
