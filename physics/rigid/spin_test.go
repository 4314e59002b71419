package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

const (
	resistingBall = `"collider3d": {"shape": {"type": "ball", "radius": %v}, "rollingResistance": %v}`
	gyroscope     = `"rigidbody": {"body": "dynamic", "gyroscopic": true, "gravityScale": %v}, `
	spinning      = `, "velocity": {"linear": [%v, 0, 0], "angular": [%v, %v, %v]}`
)

func TestRollingResistanceStopsABall(t *testing.T) {
	const resistance, speed = 0.1, 2.0
	slowing := 5.0 / 7 * resistance * gravity
	for _, rate := range []int{30, 120} {
		for _, radius := range []float64{0.1, 1} {
			for _, onBall := range []float64{0, resistance} {
				y := yardAt(t, rate, rigid.Options{})
				y.put("floor", dmath.Vec3{}, `"collider3d": {"shape": %s, "rollingResistance": %v}`, flatMesh(10), resistance-onBall)
				ball := y.put("ball", dmath.Vec3{0, radius, 0}, moving+resistingBall+spinning, radius, onBall, speed, 0, 1, -speed/radius)
				if y.run(5 * rate); !y.asleep(ball) {
					t.Errorf("the ball still has %+v", y.motion(ball))
				}
				wantNear(t, "the way that it rolled", y.pos(ball)[0], speed*speed/(2*slowing), 0.1)
			}
		}
	}
}

func TestRollingResistanceOnASlope(t *testing.T) {
	const resistance = 0.1
	for _, angle := range []float64{0.09, 0.11, 0.3} {
		y := newSlope(t, angle)
		ball := y.put("ball", dmath.Vec3{0, 0.5, 0}, moving+resistingBall, 0.5, resistance)
		want := max(0, 5.0/7*gravity*(math.Sin(angle)-resistance*math.Cos(angle)))
		wantNear(t, fmt.Sprint("the acceleration at ", angle), y.acceleration(ball), want, 0.002+0.01*want)
		if want == 0 {
			wantNear(t, "the creep", y.pos(ball)[0], 0, 0.001)
		}
	}
}

func (y yard) axis(id kernel.ID) dmath.Vec3 {
	return kernel.Transforms.View(y.World, id).Rotation().Rotate(dmath.Vec3{0, 1, 0})
}

func TestAGyroscopeFlipsAboutItsMiddleAxisAndKeepsItsMomentum(t *testing.T) {
	for _, rate := range []int{10, 60, 240} {
		for _, spin := range []float64{5, 100} {
			y := yardAt(t, rate, rigid.Options{})
			id := y.put("book", dmath.Vec3{}, gyroscope+boxShape+spinning, 0, 0.1, 0.4, 0.7, 0, spin/100, spin, 0)
			before, _, _ := rigid.BodyOf(y.World, id)
			energy, lowest := y.head(id), 1.0
			for range 20 * rate {
				y.run(1)
				lowest = min(lowest, y.axis(id)[1])
			}
			after, _, _ := rigid.BodyOf(y.World, id)
			wantNear(t, "the axis at its lowest", lowest, -1, 0.01)
			wantNear(t, "the energy's ratio", y.head(id)/energy, 1, 0.001)
			wantNear(t, "the momentum's drift", spinMomentum(&after).Sub(spinMomentum(&before)).Norm()/spinMomentum(&before).Norm(), 0, 0.005)
		}
	}
}

// precession returns the mean rate at which a body's axis circles the vertical.
func (y yard) precession(id kernel.ID, seconds int) (rate float64) {
	for range seconds * y.TickRate() {
		from := y.axis(id)
		y.run(1)
		to := y.axis(id)
		rate += math.Atan2(from.Cross(to)[1], from[0]*to[0]+from[2]*to[2]) / float64(seconds)
	}
	return rate
}

func TestAFreeGyroscopeWobbles(t *testing.T) {
	const across, along, momentum, lean = 0.26 / 3, 0.5 / 3, 2.0, 0.3 // for each unit of mass
	y := yardAt(t, 60, rigid.Options{})
	rot := dmath.Quat{0, 0, math.Sin(lean / 2), math.Cos(lean / 2)}
	spin := rot.Rotate(dmath.Vec3{momentum * math.Sin(lean) / across, momentum * math.Cos(lean) / along, 0})
	id := y.put("plate", dmath.Vec3{}, gyroscope+boxShape+spinning, 0, 0.5, 0.1, 0.5, 0, spin[0], spin[1], spin[2])
	y.setTurn(id, rot)
	wantNear(t, "the rate of wobbling", y.precession(id, 3), momentum/across, 0.02)
	wantNear(t, "the lean", math.Acos(y.axis(id)[1]), lean, 0.001)
}

func TestATopPrecesses(t *testing.T) {
	const height, lean, spin, along = 0.3, 0.3, 60.0, 0.5 / 3
	for _, rate := range []int{60, 120} {
		for _, jointed := range []bool{false, true} {
			y := yardAt(t, rate, rigid.Options{})
			y.put("floor", dmath.Vec3{0, -0.5, 0}, `"collider3d": {"shape": {"type": "cuboid", "hx": 9, "hy": 0.5, "hz": 9}, "friction": 0}`)
			rot, joint := dmath.Quat{0, 0, math.Sin(lean / 2), math.Cos(lean / 2)}, ""
			if jointed {
				joint = fmt.Sprintf(`, "joint": {"type": "spherical", "other": "floor", "anchor1": [0, 0.51, 0], "anchor2": [0, %v, 0]}`, -height)
			}
			up := rot.Rotate(dmath.Vec3{0, 1, 0})
			id := y.put("top", up.Scale(height).Add(dmath.Vec3{0, 0.01, 0}), gyroscope+boxShape+spinning+joint, 1, 0.5, 0.05, 0.5, 0, spin*up[0], spin*up[1], 0)
			y.setTurn(id, rot)
			y.put("tip", dmath.Vec3{}, `"collider3d": {"shape": {"type": "ball", "radius": 0.01}, "friction": 0},
				"parent": {"id": "top"}, "localTransform": {"pos": [0, %v, 0]}`, -height)
			energy, want := y.head(id), gravity*height/(along*spin)
			wantNear(t, fmt.Sprintf("the precession at %d Hz, jointed %v", rate, jointed), y.precession(id, 10), want, 0.03*want)
			wantNear(t, "the lean", math.Acos(y.axis(id)[1]), lean, 0.03)
			wantNear(t, "the energy's ratio", y.head(id)/energy, 0.995, 0.006)
		}
	}
}

func TestThinGyroscopesLandWithoutGainingSpeed(t *testing.T) {
	y := yardAt(t, 60, rigid.Options{})
	y.floor()
	for i := range 80 {
		id := y.hurl(fmt.Sprint("body", i), thinShapes[i%len(thinShapes)])
		y.ok(rigid.Bodies.Set(y.World, id, rigid.Body{Gyroscopic: kernel.Some(true)}))
		least, gain := y.head(id), 0.0
		for range 180 {
			y.run(1)
			least, gain = min(least, y.head(id)), max(gain, y.head(id)-least)
		}
		if gain > 0.5 {
			t.Errorf("throw %d gained the energy for %.2f of height", i, gain)
		}
		y.Destroy(id)
	}
}
