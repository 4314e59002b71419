package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
)

const (
	deckShape  = `"collider3d": {"shape": {"type": "cuboid", "hx": 4, "hy": 0.1, "hz": 4}, "offset": [0, -0.1, 0], "density": 100}`
	sheetFloor = `"collider3d": {"shape": {"type": "trimesh", "vertices": [-20,0,-20, -20,0,20, 20,0,20, 20,0,-20], "indices": [0,1,2, 0,2,3]}}`
	sheetWall  = `"collider3d": {"shape": {"type": "trimesh", "vertices": [0,-1,-20, 0,-1,20, 0,9,20, 0,9,-20], "indices": [0,1,2, 0,2,3]}}`
)

// onDeck fails unless an entity is grounded, and at a place in the deck's frame.
func (c *course) onDeck(id, deck kernel.ID, want dmath.Vec3, within float64) {
	c.t.Helper()
	at := kernel.Transforms.View(c.World, deck)
	q := at.Rotation()
	got := dmath.Quat{-q[0], -q[1], -q[2], q[3]}.Rotate(c.pos(id).Sub(at.Pos))
	if off := got.Sub(want); max(math.Abs(off[0]), math.Abs(off[1]), math.Abs(off[2])) > within || !physics.Characters.View(c.World, id).Grounded {
		c.t.Fatalf("%s is at %v on the deck at tick %d, want grounded at %v", c.Name(id), got, c.Tick(), want)
	}
}

func TestCharactersKeepTheirPlacesOnAnySupport(t *testing.T) {
	motions := map[string]rigid.Velocity{
		"up": {Linear: dmath.Vec3{0, 8, 0}}, "down": {Linear: dmath.Vec3{0, -15, 0}}, "along": {Linear: dmath.Vec3{20, 0, 0}},
		"turning": {Angular: dmath.Vec3{0, 2, 0}}, "tilting": {Angular: dmath.Vec3{0, 0, 0.3}},
	}
	drives := map[string]string{
		"kinematic": walkKinematic, "fixed": ``, "dynamic": `"rigidbody": {"body": "dynamic", "gravityScale": 0}, `,
		"kinematic child": walkKinematic + `"parent": {"id": "root"}, `, "fixed child": `"parent": {"id": "root"}, `,
	}
	rates := []int{15, 60}
	if thorough {
		rates = courseRates
	}
	for motion, v := range motions {
		for drive, body := range drives {
			atRates(t, rates, drive+" "+motion, func(t *testing.T, c *course) {
				driven := c.put("root", dmath.Vec3{}, `"velocity": {"linear": [0, 0, 0], "angular": [0, 0, 0]}`)
				deck := c.put("deck", dmath.Vec3{}, "%s", body+deckShape)
				if len(drive) < len("fixed child") {
					driven = deck
				}
				c.stand(dmath.Vec3{2, walkSkin, 0})
				friend := c.person("friend", tallCapsule, dmath.Vec3{2.9, walkSkin, 0}, 4, dmath.Vec2{})
				c.walk(2)
				if drive == "dynamic" {
					c.ok(rigid.SetVelocities.Set(c.World, deck, rigid.SetVelocity{Linear: kernel.Some(v.Linear), Angular: kernel.Some(v.Angular)}))
				}
				c.during(1, func(time float64) {
					if time > 2.5/float64(c.rate) {
						c.onDeck(c.id, deck, dmath.Vec3{2, walkSkin, 0}, 0.03)
						c.onDeck(friend, deck, dmath.Vec3{2.9, walkSkin, 0}, 0.03)
					}
					if drive != "dynamic" {
						c.edit(driven, func(t *kernel.Transform) {
							t.Pos, t.Rot = v.Linear.Scale(time), kernel.Some(turnAbout(dmath.Vec3{0, v.Angular[1] / 2, v.Angular[2] / 0.3}, (v.Angular[1]+v.Angular[2])*time))
							if v.Angular == (dmath.Vec3{}) {
								t.Rot = kernel.Opt[dmath.Quat]{}
							}
						})
					}
				})
				if off := c.pos(deck).Sub(v.Linear); off.Dot(off) > 1e-3 {
					t.Errorf("the deck was held back, at %v", c.pos(deck))
				}
				twin := c.loadInto(newCourse(t, c.rate).yard)
				c.agrees(twin, 2)
			})
		}
	}
}

func TestCharacterRidesAMotorLift(t *testing.T) {
	for _, speed := range []float64{3, -6} {
		atEachRate(t, fmt.Sprint(speed), func(t *testing.T, c *course) {
			c.put("post", dmath.Vec3{}, `"rigidbody": {"body": "fixed"}`)
			deck := c.put("deck", dmath.Vec3{}, moving+deckShape+`, "joint": {"type": "prismatic", "other": "post",
				"anchor1": [0, 0, 0], "anchor2": [0, 0, 0], "motor": {"targetVel": %v, "maxForce": 1e6}}`, speed)
			c.stand(dmath.Vec3{1, walkSkin, 0})
			c.run(1)
			c.during(2, func(float64) { c.onDeck(c.id, deck, dmath.Vec3{1, walkSkin, 0}, 0.02) })
			if y := c.pos(deck)[1]; math.Abs(y-2*speed) > 0.45 {
				t.Errorf("the lift is at %v", y)
			}
		})
	}
}

func TestCharacterRidesOnAnother(t *testing.T) {
	atEachRate(t, "the older on top", func(t *testing.T, c *course) {
		c.floor()
		c.stand(dmath.Vec3{0, 1.82, 0})
		porter := c.person("porter", tallBox, dmath.Vec3{0, walkSkin, 0}, 3, dmath.Vec2{1, 0})
		c.walk(c.rate)
		c.onDeck(c.id, porter, dmath.Vec3{0, 1.81, 0}, 0.02)
	})
}

func TestFastWallPushesACharacterAhead(t *testing.T) {
	atEachRate(t, "sheet", func(t *testing.T, c *course) {
		c.floor()
		wall := c.put("wall", dmath.Vec3{-1.1, 0, 0}, walkKinematic+sheetWall)
		c.stand(dmath.Vec3{0, walkSkin, 0})
		c.run(1)
		c.during(1, func(time float64) { c.moveTo(wall, dmath.Vec3{30*time - 1.1, 0, 0}) })
		c.isAt(28.9+0.41, walkSkin, 0, 0.01)
	})
}

func TestCrushedCharacterStaysAndTheGameIsTold(t *testing.T) {
	for name, press := range map[string]struct{ from, to, half dmath.Vec3 }{
		"lift":   {dmath.Vec3{0, 3, 0}, dmath.Vec3{0, 0.3, 0}, dmath.Vec3{2, 0.25, 2}},
		"piston": {dmath.Vec3{3, 1, 0}, dmath.Vec3{-0.3, 1, 0}, dmath.Vec3{0.5, 1, 2}},
	} {
		for _, seconds := range []float64{0.2, 2} {
			atEachRate(t, fmt.Sprint(name, seconds), func(t *testing.T, c *course) {
				c.put("floor", dmath.Vec3{}, sheetFloor)
				c.put("wall", dmath.Vec3{-0.5, 0, 0}, sheetWall)
				id := c.put("press", press.from, walkKinematic+boxShape, press.half[0], press.half[1], press.half[2])
				c.stand(dmath.Vec3{0, walkSkin, 0})
				var events []rigid.CharacterCrushed
				rigid.CrushedCharacters.On(c.World, func(e *rigid.CharacterCrushed) error { events = append(events, *e); return nil })
				c.run(1)
				c.during(seconds, func(time float64) { c.moveTo(id, press.from.Add(press.to.Sub(press.from).Scale(time/seconds))) })
				c.agrees(c.loadInto(newCourse(t, c.rate).yard), 2)
				if crush, _ := rigid.Crushes.Get(c.World, c.id); crush.By != id {
					t.Errorf("the component is %v", crush)
				}
				c.during(seconds, func(time float64) { c.moveTo(id, press.to.Add(press.from.Sub(press.to).Scale(time/seconds))) })
				c.walk(2)
				c.isAt(-0.05, walkSkin, 0, 0.051)
				if len(events) != 1 || events[0].Entity != c.id || events[0].By != id || events[0].Normal.Dot(press.to.Sub(press.from)) < 2 || rigid.Crushes.Has(c.World, c.id) {
					t.Errorf("events %v; still crushed: %v", events, rigid.Crushes.Has(c.World, c.id))
				}
			})
		}
	}
}

func TestCharacterHasOneEventForEachThingThatItMeets(t *testing.T) {
	const crate = `"collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.5, "hz": 0.5}, "density": %v}`
	for name, it := range map[string]string{
		"light": moving + fmt.Sprintf(crate, 1), "heavy": moving + fmt.Sprintf(crate, 5000),
		"kinematic": walkKinematic + fmt.Sprintf(crate, 1), "fixed": fmt.Sprintf(crate, 1),
		"sensor": `"collider3d": {"shape": {"type": "cuboid", "hx": 0.01, "hy": 0.5, "hz": 0.5}, "sensor": true}`,
	} {
		for way, from := range map[string]dmath.Vec3{"walks": {-2, walkSkin, 0}, "lands": {0, 2, 0}} {
			atEachRate(t, name+" "+way, func(t *testing.T, c *course) {
				c.floor()
				id := c.put("it", dmath.Vec3{0, 0.5, 0}, "%s", it)
				c.id = c.person("hero", tallCapsule, from, 4, dmath.Vec2{-from[0], 0})
				began, ended := 0, 0
				rigid.Collisions.On(c.World, func(e *rigid.Collision) error {
					if e.A == id && e.B == c.id {
						if began++; !e.Sensor && e.Normal.Or(dmath.Vec3{}).Dot(from) > -1.9 {
							t.Errorf("the normal is %v", e.Normal)
						}
					}
					return nil
				})
				rigid.CollisionEnds.On(c.World, func(e *rigid.CollisionEnd) error {
					if e.A == id && e.B == c.id {
						ended++
					}
					return nil
				})
				c.run(c.rate)
				c.agrees(c.loadInto(newCourse(t, c.rate).yard), 3)
				c.intend(physics.MoveIntent{Dir: dmath.Vec2{0, 1}})
				if c.run(c.rate); began != 1 || ended != 1 {
					t.Errorf("began %d times and ended %d times", began, ended)
				}
			})
		}
	}
}

func TestSprintingCharacterHearsOfWhatItPasses(t *testing.T) {
	atEachRate(t, "sprint", func(t *testing.T, c *course) {
		c.floor()
		c.put("post", dmath.Vec3{3, 1, 0.42}, `"collider3d": {"shape": {"type": "capsule", "halfHeight": 1, "radius": 0.1}}`)
		c.put("beam", dmath.Vec3{7, 1, 0}, `"collider3d": {"shape": {"type": "cuboid", "hx": 0.01, "hy": 1, "hz": 9}, "sensor": true}`)
		c.id = c.person("hero", thinCapsule, dmath.Vec3{0, walkSkin, 0.2}, 30, dmath.Vec2{1, 0})
		heard := map[string]int{}
		rigid.Collisions.On(c.World, func(e *rigid.Collision) error { heard[c.Name(e.A)]++; return nil })
		rigid.CollisionEnds.On(c.World, func(e *rigid.CollisionEnd) error { heard[c.Name(e.A)] += 10; return nil })
		if c.run(c.rate); heard["post"] == 0 || heard["post"]%11 != 0 || heard["beam"] != 11 {
			t.Errorf("heard %v, where a beginning is 1 and an end 10", heard)
		}
	})
}

func TestPressNeverPutsACharacterUnderTheTerrain(t *testing.T) {
	png, err := physics.GenerateHeightmap(physics.HeightmapOptions{Side: 65, Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	island, err := physics.NewTerrain(physics.TerrainLayout{ChunkSize: 64, GridSize: [2]float64{1, 1}, MaxHeight: 20}, png)
	if err != nil {
		t.Fatal(err)
	}
	for _, x := range []float64{12.3, 24, 32.5, 45.1} {
		c := &course{walkHero{yard: newYard(t, 1, island.Plugin())}, 120}
		c.put("ground", dmath.Vec3{}, `"collider3d": {"shape": {"type": "heightfield", "ref": "scene"}}`)
		spot := dmath.Vec3{x, island.HeightAt(x, 30), 30}
		press := c.put("press", spot.Add(dmath.Vec3{0, 5, 0}), walkKinematic+boxShape, 9, 2, 9)
		c.stand(spot.Add(dmath.Vec3{0, 0.5, 0}))
		c.during(1.5, func(time float64) {
			c.moveTo(press, spot.Add(dmath.Vec3{0, 5 - 4*time, 0}))
			if at := c.pos(c.id); at[1] < island.HeightAt(at[0], at[2])-0.05 {
				t.Fatalf("at %v at tick %d, where the ground is at %v", at, c.Tick(), island.HeightAt(at[0], at[2]))
			}
		})
	}
}

func TestCharacterWalksAmongCargoOnAFastDeck(t *testing.T) {
	for drive, body := range map[string]string{"kinematic": walkKinematic, "dynamic": `"rigidbody": {"body": "dynamic", "gravityScale": 0}, `} {
		atEachRate(t, drive, func(t *testing.T, c *course) {
			const going = `"velocity": {"linear": [12, 0, 0], "angular": [0, 0, 0]}, `
			deck := c.put("deck", dmath.Vec3{}, "%s", going+body+deckShape)
			c.put("step", dmath.Vec3{}, `"parent": {"id": "deck"}, "localTransform": {"pos": [0, 0.1, 3]}, `+boxShape, 1, 0.1, 1)
			crate := c.put("crate", dmath.Vec3{1, 0.5, 0}, moving+going+`"collider3d": {"shape": {"type": "cuboid", "hx": 0.4, "hy": 0.5, "hz": 0.4}, "density": 0.01}`)
			c.id = c.person("hero", tallCapsule, dmath.Vec3{0, walkSkin, 0}, 3, dmath.Vec2{})
			drive := func(float64) {
				if body == walkKinematic {
					c.moveTo(deck, dmath.Vec3{12 * float64(c.Tick()) / float64(c.rate), 0, 0})
				}
			}
			c.during(1, drive)
			c.onDeck(c.id, deck, dmath.Vec3{0, walkSkin, 0}, 0.02)
			c.intend(physics.MoveIntent{Dir: dmath.Vec2{0, 1}})
			c.during(1, drive)
			c.onDeck(c.id, deck, dmath.Vec3{0, 0.2 + walkSkin, 3}, 0.03)
			if off := c.pos(crate).Sub(c.pos(deck)); math.Abs(off[2]) > 0.01 {
				t.Errorf("the crate is at %v on the deck", off)
			}
		})
	}
}
