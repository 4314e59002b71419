package main

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

type burn struct {
	Heat float64 `json:"heat"`
}

var burns = kernel.Define[burn]("burn")

// Structural work is a tenth of the population at a time, chosen at random.
const population, turnover = 10_000, 1000

// picker returns a function that gives the next turnover places of a fixed shuffle.
func picker() func() []int {
	order, next := rand.New(rand.NewPCG(3, 4)).Perm(population), 0
	return func() []int {
		next = (next + turnover) % population
		return order[next : next+turnover]
	}
}

// againstArche races runs of steps so long that each includes a compaction.
func againstArche(work string, ours, arche func()) []row {
	const steps = 22
	t := takeTurns(40, timed(steps, ours), timed(steps, arche))
	detail := fmt.Sprintf("%s a pair; arche: %s", brief(t[0]/turnover), brief(t[1]/turnover))
	return []row{{work, ratio(t[0], t[1]), "× arche", atMost(2), detail}}
}

func spawnAndDestroy() []row {
	m, a, ours, theirs := newMovers(population, 1), newArcheMovers(population), picker(), picker()
	return againstArche("Spawn and destroy, 1,000 of 10,000 in a step", m.step(func() {
		for _, i := range ours() {
			m.Destroy(m.ids[i])
			m.ids[i] = m.spawn()
		}
	}), func() {
		for _, i := range theirs() {
			a.RemoveEntity(a.entities[i])
			a.entities[i] = a.spawn()
		}
	})
}

func addAndRemove() []row {
	m, a, ours, theirs := newMovers(population, 1), newArcheMovers(population), picker(), picker()
	var chosen []int
	add := m.step(func() {
		chosen = ours()
		for _, i := range chosen {
			must.Do(burns.Set(m.World, m.ids[i], burn{1}))
		}
	})
	remove := m.step(func() {
		for _, i := range chosen {
			burns.Remove(m.World, m.ids[i])
		}
	})
	return againstArche("Add and remove a component, 1,000 of 10,000 in a step", func() { add(); remove() }, func() {
		chosen := theirs()
		for _, i := range chosen {
			a.Add(a.entities[i], a.parts[2:]...)
			*(*burn)(a.Get(a.entities[i], a.burn)) = burn{1}
		}
		for _, i := range chosen {
			a.Remove(a.entities[i], a.parts[2:]...)
		}
	})
}

// snapshotAndRestore writes both components in each step and replaces an entity,
// so that nothing can be skipped as unchanged.
func snapshotAndRestore() []row {
	m := newMovers(population, 1)
	both := kernel.Query2(m.World, kernel.Transforms.Write(), velocities.Write())
	step := m.step(func() {
		both.Columns(moveSlices)
		m.Destroy(m.spawn())
	})
	var s kernel.Snapshot
	take, restore := func() { must.Do(m.Snapshot(&s)) }, func() { must.Do(m.Restore(&s)) }
	// The copy follows a step too, so that it finds the caches as a snapshot does.
	transforms, speeds := plainMovers(population)
	keptTransforms, keptSpeeds := plainMovers(population)
	plainStep := func() { moveSlices(transforms, speeds) }
	plainTake := func() { copy(keptTransforms, transforms); copy(keptSpeeds, speeds) }
	plainRestore := func() { copy(transforms, keptTransforms); copy(speeds, keptSpeeds) }
	t := race(200, step, take, step, restore, plainStep, plainTake, plainStep, plainRestore)
	allocations := testing.AllocsPerRun(20, func() { step(); take(); step(); restore() })
	return []row{
		{"Snapshot of 10,000 moving entities", ratio(t[1], t[5]), "× a copy of their components", atMost(3), brief(t[1])},
		{"Restoring them", ratio(t[3], t[7]), "× a copy of their components", atMost(3), brief(t[3])},
		{"Both, once warm", allocations, " allocations", atMost(0), ""},
	}
}

// memoryPerEntity includes a count just past a power of two, where columns that
// double are emptiest.
func memoryPerEntity() (rows []row) {
	collider := physics.Collider{Layer: 1, Mask: 1}
	size := float64(unsafe.Sizeof(kernel.Transform{}) + unsafe.Sizeof(collider) + unsafe.Sizeof(physics.KinematicBody{}))
	plugin := kernel.Plugin{Name: "bodies", Components: []kernel.Component{physics.Colliders, physics.KinematicBodies}}
	for _, c := range []struct {
		n    int
		text string
	}{{10_000, "10,000"}, {100_000, "100,000"}, {1<<16 + 1, "65,537, the worst case"}} {
		before := liveHeap()
		w := must.Get(kernel.New(kernel.Config{}, plugin))
		for range c.n {
			must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{}), physics.Colliders.With(collider),
				physics.KinematicBodies.With(physics.KinematicBody{})))
		}
		each := (liveHeap() - before) / float64(c.n)
		must.Do(w.Step())
		rows = append(rows, row{
			"Memory per entity with `transform`, `collider` and `kinematicBody`, at " + c.text,
			each / size, "× its components", atMost(2), fmt.Sprintf("%.0f bytes", each),
		})
	}
	return rows
}

// manyNames spreads the same 10,000 components over 10 names and over 1,000.
func manyNames() []row {
	data := value.MustParse(`{"n":1}`)
	build := func(names int) (tick func(), bytes float64) {
		before := liveHeap()
		m, pick, components := newMovers(0, 1), picker(), make([]value.Value, names)
		for i := range components {
			components[i] = value.Object(value.M(fmt.Sprint("custom", i), data))
		}
		for i := range population {
			m.ids = append(m.ids, must.Get(m.SpawnJSON(kernel.ID{}, components[i%names])))
		}
		var s kernel.Snapshot
		step := m.step(func() {
			for _, i := range pick() {
				m.Destroy(m.ids[i])
				m.ids[i] = must.Get(m.SpawnJSON(kernel.ID{}, components[i%names]))
			}
		})
		tick = func() {
			for range 11 {
				step()
				m.Checksum()
				must.Do(m.Snapshot(&s))
			}
		}
		tick()
		return tick, liveHeap() - before
	}
	few, fewBytes := build(10)
	many, manyBytes := build(1000)
	t := race(12, few, many)
	return []row{
		{"1,000 custom component names: a step with churn, its checksum and a snapshot", ratio(t[1], t[0]), "× with 10 names", goal{}, brief(t[1] / 11)},
		{"Memory of that world and its snapshot", manyBytes / fewBytes, "× with 10 names", goal{}, fmt.Sprintf("%.1f MB", manyBytes/1e6)},
	}
}

// churner returns a function that runs ticks of a new world, each of which
// replaces one numbered and one named entity.
func churner(ticks int) func() {
	m, named := newMovers(100, 1), make([]kernel.ID, 100)
	step := m.step(func() {
		i := m.Tick() % 100
		m.Destroy(m.ids[i])
		m.Destroy(named[i])
		m.ids[i], named[i] = m.spawn(), must.Get(m.SpawnAs(m.ID(fmt.Sprint("shot-", m.Tick())), velocities.With(drift)))
	})
	return func() {
		for range ticks {
			step()
		}
	}
}

func churnedIDs() []row {
	const stretch, rounds = 2500, 40 // a tenth of the run
	base, old := liveHeap(), churner(stretch)
	var peaks [10]float64 // names are swept now and then, so the heap is a sawtooth
	for tenth := range peaks {
		for range rounds {
			old()
			peaks[tenth] = max(peaks[tenth], liveHeap()-base)
		}
	}
	t := race(rounds, old, churner(stretch))
	return []row{
		{"A tick after ids were churned for a million", ratio(t[0], t[1]), "× in a new world", atMost(1.3), brief(t[0] / stretch)},
		{"Memory in the last tenth of those ticks", peaks[9] / peaks[0], "× in the first", atMost(1.1), fmt.Sprintf("%.0f kB", peaks[9]/1e3)},
	}
}
