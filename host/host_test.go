package host_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

const tick = 100 * time.Millisecond

// cart moves one unit a tick. The command "crash" panics.
func cart(kernel.Match) (*kernel.World, error) {
	push, crash := kernel.DefineCommandJSON("push", nil), kernel.DefineCommandJSON("crash", nil)
	return kernel.New(kernel.Config{TickRate: 10, LateCommands: kernel.RejectLate}, kernel.Plugin{
		Name: "cart", Commands: []kernel.CommandType{push, crash},
		Setup: func(w *kernel.World) error {
			id := must.Get(w.SpawnAs(w.ID("cart"), kernel.Transforms.With(kernel.Transform{})))
			must.Get(w.OnCommand("crash", func(*kernel.Tick, *kernel.Delivery) error { panic("crashed") }))
			must.Get(w.OnCommand("push", func(*kernel.Tick, *kernel.Delivery) error {
				kernel.Transforms.Edit(w, id).Pos[1]++
				return w.Emit("pushed", value.Value{})
			}))
			w.On("pushed", func(*kernel.Event) error { return w.Emit("creaked", value.Value{}) })
			return w.AddSystem("roll", func(*kernel.Tick) error { kernel.Transforms.Edit(w, id).Pos[0]++; return nil })
		},
	})
}

func command(source string, seq int64, name string) kernel.Command {
	return kernel.Command{Source: source, Seq: seq, Type: name, Payload: value.Null()}
}

// A rig is a host on a clock that moves only when told.
type rig struct {
	*host.Host
	host.Clock
	now time.Time
}

func (r *rig) Now() time.Time { return r.now }

func (r *rig) pass(d time.Duration) error {
	r.now = r.now.Add(d)
	return r.Advance()
}

func newRig(opts host.Options) *rig {
	r := &rig{}
	opts.Clock = r
	r.Host = must.Get(host.New(must.Get(cart(kernel.Match{})), opts))
	must.Do(r.pass(time.Hour))
	return r
}

func TestPacing(t *testing.T) {
	r := newRig(host.Options{})
	for _, c := range []struct {
		name          string
		do            func()
		pass          time.Duration
		tick, dropped int64
	}{
		{"too early", func() {}, tick - 1, 0, 0},
		{"on time", func() {}, 1, 1, 0},
		{"far behind", func() {}, 20 * tick, 6, 15},
		{"clock set back", func() {}, -time.Hour, 6, 15},
		{"paused", r.Pause, time.Hour, 6, 15},
		{"resumed", r.Resume, tick, 7, 15},
		{"single step", func() { must.Do(r.StepOnce()) }, time.Hour, 8, 15},
		{"fast", func() { r.Resume(); must.Do(r.SetSpeed(4)) }, 3 * tick, 20, 15},
		{"slow", func() { must.Do(r.SetSpeed(0.5)) }, 4 * tick, 22, 15},
	} {
		c.do()
		must.Do(r.pass(c.pass))
		if r.Tick() != c.tick || r.Dropped() != c.dropped {
			t.Fatalf("%s: tick %d with %d dropped, want %d with %d", c.name, r.Tick(), r.Dropped(), c.tick, c.dropped)
		}
	}
	for _, speed := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		if r.SetSpeed(speed) == nil {
			t.Errorf("speed %v was taken", speed)
		}
	}
}

func TestFrameInterpolatesButNotAcrossARewind(t *testing.T) {
	r := newRig(host.Options{})
	var start kernel.Snapshot
	expect := func(want float64) {
		t.Helper()
		var drawn []float64
		for _, at := range r.Frame().Positions() {
			drawn = append(drawn, at[0])
		}
		if !slices.Equal(drawn, []float64{want}) {
			t.Errorf("drawn at %v, want %v", drawn, want)
		}
	}
	expect(0)
	must.Do(r.Do(func(w *kernel.World) error { return w.Snapshot(&start) }))
	must.Do(r.pass(3*tick + tick/4))
	must.Do(r.Do(func(*kernel.World) error { return nil }))
	expect(2.25)
	must.Do(r.Do(func(w *kernel.World) error { return w.Restore(&start) }))
	expect(0)
	must.Do(r.StepOnce())
	expect(1)
}

func TestMirrorFollows(t *testing.T) {
	var mirror *keyframe.Mirror
	var log string
	r := newRig(host.Options{KeyframeInterval: 3, OnUpdate: func(u host.Update) {
		if u.Keyframe != nil {
			mirror = keyframe.NewMirror(u.Keyframe)
			log += " key"
		} else {
			must.Do(mirror.Apply(u.Delta))
		}
		log += fmt.Sprint(" ", mirror.Tick())
		for _, e := range u.Events {
			log += " " + e.Type
		}
	}})
	must.Do(r.Submit(command("a", 1, "push")))
	must.Do(r.Submit(command("a", 2, "push")))
	must.Do(r.pass(4 * tick))
	must.Do(r.Do(func(w *kernel.World) error { _, err := w.SpawnAs(w.ID("rock")); return err }))
	must.Do(r.pass(tick))
	if want := " key 0 1 2 pushed creaked pushed creaked key 3 4 key 4 5"; log != want {
		t.Errorf("updates:%s\nwant:%s", log, want)
	}
	if pos := mirror.Components("cart").Get("transform").Get("pos").String(); pos != "[5,2,0]" || len(mirror.Entities()) != 2 {
		t.Errorf("the mirror holds %v", mirror.Entities())
	}
}

func TestAFaultPausesUntilRestored(t *testing.T) {
	r := newRig(host.Options{OnUpdate: func(host.Update) {}})
	var start kernel.Snapshot
	must.Do(r.Do(func(w *kernel.World) error { return w.Snapshot(&start) }))
	must.Do(r.Submit(command("a", 1, "crash")))
	if _, ok := errors.AsType[*kernel.Fault](r.pass(3 * tick)); !ok || !r.Paused() || r.pass(tick) != nil {
		t.Fatal("the fault was not reported once, with a pause")
	}
	must.Do(r.Do(func(w *kernel.World) error { return w.Restore(&start) }))
	r.Resume()
	must.Do(r.pass(3 * tick))
	if r.Tick() != 3 {
		t.Errorf("at tick %d, want 3", r.Tick())
	}
	if _, ok := errors.AsType[*kernel.Panic](r.Do(func(*kernel.World) error { panic("slip") })); !ok {
		t.Error("a panic in Do was not returned")
	}
	must.Do(r.Close())
	if !errors.Is(r.Submit(command("a", 2, "push")), host.ErrClosed) {
		t.Error("a closed host took a command")
	}
}

func TestOneWorldsPanicLeavesAnotherRunningAndRecording(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file bytes.Buffer
		good := must.Get(host.New(must.Get(cart(kernel.Match{})), host.Options{Record: &file, OnUpdate: func(host.Update) {}}))
		crashing := must.Get(host.New(must.Get(cart(kernel.Match{})), host.Options{}))
		careless := must.Get(host.New(must.Get(cart(kernel.Match{})), host.Options{OnUpdate: func(host.Update) { panic("slip") }}))
		must.Do(crashing.Submit(command("a", 1, "crash")))
		var all sync.WaitGroup
		for _, h := range []*host.Host{good, crashing, careless} {
			all.Go(func() {
				err := h.Run(context.Background())
				if _, panicked := errors.AsType[*kernel.Panic](err); panicked == (h == good) {
					t.Errorf("Run returned %v", err)
				}
			})
		}
		for _, source := range []string{"a", "b", "c"} {
			all.Go(func() {
				for seq := range int64(20) {
					must.Do(good.Submit(command(source, seq, "push")))
					good.Frame()
					must.Do(good.SetSpeed(1))
					time.Sleep(tick)
				}
			})
		}
		time.Sleep(30*tick + 1)
		must.Do(good.Close())
		all.Wait()
		if pos := good.Frame().Current.Entities[0].Components.Get("transform").Get("pos").String(); pos != "[30,60,0]" {
			t.Errorf("the cart is at %s", pos)
		}
		recording := must.Get(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))
		if report := must.Get(recording.Verify(t.Context(), cart, replay.Options{})); !report.Passed() || report.Ticks != 30 || recording.Summary().Resets != 0 {
			t.Error(report)
		}
	})
}

func TestAPlainHostAllocatesNoMoreThanItsWorld(t *testing.T) {
	w, r := must.Get(cart(kernel.Match{})), newRig(host.Options{})
	bare := testing.AllocsPerRun(50, func() { must.Do(w.Step()) })
	if hosted := testing.AllocsPerRun(50, func() { must.Do(r.pass(tick)) }); hosted > bare {
		t.Errorf("%v allocations a tick, and %v without a host", hosted, bare)
	}
}
