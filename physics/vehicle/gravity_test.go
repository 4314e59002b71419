package vehicle_test

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
)

func underGravity(t *testing.T, y float64, components string) *garage {
	engine := rigid.Plugin(rigid.Options{Gravity: kernel.Some(dmath.Vec3{0, y, 0})})
	w, err := kernel.New(kernel.Config{TickRate: 60}, gameplay.Plugin(), physics.Plugin(), engine, vehicle.Plugin())
	g := &garage{World: w, t: t}
	must.Do(err)
	g.add("floor", `{"transform": {"pos": [0, -1, 0]}, "collider3d": {"shape": {"type": "cuboid", "hx": 50, "hy": 1, "hz": 50}}}`)
	g.id = g.add("it", components)
	return g
}

func TestGravityIsTheRigidEnginesUnlessGiven(t *testing.T) {
	g := underGravity(t, -3.7, `{"transform": {"pos": [0, 0, 0]}, "car": {"preset": "hatchback"}}`)
	g.run(3)
	g.near("the centre's height", g.pos()[1]+0.52, 0.52, 0.005)
	for more, want := range map[string]float64{``: 3.7, `, "gravity": 20`: 20} {
		g = underGravity(t, -3.7, `{"transform": {"pos": [0, 100, 0]}, "plane": {"preset": "trainer"`+more+`}}`)
		g.run(0.1)
		g.near("an aircraft's fall", -vehicle.PlaneStates.View(g.World, g.id).Velocity[1], want/10, 0.01)
	}
}

func TestAGravityThatAVehicleCannotTakeIsNamed(t *testing.T) {
	for _, def := range []string{`"car": {"preset": "kart"}`, `"plane": {"preset": "trainer"}`} {
		g := underGravity(t, 5, `{"transform": {"pos": [0, 0, 0]}, `+def+`}`)
		for _, err := range []error{vehicle.Check(g.World), g.Step()} {
			if err == nil || !strings.Contains(err.Error(), "physics.gravity pulls down by -5") {
				t.Errorf("%s: got %v", def, err)
			}
		}
	}
}
