package gameplay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const door = `{"fsm": {"state": "shut", "transitions": [
	{"from": "shut", "event": "push", "to": "open"}, {"from": "open", "event": "push", "to": "open"},
	{"from": "*", "event": "push", "to": "broken"}]}}`

func TestEventReachesItsAddressee(t *testing.T) {
	for payload, want := range map[string][]string{
		`{}`: {"a", "b"}, `7`: {"a", "b"}, `{"entity": "b"}`: {"b"},
		`{"entity": null}`: nil, `{"entity": 1}`: nil, `{"entity": "c"}`: nil,
	} {
		g := newGame(t, `{"a": `+door+`, "b": `+door+`}`)
		var got []string
		StateChanges.On(g.World, func(c *StateChange) error { got = append(got, g.Name(c.Entity)); return nil })
		for range 2 { // the second push fits a transition that leads nowhere new
			must.Do(g.Emit("push", value.MustParse(payload)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s moved %v, want %v", payload, got, want)
		}
	}
}

func TestMachinesAreReadLate(t *testing.T) {
	g := loggedGame(t, `{"a": `+door+`, "b": `+door+`}`)
	stop := StateChanges.On(g.World, func(c *StateChange) error {
		if c.Entity != g.ID("a") {
			return nil
		}
		defer Machines.Remove(g.World, g.ID("b")) // which b's transition cancels
		return g.Patch(g.ID("b"), "fsm", value.M("state", value.String("stuck")))
	})
	defer stop()
	must.Do(g.AddSystem("push", func(*kernel.Tick) error {
		if _, err := g.SpawnJSON(g.ID("new"), value.MustParse(door)); err != nil {
			return err
		}
		must.Do(g.Emit("push", value.MustParse(`{"entity": "new"}`))) // not published yet
		return g.Emit("push", value.Value{})
	}))
	g.steps(1)
	g.wantLog(`0 push {"entity":"new"}`, `0 fsm-transition {"entity":"a","from":"shut","to":"open"}`,
		`0 fsm-transition {"entity":"b","from":"stuck","to":"broken"}`, `0 push undefined`)
	if !Machines.Has(g.World, g.ID("b")) {
		t.Error("b lost its machine")
	}
}

func TestCascadeLimit(t *testing.T) {
	g := loggedGame(t, `{"a": {"fsm": {"state": "x", "transitions": [
		{"from": "x", "event": "fsm-transition", "to": "y"}, {"from": "y", "event": "fsm-transition", "to": "x"}]}}}`)
	for range 2 {
		g.log = nil
		must.Do(g.Emit("fsm-transition", value.Value{}))
		if len(g.log) != 1+16+1 || g.log[0] != `0 fsm-error {"code":"cascade-limit","event":"fsm-transition"}` {
			t.Errorf("got %q", g.log)
		}
	}
}

func TestIdleEventWakesAfterAnyChange(t *testing.T) {
	g := newGame(t, `{"a": `+door+`}`)
	moves := 0
	g.when(StateChanges.Name(), func() { moves++ })
	push := func(want int) {
		t.Helper()
		for range 2 {
			must.Do(g.Emit("push", value.Value{}))
			g.steps(1)
		}
		if moves != want {
			t.Fatalf("%d transitions, want %d", moves, want)
		}
	}
	var shut kernel.Snapshot
	must.Do(g.Snapshot(&shut))
	push(1)
	must.Do(g.Restore(&shut))
	push(2)
	Machines.Edit(g.World, g.ID("a")).State = "shut"
	push(3)
	_, err := g.SpawnJSON(g.ID("b"), value.MustParse(door))
	must.Do(err)
	push(4)
}

func TestABroadcastReachesEveryMachineThatAwaitsIt(t *testing.T) {
	g, r := newGame(t, `{}`), rand.New(rand.NewPCG(5, 5))
	var saved kernel.Snapshot
	must.Do(g.Snapshot(&saved))
	anyEvent := func() string { return fmt.Sprint("e", r.IntN(12)) }
	for turn := range 2000 {
		id, m := g.ID(fmt.Sprint("m", r.IntN(6))), Machine{"waiting", []Transition{{"waiting", anyEvent(), "done"}}}
		switch kind := r.IntN(8); {
		case !g.Exists(id):
			must.Get(g.SpawnAs(id, Machines.With(m)))
		case kind == 0:
			must.Do(g.Snapshot(&saved))
		case kind == 1:
			must.Do(g.Restore(&saved))
		case kind == 2:
			*Machines.Edit(g.World, id) = m
		default:
			must.Do(Machines.Set(g.World, id, m))
		}
		event := anyEvent()
		must.Do(g.Emit(event, value.Value{}))
		for id := range g.Entities() {
			if m := Machines.View(g.World, id); m.next(event) != m.State {
				t.Fatalf("turn %d: %s did not get %s", turn, g.Name(id), event)
			}
		}
	}
}
