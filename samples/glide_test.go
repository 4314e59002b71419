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
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

const glideFlight = "glide/flight.replay.json"

func TestGlide(t *testing.T) {
	t.Parallel()
	if got := molen(t, "replay", glideFlight); !strings.Contains(got, "assertions passed") {
		t.Errorf("the flight was not checked against its assertions:\n%s", got)
	}
}

// A glidePilot plays as a person does: with keys, which it changes six times a second.
type glidePilot struct {
	*testing.T
	w        *kernel.World
	held     map[string]string // the last payload of each command
	commands []string
}

func newGlidePilot(t *testing.T) *glidePilot {
	game, err := scene.Load(os.DirFS("glide"), "scene.json", scene.Options{TypeScript: typescript.Transpile})
	if err != nil {
		t.Fatal(err)
	}
	w, err := game.Build(kernel.Match{})
	if err != nil {
		t.Fatal(err)
	}
	return &glidePilot{T: t, w: w, held: map[string]string{}}
}

func (p *glidePilot) send(command, payload string) {
	if p.held[command] == payload {
		return
	}
	p.held[command] = payload
	text := fmt.Sprintf(`{"kind": "command", "source": "player", "seq": %d, "tick": %d, "type": %q, "payload": %s}`,
		len(p.commands), p.w.Tick(), command, payload)
	p.commands = append(p.commands, text)
	if err := p.w.SubmitJSON(value.MustParse(text)); err != nil {
		p.Fatal(err)
	}
}

func (p *glidePilot) wait(ticks int) {
	for range ticks {
		if err := p.w.Step(); err != nil {
			p.Fatal(err)
		}
	}
}

func (p *glidePilot) progress() value.Value { return p.w.Get(p.w.Find("game"), "progress") }

// steer aims at the next ring, or else at the far runway.
func (p *glidePilot) steer() {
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
	p := newGlidePilot(t)
	for !p.progress().Get("landed").Bool() {
		if p.w.Tick() > 2400 {
			t.Fatalf("no landing in 80 s: %v", p.progress())
		}
		p.steer()
		p.wait(5)
	}
	if os.Getenv("UPDATE_GOLDENS") != "1" {
		return
	}
	text := fmt.Appendf(nil, `{"format": "molen/replay@1", "engine": "molen-go/0.1.0", "scene": "scene.json", "ticks": %d, "commands": [%s]}`,
		p.w.Tick(), strings.Join(p.commands, ",\n"))
	if err := os.WriteFile(glideFlight, text, 0o600); err != nil {
		t.Fatal(err)
	}
	molen(t, "replay", glideFlight, "--record")
}

func TestGlideCrashStartsAgain(t *testing.T) {
	t.Parallel()
	p := newGlidePilot(t)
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
