package rigid_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/character"
	"github.com/molen-sim/molen/physics/rigid"
)

const (
	walkKinematic = `"rigidbody": {"body": "kinematicPosition"}, `
	walkSkin      = 0.01
)

// A walkHero is a capsule 1.8 tall and 0.6 wide, whose position is its feet.
type walkHero struct {
	yard
	id kernel.ID
}

func walkPut(y yard, at dmath.Vec3, dx, dz float64) walkHero {
	return walkHero{y, y.put("", at, walkKinematic+`"moveIntent": {"dir": [%v, %v], "jump": false},
		"collider3d": {"shape": {"type": "capsule", "halfHeight": 0.6, "radius": 0.3}, "offset": [0, 0.9, 0]},
		"character": {"speed": 3, "jumpSpeed": 5, "gravity": 10, "vy": 0, "grounded": true}`, dx, dz)}
}

func walkOnFloor(t *testing.T, dx, dz float64, more ...kernel.Plugin) walkHero {
	y := newYard(t, 1, more...)
	y.floor()
	return walkPut(y, dmath.Vec3{}, dx, dz)
}

func (h walkHero) grounded() bool { return physics.Characters.View(h.World, h.id).Grounded }

func (h walkHero) intend(intent physics.MoveIntent) {
	h.ok(physics.MoveIntents.Set(h.World, h.id, intent))
}

// walk fails if the hero ever leaves the ground.
func (h walkHero) walk(ticks int) {
	h.t.Helper()
	for range ticks {
		if h.run(1); !h.grounded() {
			h.t.Fatalf("in the air at tick %d, at %v", h.Tick(), h.pos(h.id))
		}
	}
}

func (h walkHero) isAt(x, y, z, within float64) {
	h.t.Helper()
	if at := h.pos(h.id); !(max(math.Abs(at[0]-x), math.Abs(at[1]-y), math.Abs(at[2]-z)) <= within) {
		h.t.Fatalf("at %v at tick %d, want within %v of %v", at, h.Tick(), within, dmath.Vec3{x, y, z})
	}
}

func (h walkHero) edit(id kernel.ID, change func(*kernel.Transform)) {
	h.ok(kernel.Transforms.Patch(h.World, id, change))
}

// ramp rises along +X from x = 1.
func (h walkHero) ramp(grade float64) {
	sin, cos := math.Sincos(math.Atan(grade) / 2)
	id := h.put("ramp", dmath.Vec3{1, 0, 0}, `"collider3d": {"shape": {"type": "cuboid", "hx": 9, "hy": 1, "hz": 5}, "offset": [0, -1, 0]}`)
	h.edit(id, func(t *kernel.Transform) { t.Rot = kernel.Some(dmath.Quat{0, 0, sin, cos}) })
}

func TestCharacterWalksAtItsSpeed(t *testing.T) {
	for _, more := range [][]kernel.Plugin{nil, {character.Plugin()}} {
		h := walkOnFloor(t, 30, 40, more...)
		h.walk(120)
		h.isAt(1.8, walkSkin, 2.4, 1e-6)
	}
}

func TestCharacterJumpsAndMeetsCeilings(t *testing.T) {
	const speed = 5 - 10.0/120 // the arc is that of 60 Hz, where gravity has half a tick's start
	for ceiling, want := range map[float64]float64{9: speed * speed / 20, 2.3: 0.5} {
		h, top := walkOnFloor(t, 0, 0), 0.0
		h.put("ceiling", dmath.Vec3{0, ceiling + 0.5, 0}, boxShape, 5, 0.5, 5)
		h.intend(physics.MoveIntent{Jump: true})
		h.run(1)
		h.intend(physics.MoveIntent{})
		for h.Tick() < 200 && !h.grounded() {
			h.run(1)
			top = max(top, h.pos(h.id)[1])
		}
		if ticks := 120 * ((speed-math.Sqrt(max(speed*speed-20*want, 0)))/10 + math.Sqrt(want/5)); math.Abs(top-want) > 0.02 || math.Abs(float64(h.Tick())-ticks) > 4 {
			t.Errorf("rose %v and landed at tick %d, want %v and %.0f", top, h.Tick(), want, ticks)
		}
		h.isAt(0, walkSkin, 0, 0.006)
	}
}

func TestCharacterSlidesAlongAWallIntoACorner(t *testing.T) {
	h := walkOnFloor(t, 0.6, 0.8)
	h.put("wall", dmath.Vec3{1.5, 1, 0}, boxShape, 0.5, 1, 9)
	h.put("end", dmath.Vec3{0, 1, 4.5}, boxShape, 9, 1, 0.5)
	h.walk(120)
	h.isAt(0.69, walkSkin, 2.4, 0.01)
	h.walk(120)
	h.isAt(0.69, walkSkin, 3.69, 0.01)
}

func TestCharacterOnSlopes(t *testing.T) {
	h := walkOnFloor(t, 1, 0)
	h.ramp(0.75)
	h.walk(120)
	h.isAt(3, 1.5+0.31/0.8-0.3, 0, 0.02)
	at := h.pos(h.id)
	h.intend(physics.MoveIntent{})
	h.walk(240)
	h.isAt(at[0], at[1], 0, 1e-4)
	h.intend(physics.MoveIntent{Dir: dmath.Vec2{-1, 0}})
	h.walk(120)
	h.isAt(0, walkSkin, 0, 0.02)

	h = walkOnFloor(t, 1, 0)
	h.ramp(1.5)
	h.walk(240)
	h.isAt(0.83, walkSkin, 0, 0.02)
	dropped := walkPut(h.yard, dmath.Vec3{3, 4, 2}, 0, 0)
	h.run(240)
	dropped.isAt(0.83, walkSkin, 2, 0.05)
	h.ok(rigid.Walkers.Set(h.World, h.id, rigid.Walker{MaxSlope: kernel.Some(1.1)}))
	h.walk(40)
	h.isAt(1.83, 1.5, 0, 0.05)
}

func TestCharacterOnStairs(t *testing.T) {
	for _, rise := range []float64{0.1, 0.28, 0.33} {
		h := walkOnFloor(t, 1, 0)
		for i := range 4 {
			h.put(fmt.Sprint("stair", i), dmath.Vec3{6 + 0.4*float64(i), rise * (float64(i) + 0.5), 0}, boxShape, 5, rise/2, 5)
		}
		if h.walk(160); rise > 0.3 {
			h.isAt(0.69, walkSkin, 0, 0.01)
			continue
		}
		h.isAt(4, 4*rise+walkSkin, 0, 0.02)
		h.intend(physics.MoveIntent{Dir: dmath.Vec2{-1, 0}})
		h.walk(160)
		h.isAt(0, walkSkin, 0, 0.02)
	}
}

func TestCharacterCrossesSeamsAndFallsOffTheEnd(t *testing.T) {
	h := walkPut(newYard(t, 1), dmath.Vec3{}, 1, 0)
	for i := range 6 {
		h.put(fmt.Sprint("tile", i), dmath.Vec3{float64(i), -0.5, 0}, boxShape, 0.5, 0.5, 0.5)
	}
	h.put("mesh", dmath.Vec3{5.5, 0, 0}, `"collider3d": {"shape": {"type": "trimesh", "vertices": [0,0,-1, 0,0,1, 4,0,1, 4,0,-1], "indices": [0,1,2, 0,2,3]}}`)
	h.walk(360)
	h.isAt(9, walkSkin, 0, 0.006)
	if h.run(120); h.grounded() || h.pos(h.id)[1] > -2 {
		t.Errorf("still at %v", h.pos(h.id))
	}
}

func TestKinematicWallPushesAStillCharacterOut(t *testing.T) {
	h := walkOnFloor(t, 0, 0)
	wall := h.put("wall", dmath.Vec3{-1, 1, 0}, walkKinematic+boxShape, 0.5, 1, 5)
	for range 60 {
		h.edit(wall, func(t *kernel.Transform) { t.Pos[0] += 0.05 })
		h.walk(1)
	}
	h.isAt(2.81, walkSkin, 0, 0.005)
}

func TestCharacterStaysGroundedOnARisingPlatform(t *testing.T) {
	for _, move := range []dmath.Vec3{{0, 0.02, 0}, {0, 2, 0}, {0, -2, 0}, {0.3, 0.1, -0.2}} {
		h := walkPut(newYard(t, 1), dmath.Vec3{}, 0, 0)
		lift := h.put("lift", dmath.Vec3{0, -0.1, 0}, walkKinematic+boxShape, 1, 0.1, 1)
		h.walk(1)
		for range 50 {
			h.edit(lift, func(t *kernel.Transform) { t.Pos = t.Pos.Add(move) })
			h.walk(1)
		}
		h.isAt(50*move[0], 50*move[1]+walkSkin, 50*move[2], 0.006)
	}
}

func TestCharacterRidesATurntableThroughAKeyframe(t *testing.T) {
	h := walkPut(newYard(t, 1), dmath.Vec3{2, 0, 0}, 0, 0)
	h.put("table", dmath.Vec3{0, -0.1, 0}, walkKinematic+boxShape, 3, 0.1, 3)
	h.walk(1)
	turn := func(h walkHero, sixtieths int) {
		half := math.Pi / 4 * float64(sixtieths) / 60
		h.edit(h.ID("table"), func(t *kernel.Transform) { t.Rot = kernel.Some(dmath.Quat{0, math.Sin(half), 0, math.Cos(half)}) })
	}
	for i := range 60 {
		turn(h, i+1)
		h.walk(1)
	}
	h.isAt(0, walkSkin, -2, 0.006)
	twin := walkHero{yard: h.loadInto(newYard(t, 1))}
	turn(h, 61)
	turn(twin, 61)
	h.agrees(twin.yard, 3)
}

func TestCharacterPushesLightBodiesOnly(t *testing.T) {
	for density, want := range map[float64]float64{1: 6, 1000: 1.19} {
		h := walkOnFloor(t, 1, 0)
		crate := h.put("crate", dmath.Vec3{2, 0.5, 0}, moving+`"collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.5, "hz": 0.5}, "density": %v}`, density)
		h.walk(240)
		h.isAt(want, walkSkin, 0, 0.15)
		if gap := h.pos(crate)[0] - h.pos(h.id)[0]; math.Abs(gap-0.82) > 0.04 {
			t.Errorf("the crate is %v ahead", gap)
		}
	}
}

func TestCharacterStandsOnADynamicBody(t *testing.T) {
	y := newYard(t, 1)
	y.floor()
	crate := y.put("crate", dmath.Vec3{0, 0.5, 0}, moving+`"velocity": {"linear": [3, 0, 0], "angular": [0, 0, 0]}, `+boxShape, 1, 0.5, 1)
	h := walkPut(y, dmath.Vec3{0, 1.01, 0}, 0, 0)
	h.walk(240)
	h.isAt(y.pos(crate)[0], 1+walkSkin, 0, 0.03)
	if !y.asleep(crate) || y.pos(crate)[0] < 0.8 {
		t.Errorf("the crate is at %v, asleep: %v", y.pos(crate), y.asleep(crate))
	}
}

func TestCharactersMeetEachOtherButNotSensorsOrOtherLayers(t *testing.T) {
	h := walkOnFloor(t, 1, 0)
	for i, ghost := range []string{`"sensor": true`, `"mask": 2`, `"layer": 0`} {
		h.put(fmt.Sprint("ghost", i), dmath.Vec3{1, 1, 0}, `"collider3d": {"shape": {"type": "ball", "radius": 0.5}, %s}`, ghost)
	}
	other := walkPut(h.yard, dmath.Vec3{6, 0, 0}, -1, 0)
	h.walk(240)
	h.isAt(2.7, walkSkin, 0, 0.03)
	other.isAt(3.3, walkSkin, 0, 0.03)
}

func TestCharacterWithExtremeInput(t *testing.T) {
	h := walkOnFloor(t, 1e308, -1e308)
	h.ok(physics.Characters.Set(h.World, h.id, physics.Character{Speed: 1e308, Gravity: -1e308, VY: 1e308}))
	h.run(3)
	h.isAt(250/math.Sqrt2, 250, -250/math.Sqrt2, 0.1)

	h.put("sheet", dmath.Vec3{}, walkKinematic+`"character": {"speed": 1, "jumpSpeed": 1, "gravity": 1, "vy": 0, "grounded": true},
		"collider3d": {"shape": {"type": "trimesh", "vertices": [0,0,0, 0,0,1, 1,0,0], "indices": [0,1,2]}}`)
	if err := h.Step(); err == nil || !strings.Contains(err.Error(), `"sheet"`) {
		t.Errorf("a mesh as a character: %v", err)
	}
}

func TestCharacterDoesNotAllocate(t *testing.T) {
	h := walkOnFloor(t, 1, 0.1)
	h.put("wall", dmath.Vec3{1, 1, 0}, boxShape, 0.5, 1, 9)
	h.walk(60)
	if n := testing.AllocsPerRun(20, func() { h.run(1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
