package planar

import (
	"testing"

	"github.com/molen-sim/molen/dmath"
)

type v = dmath.Vec2

func TestContact(t *testing.T) {
	for _, c := range []struct {
		name       string
		shape      Shape
		at, normal v
		depth      float64
	}{
		{"circle", circle(v{1, 1}, 5), v{4, 5}, v{0.6, 0.8}, 1},
		{"same centre", circle(v{1, 1}, 2), v{1, 1}, v{1, 0}, 3},
		{"side of a box", box(v{}, 2, 1), v{-2.25, 0.5}, v{-1, 0}, 0.75},
		{"inside, nearer x", box(v{}, 2, 2), v{-1.5, 1}, v{-1, 0}, 1.5},
		{"inside, a tie", box(v{}, 2, 2), v{}, v{0, 1}, 3},
	} {
		x, y, depth := c.shape.Contact(c.at[0], c.at[1], 1)
		if normal := (v{x, y}); normal != c.normal || depth != c.depth {
			t.Errorf("%s: got %v by %v, want %v by %v", c.name, normal, depth, c.normal, c.depth)
		}
	}
}

func TestRayDistance(t *testing.T) {
	const miss = -1
	for _, c := range []struct {
		name  string
		shape Shape
		dir   v
		want  float64
	}{
		{"circle", circle(v{5, 0}, 1), v{1, 0}, 4},
		{"tangent", circle(v{5, 1}, 1), v{1, 0}, 5},
		{"behind", circle(v{-5, 0}, 1), v{1, 0}, miss},
		{"from inside a circle", circle(v{}, 1), v{1, 0}, miss},
		{"box", box(v{0, -5}, 1, 2), v{0, -1}, 3},
		{"along an edge", box(v{5, 1}, 1, 1), v{1, 0}, 4},
		{"beside a box", box(v{5, 2}, 1, 1), v{1, 0}, miss},
		{"from inside a box", box(v{}, 1, 1), v{1, 0}, miss},
		{"no direction", box(v{}, 1, 1), v{}, miss},
	} {
		r := Ray{Dir: c.dir}
		if got := r.distance(&c.shape); got != c.want && (got >= 0 || c.want != miss) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
