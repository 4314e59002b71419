package kernel_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

func TestASliceSurvivesArchetypeMovesAndCollections(t *testing.T) {
	w := newWorld()
	ids := make([]kernel.ID, 100)
	for i := range ids {
		ids[i] = must.Get(w.Spawn(bodies.With(Body{}), bags.With(Bag{Items: []float64{float64(i), 7}})))
	}
	var litter [][]float64 // takes the memory of any slice that was collected
	for round := range 20 {
		collected := make(chan struct{})
		go func() { runtime.GC(); close(collected) }()
		for i, id := range ids {
			if marks.Remove(w, id); (i+round)%2 == 0 {
				must.Do(marks.Set(w, id, struct{}{}))
			}
			litter = append(litter, []float64{-1, -1})
		}
		<-collected
	}
	runtime.KeepAlive(litter)
	for i, id := range ids {
		same(t, fmt.Sprint(bags.View(w, id).Items), fmt.Sprintf("[%d 7]", i))
	}
}

func TestTiesGoByCreationOrder(t *testing.T) {
	w := newWorld()
	var targets []kernel.ID
	for i := range 50 { // names, tables and rows all order them otherwise
		decoy := must.Get(w.Spawn(bodies.With(Body{})))
		id := must.Get(w.SpawnAs(w.ID(fmt.Sprint("target-", 99-i)), bodies.With(Body{X: 5})))
		if w.Destroy(decoy); i%3 == 0 {
			must.Do(marks.Set(w, id, struct{}{}))
		}
		targets = append(targets, id)
	}
	q := kernel.Query1(w, bodies.Read())
	must.Do(w.AddSystem("shoot the nearest", func(*kernel.Tick) error {
		var nearest kernel.Row1[Body]
		for row := range q.All() {
			if nearest.A == nil || row.A.X < nearest.A.X {
				nearest = row
			}
		}
		same(t, w.Name(nearest.ID), w.Name(targets[w.Tick()]))
		w.Destroy(nearest.ID)
		return nil
	}))
	run(w, 50)
	same(t, q.Count(), 0)
}

func TestAReferenceBindsAgainAfterALoad(t *testing.T) {
	straight, loaded := newWorld(), newWorld()
	hunter := must.Get(straight.Spawn(bodies.With(Body{Target: must.Get(straight.SpawnAs(straight.ID("prey")))})))
	straight.Destroy(straight.ID("prey"))
	must.Do(loaded.Load(must.Get(straight.Save())))
	for _, w := range []*kernel.World{straight, loaded} {
		same(t, w.Exists(bodies.View(w, hunter).Target), false)
		must.Get(w.SpawnAs(w.ID("prey"), bodies.With(Body{X: 4})))
		same(t, bodies.View(w, bodies.View(w, hunter).Target).X, 4)
	}
	same(t, loaded.Hash(), straight.Hash())
}

func TestAReusedRowReadsZero(t *testing.T) {
	w := newWorld()
	w.Destroy(must.Get(w.Spawn(bodies.With(Body{X: 99, Boost: kernel.Some(99.0)}), bags.With(Bag{Items: []float64{99}}))))
	id := must.Get(w.Spawn(bodies.With(Body{}), bags.With(Bag{})))
	same(t, w.Components(id).String(), `{"body":{"x":0,"target":""},"satchel":{"items":[],"owner":""}}`)
}

func TestComponentsAreCopiedInAndOut(t *testing.T) {
	w, items := newWorld(), []float64{1}
	id := must.Get(w.Spawn(bags.With(Bag{Items: items})))
	items[0] = 2
	read, _ := bags.Get(w, id)
	same(t, read.Items[0], 1)
	must.Do(bags.Set(w, id, read))
	read.Items[0] = 3
	same(t, bags.View(w, id).Items[0], 1)
}
