package collide

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/molen-sim/molen/physics/internal/geom"
)

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 8))} }

func (d dice) within(size float64) float64 { return (2*d.Float64() - 1) * size }

func (d dice) vec(size float64) geom.Vec {
	return geom.V(d.within(size), d.within(size), d.within(size))
}

func (d dice) dir() geom.Vec { return d.vec(1).Unit(geom.Vec{Y: 1}) }

func (d dice) pose(size float64) geom.Pose {
	return geom.Pose{Pos: d.vec(size), Rot: geom.Quat{X: d.within(1), Y: d.within(1), Z: d.within(1), W: d.within(1)}.Unit()}
}

func built(s *Shape, err error) *Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func spun(axis geom.Vec, angle float64) geom.Quat {
	v := axis.Scale(math.Sin(angle / 2))
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: math.Cos(angle / 2)}
}

func upright(at geom.Vec) *geom.Frame { return &geom.Frame{Pos: at, Rot: geom.NoTurn().Mat()} }

// grounds returns one surface, 16 wide, as terrain and as a mesh whose triangles
// share no indices and wind both ways.
func grounds(cells int, height func(x, z float64) float64) [2]*Shape {
	size := 16 / float64(cells)
	g := Grid{X: -8, Z: -8, CellX: size, CellZ: size, Columns: cells + 1, Rows: cells + 1, Low: -9, High: 9}
	var heights []float64
	for i := range g.Columns * g.Rows {
		heights = append(heights, height(float64(i%g.Columns)*size-8, float64(i/g.Columns)*size-8))
	}
	g.Height = func(column, row int) float64 { return heights[row*g.Columns+column] }
	var verts []geom.Vec
	var indices []int
	for i := range cells * cells {
		c, r := i%cells, i/cells
		verts = append(verts, g.point(c, r), g.point(c+1, r), g.point(c, r+1), g.point(c+1, r+1), g.point(c+1, r), g.point(c, r+1))
	}
	for i := range verts {
		indices = append(indices, i)
	}
	return [2]*Shape{built(NewTerrain(g)), built(NewMesh(verts, indices))}
}

func flatGround(_, _ float64) float64 { return 0 }

func hills(x, z float64) float64 { return math.Sin(x) + math.Cos(1.3*z) }

// movers all rest upright at a height of 0.5.
func movers() []*Shape {
	box := built(NewCuboid(geom.V(0.7, 0.5, 0.4)))
	return []*Shape{built(NewBall(0.5)), built(NewCapsule(0.2, 0.3)), box, built(NewHull(box.hull.verts))}
}

// bruteGap is the distance from a convex shape to a listed mesh or a convex shape.
func bruteGap(target, s *Shape, f *geom.Frame) float64 {
	if !target.Hollow() {
		return distance(target.hull.verts, s.hull.verts, f).distance - s.radius - target.radius
	}
	least := math.MaxFloat64
	var t triangle
	for id := range target.mesh.triangles {
		target.mesh.load(int32(id), &t)
		least = min(least, distance(t.at[:], s.hull.verts, f).distance-s.radius)
	}
	return least
}

func leastGap(found []Manifold) float64 {
	least := math.MaxFloat64
	for i := range found {
		_, gap := found[i].deepest()
		least = min(least, gap)
	}
	return least
}

func TestBadMeshesAndTerrainsAreRefused(t *testing.T) {
	verts := []geom.Vec{{}, {X: 1}, {X: 2}, {Y: math.NaN()}}
	for want, indices := range map[string][]int{
		"multiple of 3": {0, 1}, "has 0 indices": nil, "indices[2] is 4": {0, 1, 4}, "indices[0] is -1": {-1, 1, 2},
		"any area": {0, 1, 2}, "vertex 3": {0, 1, 3}, "at most 1048576": make([]int, 3*MaxTriangles+3),
	} {
		if _, err := NewMesh(verts, indices); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for want, spoil := range map[string]func(*Grid){
		"no heights": func(g *Grid) { g.Height = nil }, "1 by 2": func(g *Grid) { g.Columns = 1 },
		"cell size": func(g *Grid) { g.CellZ = 0 }, "runs from": func(g *Grid) { g.X = math.NaN() },
	} {
		g := Grid{CellX: 1, CellZ: 1, Columns: 2, Rows: 2, Height: func(_, _ int) float64 { return 0 }}
		spoil(&g)
		if _, err := NewTerrain(g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFlatGroundHasNoSeams(t *testing.T) {
	var sc Scratch
	var out [MaxManifolds]Manifold
	d := newDice(1)
	for _, cells := range []int{4, 64} {
		for g, ground := range grounds(cells, flatGround) {
			for i := range 2000 {
				s, sunk := movers()[i%4], []float64{-0.01, 0, 0.004, 0.02, 0.2}[i%5]
				p := geom.Pose{Pos: geom.V(d.within(6), 0, d.within(6)), Rot: spun(d.dir(), d.within([]float64{0, 0.01, 3}[i%3]))}
				if i%7 == 0 {
					p.Pos = geom.V(math.Round(p.Pos.X)+0.3, 0, math.Round(p.Pos.Z))
				}
				f := p.Frame()
				f.Pos.Y = -s.lowest(&f, geom.Vec{Y: 1}) - sunk
				n := sc.Collide(ground, s, &f, 0.02, new(Hint), &out)
				if n != 1 || out[0].Normal.Y < 1-1e-6 || math.Abs(leastGap(out[:n])+sunk) > 0.0011 || i%3 == 0 && !s.Round() && out[0].Count != 4 {
					t.Fatalf("%d cells, ground %d, case %d, sunk %v: %+v", cells, g, i, sunk, out[:n])
				}
			}
		}
	}
}

func TestMeshContactsMatchBruteForceInBothOrders(t *testing.T) {
	var sc Scratch
	var out, back [MaxManifolds]Manifold
	d, both, shapes := newDice(2), grounds(12, hills), movers()
	for i := range 1000 {
		s, p := shapes[i%4], d.pose(6)
		p.Pos.Y = 5
		f := p.Frame()
		hit, ok := sc.Cast(s, &f, geom.Vec{Y: -1}, 20, both[1], upright(geom.Vec{}))
		f.Pos.Y -= hit.Distance - 0.01
		want, inv := bruteGap(both[1], s, &f), inverse(&f)
		for g, ground := range both {
			n := sc.Collide(ground, s, &f, 0.02, new(Hint), &out)
			if got := leastGap(out[:n]); !ok || math.Abs(got-want) > 0.004 {
				t.Errorf("case %d, ground %d: gap %v, want %v", i, g, got, want)
			} else if k := sc.Collide(s, ground, &inv, 0.02, new(Hint), &back); k != n || f.Rot.Apply(back[0].Normal).Dot(out[0].Normal) > -0.999 {
				t.Errorf("case %d, ground %d: %+v one way, %+v the other", i, g, out[:n], back[:k])
			}
		}
	}
}

func TestGentleCurveHasNoGhostNormals(t *testing.T) {
	var sc Scratch
	var out [MaxManifolds]Manifold
	d, shapes := newDice(3), movers()
	for _, ground := range grounds(32, func(x, z float64) float64 { return 0.05 * hills(x, z) }) {
		for i := range 1000 {
			s, p := shapes[i%4], geom.Pose{Pos: geom.V(d.within(6), 2, d.within(6)), Rot: spun(geom.Vec{Y: 1}, d.within(3))}
			f := p.Frame()
			hit, _ := sc.Cast(s, &f, geom.Vec{Y: -1}, 20, ground, upright(geom.Vec{}))
			f.Pos.Y -= hit.Distance + 0.02*d.Float64()
			n := sc.Collide(ground, s, &f, 0.02, new(Hint), &out)
			if n == 0 || leastGap(out[:n]) < -0.03 {
				t.Fatalf("case %d: %+v", i, out[:n])
			}
			for _, m := range out[:n] {
				if m.Normal.Y < 0.996 {
					t.Fatalf("case %d: normal %v is steeper than any slope", i, m.Normal)
				}
			}
		}
	}
}

func TestTerrainIsSolidAndMeshesHaveTwoSides(t *testing.T) {
	var sc Scratch
	var out [MaxManifolds]Manifold
	both := grounds(8, flatGround)
	for _, s := range append(movers(), built(NewCuboid(geom.V(0.01, 0.5, 0.01)))) {
		for _, y := range []float64{0.1, -0.4, -7} {
			if n := sc.Collide(both[0], s, upright(geom.V(0, y, 0)), 0.02, new(Hint), &out); n != 1 || out[0].Normal.Y < 0.999 || math.Abs(leastGap(out[:n])-y+0.5) > 1e-9 {
				t.Errorf("terrain, at %v: %+v", y, out[:n])
			}
		}
		if n := sc.Collide(both[1], s, upright(geom.V(0, -0.49, 0)), 0.02, new(Hint), &out); n != 1 || out[0].Normal.Y > -0.999 {
			t.Errorf("under a mesh: %+v", out[:n])
		}
	}
}

func TestMeshMeetsMeshAsItsHull(t *testing.T) {
	var sc Scratch
	var out [MaxManifolds]Manifold
	for _, indices := range [][]int{{0, 1, 2}, {0, 1, 2, 0, 1, 3, 1, 2, 3}} {
		small := built(NewMesh([]geom.Vec{{}, {X: 1}, {Z: 1}, {Y: 1}}, indices))
		for _, ground := range grounds(8, flatGround) {
			if n := sc.Collide(ground, small, upright(geom.Vec{Y: 1e-4}), 0.02, new(Hint), &out); n != 1 || out[0].Normal.Y < 0.999 || out[0].Count < 3 {
				t.Errorf("on the ground: %+v", out[:n])
			}
			if n := sc.Collide(small, ground, upright(geom.Vec{Y: -1e-4}), 0.02, new(Hint), &out); n != 1 || out[0].Normal.Y > -0.999 {
				t.Errorf("the other way: %+v", out[:n])
			}
			sweep := straight(geom.Vec{Y: 5}, geom.Vec{Y: -5})
			if at, hit := sc.TimeOfImpact(small, &sweep, ground, upright(geom.Vec{}), 1); !hit || math.Abs(at.Time-0.5) > 0.002 {
				t.Errorf("falling: %v, %v", at, hit)
			}
		}
	}
}

func TestMeshQueriesDoNotAllocate(t *testing.T) {
	sc, out, hint := new(Scratch), new([MaxManifolds]Manifold), new(Hint)
	here, above, sweep, down := upright(geom.Vec{}), upright(geom.Vec{Y: 0.49}), straight(geom.Vec{Y: 5}, geom.Vec{Y: -5}), geom.Vec{Y: -1}
	shapes, both := movers(), grounds(16, flatGround)
	targets := append(movers(), both[:]...)
	if n := testing.AllocsPerRun(3, func() {
		for _, target := range targets {
			target.Raycast(here, above.Pos, down, 9, false)
			for _, s := range shapes {
				sc.Collide(s, target, above, 0.02, hint, out)
				sc.Cast(s, above, down, 9, target, here)
				sc.TimeOfImpact(s, &sweep, target, here, 1)
			}
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
