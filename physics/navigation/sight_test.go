package navigation_test

import (
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/physics/navigation"
)

// meets reports whether a segment touches the unit square at a corner, by separating axes.
func meets(p, q, corner dmath.Vec2) bool {
	centre, along := corner.Add(dmath.Vec2{0.5, 0.5}), q.Sub(p)
	for axis := range 2 {
		if max(p[axis], q[axis]) < corner[axis] || min(p[axis], q[axis]) > corner[axis]+1 {
			return false
		}
	}
	return 2*dmath.Abs(centre.Sub(p).Dot(dmath.Vec2{-along[1], along[0]})) <= dmath.Abs(along[0])+dmath.Abs(along[1])
}

func TestLineOfSightMatchesGeometry(t *testing.T) {
	const size = 12
	r := rand.New(rand.NewPCG(4, 16))
	rows := randomRows(r, size, "......9#")
	a, seen := newArea(rows...), map[bool]int{}
	for i := range 4000 {
		p, q := middle(r.IntN(size*size), size), middle(r.IntN(size*size), size) // these go through corners
		if i%2 == 0 {
			p, q = dmath.Vec2{r.Float64(), r.Float64()}.Scale(size), dmath.Vec2{r.Float64(), r.Float64()}.Scale(size)
		}
		want := true
		for z, row := range rows {
			for x, mark := range row {
				want = want && (mark != '#' || !meets(p, q, dmath.Vec2{float64(x), float64(z)}))
			}
		}
		if seen[want]++; must.Get(navigation.LineOfSight(a.World, p, q)) != want {
			t.Fatalf("from %v to %v, expected %v", p, q, want)
		}
	}
	if min(seen[true], seen[false]) < 500 {
		t.Errorf("the lines are too much alike: %v", seen)
	}
	if must.Get(navigation.LineOfSight(newArea("..").World, dmath.Vec2{0.5, 0.5}, dmath.Vec2{2.5, 0.5})) {
		t.Error("a point outside the grid is in sight")
	}
}
