package rigid_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
)

// A course is a yard at any tick rate, with a hero whose position is its feet.
type course struct {
	walkHero
	rate int
}

var courseRates = []int{15, 30, 60, 240}

const (
	tallCapsule = `{"type": "capsule", "halfHeight": 0.5, "radius": 0.4}`
	thinCapsule = `{"type": "capsule", "halfHeight": 0.7, "radius": 0.2}`
	tallBox     = `{"type": "cuboid", "hx": 0.3, "hy": 0.9, "hz": 0.3}`
)

func newCourse(t testing.TB, rate int) *course {
	t.Helper()
	w, err := kernel.New(kernel.Config{TickRate: rate}, gameplay.Plugin(), physics.Plugin(), rigid.Plugin(rigid.Options{}))
	y := yard{w, t}
	y.ok(err)
	return &course{walkHero{yard: y}, rate}
}

func atEachRate(t *testing.T, name string, test func(t *testing.T, c *course)) {
	atRates(t, courseRates, name, test)
}

func atRates(t *testing.T, rates []int, name string, test func(t *testing.T, c *course)) {
	for _, rate := range rates {
		t.Run(fmt.Sprintf("%s at %d Hz", name, rate), func(t *testing.T) { test(t, newCourse(t, rate)) })
	}
}

func (c *course) person(name, shape string, at dmath.Vec3, speed float64, dir dmath.Vec2) kernel.ID {
	return c.put(name, at, walkKinematic+`"moveIntent": {"dir": [%v, %v], "jump": false},
		"collider3d": {"shape": %s, "offset": [0, 0.9, 0], "events": true},
		"character": {"speed": %v, "jumpSpeed": 6, "gravity": 20, "vy": 0, "grounded": true}`, dir[0], dir[1], shape, speed)
}

func (c *course) stand(at dmath.Vec3) { c.id = c.person("hero", tallCapsule, at, 4, dmath.Vec2{}) }

func (c *course) ticks(seconds float64) int { return int(math.Ceil(seconds * float64(c.rate))) }

// during calls before ahead of each tick, with the time at that tick's end.
func (c *course) during(seconds float64, before func(time float64)) {
	c.t.Helper()
	for i := range c.ticks(seconds) {
		before(float64(i+1) / float64(c.rate))
		c.run(1)
	}
}

func (c *course) moveTo(id kernel.ID, pos dmath.Vec3) {
	c.edit(id, func(t *kernel.Transform) { t.Pos = pos })
}

func turnAbout(axis dmath.Vec3, angle float64) dmath.Quat {
	sin, cos := math.Sincos(angle / 2)
	return dmath.Quat{axis[0] * sin, axis[1] * sin, axis[2] * sin, cos}
}

// slope puts a face through the origin that rises by an angle toward a heading.
func (c *course) slope(name string, angle, heading float64) {
	id := c.put(name, dmath.Vec3{}, `"collider3d": {"shape": {"type": "cuboid", "hx": 8, "hy": 0.5, "hz": 30}, "offset": [0, -0.5, 0]}`)
	c.edit(id, func(t *kernel.Transform) {
		t.Rot = kernel.Some(turnAbout(dmath.Vec3{0, 1, 0}, heading).Mul(turnAbout(dmath.Vec3{0, 0, 1}, angle)))
	})
}

func TestCharacterClimbsAStepAtAnySpeedAndAngle(t *testing.T) {
	steps := map[string]string{
		"box":     `{"type": "convexHull", "points": [0,0,-90, 0,0,90, 0,H,-90, 0,H,90, 9,0,-90, 9,0,90, 9,H,-90, 9,H,90]}`,
		"chamfer": `{"type": "convexHull", "points": [0,0,-90, 0,0,90, 0.12,H,-90, 0.12,H,90, 9,0,-90, 9,0,90, 9,H,-90, 9,H,90]}`,
		"mesh":    `{"type": "trimesh", "vertices": [0,0,-90, 0,0,90, 0,H,-90, 0,H,90, 9,H,-90, 9,H,90], "indices": [0,1,2, 1,3,2, 2,3,4, 3,5,4]}`,
	}
	for kind, step := range steps {
		for i, shape := range []string{tallCapsule, thinCapsule, tallBox} {
			for _, gait := range [][2]float64{{0.25, 90}, {1.3, 90}, {1, 40}, {4, 5}, {12, 2}, {12, 90}} {
				for _, height := range []float64{0.25, 0.36} {
					atEachRate(t, fmt.Sprint(kind, height, " shape ", i, gait), func(t *testing.T, c *course) {
						sin, cos := math.Sincos(gait[1] * math.Pi / 180)
						c.floor()
						c.put("step", dmath.Vec3{}, `"collider3d": {"shape": %s}`, strings.ReplaceAll(step, ",H,", fmt.Sprintf(",%v,", height)))
						c.id = c.person("hero", shape, dmath.Vec3{-0.45, walkSkin, -10}, gait[0], dmath.Vec2{sin, cos})
						ticks := c.ticks(0.7 / (gait[0] * sin))
						c.walk(ticks)
						way := gait[0] * float64(ticks) / float64(c.rate)
						if height < 0.3 {
							c.isAt(way*sin-0.45, height+walkSkin, way*cos-10, 0.05)
						} else if at := c.pos(c.id); at[1] > 0.03 {
							t.Errorf("climbed to %v", at)
						}
					})
				}
			}
		}
	}
}

func TestCharacterTakesStairsAtItsSpeed(t *testing.T) {
	for _, speed := range []float64{0.5, 4, 12} {
		atEachRate(t, fmt.Sprint(speed), func(t *testing.T, c *course) {
			c.floor()
			for i := range 8 {
				c.put(fmt.Sprint("stair", i), dmath.Vec3{6 + 0.28*float64(i), 0.2*float64(i) + 0.1, 0}, boxShape, 5, 0.1, 5)
			}
			c.id = c.person("hero", tallCapsule, dmath.Vec3{}, speed, dmath.Vec2{1, 0})
			c.walk(c.ticks(4 / speed))
			c.isAt(4, 1.6+walkSkin, 0, 0.05)
			c.intend(physics.MoveIntent{Dir: dmath.Vec2{-1, 0}})
			c.walk(c.ticks(4 / speed))
			c.isAt(0, walkSkin, 0, 0.05)
		})
	}
}

func TestCharacterFallsOffALedgeDeeperThanItsSnap(t *testing.T) {
	atEachRate(t, "sprint", func(t *testing.T, c *course) {
		c.floor()
		c.put("ledge", dmath.Vec3{-4, 0.35, 0}, boxShape, 5, 0.35, 5)
		c.id = c.person("hero", tallCapsule, dmath.Vec3{0, 0.71, 0}, 12, dmath.Vec2{1, 0})
		flown := 0.0
		c.during(0.8, func(float64) {
			if !c.grounded() {
				flown += 1 / float64(c.rate)
			}
		})
		if flown < 0.12 || flown > 0.3 {
			t.Errorf("in the air for %v s", flown)
		}
	})
}

func TestCharacterJumpsAsHighAtAnyTickRate(t *testing.T) {
	atEachRate(t, "jump", func(t *testing.T, c *course) {
		c.floor()
		c.stand(dmath.Vec3{0, walkSkin, 0})
		top := 0.0
		c.intend(physics.MoveIntent{Jump: true})
		c.during(0.5, func(float64) { top = max(top, c.pos(c.id)[1]-walkSkin) })
		if want := 0.9 - 6.0/120; math.Abs(top-want) > 0.012 {
			t.Errorf("rose %v, want %v", top, want)
		}
	})
}

func TestWedgedCharacterRestsAndJumps(t *testing.T) {
	for _, degrees := range []float64{50, 60, 75} {
		for _, sides := range []int{2, 3} {
			for _, dir := range []dmath.Vec2{{}, {1, 0}, {0.3, 0.9}} {
				atEachRate(t, fmt.Sprint(degrees, sides, dir), func(t *testing.T, c *course) {
					for i := range sides {
						c.slope(fmt.Sprint("side", i), degrees*math.Pi/180, 2*math.Pi*float64(i)/float64(sides))
					}
					c.id = c.person("hero", tallCapsule, dmath.Vec3{0.05, 1.5, 0.03}, 4, dir)
					c.run(c.ticks(1.5))
					c.walk(c.ticks(0.5))
					rest := c.pos(c.id)
					if c.walk(3); dir == (dmath.Vec2{}) {
						c.isAt(rest[0], rest[1], rest[2], 1e-9)
					}
					c.intend(physics.MoveIntent{Dir: dir, Jump: true})
					if c.run(c.ticks(0.26)); c.pos(c.id)[1] < rest[1]+0.75 {
						t.Errorf("jumped from %v to %v", rest, c.pos(c.id))
					}
				})
			}
		}
	}
}

func TestCharacterWalksAlongASlopingGroove(t *testing.T) {
	for _, tilt := range []float64{0.3, 0.6, -0.3, 1} {
		atEachRate(t, fmt.Sprint(tilt), func(t *testing.T, c *course) {
			for i := range 2 {
				c.slope(fmt.Sprint("side", i), 1.05, math.Pi*float64(i))
				c.edit(c.ID(fmt.Sprint("side", i)), func(t *kernel.Transform) {
					t.Rot = kernel.Some(turnAbout(dmath.Vec3{1, 0, 0}, -tilt).Mul(t.Rotation()))
				})
			}
			c.stand(dmath.Vec3{0, 1.2, 0})
			if c.run(c.ticks(0.6)); tilt == 1 {
				if c.grounded() {
					t.Errorf("stands at %v in a groove that is too steep", c.pos(c.id))
				}
				return
			}
			from := c.pos(c.id)
			c.intend(physics.MoveIntent{Dir: dmath.Vec2{0, 1}})
			c.walk(c.rate)
			c.isAt(0, from[1]+4*math.Tan(tilt), from[2]+4, 0.05)
		})
	}
}

func TestCharacterTakesSlopesAtAnySpeed(t *testing.T) {
	for _, angle := range []float64{0.75, 0.85} {
		for _, shape := range []string{tallCapsule, tallBox} {
			for _, gait := range [][2]float64{{0.3, 90}, {4, 10}, {12, 90}} {
				atEachRate(t, fmt.Sprint(angle, shape[9:17], gait), func(t *testing.T, c *course) {
					sin, cos := math.Sincos(gait[1] * math.Pi / 180)
					c.floor()
					c.slope("slope", angle, 0)
					c.id = c.person("hero", shape, dmath.Vec3{-0.5, walkSkin, -10}, gait[0], dmath.Vec2{sin, cos})
					ticks := c.ticks(1.2 / (gait[0] * sin))
					c.walk(ticks)
					at, want := c.pos(c.id), gait[0]*sin*float64(ticks)/float64(c.rate)-0.5
					if angle < 0.8 && math.Abs(at[0]-want) > 0.02 || angle > 0.8 && at[1] > 0.03 {
						t.Fatalf("at %v", at)
					}
					c.intend(physics.MoveIntent{Dir: dmath.Vec2{-sin, cos}})
					c.walk(ticks)
				})
			}
		}
	}
}
