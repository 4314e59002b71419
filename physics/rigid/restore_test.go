package rigid_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

func TestSaveInMidImpact(t *testing.T) {
	y := newYard(t, 1)
	y.heap(3, 4)
	y.run(90)
	y.agrees(y.loadInto(newYard(t, 1)), 270)
	if top := y.pos(y.ID("b35")); top[1] > 4 || top[1] < 0 {
		t.Errorf("the heap did not fall into the bowl: its last body is at %v", top)
	}
}

func TestRestoredSleepingStackTakesAHit(t *testing.T) {
	y := newYard(t, 1)
	y.floor()
	var top kernel.ID
	for k := range 5 {
		top = y.put(fmt.Sprint("cube", k), dmath.Vec3{0, float64(k) + 0.5, 0}, moving+boxShape, 0.5, 0.5, 0.5)
	}
	if y.run(240); !y.asleep(top) {
		t.Fatal("the stack is still awake")
	}
	loaded := y.loadInto(newYard(t, 1))
	for _, w := range []yard{y, loaded} {
		w.put("shot", dmath.Vec3{-3, 1.5, 0.1}, moving+`"collider3d": {"shape": {"type": "ball", "radius": 0.4}, "density": 20},
			"velocity": {"linear": [25, 0, 0], "angular": [0, 0, 0]}`)
	}
	if y.agrees(loaded, 200); y.pos(top)[1] > 4 {
		t.Errorf("the stack did not fall: its top is at %v", y.pos(top))
	}
}

func TestTooManyOverlapsFaultAndTheWorldIsRestored(t *testing.T) {
	y := newYard(t, 1)
	y.heap(2, 2)
	y.run(20)
	var before kernel.Snapshot
	y.ok(y.Snapshot(&before))
	twin := y.loadInto(newYard(t, 1))
	var faults [2]string
	for i, w := range []yard{y, y.loadInto(newYard(t, 4))} { // whose pairs have other histories
		for k := range 420 {
			w.put(fmt.Sprint("lost", k), dmath.Vec3{0, 90, 0}, moving+boxShape, 0.5, 0.5, 0.5)
		}
		if err := w.Step(); errors.Is(err, kernel.ErrLimit) {
			faults[i] = err.Error()
		}
	}
	if faults[0] != faults[1] || !strings.Contains(faults[0], `"lost0" is in 419`) {
		t.Errorf("got %q", faults)
	}
	y.ok(y.Restore(&before))
	y.agrees(twin, 20)
}

func TestThreadsChangeNothing(t *testing.T) {
	one, four := newYard(t, 1), newYard(t, 4)
	one.heap(8, 5)
	four.heap(8, 5)
	one.run(50)
	four.run(50)
	one.agrees(four, 10)
}

// meddler changes bodies in every way that a game can, before and after the physics.
var meddler = kernel.Plugin{Name: "meddler", Setup: func(w *kernel.World) error {
	meddle := func(t *kernel.Tick) error {
		r := t.Rand
		name := func() string { return fmt.Sprint("b", r.Int(18)) }
		id, other := w.ID(name()), name()
		set := func(component, format string, args ...any) error {
			return w.Set(id, component, value.MustParse(fmt.Sprintf(format, args...)))
		}
		if t.Number%400 > 200 { // long enough for some to fall asleep
			return nil
		}
		switch choice := r.Int(70); {
		case !w.Taken(id):
			_, err := w.SpawnJSON(id, value.MustParse(`{"transform": {"pos": [0.3, 3, 0.2]}, `+moving+`"collider3d": {"shape": `+mixedShapes[choice%4]+`}}`))
			return err
		case choice == 0:
			w.Destroy(id)
		case choice == 1:
			return set("transform", `{"pos": [%v, 1.5, -0]}`, r.Range(-2, 2))
		case choice == 2:
			return set("rigidbody", `{"body": %q}`, []string{"dynamic", "dynamic", "fixed", "kinematicPosition"}[r.Int(4)])
		case choice == 3:
			return set("collider3d", `{"shape": %s, "sensor": %v, "events": true, "mask": %d}`, mixedShapes[r.Int(4)], r.Int(4) == 0, 1+r.Int(3))
		case choice == 4:
			return set("impulse", `{"v": [%v, 2, 0]}`, r.Range(-20, 20))
		case choice == 5 && w.Name(id) != other:
			return set("parent", `{"id": %q, "onParentDestroyed": "detach"}`, other)
		case choice <= 7:
			w.Remove(id, "parent")
		case choice == 8:
			return w.Set(w.ID("swing"), "joint", value.MustParse(fmt.Sprintf(
				`{"type": "revolute", "other": %q, "anchor1": [0, 3, 0], "anchor2": [0, 1, 0], "axis": [0, 0, 1]}`, []string{"floor", "bowl"}[r.Int(2)])))
		case choice == 9:
			w.Remove(w.ID("swing"), "joint")
		}
		return nil
	}
	if err := w.AddSystem("before", meddle); err != nil {
		return err
	}
	return w.AddSystemAt(kernel.PhaseLate, 5, "after", meddle)
}}

// The picture is a cache: a world that is loaded, rolled back or asked questions at
// any tick goes on as one that is left alone, events and all.
func TestHistoryNeverShows(t *testing.T) {
	seeds := 1
	if thorough {
		seeds = 3
	}
	for seed := range seeds {
		fresh := func() yard { return newYard(t, 1, meddler) }
		straight := fresh()
		for range seed {
			straight.Rand().Next()
		}
		straight.heap(3, 2)
		straight.put("swing", dmath.Vec3{0, 2, 0}, moving+boxShape, 0.2, 0.2, 0.2)
		rolled, moved, events := straight.loadInto(fresh()), straight, 0
		hear := func(y yard) (log []string) {
			defer y.On("*", func(e *kernel.Event) error {
				payload, err := e.JSON()
				log = append(log, e.Type+payload.String())
				return err
			})()
			y.run(1)
			return log
		}
		var before kernel.Snapshot
		for tick := range 450 {
			if tick%3 == 0 {
				moved = straight.loadInto(fresh())
			}
			rolled.ok(rolled.Snapshot(&before))
			rolled.run(tick % 4)
			rolled.ok(rolled.Restore(&before))
			for _, verb := range rolled.Verbs() {
				if verb.Name() == "physics.overlapSphere" {
					_, err := verb.Call(rolled.World, []value.Value{value.Numbers(0, 1, 0), value.Int(2)})
					rolled.ok(err)
				}
			}
			want := hear(straight)
			events += len(want)
			for _, other := range []yard{rolled, moved} {
				if got := hear(other); fmt.Sprint(got) != fmt.Sprint(want) {
					t.Fatalf("seed %d, tick %d: heard %v, not %v", seed, tick, got, want)
				}
				straight.agrees(other, 0)
			}
		}
		if events < 20 {
			t.Errorf("seed %d gave only %d events", seed, events)
		}
	}
}

func TestDiffNamesTheContact(t *testing.T) {
	y := newYard(t, 1)
	y.floor()
	y.put("crate", dmath.Vec3{0, 0.5, 0}, moving+boxShape, 0.5, 0.5, 0.5)
	y.run(5)
	before, err := keyframe.Take(y.World)
	y.ok(err)
	after, err := keyframe.Parse([]byte(strings.Replace(string(before.Bytes()), `"reusable": true`, `"reusable": false`, 1)))
	y.ok(err)
	sum := y.Checksum()
	if y.ok(after.Load(y.World)); y.Checksum() == sum {
		t.Error("the checksum missed a change in a contact")
	}
	differences := keyframe.Diff(before, after)
	if len(differences) != 1 {
		t.Fatalf("the differences are %v", differences)
	}
	if name := (keyframe.Filter{}).Fields(differences[0])[0].Name(); !strings.Contains(name, "contacts.floor.crate") {
		t.Errorf("the field is called %q", name)
	}
}

func TestSteadyStepAllocatesNothing(t *testing.T) {
	y := newYard(t, 1)
	y.floor()
	id := y.put("top", dmath.Vec3{0, 0.5, 0}, moving+boxShape+`, "force": {"torque": [0, 3, 0]}`, 0.5, 0.5, 0.5)
	y.run(60)
	var s kernel.Snapshot
	y.ok(y.Snapshot(&s))
	if n := testing.AllocsPerRun(20, func() { _, _, _ = y.Step(), y.Snapshot(&s), y.Checksum() }); n != 0 || rigid.Motions.View(y.World, id).Asleep {
		t.Errorf("a step, a snapshot and a checksum allocate %v times", n)
	}
}
