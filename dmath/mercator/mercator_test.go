package mercator_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/dmath/mercator"
	"github.com/molen-sim/molen/internal/must"
)

func Example() {
	p, _ := mercator.Project(10, 45)
	scale, _ := mercator.MetersPerUnit(45)
	column, row, _ := mercator.Tile(p, 10)
	fmt.Printf("%.3f at %.4f, in tile %d, %d\n", p, scale, column, row)
	// Output: [1113194.908 -5621521.486] at 0.7071, in tile 540, 368
}

func TestProjectingAndBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		longitude, latitude := 360*random.Float64()-180, (2*random.Float64()-1)*mercator.MaxLatitude
		east, north, err := mercator.Unproject(must.Get(mercator.Project(longitude, latitude)))
		if err != nil || !(math.Abs(east-longitude) <= 1e-9 && math.Abs(north-latitude) <= 1e-9) {
			t.Fatalf("%v, %v came back as %v, %v (%v)", longitude, latitude, east, north, err)
		}
	}
}

func TestTheEquatorAndTheEdges(t *testing.T) {
	if z := must.Get(mercator.Project(5, 0))[1]; math.Float64bits(z) != 0 {
		t.Errorf("the equator is at %v", z)
	}
	if z := must.Get(mercator.Project(0, 90))[1]; !(math.Abs(z+mercator.Radius*math.Pi) < 1e-6) {
		t.Errorf("the pole is at %v", z)
	}
	if column, row, err := mercator.Tile(dmath.Vec2{1e300, -1e300}, 30); column != 1<<30-1 || row != 0 || err != nil {
		t.Errorf("beyond the north-east is tile %d, %d (%v)", column, row, err)
	}
}

func TestBadInputIsAnError(t *testing.T) {
	var errs [7]error
	_, errs[0] = mercator.Project(math.NaN(), 0)
	_, errs[1] = mercator.Project(0, math.Inf(1))
	_, _, errs[2] = mercator.Unproject(dmath.Vec2{0, math.NaN()})
	_, errs[3] = mercator.MetersPerUnit(math.Inf(-1))
	_, _, errs[4] = mercator.Tile(dmath.Vec2{math.Inf(1), 0}, 1)
	_, _, errs[5] = mercator.Tile(dmath.Vec2{}, 31)
	_, _, errs[6] = mercator.Tile(dmath.Vec2{}, -1)
	for i, err := range errs {
		if err == nil {
			t.Errorf("case %d passed", i)
		}
	}
}
