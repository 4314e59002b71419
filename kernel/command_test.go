package kernel_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

type Push struct {
	Force float64 `json:"force" molen:"max=10"`
}

var pushes = kernel.DefineCommand[Push]("push")

func push(source string, seq, tick int64) kernel.Command {
	return kernel.Command{Source: source, Seq: seq, Tick: tick, Type: "push", Payload: parse(`{"force":1}`)}
}

// commandWorld logs each push as source, seq and the tick it ran in.
func commandWorld(late kernel.LatePolicy) (*kernel.World, *diary) {
	w := must.Get(kernel.New(kernel.Config{LateCommands: late}, kernel.Plugin{Name: "p", Commands: []kernel.CommandType{pushes}}))
	log := new(diary)
	must.Get(pushes.On(w, func(t *kernel.Tick, c kernel.Command, _ *Push) error {
		log.add(fmt.Sprintf("%s%d@%d", c.Source, c.Seq, t.Number))
		return nil
	}))
	w.On("command-rejected", func(e *kernel.Event) error {
		log.add(must.Get(e.JSON()).With(value.M("reason", value.Value{})).String())
		return nil
	})
	return w, log
}

func run(w *kernel.World, ticks int) {
	for range ticks {
		must.Do(w.Step())
	}
}

func TestLiveCommandsRunByTickSourceAndSeq(t *testing.T) {
	w, log := commandWorld("")
	ignored := push("b", 7, 2)
	ignored.TickExecuted = kernel.Some[int64](0)
	for _, c := range []kernel.Command{push("b", 1, 2), ignored, push("\uE000", 0, 0), push("🦦", 0, 1), push("a", 4, 2)} {
		must.Do(w.Submit(c))
	}
	run(w, 3)
	same(t, log.take(), "🦦0@1 \uE0000@1 a4@2 b1@2 b7@2")
}

func TestRejectionsEmitAndLeaveTheQueue(t *testing.T) {
	w, log := commandWorld(kernel.RejectLate)
	must.Do(w.Submit(push("a", 5, 1)))
	before := w.Hash()
	for _, c := range []struct{ change, reason string }{
		{`{"seq":5}`, "not above 5"},
		{`{"tick":0}`, "late"},
		{`{"type":"psuh"}`, `"push"`},
		{`{"payload":{"force":11}}`, "payload.force"},
		{`{"seq":6.5}`, "an integer"},
		{`{"source":""}`, "non-empty"},
		{`{"kind":"order"}`, "kind"},
	} {
		command := value.Merge(push("a", 6, 1).JSON(), parse(c.change))
		err := w.SubmitJSON(command)
		fails(t, err, c.reason)
		same(t, errors.Is(err, kernel.ErrRejected), true)
		same(t, log.take(), fmt.Sprintf(`{"source":%v,"seq":%v,"type":%v}`, command.Get("source"), command.Get("seq"), command.Get("type")))
	}
	fails(t, w.SubmitJSON(parse(`[]`)), "an object")
	same(t, log.take(), `{"source":null,"seq":null,"type":null}`)
	same(t, w.Hash(), before)
}

func TestRecordedCommands(t *testing.T) {
	w, log := commandWorld(kernel.RejectLate)
	moved := push("a", 1, 0)
	moved.TickExecuted = kernel.Some[int64](2)
	before := w.Hash()
	fails(t, w.SubmitLog([]kernel.Command{moved, push("b", 1, 0), moved}), "this source and seq")
	fails(t, w.SubmitLog([]kernel.Command{moved, push("b", -1, 0)}), `source "b"`, "at least 0")
	same(t, w.Hash(), before)

	must.Do(w.SubmitLog([]kernel.Command{push("a", 9, 0), moved}))
	run(w, 1)
	must.Do(w.SubmitLog([]kernel.Command{push("a", 3, 0)})) // its tick has passed
	run(w, 3)
	same(t, log.take(), "a9@0 a1@2")
	state := must.Get(w.Save())
	same(t, fmt.Sprint(len(state.Pending), state.Pending[0].Seq, state.Senders), "1 3 [{a 9}]")
}

func TestHandedCommandsJoinTheDueOnes(t *testing.T) {
	w, log := commandWorld("")
	must.Do(w.SubmitLog([]kernel.Command{push("b", 1, 0)}))
	must.Do(w.Step(push("c", 2, 40), push("a", 3, 0), kernel.Command{Source: "d", Type: "pull", Payload: value.Null()}))
	same(t, log.take(), `{"source":"d","seq":0,"type":"pull"} a3@0 b1@0 c2@0`)
	state := must.Get(w.Save())
	same(t, fmt.Sprint(len(state.Pending), state.Senders), "0 [{a 3} {b 1} {c 2}]")
}

func TestHandlersShareAPayloadAndOneFlush(t *testing.T) {
	w, log := commandWorld("")
	stop := must.Get(pushes.On(w, func(_ *kernel.Tick, _ kernel.Command, p *Push) error {
		p.Force++
		_, err := w.Spawn()
		return err
	}))
	must.Get(w.OnCommand("push", func(_ *kernel.Tick, d *kernel.Delivery) error {
		log.add(fmt.Sprint(must.Get(d.Payload.JSON()), w.Exists(w.ID("e0"))))
		stop()
		return nil
	}))
	must.Do(w.Step(push("a", 1, 0), push("a", 2, 0)))
	same(t, log.take(), `a1@0 {"force":2} false a2@0 {"force":1} false`)
	same(t, w.Exists(w.ID("e0")), true)
}

func TestTheQueueIsHashedAndRestored(t *testing.T) {
	w, log := commandWorld("")
	checksum := w.Checksum()
	must.Do(w.Submit(push("a", 1, 0)))
	same(t, w.Checksum(), checksum)
	same(t, w.Hash(), value.Digest(parse(`{"hashVersion":2,"stateFormat":1,"tickRate":30,"tick":0,"nextEntitySeq":0,
		"entityOrder":[],"entities":{},"plugins":{},"commands":{"highestSeq":{"a":1},"latePolicy":"rewrite","pending":[
		{"kind":"command","seq":1,"source":"a","tick":0,"tickExecuted":1,"type":"push","payload":{"force":1}}]}}`).
		With(value.M("rng", tooling.Of(w).RandJSON()))))

	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	state := must.Get(w.Save())
	for _, back := range []func() error{func() error { return w.Restore(&snapshot) }, func() error { return w.Load(state) }} {
		must.Do(w.Submit(push("a", 2, 1)))
		run(w, 2)
		same(t, log.take(), "a1@1 a2@1")
		must.Do(back())
	}

	other := newWorld() // which drops a command of a type that it lacks
	must.Do(other.Load(state))
	same(t, other.Hash(), w.Hash())
	run(other, 2)
	same(t, len(must.Get(other.Save()).Pending), 0)
}

func TestAFailingHandlerOrRejectionListenerFaults(t *testing.T) {
	w, _ := commandWorld("")
	must.Get(w.OnCommand("push", func(*kernel.Tick, *kernel.Delivery) error { return errPlanned }))
	fails(t, w.Step(push("a", 1, 0)), `tick 0: command "push" (source "a", seq 1): planned`)

	w, _ = commandWorld("")
	w.On("command-rejected", func(*kernel.Event) error { panic("deaf") })
	fails(t, w.Submit(push("", 1, 0)), "deaf")
	fails(t, w.Step(), "deaf")
}
