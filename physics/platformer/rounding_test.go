package platformer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/platformer"
)

// A level is square tiles and one body, with places measured from an origin.
type level struct {
	*kernel.World
	t            *testing.T
	origin, half dmath.Vec2
	tile, speed  float64
	rate         int
	body         kernel.ID
}

func newLevel(t *testing.T, rate int, origin, half dmath.Vec2, tile, speed float64) *level {
	t.Helper()
	w, err := kernel.New(kernel.Config{TickRate: rate}, physics.Plugin(), platformer.Plugin())
	if err != nil {
		t.Fatal(err)
	}
	return &level{World: w, t: t, origin: origin, half: half, tile: tile, speed: speed, rate: rate}
}

func randomLevel(t *testing.T, seed uint64) *level {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 20))
	unit, far := []float64{1, 1, 0.01, 16, 1e-6}[r.IntN(5)], []float64{0, 10, 1e4, 1e9}[r.IntN(4)]
	size := func() float64 { return unit * float64(10+r.IntN(90)) / 100 }
	origin := dmath.Vec2{r.Float64() - 0.5, r.Float64() - 0.5}.Scale(far * unit)
	return newLevel(t, []int{7, 30, 60, 144}[r.IntN(4)], origin, dmath.Vec2{size(), size()}, 2*size(), size()*[]float64{20, 60, 5000}[r.IntN(3)])
}

func (l *level) spawn(x, y float64, part kernel.Part) kernel.ID {
	id, err := l.Spawn(kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{l.origin[0] + x, l.origin[1] + y, 0}}), part)
	if err != nil {
		l.t.Fatal(err)
	}
	return id
}

// lay puts tiles in a row or a column, from the lower left corner of the first.
func (l *level) lay(x, y float64, columns, rows int, oneWay bool) {
	solid := physics.PlatformSolids.With(physics.PlatformSolid{HalfExtents: dmath.Vec2{l.tile / 2, l.tile / 2}, OneWay: kernel.Some(oneWay)})
	for i := range columns * rows {
		l.spawn(x+(float64(i%columns)+0.5)*l.tile, y+(float64(i/columns)+0.5)*l.tile, solid)
	}
}

// put places the body by its lower left corner. It reaches its speed in one tick.
func (l *level) put(x, y float64) {
	l.body = l.spawn(x+l.half[0], y+l.half[1], physics.PlatformBodies.With(physics.PlatformBody{
		HalfExtents: l.half, Speed: kernel.Some(l.speed), Acceleration: kernel.Some(l.speed * 1000),
		Gravity: kernel.Some(l.tile * 60), JumpSpeed: kernel.Some(l.tile * 30),
	}))
}

// step returns the body's lower left corner, and whether it is grounded.
func (l *level) step(move float64, jump bool) (x, y float64, grounded bool) {
	if err := physics.PlatformIntents.Set(l.World, l.body, physics.PlatformIntent{Move: move, Jump: kernel.Some(jump)}); err != nil {
		l.t.Fatal(err)
	}
	if err := l.Step(); err != nil {
		l.t.Fatal(err)
	}
	pos := kernel.Transforms.View(l.World, l.body).Pos
	return pos[0] - l.origin[0] - l.half[0], pos[1] - l.origin[1] - l.half[1], physics.PlatformBodies.View(l.World, l.body).Grounded.Or(false)
}

func (l *level) near(a, b float64) bool { return math.Abs(a-b) < l.tile*1e-3 }

// runBetweenWalls runs to the right wall and back to the left one, and presses on each.
func (l *level) runBetweenWalls(oneWay, roofed bool) error {
	const columns = 14
	l.lay(0, -l.tile, columns, 1, oneWay)
	l.lay(-l.tile, -l.tile, 1, 13, false)
	l.lay(columns*l.tile, -l.tile, 1, 13, false)
	if roofed {
		l.lay(0, 2*l.half[1], columns, 1, false)
	}
	l.put(0, 0)
	want, last, stride := 0.0, columns*l.tile-2*l.half[0], l.speed/float64(l.rate)
	for _, move := range []float64{1, -1} {
		for tick := range int(last/stride) + 5 {
			want = min(max(want+move*stride, 0), last)
			x, y, grounded := l.step(move, roofed && tick%3 == 0)
			if !l.near(x, want) || !l.near(y, 0) || !grounded && !roofed {
				return fmt.Errorf("the body is at %v, %v, and grounded is %v; expected %v, 0", x, y, grounded, want)
			}
		}
	}
	return nil
}

// fallDownShaft drops the body between walls that it just fits, and has it jump back up.
func (l *level) fallDownShaft(move float64) error {
	l.lay(-l.tile, 0, 1, 30, false)
	l.lay(2*l.half[0], 0, 1, 30, false)
	l.lay(-l.tile, -l.tile, 14, 1, false)
	l.put(0, 6*l.tile)
	highest := 0.0
	for tick := range 2 * l.rate {
		x, y, grounded := l.step(move, tick == l.rate)
		if !l.near(x, 0) || grounded && !l.near(y, 0) || tick == l.rate-1 && !grounded {
			return fmt.Errorf("at tick %d the body is at %v, %v, and grounded is %v", tick, x, y, grounded)
		}
		if tick >= l.rate {
			highest = max(highest, y)
		}
	}
	if highest < 5*l.tile {
		return fmt.Errorf("the jump rose %v tiles; expected over 5", highest/l.tile)
	}
	return nil
}

func TestAnyBodyRunsAnyFloorAndStopsAtAnyWall(t *testing.T) {
	for seed := range uint64(400) {
		if err := randomLevel(t, seed).runBetweenWalls(seed%3 == 1, seed%3 == 2); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestAnyBodyPassesAShaftOfItsOwnWidth(t *testing.T) {
	for seed := range uint64(300) {
		if err := randomLevel(t, seed).fallDownShaft(float64(seed%3) - 1); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestCommonSizesOnUnitTiles(t *testing.T) {
	for _, half := range []dmath.Vec2{{0.5, 0.5}, {0.4, 0.9}, {0.4, 0.45}, {0.45, 0.5}} {
		if err := newLevel(t, 60, dmath.Vec2{-14.5, 0.5}, half, 1, 7).runBetweenWalls(false, false); err != nil {
			t.Errorf("half-extents %v: %v", half, err)
		}
	}
}

func TestAWallHoldsAfterAVeryLongMove(t *testing.T) {
	for i := range 20 {
		l := newLevel(t, 30, dmath.Vec2{}, dmath.Vec2{0.1 + float64(i)/30, 0.5}, 9, 1e12)
		l.lay(0.3, -7, 1, 1, false)
		l.put(-1e10, 0)
		l.step(1, false)
		if x, _, _ := l.step(1, false); !l.near(x+2*l.half[0], 0.3) {
			t.Errorf("with half-width %v the body is at %v", l.half[0], x)
		}
	}
}

func TestARunnerKeepsTheLastSliverOfALedge(t *testing.T) {
	l := newLevel(t, 4, dmath.Vec2{}, dmath.Vec2{0.5, 0.5}, 1, 1)
	l.lay(0, -1, 1, 1, false)
	l.put(0.5-1e-12, 0)
	for tick, want := range []bool{true, true, false} {
		if _, _, grounded := l.step(1, false); grounded != want {
			t.Errorf("at tick %d grounded is %v", tick, grounded)
		}
	}
}
