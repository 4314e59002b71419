package samples_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

const glideFlight = "glide/flight.replay.json"

// A glidePilot plays as a person does: with keys, which it changes six times a second.
type glidePilot struct{ *player }

func (p glidePilot) progress() value.Value { return p.w.Get(p.w.Find("game"), "progress") }

// steer aims at the next ring, or else at the far runway.
func (p glidePilot) steer() {
	plane := p.w.Find("plane")
	at, _ := kernel.Transforms.Get(p.w, plane)
	state, _ := vehicle.PlaneStates.Get(p.w, plane)
	passed, _ := p.progress().Get("rings").Int()
	ring, flying := kernel.Transforms.Get(p.w, p.w.Find(fmt.Sprint("ring-", passed)))
	goal, power := ring.Pos, 1
	if !flying {
		goal, power = dmath.Vec3{0, -50, at.Pos[2] + 200}, 0
	}
	key := func(want, slack float64) int {
		if math.Abs(want) < slack {
			return 0
		}
		return int(dmath.Sign(want))
	}
	to, v := goal.Sub(at.Pos), state.Velocity
	seconds := max(to[2]/max(v[2], 10), 1)
	right := key(v[0]-to[0]/seconds+25*state.Spin[1], 2.5)
	up := key(to[1]/seconds-v[1], 1.5)
	p.send("power", fmt.Sprintf(`{"level": %d}`, power))
	p.send("stick", fmt.Sprintf(`{"dir": [%d, %d]}`, right, up))
}

// With UPDATE_GOLDENS=1 the flight becomes the sample's recording.
func TestGlidePilot(t *testing.T) {
	t.Parallel()
	p := glidePilot{newPlayer(t, "glide")}
	for !p.progress().Get("landed").Bool() {
		if p.w.Tick() > 2400 {
			t.Fatalf("no landing in 80 s: %v", p.progress())
		}
		p.steer()
		p.wait(5)
	}
	if updating {
		p.record(glideFlight)
	}
}

func TestGlideCrashStartsAgain(t *testing.T) {
	t.Parallel()
	p := glidePilot{newPlayer(t, "glide")}
	for p.w.Tick() < 420 {
		p.steer()
		p.wait(5)
	}
	before, _ := p.progress().Get("rings").Int()
	plane := p.w.Find("plane")
	vehicle.PlaneStates.Edit(p.w, plane).Velocity = dmath.Vec3{0, -200, 0}
	p.wait(30)
	after, _ := p.progress().Get("rings").Int()
	if at := kernel.Transforms.View(p.w, plane).Pos; before == 0 || after != 0 || math.Abs(at[2]) > 1 || vehicle.PlaneStates.View(p.w, plane).Wheels != 3 {
		t.Errorf("%d rings before the crash and %d after it, at %v", before, after, at)
	}
}
