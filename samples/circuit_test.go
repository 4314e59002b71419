package samples_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/vehicle"
)

// A driver follows the middle of the road, and changes its input five times a second.
type driver struct {
	*player
	road   []dmath.Vec3
	near   int
	grip   float64  // the acceleration that it dares
	inputs []string // as ghost.json has them
}

func newDriver(t *testing.T, preset string, grip float64) *driver {
	d := &driver{player: newPlayer(t, "circuit"), grip: grip}
	edges := d.w.Get(d.w.Find("road"), "collider3d").Get("shape").Get("vertices")
	for i := 0; i+6 < edges.Len(); i += 6 {
		middle := func(axis int) float64 { return (edges.At(i+axis).Float() + edges.At(i+3+axis).Float()) / 2 }
		d.road = append(d.road, dmath.Vec3{middle(0), 0, middle(2)})
	}
	d.near = len(d.road) - 1
	d.send("start", fmt.Sprintf(`{"preset": %q}`, preset))
	return d
}

func (d *driver) ahead(n int) dmath.Vec3 { return d.road[(d.near+n)%len(d.road)] }

func (d *driver) speed() float64 {
	state, _ := vehicle.CarStates.Get(d.w, d.w.Find("player"))
	return state.Speed
}

func (d *driver) laps(id string) int { return d.w.Get(d.w.Find(id), "lap").Get("times").Len() }

// drive aims at a point ahead, at a speed from which it can slow for every bend.
func (d *driver) drive() {
	at, _ := kernel.Transforms.Get(d.w, d.w.Find("player"))
	for d.ahead(1).Sub(at.Pos).Norm() < d.ahead(0).Sub(at.Pos).Norm() {
		d.near++
	}
	n, speed, limit := 1, d.speed(), 40.0
	for d.ahead(n).Sub(at.Pos).Norm() < 7+speed/3 {
		n++
	}
	for k := range 12 {
		in, out := d.ahead(k+1).Sub(d.ahead(k)), d.ahead(k+2).Sub(d.ahead(k+1))
		radius := in.Norm() * in.Norm() * out.Norm() / math.Abs(in.Cross(out)[1])
		limit = min(limit, math.Sqrt(d.grip*(radius+max(d.ahead(k+1).Sub(at.Pos).Norm()-5, 0))))
	}
	to, nose := d.ahead(n).Sub(at.Pos), at.Rotation().Rotate(dmath.Vec3{0, 0, 1})
	hundredths := func(x, step float64) int { return int(step * math.Round(dmath.Clamp(x, -1, 1)*100/step)) }
	steer, pedal := hundredths(2*to.Cross(nose)[1]/to.Norm(), 20), hundredths((limit-speed)/3, 50)
	if d.w.Tick() == 0 {
		steer = 0 // the car is not yet on the grid
	}
	d.hold(steer, pedal)
}

func (d *driver) hold(steer, pedal int) {
	before := len(d.commands)
	if d.send("drive", fmt.Sprintf("[%d, %d]", steer, pedal)); len(d.commands) > before {
		d.inputs = append(d.inputs, fmt.Sprintf("[%d, %d, %d]", d.w.Tick(), steer, pedal))
	}
	d.wait(6)
}

func (d *driver) lap() {
	for d.laps("player") == 0 {
		if d.drive(); d.w.Tick() > 1800 {
			d.Fatalf("no lap in a minute: %v", d.w.Get(d.w.Find("player"), "lap"))
		}
	}
}

// With UPDATE_GOLDENS=1 the laps become the sample's recordings, and the first its ghost.
func TestCircuitDriver(t *testing.T) {
	t.Parallel()
	if updating {
		d := newDriver(t, "sports", 6.5)
		d.lap()
		d.hold(0, -100)
		if err := os.WriteFile("circuit/scripts/lib/ghost.json", []byte("["+strings.Join(d.inputs, ", ")+"]\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for preset, grip := range map[string]float64{"kart": 7, "hatchback": 6, "sports": 6.5, "rally": 6.5, "truck": 4.5, "openWheeler": 8} {
		d := newDriver(t, preset, grip)
		d.lap()
		if own, ghost := d.w.Get(d.w.Find("player"), "transform"), d.w.Get(d.w.Find("ghost"), "transform"); preset == "sports" && own.String() != ghost.String() {
			t.Errorf("the ghost of this lap is at %v, and the car at %v", ghost, own)
		}
		d.send("handbrake", `{"on": true}`)
		for end := d.w.Tick() + 300; math.Abs(d.speed()) > 0.01; d.hold(0, 0) {
			if d.w.Tick() > end {
				t.Fatalf("the %s has not stopped", preset)
			}
		}
		if updating {
			d.record("circuit/" + preset + ".replay.json")
		}
	}
}

func TestCircuitGatesCountOnlyInTurn(t *testing.T) {
	t.Parallel()
	d := newDriver(t, "kart", 7)
	d.hold(0, 100)
	d.wait(120) // over the finish line, with no gate passed before it
	if z := kernel.Transforms.View(d.w, d.w.Find("player")).Pos[2]; z < 10 || d.laps("player") != 0 {
		t.Errorf("%d laps, at z = %v", d.laps("player"), z)
	}
}
