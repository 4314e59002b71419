package vehicle_test

import (
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

func (g *garage) patch(component, key, json string) {
	must.Do(g.Patch(g.id, component, value.M(key, value.MustParse(json))))
}

func TestACarsBoxFollowsItsDefinition(t *testing.T) {
	truck := newGarage(t, 60, "truck", "fourWheel", "")
	truck.tick()
	g := newGarage(t, 60, "kart", "fourWheel", "")
	g.tick()
	g.patch("collider3d", "friction", "0.7")
	g.patch("car", "preset", `"truck"`)
	check := func(when string, g *garage) {
		g.tick()
		got, want := g.Get(g.id, "collider3d"), truck.Get(truck.id, "collider3d").With(value.M("friction", value.Number(0.7)))
		if got.String() != want.String() {
			t.Errorf("%s, the collider is %s, want %s", when, got, want)
		}
	}
	snapshot, saved := new(kernel.Snapshot), must.Get(keyframe.Take(g.World))
	must.Do(g.Snapshot(snapshot))
	check("run straight", g)
	must.Do(g.Restore(snapshot))
	check("rolled back", g)
	fresh := newGarage(t, 60, "kart", "fourWheel", "")
	must.Do(saved.Load(fresh.World))
	check("loaded", fresh)
}

func TestACarsOwnColliderOutlastsChanges(t *testing.T) {
	g := newGarage(t, 60, "hatchback", "fourWheel", "")
	g.tick()
	g.patch("collider3d", "offset", "[0, 0.9, 0.2]")
	shape := g.Get(g.id, "collider3d").Get("shape").String()
	for _, change := range [][2]string{{"preset", `"sports"`}, {"model", `"singleTrack"`}} {
		g.patch("car", change[0], change[1])
		g.tick()
		if got := g.Get(g.id, "collider3d").Get("shape").String(); got != shape {
			t.Errorf("with another %s, the shape is %s, want %s", change[0], got, shape)
		}
	}
}

func TestACarKeepsItsSpeedThroughAChangeOfModel(t *testing.T) {
	g := newGarage(t, 60, "hatchback", "fourWheel", "")
	g.start(20)
	g.run(0.5)
	for _, model := range []string{`"singleTrack"`, `"fourWheel"`} {
		speed, from := g.state().Speed, g.pos()[2]
		g.patch("car", "model", model)
		g.run(0.5)
		g.near("the speed as "+model, g.state().Speed, speed, 0.03)
		g.near("the distance as "+model, g.pos()[2]-from, speed/2, 0.03)
		if want := model == `"fourWheel"`; rigid.Bodies.Has(g.World, g.id) != want || rigid.Colliders.Has(g.World, g.id) != want {
			t.Errorf("as %s, it has the body %s and the collider %s", model, g.Get(g.id, "rigidbody"), g.Get(g.id, "collider3d"))
		}
	}
	g.patch("car", "hosted", "true")
	g.tick()
	at := g.pos()
	g.run(0.5)
	if g.pos() != at {
		t.Errorf("a hosted car was moved from %v to %v", at, g.pos())
	}
}
