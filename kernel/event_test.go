package kernel_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

type Hit struct {
	Entity kernel.ID `json:"entity"`
	Damage float64   `json:"damage"`
}

var hits = kernel.DefineEvent[Hit]("hit")

func (d *diary) listener(name string) func(*kernel.Event) error {
	return func(e *kernel.Event) error {
		d.add(name + ":" + e.Type)
		return nil
	}
}

func TestEventsGoDepthFirstAndToWildcardsLast(t *testing.T) {
	w, log := newWorld(), new(diary)
	w.On("*", log.listener("all"))
	w.On("outer", func(*kernel.Event) error { return w.Emit("inner", value.Value{}) })
	w.On("outer", log.listener("second"))
	must.Do(w.Emit("outer", value.Value{}))
	same(t, log.take(), "all:inner second:outer all:outer")
	must.Do(w.Emit("*", value.Value{}))
	same(t, log.take(), "all:* all:*")
}

func TestListenerListsAreLive(t *testing.T) {
	w, log := newWorld(), new(diary)
	var stops [3]func()
	stops[0] = w.On("x", func(*kernel.Event) error {
		for _, stop := range append(stops[:], stops[0]) {
			stop()
		}
		w.On("x", log.listener("added"))
		w.On("*", log.listener("all"))
		return w.Emit("x", value.Value{})
	})
	stops[1], stops[2] = w.On("x", log.listener("removed")), w.On("x", log.listener("removed"))
	w.On("x", log.listener("kept"))
	must.Do(w.Emit("x", value.Value{}))
	same(t, log.take(), "kept:x added:x all:x kept:x added:x all:x")
	must.Do(w.Emit("x", value.Value{}))
	same(t, log.take(), "kept:x added:x all:x")
}

func TestEventDepthIsLimited(t *testing.T) {
	w, heard := must.Get(kernel.New(kernel.Config{Limits: kernel.Limits{EventDepth: 5}})), 0
	hits.On(w, func(hit *Hit) error {
		heard++
		return hits.Emit(w, *hit)
	})
	for range 2 {
		same(t, errors.Is(hits.Emit(w, Hit{}), kernel.ErrLimit), true)
	}
	same(t, heard, 10)
	must.Do(w.Step())
}

func TestListenersShareOnePayload(t *testing.T) {
	w, log := newWorld(), new(diary)
	hits.On(w, func(hit *Hit) error {
		if hit.Damage++; hit.Damage == 2 {
			return hits.Emit(w, Hit{Damage: 10})
		}
		return nil
	})
	w.On("*", func(e *kernel.Event) error {
		id, named, err := e.Entity()
		log.add(fmt.Sprintf("%v/%s/%v", must.Get(e.JSON()), w.Name(id), named))
		return err
	})
	must.Do(hits.Emit(w, Hit{w.ID("orc"), 1}))
	same(t, log.take(), `{"entity":"","damage":11}//true {"entity":"orc","damage":2}/orc/true`)
	must.Do(w.Emit("hit", parse(`{"damage":5,"entity":"e7"}`)))
	same(t, log.take(), `{"entity":"e7","damage":6}/e7/true`)
	must.Do(w.Emit("bare", value.Value{}))
	same(t, log.take(), "undefined//false")
	fails(t, w.Emit("hit", parse(`{"entity":"a","damage":"much"}`)), "payload.damage", `"much"`)
}

func TestTypedEmitAllocatesNothing(t *testing.T) {
	w, total := newWorld(), 0.0
	hits.On(w, func(hit *Hit) error {
		total += hit.Damage
		return nil
	})
	same(t, testing.AllocsPerRun(9, func() { must.Do(hits.Emit(w, Hit{Damage: 1})) }), 0)
	same(t, total, 10)
}
