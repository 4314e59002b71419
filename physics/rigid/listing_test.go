package rigid_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

const (
	castSize = 16 // the entities that a director changes
	cubeJSON = `{"type": "cuboid", "hx": 0.4, "hy": 0.4, "hz": 0.4}`
)

// A director changes a world at random, and writes down the events and the answers to its queries.
type director struct {
	yard
	log       []string
	beforeUse func()
	pry       *rand.Rand // if not nil, it decides on more queries, which must change nothing
}

func newDirector(t *testing.T) *director {
	d := &director{beforeUse: func() {}}
	d.yard = newYard(t, 1, kernel.Plugin{Name: "director", Setup: func(w *kernel.World) error {
		if err := w.AddSystem("before", d.direct); err != nil {
			return err
		}
		return w.AddSystemAt(kernel.PhaseLate, 5, "after", d.direct)
	}})
	d.On("*", func(e *kernel.Event) error {
		payload, err := e.JSON()
		d.log = append(d.log, e.Type+payload.String())
		return err
	})
	return d
}

// newLevel has the cast far apart in creation order, among bodies that stay as they are.
func newLevel(t *testing.T, seed int) *director {
	d := newDirector(t)
	for range seed {
		d.Rand().Next()
	}
	d.floor()
	for i := range 6 * castSize {
		at := dmath.Vec3{float64(i%12) - 6, 0.4, float64(i/12) - 6}
		switch i % 6 {
		case 0:
			d.put(fmt.Sprint("c", i/6), at, moving+`"collider3d": {"shape": %s, "events": true}`, mixedShapes[i/6%4])
		case 1:
			d.put(fmt.Sprint("sleeper", i), at, moving+`"collider3d": {"shape": %s}`, cubeJSON)
		default:
			d.put(fmt.Sprint("post", i), at, boxShape, 0.1, 0.4, 0.1)
		}
	}
	return d
}

func (d *director) direct(t *kernel.Tick) error {
	for range 4 { // enough for the kernel to close its gaps now and then
		id, err := d.Spawn(kernel.Transforms.With(kernel.Transform{}))
		d.ok(err)
		d.Destroy(id)
	}
	for n := t.Rand.Int(4); n > 0 && t.Number%160 < 90; n-- { // the pause lets bodies sleep
		d.change(t.Rand)
		if t.Rand.Int(3) == 0 {
			d.log = append(d.log, d.ask(t.Rand.Range(-5, 5), t.Rand.Range(-5, 5)))
		}
		if d.pry != nil && d.pry.IntN(2) == 0 {
			d.ask(0, 0)
		}
	}
	d.beforeUse()
	return nil
}

func (d *director) ask(x, z float64) string {
	d.beforeUse()
	hit, _, rayErr := rigid.Raycast(d.World, rigid.Ray{Origin: dmath.Vec3{x, 9, z}, Dir: dmath.Vec3{0.1, -1, 0}, MaxDist: 20}, rigid.Filter{})
	near, overlapErr := rigid.OverlapSphere(d.World, dmath.Vec3{x, 1, z}, 2, rigid.Filter{})
	body, _, _ := rigid.BodyOf(d.World, hit.Body)
	return fmt.Sprint(hit, rayErr, near, overlapErr, body, rigid.Check(d.World))
}

func (d *director) change(r *kernel.Rand) {
	id, other := d.ID(fmt.Sprint("c", r.Int(castSize))), d.ID(fmt.Sprint("c", r.Int(castSize)))
	set := func(component, format string, args ...any) {
		d.ok(d.Set(id, component, value.MustParse(fmt.Sprintf(format, args...))))
	}
	place := func(scale float64) {
		set("transform", `{"pos": [%v, 1, %v], "scale": [%v, %[3]v, %[3]v]}`, r.Range(-5, 5), r.Range(-5, 5), scale)
	}
	switch choice := r.Int(17); {
	case !d.Taken(id):
		d.put(d.Name(id), dmath.Vec3{r.Range(-5, 5), 1.5, r.Range(-5, 5)}, moving+`"collider3d": {"shape": %s, "events": true}`, mixedShapes[choice%4])
	case choice == 0:
		d.Destroy(id)
	case choice == 1:
		place(1)
	case choice == 2:
		place(r.Range(0.5, 2))
	case choice <= 4:
		set("rigidbody", `{"body": %q}`, []string{"dynamic", "dynamic", "fixed", "kinematicPosition"}[r.Int(4)])
	case choice == 5:
		set("collider3d", `{"shape": %s, "sensor": %v, "events": true, "mask": %d}`, mixedShapes[r.Int(4)], r.Int(4) == 0, 1+r.Int(3))
	case choice <= 7:
		set("parent", `{"id": %q, "onParentDestroyed": "detach"}`, d.Name(other))
		d.Remove(id, "rigidbody")
	case choice == 8:
		set("localTransform", `{"pos": [%v, 0.5, 0], "scale": [%v, %[2]v, %[2]v]}`, r.Range(-1, 1), r.Range(0.8, 1.2))
	case choice <= 10:
		d.Remove(id, []string{"parent", "parent", "rigidbody", "collider3d", "joint", "transform", "localTransform", "rigidMotion"}[r.Int(8)])
	case choice <= 13:
		if r.Int(2) == 0 {
			other = d.ID("floor")
		}
		if sound := rigid.Bodies.Has(d.World, id) && d.Exists(other); !sound && r.Int(4) > 0 {
			return
		}
		set("joint", `{"type": %q, "other": %q, "anchor1": [0, 1, 0], "anchor2": [0, -1, 0]}`, []string{"spherical", "revolute"}[r.Int(2)], d.Name(other))
	case choice == 14:
		if c := rigid.Colliders.Edit(d.World, id); c != nil {
			d.log = append(d.log, d.ask(0, 0))
			c.Shape = rigid.Ball(r.Range(0.2, 0.8))
		}
	case choice == 15 && kernel.Transforms.Has(d.World, id): // for as long as a query takes
		was, _ := kernel.Transforms.Get(d.World, id)
		set("transform", `{"pos": [2e9, 0, 0]}`)
		d.log = append(d.log, d.ask(0, 0))
		d.ok(kernel.Transforms.Set(d.World, id, was))
	default:
		set("impulse", `{"v": [%v, 1, 0]}`, r.Range(-2, 2))
	}
}

// step returns the log of a tick. If that faults, as a joint without a body does, it takes the
// tick back, removes the joint, and sends the next one another way.
func (d *director) step(before *kernel.Snapshot) (log []string, faulted bool) {
	d.ok(d.Snapshot(before))
	d.log = nil
	err := d.Step()
	if err == nil {
		return d.log, false
	}
	d.ok(d.Restore(before))
	d.Rand().Next()
	if _, name, found := strings.Cut(err.Error(), `entity "`); found {
		name, _, _ = strings.Cut(name, `"`)
		d.Remove(d.ID(name), "joint")
	}
	return append(d.log, err.Error()), true
}

// Listing only what has changed gives what listing everything does, whenever the world is
// asked, rolled back or loaded.
func TestChangesAreListedAsTheWholeWouldBe(t *testing.T) {
	for seed := range 3 {
		oracle, straight, rolled := newLevel(t, seed), newLevel(t, seed), newLevel(t, seed)
		oracle.beforeUse = func() { rigid.ForgetRoster(oracle.World) }
		rolled.pry = rand.New(rand.NewPCG(uint64(seed), 1))
		var ring [4]kernel.Snapshot
		var ahead, own, whole kernel.Snapshot
		lines, faults := 0, 0
		for turn := range 300 {
			want, faulted := oracle.step(&whole)
			if lines += len(want); faulted {
				faults++
			}
			kept := &ring[rolled.pry.IntN(len(ring))]
			rolled.ok(rolled.Snapshot(kept))
			for range rolled.pry.IntN(3) {
				rolled.Rand().Next() // another future
				rolled.step(&ahead)
				rolled.Checksum()
			}
			if turn%50 == 25 {
				straight.loadInto(rolled.yard)
			}
			if turn%100 != 25 {
				rolled.ok(rolled.Restore(kept))
			}
			for i, d := range []*director{straight, rolled} {
				if got, _ := d.step([]*kernel.Snapshot{&own, &ahead}[i]); !slices.Equal(got, want) {
					t.Fatalf("seed %d, tick %d, world %d:\n got %v\nwant %v", seed, oracle.Tick(), i, got, want)
				}
				if d.Checksum() != oracle.Checksum() || turn%20 == 0 {
					oracle.agrees(d.yard, 0)
				}
			}
			if turn%60 == 0 { // which digests every record afresh
				oracle.agrees(straight.loadInto(newDirector(t).yard), 0)
			}
		}
		t.Logf("seed %d: %s, %x", seed, oracle.Hash(), oracle.Checksum())
		if lines < 300 || faults == 0 || oracle.Tick() < 200 {
			t.Errorf("seed %d gave only %d events and answers, %d faults and %d ticks", seed, lines, faults, oracle.Tick())
		}
	}
}
