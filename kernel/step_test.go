package kernel_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestSystemsRunByPhasePriorityAndRegistration(t *testing.T) {
	w, log := newWorld(), new(diary)
	add := func(phase kernel.Phase, priority int, name string) error {
		return w.AddSystemAt(phase, priority, name, func(*kernel.Tick) error {
			log.add(name)
			return nil
		})
	}
	must.Do(errors.Join(add(kernel.PhaseLate, -9, "d"), add(kernel.PhaseUpdate, 1, "b"), add(kernel.PhaseUpdate, 1, "c"), add(kernel.PhaseCommands, 9, "a")))
	must.Do(stepWith(w, func() error { return add(kernel.PhaseLate, 0, "e") }))
	must.Do(w.Step())
	same(t, log.take(), "a b c d a b c d e")
	fails(t, add(kernel.PhaseLate, 0, "a"), "a name of its own")
}

func TestAPanicFaultsTheWorldUntilItIsRestored(t *testing.T) {
	w := newWorld()
	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	w.On("boom", func(*kernel.Event) error { panic(errPlanned) })
	err := stepWith(w, func() error { return w.Emit("boom", value.Value{}) })
	fails(t, err, `tick 0, system "test": panic: planned`)
	p, _ := errors.AsType[*kernel.Panic](err)
	same(t, errors.Is(err, errPlanned) && strings.Contains(string(p.Stack), "step_test.go"), true)
	same(t, w.Step(), err)
	same(t, w.Snapshot(&snapshot), err)
	must.Do(w.Restore(&snapshot))
	must.Do(w.Step())
	same(t, w.Tick(), 1)
}

func TestAStepCannotStepSaveOrRestore(t *testing.T) {
	w := newWorld()
	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	var errs []error
	must.Do(stepWith(w, func() error {
		errs = []error{w.Step(), w.Snapshot(&snapshot), w.Restore(&snapshot), w.Load(&kernel.State{})}
		return nil
	}))
	for _, err := range errs {
		fails(t, err, "step")
	}
}

func TestANaNInAComponentThatAwaitsTheFlushFaults(t *testing.T) {
	w := newWorld()
	fails(t, stepWith(w, func() error {
		for range 70 {
			bodies.Edit(w, must.Get(w.Spawn(bodies.With(Body{})))).X = 1
		}
		bodies.Edit(w, w.ID("e69")).Boost = kernel.Some(math.NaN())
		return nil
	}), `entity "e69": body.boost`)
}

func TestAJSONComponentMustStayAnObject(t *testing.T) {
	w := newWorld()
	*notes.Edit(w, must.Get(w.Spawn(notes.With(value.Object())))) = value.Null()
	_, err := w.Save()
	fails(t, err, `entity "e0": note`, "an object")
}

func TestAColumnPassRefusesOtherEffects(t *testing.T) {
	for name, escape := range map[string]func(w *kernel.World){
		"draw":    func(w *kernel.World) { w.Rand().Next() },
		"emit":    func(w *kernel.World) { _ = hits.Emit(w, Hit{}) },
		"spawn":   func(w *kernel.World) { _, _ = w.Spawn() },
		"destroy": func(w *kernel.World) { w.Destroy(w.Find("e0")) },
		"set":     func(w *kernel.World) { _ = bodies.Set(w, w.Find("e0"), Body{}) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			must.Get(w.Spawn(bodies.With(Body{})))
			revision := bodies.Revision(w)
			fails(t, stepWith(w, func() error {
				kernel.Query1(w, bodies.Write()).Columns(func(rows []Body) {
					rows[0].X = 1
					escape(w)
				})
				return nil
			}), "column pass")
			same(t, bodies.Revision(w) > revision, true) // the write before the panic stays
		})
	}
}

func TestKeepCancelsARemovalAndAPointerWriteDoesNot(t *testing.T) {
	w := newWorld()
	kept, edited := must.Get(w.Spawn(bodies.With(Body{}))), must.Get(w.Spawn(bodies.With(Body{})))
	must.Do(stepWith(w, func() error {
		bodies.Remove(w, kept)
		bodies.Remove(w, edited)
		bodies.Keep(w, kept)
		bodies.Edit(w, edited).X = 1
		return nil
	}))
	same(t, [2]bool{bodies.Has(w, kept), bodies.Has(w, edited)}, [2]bool{true, false})
}

func TestObserversSurroundEachStage(t *testing.T) {
	w, log := newWorld(), new(diary)
	note := func(mark string) func(kernel.Scope) {
		return func(s kernel.Scope) { log.add(fmt.Sprintf("%s%s/%v", mark, s.Name, w.Exists(w.Find("e0")))) }
	}
	stop := w.Observe(kernel.Observer{Enter: note("+"), Leave: note("-")})
	must.Do(stepWith(w, func() error {
		script := kernel.Scope{Kind: kernel.ScopeScript, Name: "ai"}
		tooling.Of(w).Enter(script)
		defer tooling.Of(w).Leave(script)
		_, err := w.Spawn()
		return err
	}))
	same(t, log.take(), "+/false +/false -/false +test/false +ai/false -ai/false -test/true -/true")
	stop()
	must.Do(w.Step())
	same(t, log.take(), "")
}
