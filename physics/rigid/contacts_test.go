package rigid_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

func (y yard) contactsOf(name string) []rigid.Contact {
	y.t.Helper()
	contacts, err := rigid.ContactsOf(y.World, y.ID(name))
	y.ok(err)
	return contacts
}

func TestContactForcesInAStack(t *testing.T) {
	for _, rate := range []int{20, 60, 240} {
		y := yardAt(t, rate, rigid.Options{})
		y.floor()
		y.put("low", dmath.Vec3{0, 0.5, 0}, moving+unitCube)
		high := y.put("high", dmath.Vec3{0, 1.25, 0}, moving+boxShape, 0.25, 0.25, 0.25)
		y.put("aura", dmath.Vec3{}, ballSensor, 3, true)
		if y.run(2 * rate); !y.asleep(high) {
			t.Fatal("the stack is awake")
		}
		got := y.contactsOf("low")
		if len(got) != 2 || y.Name(got[0].ID) != "floor" || got[1].ID != high || len(got[0].Points) != 4 || len(got[1].Points) != 4 {
			t.Fatalf("the contacts are %+v", got)
		}
		wantNear(t, "the floor's force", got[0].Force[1], 1.125*gravity, 0.01)
		wantNear(t, "the load", got[1].Force[1], -0.125*gravity, 0.01)
		wantNear(t, "the load's normal", got[1].Normal[1], -1, 1e-6)
		wantNear(t, "a point's height", got[1].Points[0][1], 1, 0.005)
		wantNear(t, "the force on the floor", y.contactsOf("floor")[0].Force[1], -got[0].Force[1], 0)

		kernel.Transforms.Edit(y.World, high).Pos = dmath.Vec3{4, 0.25, 0}
		if got := y.contactsOf("high"); len(got) != 1 || y.Name(got[0].ID) != "floor" || got[0].Force != (dmath.Vec3{}) || len(y.contactsOf("low")) != 1 {
			t.Errorf("once moved, it has %+v", got)
		}
	}
}

func TestContactForceIncludesFriction(t *testing.T) {
	for _, angle := range []float64{0.3, 0.7} {
		y := newSlope(t, angle)
		y.put("box", dmath.Vec3{0, 0.25, 0}, moving+boxShape, 1, 0.25, 0.5)
		y.run(yardRate)
		force := y.contactsOf("box")[0].Force
		wantNear(t, "the normal force", force[1], gravity*math.Cos(angle), 0.01)
		wantNear(t, "the friction", force[0], -gravity*min(math.Sin(angle), 0.5*math.Cos(angle)), 0.01)
	}
}

func TestContactsOfPartsAndOfMeshes(t *testing.T) {
	y := newYard(t, 1)
	y.put("ground", dmath.Vec3{}, `"collider3d": {"shape": %s}`, bumpyMesh(20, 0.5, 0.03))
	table := y.put("table", dmath.Vec3{0, 1.3, 0}, moving+boxShape, 1, 0.1, 1)
	for i := range 2 {
		y.put(fmt.Sprint("leg", i), dmath.Vec3{}, boxShape+`, "parent": {"id": "table"}, "localTransform": {"pos": [%d, -0.6, 0]}`, 0.3, 0.5, 1, 2*i-1)
	}
	y.run(8 * yardRate)
	var sum dmath.Vec3
	for _, c := range y.contactsOf("table") {
		sum = sum.Add(c.Force)
	}
	body, _, _ := rigid.BodyOf(y.World, table)
	wantNear(t, "what is not borne", sum.Sub(dmath.Vec3{0, body.Mass * gravity, 0}).Norm(), 0, 0.05)
	if parts := append(y.contactsOf("leg0"), y.contactsOf("leg1")...); !reflect.DeepEqual(parts, y.contactsOf("table")) {
		t.Errorf("the legs have %+v", parts)
	}
	if got := y.call("contactsOf", `"ground"`); !strings.HasPrefix(got, `[{"id":"leg0","body":"table","own":"ground","normal":[`) {
		t.Errorf("a script gets %s", got)
	}
	if got := y.call("contactsOf", `"nobody"`); got != "[]" {
		t.Errorf("for no entity, a script gets %s", got)
	}
}

func TestContactsAreTheSameAfterALoadOrARollback(t *testing.T) {
	y, loaded := newYard(t, 1), 0
	y.heap(3, 2)
	all := func(y yard) (text string) {
		for i := range 18 {
			text += y.call("contactsOf", fmt.Sprintf(`"b%d"`, i))
		}
		return text
	}
	for range 12 {
		y.run(25)
		other := y.loadInto(newYard(t, 1))
		var snapshot kernel.Snapshot
		y.ok(y.Snapshot(&snapshot))
		want := all(y)
		loaded += strings.Count(want, "force") - strings.Count(want, `"force":[0,0,0]`)
		y.agrees(other, 0)
		y.run(5)
		y.ok(y.Restore(&snapshot))
		if all(other) != want || all(y) != want {
			t.Fatalf("the contacts differ at tick %d", y.Tick())
		}
	}
	if loaded < 100 {
		t.Errorf("only %d contacts had a force", loaded)
	}
}
