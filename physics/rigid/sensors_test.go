package rigid_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

const (
	driven     = `"rigidbody": {"body": "kinematicPosition"}, `
	ballSensor = `"collider3d": {"shape": {"type": "ball", "radius": %v}, "sensor": %v}`
	gateSensor = `"collider3d": {"shape": {"type": "cuboid", "hx": 0.01, "hy": 1, "hz": 1}, "sensor": true}`
)

// overlaps logs each beginning as +a b, and each ending as -a b.
func (y yard) overlaps() *[]string {
	var log []string
	rigid.Collisions.On(y.World, func(e *rigid.Collision) error {
		if e.Sensor {
			log = append(log, "+"+y.Name(e.A)+" "+y.Name(e.B))
		}
		return nil
	})
	rigid.CollisionEnds.On(y.World, func(e *rigid.CollisionEnd) error {
		if e.Sensor {
			log = append(log, "-"+y.Name(e.A)+" "+y.Name(e.B))
		}
		return nil
	})
	return &log
}

func direction(v dmath.Vec3) dmath.Vec3 { return v.Div(v.Norm()) }

// Two balls pass each other, at any speeds and driven in any way.
func TestSensorsSeeWhatPassesThem(t *testing.T) {
	y := yardAt(t, 60, rigid.Options{Gravity: kernel.Some(dmath.Vec3{})})
	log, r := y.overlaps(), y.Rand()
	for i := range 300 {
		some := func() dmath.Vec3 { return dmath.Vec3{r.Range(-1, 1), r.Range(-1, 1), r.Range(-1, 1)} }
		kinds, sensor := [2]string{[]string{"", moving, driven}[r.Int(3)], []string{moving, driven}[r.Int(2)]}, r.Int(2)
		speeds := [2]dmath.Vec3{some().Scale(r.Range(0, 200)), direction(some()).Scale(r.Range(30, 600))}
		if kinds[0] == "" {
			speeds[0] = dmath.Vec3{}
		}
		// They are nearest at this time, and this far apart.
		when, miss := r.Range(3, 4)/60, r.Range(0, 0.19)+0.21*float64(i%3/2)
		nearest := [2]dmath.Vec3{{}, direction(speeds[1].Sub(speeds[0]).Cross(some())).Scale(miss)}
		var ids [2]kernel.ID
		for k, v := range speeds {
			ids[k] = y.put(fmt.Sprint("ab"[k:k+1], i), nearest[k].Sub(v.Scale(when)),
				kinds[k]+ballSensor+`, "velocity": {"linear": [%v, %v, %v], "angular": [0, 0, 0]}`, 0.1, k == sensor, v[0], v[1], v[2])
		}
		for tick := range 8 {
			for k, id := range ids {
				if kinds[k] == driven {
					kernel.Transforms.Edit(y.World, id).Pos = nearest[k].Add(speeds[k].Scale(float64(tick+1)/60 - when))
				}
			}
			y.run(1)
		}
		var want []string
		if pair := fmt.Sprint("a", i, " b", i); miss < 0.2 {
			want = []string{"+" + pair, "-" + pair}
		}
		if !slices.Equal(*log, want) {
			t.Errorf("pass %d, %.2f apart, of %q: heard %q", i, miss, kinds, *log)
		}
		y.Destroy(ids[0])
		y.Destroy(ids[1])
		*log = nil
	}
}

func TestAShotPassesSensorsInTurnUntilAWallStopsIt(t *testing.T) {
	y := yardAt(t, 60, rigid.Options{})
	log := y.overlaps()
	y.put("far", dmath.Vec3{4, 0, 0}, gateSensor)
	y.put("near", dmath.Vec3{2, 0, 0}, `"collider3d": {"sensor": true, "shape": {"type": "trimesh", "vertices": [0,-1,-1, 0,-1,1, 0,1,0], "indices": [0,1,2]}}`)
	y.put("wall", dmath.Vec3{6, 0, 0}, boxShape, 0.1, 5, 5)
	y.put("behind", dmath.Vec3{8, 0, 0}, gateSensor)
	y.put("masked", dmath.Vec3{3, 0, 0}, `"collider3d": {"shape": {"type": "ball", "radius": 0.5}, "sensor": true, "mask": 2}`)
	y.put("shot", dmath.Vec3{}, moving+ballSensor+`, "velocity": {"linear": [600, 0, 0], "angular": [0, 0, 0]}`, 0.05, false)
	y.run(3)
	if want := []string{"+near shot", "-near shot", "+far shot", "-far shot"}; !slices.Equal(*log, want) {
		t.Errorf("heard %q", *log)
	}
}

func TestASwungSensorCutsButATeleportedOneDoesNot(t *testing.T) {
	for _, teleport := range []bool{false, true} {
		y := yardAt(t, 60, rigid.Options{})
		log := y.overlaps()
		y.put("apple", dmath.Vec3{1.3, 0, -1.3}, ballSensor, 0.05, false)
		y.put("pear", dmath.Vec3{1.3, 0, 1.3}, ballSensor, 0.05, false)
		blade := y.put("blade", dmath.Vec3{}, driven+`"collider3d": {"shape": {"type": "cuboid", "hx": 1, "hy": 0.05, "hz": 0.01}, "offset": [1, 0, 0], "sensor": true}`)
		y.run(1)
		y.ok(kernel.Transforms.Set(y.World, blade, kernel.Transform{Rot: kernel.Some(dmath.Quat{0, math.Sqrt2 / 2, 0, math.Sqrt2 / 2}), Teleport: kernel.Some(teleport)}))
		y.run(2)
		want := []string{"+apple blade", "-apple blade"}
		if teleport {
			want = nil
		}
		if !slices.Equal(*log, want) {
			t.Errorf("with teleport %v, heard %q", teleport, *log)
		}
	}
}
