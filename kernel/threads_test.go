package kernel_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

// threaded returns a world with enough bodies, in two tables, for eight threads.
func threaded(threads int) *kernel.World {
	w := must.Get(kernel.New(kernel.Config{Threads: threads}, basics))
	for i := range 20_000 {
		id := must.Get(w.Spawn(bodies.With(Body{X: float64(i)}), kernel.Transforms.With(kernel.Transform{})))
		if i%3 == 0 {
			must.Do(marks.Set(w, id, struct{}{}))
		}
	}
	return w
}

func TestAPassEndsAlikeOnAnyNumberOfThreads(t *testing.T) {
	worlds := []*kernel.World{threaded(0), threaded(2), threaded(8)}
	var rare func(w *kernel.World, b *Body) // is done to every thousandth body
	starts := make([]kernel.Snapshot, len(worlds))
	for i, w := range worlds {
		q := kernel.Query2(w, kernel.Transforms.Write(), bodies.Write())
		must.Do(w.AddSystem("pass", func(*kernel.Tick) error {
			q.Columns(func(transforms []kernel.Transform, rows []Body) {
				for i := range rows {
					if transforms[i].Pos[0] += rows[i].X; int(rows[i].X)%1000 == 999 {
						rare(w, &rows[i])
					}
				}
			})
			return nil
		}))
		must.Do(w.Snapshot(&starts[i]))
	}
	for want, act := range map[string]func(*kernel.World, *Body){
		"<nil>":              func(w *kernel.World, b *Body) { b.Boost = kernel.Some(float64(marks.Count(w))) },
		"panic: body 1999":   func(_ *kernel.World, b *Body) { panic(fmt.Sprint("body ", b.X)) },
		`entity "e999"`:      func(_ *kernel.World, b *Body) { b.X = math.Inf(1) },
		"cannot draw":        func(w *kernel.World, _ *Body) { w.Rand().Next() },
		"only from its slic": func(w *kernel.World, _ *Body) { bodies.View(w, w.Find("e0")) },
	} {
		rare = act
		var outcomes []string
		for i, w := range worlds {
			must.Do(w.Restore(&starts[i]))
			outcomes = append(outcomes, fmt.Sprint(w.Step(), " ", w.Checksum()))
			same(t, outcomes[i], outcomes[0])
		}
		if !strings.Contains(outcomes[0], want) {
			t.Errorf("%q lacks %q", outcomes[0], want)
		}
	}
}

func explode([]Body) { panic("bang") }

func TestAPassOnOneThreadKeepsTheStackOfAPanic(t *testing.T) {
	w := threaded(1)
	err := stepWith(w, func() error {
		kernel.Query1(w, bodies.Write()).Columns(explode)
		return nil
	})
	p, _ := errors.AsType[*kernel.Panic](err)
	same(t, strings.Contains(string(p.Stack), "explode"), true)
}

func TestThreadsCannotBeNegative(t *testing.T) {
	_, err := kernel.New(kernel.Config{Threads: -1})
	fails(t, err, "threads", "-1")
}
