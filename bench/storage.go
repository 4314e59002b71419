package main

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

func storageTrials() []trial {
	return []trial{
		{"columns", columnPass}, {"threads", threadedPass}, {"order", creationOrder},
		{"spawn", spawnAndDestroy}, {"add", addAndRemove}, {"snapshot", snapshotAndRestore},
		{"memory", memoryPerEntity}, {"names", manyNames}, {"churn", churnedIDs},
	}
}

type velocity struct {
	V dmath.Vec3 `json:"v"`
}

var (
	velocities = kernel.Define[velocity]("velocity")
	drift      = velocity{dmath.Vec3{1, 2, 3}}
)

// movers is a world of entities with a transform and a velocity, whose one
// system does what it is told.
type movers struct {
	*kernel.World
	ids    []kernel.ID
	query  *kernel.Rows2[kernel.Transform, velocity]
	system func()
	// No game may write through Read terms, but it is the same loop with no check.
	unchecked *kernel.Rows2[kernel.Transform, velocity]
}

func newMovers(n, threads int) *movers {
	plugin := kernel.Plugin{Name: "movers", Components: []kernel.Component{velocities, burns}}
	m := &movers{World: must.Get(kernel.New(kernel.Config{Threads: threads}, plugin))}
	m.query = kernel.Query2(m.World, kernel.Transforms.Write(), velocities.Read())
	m.unchecked = kernel.Query2(m.World, kernel.Transforms.Read(), velocities.Read())
	must.Do(m.AddSystem("work", func(*kernel.Tick) error {
		m.system()
		return nil
	}))
	for range n {
		m.ids = append(m.ids, m.spawn())
	}
	return m
}

func (m *movers) spawn() kernel.ID {
	return must.Get(m.Spawn(kernel.Transforms.With(kernel.Transform{}), velocities.With(drift)))
}

// step returns a function that runs a whole step with this system.
func (m *movers) step(system func()) func() {
	return func() {
		m.system = system
		must.Do(m.Step())
	}
}

func (m *movers) moveColumns() { m.query.Columns(moveSlices) }

func moveInOrder(q *kernel.Rows2[kernel.Transform, velocity]) {
	for row := range q.All() {
		advance(row.A, row.B)
	}
}

// churn replaces a random tenth of the entities in each of 50 steps.
func (m *movers) churn(random *rand.Rand) {
	for range 50 {
		m.step(func() {
			for _, i := range random.Perm(len(m.ids))[:len(m.ids)/10] {
				m.Destroy(m.ids[i])
				m.ids[i] = m.spawn()
			}
		})()
	}
}

func advance(t *kernel.Transform, v *velocity) {
	t.Pos[0] += v.V[0]
	t.Pos[1] += v.V[1]
	t.Pos[2] += v.V[2]
}

//go:noinline
func moveSlices(transforms []kernel.Transform, speeds []velocity) {
	for i := range transforms {
		advance(&transforms[i], &speeds[i])
	}
}

func plainMovers(n int) ([]kernel.Transform, []velocity) {
	speeds := make([]velocity, n)
	for i := range speeds {
		speeds[i] = drift
	}
	return make([]kernel.Transform, n), speeds
}

// archeMovers is the same entities in arche, used directly.
type archeMovers struct {
	ecs.World
	transform, velocity, burn ecs.ID
	parts                     []ecs.ID // made once, or each call would allocate it
	entities                  []ecs.Entity
}

func newArcheMovers(n int) *archeMovers {
	a := &archeMovers{World: ecs.NewWorld()}
	a.transform, a.velocity = ecs.ComponentID[kernel.Transform](&a.World), ecs.ComponentID[velocity](&a.World)
	a.burn = ecs.ComponentID[burn](&a.World)
	a.parts = []ecs.ID{a.transform, a.velocity, a.burn}
	for range n {
		a.entities = append(a.entities, a.spawn())
	}
	return a
}

func (a *archeMovers) spawn() ecs.Entity {
	e := a.NewEntity(a.parts[:2]...)
	*(*kernel.Transform)(a.Get(e, a.transform)) = kernel.Transform{Rot: kernel.Some(dmath.Identity())}
	*(*velocity)(a.Get(e, a.velocity)) = drift
	return e
}

// move is the loop of arche's own benchmarks. The query is declared before it, since
// Go copies a variable of the loop's header in every turn.
func (a *archeMovers) move() {
	transformID, velocityID := a.transform, a.velocity
	filter := ecs.All(transformID, velocityID)
	q := a.Query(&filter)
	for q.Next() {
		advance((*kernel.Transform)(q.Get(transformID)), (*velocity)(q.Get(velocityID)))
	}
}

// raceWarm is race with each candidate's own data in the caches.
func raceWarm(rounds int, candidates ...func()) (times []time.Duration) {
	const runs = 5 // of which the last counts
	var all []func()
	for _, run := range candidates {
		all = append(all, slices.Repeat([]func(){run}, runs)...)
	}
	for t := range slices.Chunk(race(rounds, all...), runs) {
		times = append(times, t[runs-1])
	}
	return times
}

func columnPass() []row {
	const n = 100_000
	m, arche := newMovers(n, 1), newArcheMovers(n)
	transforms, speeds := plainMovers(n)
	t := raceWarm(60, func() { moveSlices(transforms, speeds) }, arche.move,
		m.step(func() { m.unchecked.Columns(moveSlices) }), m.step(m.moveColumns))
	return []row{
		{"Position += velocity, column pass, 100,000 entities", ratio(t[2], t[0]), "× plain slices", atMost(1.15), brief(t[2])},
		{"The same with the finiteness check", ratio(t[3], t[0]), "× plain slices", atMost(1.25), brief(t[3])},
		{"The same, check included", ratio(t[3], t[1]), "× arche's query", atMost(1), "arche: " + brief(t[1])},
	}
}

func threadedPass() []row {
	const n = 100_000
	threads := runtime.GOMAXPROCS(0)
	one, all := newMovers(n, 1), newMovers(n, threads)
	t := raceWarm(60, one.step(one.moveColumns), all.step(all.moveColumns))
	if one.Checksum() != all.Checksum() {
		panic("threads changed the result")
	}
	return []row{{"The column pass on all cores, 100,000 entities", ratio(t[0], t[1]), "× as fast as on one", goal{}, brief(t[1])}}
}

func creationOrder() (rows []row) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		work              string
		n                 int
		churned, shuffled bool
		goal, checked     goal
	}{
		{"Position += velocity in creation order, 5,000 fresh entities", 5000, false, false, atMost(3), atMost(1.8)},
		{"The same after heavy spawning and destroying, 10,000", 10_000, true, false, atMost(3), atMost(3)},
		{"The same, 100,000", 100_000, true, true, atMost(1.3), goal{}},
	} {
		m := newMovers(c.n, 1)
		if c.churned {
			m.churn(random)
		}
		transforms, speeds := plainMovers(c.n)
		plain, unit := func() { moveSlices(transforms, speeds) }, "× plain slices"
		if c.shuffled {
			order := m.rowOrder()
			plain, unit = func() { moveShuffled(transforms, speeds, order) }, "× slices in the same shuffled order"
		}
		t := raceWarm(30, plain, m.step(func() { moveInOrder(m.unchecked) }), m.step(func() { moveInOrder(m.query) }))
		rows = append(rows, row{c.work, ratio(t[1], t[0]), unit, c.goal, brief(t[1])},
			row{"The same with the finiteness check", ratio(t[2], t[0]), unit, c.checked, brief(t[2])})
	}
	return rows
}

// rowOrder returns where each entity lies in its columns, in creation order.
func (m *movers) rowOrder() (order []int32) {
	rows := map[*velocity]int32{}
	m.query.Columns(func(_ []kernel.Transform, speeds []velocity) {
		for i := range speeds {
			rows[&speeds[i]] = int32(len(rows))
		}
	})
	for row := range m.query.All() {
		order = append(order, rows[row.B])
	}
	return order
}

//go:noinline
func moveShuffled(transforms []kernel.Transform, speeds []velocity, order []int32) {
	for _, i := range order {
		advance(&transforms[i], &speeds[i])
	}
}
