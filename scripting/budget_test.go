package scripting

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

func (g *game) stepsUsed() int64 {
	e, _ := kernel.Lookup[*host](g.World)
	return int64(e.Limits.Steps) - e.StepsLeft()
}

func withVerb(signature string, function any) kernel.Plugin {
	return kernel.Plugin{Name: "own", Verbs: []*kernel.Verb{kernel.DefineVerb(signature, "", function)}}
}

func TestAVerbThatChargesNothingPaysForItsArgumentsAndResult(t *testing.T) {
	echo := withVerb("echo(list)", func(_ *kernel.World, list value.Value) (value.Value, error) { return list, nil })
	used := func(list string) int64 {
		source := "molen.setState({ list: " + list + " }); molen.on('tick', () => { molen.echo(molen.state.list) })"
		return start(t, lettered(source), echo).run(t, 1).stepsUsed()
	}
	equal(t, used("[]"), 1+1+8+1+1) // the handler, copying, the call, the argument, the result
	equal(t, used("Array(31).fill(0)")-used("[]"), 2*31+1)
}

func TestAScriptIsHaltedEvenIfAVerbDropsTheErrorOfACharge(t *testing.T) {
	for _, steps := range []int64{testSteps, math.MaxInt64} {
		careless := withVerb("dig()", func(w *kernel.World) error {
			for range 3 {
				_ = w.Charge(steps)
			}
			return nil
		})
		g := start(t, lettered("molen.on('tick', () => { try { molen.dig(); console.log('on') } catch { console.log('caught') } })"), careless)
		if err := g.Step(); !errors.Is(err, kernel.ErrLimit) || !strings.Contains(err.Error(), "a.js:1:") {
			t.Errorf("got %v", err)
		}
		equal(t, g.logged(), "")
	}
}

func TestObserversAndSystemsCostScriptsNothing(t *testing.T) {
	const source = `molen.on('ping', (p) => { p.more = Array(999).fill(1) }); molen.on('tick', () => molen.emit('ping', {}))`
	plain, watched := start(t, lettered(source)), start(t, lettered(source))
	spend := func(kernel.Scope) { succeed(t, watched.Charge(testSteps)) }
	watched.Observe(kernel.Observer{Enter: spend, Leave: spend, Event: func(e *kernel.Event) {
		spend(kernel.Scope{})
		payload, err := e.JSON()
		succeed(t, err)
		equal(t, payload.Get("more").Len(), 999)
	}})
	succeed(t, watched.AddSystem("own", func(*kernel.Tick) error { return watched.Charge(testSteps) }))
	equal(t, watched.run(t, 1).stepsUsed(), plain.run(t, 1).stepsUsed())
}

func TestAScriptCannotCatchAnInterrupt(t *testing.T) {
	for _, loop := range []string{"for (;;);", "for (;;) molen.dig()", "molen.emit('deeper')", "for (;;) /(a+)+b/.test('aaaaaaaa')"} {
		program, err := compileChecked(lettered(`molen.on('deeper', () => { for (;;); });
			molen.on('tick', () => { molen.press(); try { `+loop+` } catch { console.log('caught') } finally { console.log('finally') } })`), Options{})
		succeed(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		own := withVerb("dig()", func(w *kernel.World) error { return w.Charge(1000) })
		own.Verbs = append(own.Verbs, kernel.DefineVerb("press()", "", func(*kernel.World) error { cancel(); return nil }))
		g := &game{}
		g.World, err = kernel.New(kernel.Config{Interrupt: ctx.Err}, own, program.Plugin(&g.console))
		succeed(t, err)
		err = g.Step()
		cancel()
		if !errors.Is(err, context.Canceled) || g.stepsUsed() > 2*engine.StepsPerPoll {
			t.Errorf("%s: got %v after %d steps", loop, err, g.stepsUsed())
		}
		equal(t, g.logged(), "")
	}
}
