package rigid_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
)

var walks = flag.Int("walks", 24, "how many random rooms a character is driven through")

// A room is sealed by thin sheets, and holds stairs, slopes, crates and movers that
// swing through all of those.
type room struct {
	*course
	r      *rand.Rand
	swings []swing
}

type swing struct {
	id          kernel.ID
	middle, arm dmath.Vec3
	pace, spin  float64
}

const (
	roomHalf, roomHeight = 4.0, 4.0
	fixedLayer           = 2
)

func (m *room) between(low, high float64) float64 { return low + (high-low)*m.r.Float64() }

func (m *room) spot(y float64) dmath.Vec3 { return dmath.Vec3{m.between(-3, 3), y, m.between(-3, 3)} }

func (m *room) fix(at dmath.Vec3, rot dmath.Quat, shape string, args ...any) {
	id := m.put("", at, `"collider3d": {"layer": %d, "shape": %s}`, fixedLayer, fmt.Sprintf(shape, args...))
	m.edit(id, func(t *kernel.Transform) { t.Rot = kernel.Some(rot) })
}

func newRoom(t *testing.T, seed uint64) *room {
	r := rand.New(rand.NewPCG(seed, 20))
	m := &room{course: newCourse(t, []int{15, 30, 60, 120, 240}[r.IntN(5)]), r: r}
	const cuboid = `{"type": "cuboid", "hx": %v, "hy": %v, "hz": %v}`
	m.fix(dmath.Vec3{}, dmath.Identity(), `{"type": "trimesh",
		"vertices": [-%[1]v,0,-%[1]v, %[1]v,0,-%[1]v, %[1]v,0,%[1]v, -%[1]v,0,%[1]v, -%[1]v,%[2]v,-%[1]v, %[1]v,%[2]v,-%[1]v, %[1]v,%[2]v,%[1]v, -%[1]v,%[2]v,%[1]v],
		"indices": [0,2,1, 0,3,2, 4,5,6, 4,6,7, 0,1,5, 0,5,4, 1,2,6, 1,6,5, 2,3,7, 2,7,6, 3,0,4, 3,4,7]}`, roomHalf, roomHeight)
	up := dmath.Vec3{0, 1, 0}
	at, facing, rise, tread := m.spot(0), turnAbout(up, m.between(0, 7)), m.between(0.05, 0.28), m.between(0.3, 0.6)
	for i := range 3 {
		m.fix(at.Add(facing.Rotate(dmath.Vec3{tread * float64(i) / 2, rise * (float64(i) + 0.5), 0})), facing, cuboid, 1-tread*float64(i)/2, rise/2, 1)
	}
	for range 2 {
		m.fix(m.spot(-0.2), turnAbout(up, m.between(0, 7)).Mul(turnAbout(dmath.Vec3{0, 0, 1}, m.between(0.1, 1.4))), cuboid, 1.5, m.between(0.01, 0.3), 1)
	}
	m.put("crate", m.spot(1.5), moving+boxShape, 0.4, 0.3, 0.4)
	for range 3 {
		s := swing{middle: m.spot(m.between(0, 3)), pace: m.between(0.5, 4)}
		s.arm[r.IntN(3)] = m.between(2, 5)
		if r.IntN(3) == 0 {
			s.spin = m.between(-2, 2)
		}
		s.id = m.put("", s.middle, walkKinematic+boxShape, m.between(0.05, 2.5), m.between(0.05, 1), m.between(0.5, 2.5))
		m.swings = append(m.swings, s)
	}
	for i := range 2 {
		m.id = m.person(fmt.Sprint("walker", i), []string{tallCapsule, tallCapsule, thinCapsule, tallBox}[r.IntN(4)], dmath.Vec3{float64(i), 2, 0}, 1, dmath.Vec2{})
	}
	return m
}

func (m *room) middleOf(id kernel.ID) dmath.Vec3 { return m.pos(id).Add(dmath.Vec3{0, 0.9, 0}) }

func (m *room) drive(id kernel.ID, speed, heading float64, jump bool) {
	sin, cos := math.Sincos(heading)
	m.ok(physics.MoveIntents.Set(m.World, id, physics.MoveIntent{Dir: dmath.Vec2{cos, sin}, Jump: jump}))
	m.ok(physics.Characters.Patch(m.World, id, func(c *physics.Character) { c.Speed = speed }))
}

// step fails if a character ends a tick outside the room, or sunk in anything fixed.
func (m *room) step(people []kernel.ID) {
	m.t.Helper()
	m.run(1)
	for _, id := range people {
		at := m.middleOf(id)
		sunk, err := rigid.OverlapShape(m.World, rigid.Capsule(0.65, 0.15), kernel.Transform{Pos: at}, rigid.Filter{Mask: kernel.Some[uint16](fixedLayer)})
		if m.ok(err); len(sunk) > 0 || max(math.Abs(at[0]), math.Abs(at[2])) > roomHalf || at[1] < 0 || at[1] > roomHeight {
			m.t.Fatalf("%s is at %v at tick %d of %d Hz, in %d fixed colliders", m.Name(id), m.pos(id), m.Tick(), m.rate, len(sunk))
		}
	}
}

func TestRandomWalksNeverCrossFixedSurfacesOrStick(t *testing.T) {
	for seed := range uint64(*walks) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newRoom(t, seed)
			people := []kernel.ID{m.ID("walker0"), m.id}
			for tick := range m.ticks(6) {
				time := float64(tick) / float64(m.rate)
				for _, s := range m.swings {
					m.edit(s.id, func(t *kernel.Transform) {
						t.Pos, t.Rot = s.middle.Add(s.arm.Scale(math.Sin(s.pace*time))), kernel.Some(turnAbout(dmath.Vec3{0.6, 0.8, 0}, s.spin*time))
					})
				}
				for _, id := range people {
					if tick%(m.rate/3) == 0 {
						m.drive(id, 0.1*math.Pow(120, m.r.Float64()), m.between(0, 7), m.r.IntN(4) == 0)
					}
				}
				m.step(people)
			}

			// Left alone, it comes to stand, and can then walk or jump away.
			for _, id := range []kernel.ID{m.swings[0].id, m.swings[1].id, m.swings[2].id, m.ID("crate"), people[0]} {
				m.Destroy(id)
			}
			m.drive(m.id, 0, 0, false)
			m.run(m.ticks(1.5))
			m.walk(m.ticks(0.2))
			from, speed, away := m.pos(m.id), m.between(0.3, 6), 0.0
			for try := 0; try < 8 && away < 0.15; try++ {
				m.drive(m.id, speed, float64(try)*2.4, try >= 6)
				for range m.ticks(0.3 / speed) {
					m.step(people[1:])
					off := m.pos(m.id).Sub(from)
					away = max(away, math.Sqrt(off.Dot(off)))
				}
			}
			if away < 0.15 {
				t.Errorf("stuck at %v, at %d Hz", from, m.rate)
			}
		})
	}
}
