package vehicle_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

var (
	carPresets = []string{"kart", "hatchback", "sports", "rally", "truck", "openWheeler"}
	carModels  = []string{"fourWheel", "singleTrack"}
)

// A garage is a world with one car on a wide floor.
type garage struct {
	*kernel.World
	t    testing.TB
	id   kernel.ID
	def  vehicle.Car
	host func() // the host's own physics, after each step of a hosted car
}

func newGarage(t testing.TB, rate int, preset, model, more string, plugins ...kernel.Plugin) *garage {
	t.Helper()
	plugins = append([]kernel.Plugin{gameplay.Plugin(), physics.Plugin(), rigid.Plugin(rigid.Options{}), vehicle.Plugin()}, plugins...)
	w, err := kernel.New(kernel.Config{TickRate: rate}, plugins...)
	g := &garage{World: w, t: t}
	must.Do(err)
	g.add("floor", `{"transform": {"pos": [0, -1, 0]}, "collider3d": {"shape": {"type": "cuboid", "hx": 50000, "hy": 1, "hz": 50000}}}`)
	g.id = g.add("car", fmt.Sprintf(`{"transform": {"pos": [0, 0, 0]}, "car": {"preset": %q, "model": %q %s}}`, preset, model, more))
	g.def, err = vehicle.Cars.View(w, g.id).Complete()
	must.Do(err)
	if g.def.Hosted.Or(false) {
		g.host = g.moveChassis
	}
	return g
}

func eachCar(t *testing.T, test func(t *testing.T, preset, model string)) {
	for _, preset := range carPresets {
		for _, model := range carModels {
			t.Run(preset+"/"+model, func(t *testing.T) { test(t, preset, model) })
		}
	}
}

func (g *garage) add(name, components string) kernel.ID {
	g.t.Helper()
	id, err := g.SpawnJSON(g.ID(name), value.MustParse(components))
	must.Do(err)
	return id
}

func (g *garage) input(format string, args ...any) {
	g.t.Helper()
	must.Do(g.Set(g.id, "carInput", value.MustParse("{"+fmt.Sprintf(format, args...)+"}")))
}

func (g *garage) start(speed float64) {
	must.Do(vehicle.Reset(g.World, g.id, vehicle.Place{Speed: kernel.Some(speed)}))
	if g.host != nil {
		g.touch(g.state().Linear, dmath.Vec3{})
	}
}

func (g *garage) tick() {
	if err := g.Step(); err != nil {
		g.t.Fatal(err)
	}
	if g.host != nil {
		g.host()
	}
}

func (g *garage) run(seconds float64) {
	for range int(math.Round(seconds * float64(g.TickRate()))) {
		g.tick()
	}
}

// until runs for at most so long, and fails if the condition has not come true by then.
func (g *garage) until(seconds float64, what string, done func() bool) {
	g.t.Helper()
	for range int(seconds * float64(g.TickRate())) {
		if g.tick(); done() {
			return
		}
	}
	g.t.Fatalf("after %v s, still not %s: %+v", seconds, what, g.state())
}

func (g *garage) state() *vehicle.CarState { return vehicle.CarStates.View(g.World, g.id) }
func (g *garage) pos() dmath.Vec3          { return kernel.Transforms.View(g.World, g.id).Pos }
func (g *garage) axis(v dmath.Vec3) dmath.Vec3 {
	return kernel.Transforms.View(g.World, g.id).Rotation().Rotate(v)
}

func (g *garage) near(what string, got, want, tolerance float64) {
	g.t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		g.t.Errorf("%s is %.4g, want %.4g within %g%%", what, got, want, 100*tolerance)
	}
}

// moveChassis is a host's physics: a box over the level y = 0, whose state is all in components.
func (g *garage) moveChassis() {
	was, _ := vehicle.CarContacts.Get(g.World, g.id)
	at, _ := kernel.Transforms.Get(g.World, g.id)
	s, dt, mass, size := g.state(), g.Dt(), g.def.Mass.Or(0), g.def.Size.Or(dmath.Vec3{})
	linear, rot := was.Linear.Add(s.Force.Scale(dt/mass)), at.Rotation()
	if g.def.Model == kernel.Some(vehicle.FourWheel) {
		linear[1] -= 9.81 * dt
	}
	turn := dmath.Quat{-rot[0], -rot[1], -rot[2], rot[3]}.Rotate(s.Torque)
	for i := range turn {
		turn[i] *= dt * 12 / (mass * (size.Dot(size) - size[i]*size[i]))
	}
	angular, up := was.Angular.Add(rot.Rotate(turn)), dmath.Vec3{0, g.def.CenterHeight.Or(0), 0}
	center := at.Pos.Add(rot.Rotate(up)).Add(linear.Add(was.Linear).Scale(dt / 2))
	half := angular.Add(was.Angular).Scale(dt / 4)
	rot = dmath.Quat{half[0], half[1], half[2], 1}.Mul(rot).Unit()
	must.Do(kernel.Transforms.Set(g.World, g.id, kernel.Transform{Pos: center.Sub(rot.Rotate(up)), Rot: kernel.Some(rot)}))
	g.touch(linear, angular)
}

func (g *garage) touch(linear, angular dmath.Vec3) {
	rays, err := vehicle.WheelRays(g.World, g.id, nil)
	must.Do(err)
	contacts := vehicle.Contacts{Linear: linear, Angular: angular}
	for i, ray := range rays {
		if distance := -ray.Origin[1] / ray.Dir[1]; distance >= 0 && distance <= ray.MaxDist {
			contacts.Wheels[i].Distance = kernel.Some(distance)
		}
	}
	must.Do(vehicle.CarContacts.Set(g.World, g.id, contacts))
}
