package vehicle_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/vehicle"
)

func (g *garage) hash() string {
	hash, err := vehicle.Hash(g.World, g.id)
	must.Do(err)
	return hash
}

func (g *garage) snapshot() []byte {
	data, err := vehicle.Snapshot(g.World, g.id)
	must.Do(err)
	return data
}

// onward returns the car's hash, and the world's, after some more driving.
func (g *garage) onward() (car, world string) {
	g.run(0.5)
	g.input(`"throttle": 1, "steer": -0.4`)
	g.run(1)
	return g.hash(), fmt.Sprint(g.Hash(), g.Checksum())
}

var carMoments = map[string]func(g *garage){
	"mid-shift": func(g *garage) {
		g.input(`"throttle": 1, "steer": 0.1`)
		g.until(10, "shifting", func() bool { return g.state().Shift > 0 && g.state().Shift < 0.1 })
	},
	"mid-slide": func(g *garage) {
		g.input(`"handbrake": 1, "steer": 1`)
		g.until(3, "sliding", func() bool {
			return g.state().Wheels[1].Skid+g.state().Wheels[2].Skid > 1 && g.state().Linear.Dot(g.axis(carLeft)) > 3
		})
	},
}

func TestRestoringContinuesExactly(t *testing.T) {
	for name, reach := range carMoments {
		for _, model := range carModels {
			for _, mode := range []string{`, "hosted": false`, `, "hosted": true`} {
				t.Run(name+"/"+model+mode, func(t *testing.T) {
					continuesExactly(t, func() *garage { return newGarage(t, 60, "sports", model, mode) }, reach)
				})
			}
		}
	}
}

func continuesExactly(t *testing.T, build func() *garage, reach func(*garage)) {
	g := build()
	g.start(18)
	reach(g)
	var memory kernel.Snapshot
	must.Do(g.Snapshot(&memory))
	saved, err := g.Save()
	must.Do(err)
	alone := g.snapshot()
	chassis, hosted := vehicle.CarContacts.Get(g.World, g.id)
	wantCar, wantWorld := g.onward()

	must.Do(g.Restore(&memory))
	loaded := build()
	must.Do(loaded.Load(saved))
	for how, again := range map[string]*garage{"a rollback": g, "a load": loaded} {
		if _, world := again.onward(); world != wantWorld {
			t.Errorf("after %s the world differs", how)
		}
	}
	for how, again := range map[string]*garage{"its own world": g, "a new world": build()} {
		must.Do(vehicle.Restore(again.World, again.id, alone))
		if hosted { // a host restores its own physics
			must.Do(vehicle.CarContacts.Set(again.World, again.id, chassis))
		}
		if car, _ := again.onward(); car != wantCar {
			t.Errorf("restored alone in %s, the car differs", how)
		}
	}
}

func TestASnapshotLeavesTheRestAlone(t *testing.T) {
	g := newGarage(t, 60, "kart", "fourWheel", "")
	fresh, before := g.snapshot(), g.hash()
	ball := g.add("ball", `{"transform": {"pos": [9, 50, 0]}, "rigidbody": {"body": "dynamic"}}`)
	g.input(`"throttle": 1`)
	g.run(1)
	moved, fallen := g.hash(), g.Components(ball).String()
	must.Do(vehicle.Restore(g.World, g.id, fresh))
	if moved == before || g.hash() != before || g.Components(ball).String() != fallen || g.Tick() != 60 {
		t.Errorf("the hash went from %s to %s and back to %s; the ball is %v", before, moved, g.hash(), g.Components(ball))
	}
}

func TestABadSnapshotIsRefusedWhole(t *testing.T) {
	g := newGarage(t, 60, "kart", "fourWheel", "")
	g.start(9)
	good := g.snapshot()
	g.run(0.2)
	before := g.Checksum()
	refuse := func(data []byte, want string) {
		t.Helper()
		if err := vehicle.Restore(g.World, g.id, data); err == nil || !strings.Contains(err.Error(), want) || g.Checksum() != before {
			t.Fatalf("the error is %v, want %q and no change", err, want)
		}
	}
	sealed := func(body []byte) []byte {
		return binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.ChecksumIEEE(body))
	}
	body := good[:len(good)-4]
	for i := range body {
		flipped := bytes.Clone(good)
		flipped[i] ^= 0x10
		refuse(flipped, "snapshot")
		refuse(good[:i], "snapshot")
		refuse(sealed(body[:i]), "snapshot")
	}
	refuse(bytes.Replace(good, []byte("MVEH\x01"), []byte("MVEH\x02"), 1), "version 2; expected 1")
	refuse(sealed(bytes.Replace(body, []byte("asleep"), []byte("asleeq"), 1)), "rigidMotion")
	refuse(newGarage(t, 60, "truck", "fourWheel", "").snapshot(), "another definition")
	refuse(newGarage(t, 60, "kart", "singleTrack", "").snapshot(), "another definition")
}

func TestAnAircraftResetsAndRestores(t *testing.T) {
	g := newGarage(t, 60, "kart", "singleTrack", "")
	car := g.snapshot()
	g.id = g.add("plane", `{"transform": {"pos": [0, 0, 0]}, "plane": {"preset": "trainer"}}`)
	must.Do(vehicle.Reset(g.World, g.id, vehicle.Place{Pos: dmath.Vec3{0, 200, 0}, Speed: kernel.Some(40.0)}))
	must.Do(vehicle.PlaneInputs.Set(g.World, g.id, vehicle.PlaneInput{Roll: kernel.Some(0.5), Throttle: kernel.Some(1.0)}))
	g.run(0.2)
	data := g.snapshot()
	g.run(1)
	want := g.hash()
	must.Do(vehicle.Restore(g.World, g.id, data))
	if g.run(1); g.hash() != want || g.pos()[2] < 40 || vehicle.Restore(g.World, g.id, car) == nil {
		t.Errorf("the aircraft is at %v, and differs or took a car's snapshot", g.pos())
	}
}

func TestResetForgetsThePast(t *testing.T) {
	for _, model := range carModels {
		used, fresh := newGarage(t, 60, "rally", model, ""), newGarage(t, 60, "rally", model, "")
		used.start(18)
		carMoments["mid-slide"](used)
		for _, place := range []vehicle.Place{{Yaw: kernel.Some(math.Pi / 2)}, {Dir: kernel.Some(dmath.Vec3{3, 0, 0})}} {
			must.Do(vehicle.Reset(used.World, used.id, place))
			must.Do(vehicle.Reset(fresh.World, fresh.id, place))
			used.near("the nose along X", used.axis(dmath.Vec3{0, 0, 1})[0], 1, 1e-12)
			got, _ := used.onward()
			if want, _ := fresh.onward(); got != want {
				t.Errorf("%s: a reset car drives unlike a new one", model)
			}
		}
		for _, place := range []vehicle.Place{{Dir: kernel.Some(dmath.Vec3{})}, {Dir: kernel.Some(carUp), Yaw: kernel.Some(1.0)}, {Speed: kernel.Some(-1.0)}} {
			if before := used.hash(); vehicle.Reset(used.World, used.id, place) == nil || used.hash() != before {
				t.Errorf("%+v was taken", place)
			}
		}
	}
}
