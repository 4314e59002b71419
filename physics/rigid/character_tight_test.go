package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

// sheet puts a level or tilted face, which rises toward +X, through a height at the origin.
func (c *course) sheet(name string, height, angle float64) {
	id := c.put(name, dmath.Vec3{0, height, 0}, sheetFloor)
	c.edit(id, func(t *kernel.Transform) { t.Rot = kernel.Some(turnAbout(dmath.Vec3{0, 0, 1}, angle)) })
}

func TestCharacterStopsWhereACeilingGetsTooLow(t *testing.T) {
	for _, tilts := range [][2]float64{{0, -0.04}, {0.03, 0}, {0.1, 0}} {
		for i, shape := range []string{tallCapsule, tallBox} {
			atEachRate(t, fmt.Sprint(tilts, " shape ", i), func(t *testing.T, c *course) {
				c.sheet("floor", 0, tilts[0])
				c.sheet("ceiling", 1.9, tilts[1])
				c.id = c.person("hero", shape, dmath.Vec3{0, 0.04, 0}, 5, dmath.Vec2{0.8, 0.6})
				c.run(c.ticks(3))
				at := c.pos(c.id)
				if end := 0.1 / (tilts[0] - tilts[1]); at[0] > end+0.3 || at[1] < at[0]*math.Tan(tilts[0])-walkSkin || at[2] < 8.5 {
					t.Errorf("at %v; the gap closes at %v, and it should slide along that", at, end)
				}
				c.intend(physics.MoveIntent{Dir: dmath.Vec2{-1, 0}})
				c.walk(c.rate)
				if back := at[0] - c.pos(c.id)[0]; math.Abs(back-5) > 0.1 {
					t.Errorf("walked back %v", back)
				}
			})
		}
	}
}

func TestCharacterCrushedFromBelowStaysInTheLift(t *testing.T) {
	atEachRate(t, "lift", func(t *testing.T, c *course) {
		lift := c.put("lift", dmath.Vec3{}, walkKinematic+deckShape)
		c.sheet("ceiling", 2.5, 0)
		c.stand(dmath.Vec3{0, walkSkin, 0})
		c.run(1)
		c.during(1, func(time float64) { c.moveTo(lift, dmath.Vec3{0, 1.8 * time, 0}) })
		c.walk(c.rate)
		if c.isAt(0, 0.69, 0, 0.02); !rigid.Crushes.Has(c.World, c.id) {
			t.Error("it is not crushed")
		}
		c.agrees(c.loadInto(newCourse(t, c.rate).yard), 2)
		c.during(1, func(time float64) { c.moveTo(lift, dmath.Vec3{0, 1.8 - 1.8*time, 0}) })
		c.walk(2)
		c.isAt(0, walkSkin, 0, 0.01)
	})
}

func TestFixedGroundThatIsPutElsewhereCarriesNobody(t *testing.T) {
	for name, put := range map[string]func(ground *kernel.Transform, hero dmath.Vec3){
		"under the walker": func(g *kernel.Transform, hero dmath.Vec3) { g.Pos[0], g.Pos[2] = hero[0], hero[2] },
		"along one axis":   func(g *kernel.Transform, hero dmath.Vec3) { g.Pos[0] = hero[0] },
		"on a grid":        func(g *kernel.Transform, hero dmath.Vec3) { g.Pos[0] = 2 * math.Floor(hero[0]/2) },
		"turned": func(g *kernel.Transform, hero dmath.Vec3) {
			if hero[0] > 3 {
				g.Rot = kernel.Some(turnAbout(dmath.Vec3{0, 1, 0}, math.Pi/2))
			}
		},
	} {
		atEachRate(t, name, func(t *testing.T, c *course) {
			ground := c.put("ground", dmath.Vec3{}, sheetFloor)
			c.id = c.person("hero", tallCapsule, dmath.Vec3{0, walkSkin, 0}, 5, dmath.Vec2{0.8, 0.6})
			c.during(2, func(float64) {
				hero := c.pos(c.id)
				c.edit(ground, func(g *kernel.Transform) { put(g, hero) })
			})
			c.isAt(8, walkSkin, 6, 1e-6)
		})
	}
}

func TestWallThatIsTurnedAtOnceSweepsNobodyAlong(t *testing.T) {
	atEachRate(t, "wall", func(t *testing.T, c *course) {
		c.floor()
		wall := c.put("wall", dmath.Vec3{}, sheetWall)
		c.stand(dmath.Vec3{5, walkSkin, 5})
		c.run(2)
		c.edit(wall, func(t *kernel.Transform) { t.Rot = kernel.Some(turnAbout(dmath.Vec3{0, 1, 0}, math.Pi/2)) })
		c.walk(2)
		c.isAt(5, walkSkin, 5, 1e-6)
	})
}

func TestFixedGroundCarriesItsRiderPastBystanders(t *testing.T) {
	for _, height := range []float64{0, 6} {
		atEachRate(t, fmt.Sprint("height ", height), func(t *testing.T, c *course) {
			c.put("gallery", dmath.Vec3{0, height, 0}, sheetFloor)
			deck := c.put("deck", dmath.Vec3{0, 3, 0}, deckShape)
			c.person("bystander", tallCapsule, dmath.Vec3{2, height + walkSkin, 0}, 4, dmath.Vec2{})
			c.stand(dmath.Vec3{-1, 3 + walkSkin, 0})
			c.run(2)
			c.during(2, func(time float64) { c.moveTo(deck, dmath.Vec3{2 * time, 3, 0}) })
			c.isAt(3, 3+walkSkin, 0, 1e-6)
		})
	}
}

func TestCharacterLeavesALiftThatHasCrushedItFromBelow(t *testing.T) {
	atEachRate(t, "lift", func(t *testing.T, c *course) {
		c.put("floor", dmath.Vec3{0, -1, 0}, sheetFloor)
		lift := c.put("lift", dmath.Vec3{}, walkKinematic+deckShape)
		c.sheet("ceiling", 2.5, 0)
		c.stand(dmath.Vec3{0, walkSkin, 0})
		c.run(1)
		c.during(1, func(time float64) { c.moveTo(lift, dmath.Vec3{0, 1.8 * time, 0}) })
		c.intend(physics.MoveIntent{Dir: dmath.Vec2{1, 0}})
		c.run(c.ticks(2))
		if c.isAt(8, -1+walkSkin, 0, 0.1); rigid.Crushes.Has(c.World, c.id) {
			t.Error("it is still crushed")
		}
	})
}

func TestCharacterThatStandsUpUnderALowCeilingStaysOnItsFloor(t *testing.T) {
	const collider = `{"shape": {"type": "capsule", "halfHeight": %v, "radius": 0.4}, "offset": [0, %v, 0]}`
	for _, height := range []float64{0.95, 1.1, 1.3, 1.5, 1.75} {
		for _, order := range [][2]float64{{0, height}, {height, 0}} {
			atEachRate(t, fmt.Sprint(order), func(t *testing.T, c *course) {
				c.sheet("first", order[0], 0)
				c.sheet("second", order[1], 0)
				c.stand(dmath.Vec3{0, walkSkin, 0})
				for _, half := range []float64{0.05, 0.5, 0.05} {
					c.ok(c.Set(c.id, "collider3d", value.MustParse(fmt.Sprintf(collider, half, half+0.4))))
					c.run(c.ticks(0.3))
					c.isAt(0, walkSkin, 0, 0.02)
					for _, dir := range []float64{1, -1, 0} {
						c.intend(physics.MoveIntent{Dir: dmath.Vec2{dir, 0}, Jump: dir > 0})
						c.run(c.ticks(0.5))
					}
					c.run(c.ticks(0.3))
					c.isAt(0, walkSkin, 0, 0.02)
				}
			})
		}
	}
}
