package main

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

const shotsInFlight = 64

// A firingRange is fixed boxes, over which each step fires a ball and destroys the oldest.
type firingRange struct {
	rigidWorld
	shots    [shotsInFlight]kernel.ID
	snapshot kernel.Snapshot
}

func newFiringRange(boxes int, query bool) *firingRange {
	scene := make([]solid, boxes)
	for i := range scene {
		scene[i] = solid{"fixed", dmath.Vec3{float64(i % 140 * 2), 0.5, float64(i / 140 * 2)}, "cuboid", []float64{0.5, 0.5, 0.5}}
	}
	r := &firingRange{rigidWorld: newRigidWorld(scene, 1, rigid.Options{})}
	ball := rigid.Collider{Shape: rigid.Ball(0.2)}
	must.Do(r.AddSystem("fire", func(t *kernel.Tick) (err error) {
		turn := t.Number % shotsInFlight
		r.Destroy(r.shots[turn])
		r.shots[turn], err = r.Spawn(kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{float64(2 * turn), 2, 0}}),
			rigid.Bodies.With(rigid.Body{}), rigid.Colliders.With(ball), rigid.Velocities.With(rigid.Velocity{Linear: dmath.Vec3{1, 0, 0}}))
		return err
	}))
	if query {
		must.Do(r.AddSystem("aim", func(t *kernel.Tick) error {
			turn := t.Number % shotsInFlight
			hit, _, err := rigid.Raycast(r.World, rigid.Ray{Origin: dmath.Vec3{float64(2 * turn), 9, 0}, Dir: dmath.Vec3{0, -1, 0}, MaxDist: 20}, rigid.Filter{})
			if hit.ID != r.shots[turn] {
				panic("the ray missed the new ball")
			}
			return err
		}))
	}
	r.run(2 * shotsInFlight)
	return r
}

func rigidShots() (rows []row) {
	for _, kind := range []struct {
		work  string
		query bool
		step  func(*firingRange)
		goal  goal
	}{
		{"A step that spawns one body and destroys one, among 20,000 fixed", false, func(r *firingRange) { r.run(1) }, atMost(2)},
		{"The same, with a ray cast after the spawn", true, func(r *firingRange) { r.run(1) }, atMost(2)},
		{"The same, with a snapshot", false, func(r *firingRange) {
			must.Do(r.Snapshot(&r.snapshot))
			r.run(1)
		}, goal{}},
		{"The same, with a snapshot and a checksum", false, func(r *firingRange) {
			must.Do(r.Snapshot(&r.snapshot))
			r.run(1)
			r.Checksum()
		}, goal{}},
		{"The same, with a snapshot, a checksum, and the oldest box resized", false, func(r *firingRange) {
			must.Do(r.Snapshot(&r.snapshot))
			size := 0.4 + float64(r.Tick()%2)/10
			must.Do(rigid.Colliders.Set(r.World, r.ID("e0"), rigid.Collider{Shape: rigid.Cuboid(size, size, size)}))
			r.run(1)
			r.Checksum()
		}, goal{}},
		{"The same, with a snapshot, and then a restore and the step again", false, func(r *firingRange) {
			must.Do(r.Snapshot(&r.snapshot))
			shots := r.shots
			r.run(1)
			must.Do(r.Restore(&r.snapshot))
			r.shots = shots
			r.run(1)
		}, goal{}},
	} {
		var turns []func()
		for _, boxes := range []int{20_000, 200} {
			r := newFiringRange(boxes, kind.query)
			turns = append(turns, func() {
				for range stepsPerTurn {
					kind.step(r)
				}
			})
		}
		t := race(20, turns...)
		rows = append(rows, row{kind.work, ratio(t[0], t[1]), "× the same among 200", kind.goal, against(t[0]/stepsPerTurn, t[1]/stepsPerTurn)})
	}
	return rows
}
