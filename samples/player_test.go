package samples_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

var updating = os.Getenv("UPDATE_GOLDENS") == "1"

// A player sends a sample the commands that a closed loop chooses, and keeps them.
type player struct {
	*testing.T
	w        *kernel.World
	held     map[string]string // the last payload of each command
	commands []string
}

func newPlayer(t *testing.T, sample string) *player {
	game, err := scene.Load(os.DirFS(sample), "scene.json", scene.Options{TypeScript: typescript.Transpile})
	if err != nil {
		t.Fatal(err)
	}
	w, err := game.Build(kernel.Match{})
	if err != nil {
		t.Fatal(err)
	}
	return &player{T: t, w: w, held: map[string]string{}}
}

func (p *player) send(command, payload string) {
	if p.held[command] == payload {
		return
	}
	p.held[command] = payload
	text := fmt.Sprintf(`{"kind": "command", "source": "player", "seq": %d, "tick": %d, "type": %q, "payload": %s}`,
		len(p.commands), p.w.Tick()+1, command, payload) // the earliest tick for a live command
	p.commands = append(p.commands, text)
	if err := p.w.SubmitJSON(value.MustParse(text)); err != nil {
		p.Fatal(err)
	}
}

func (p *player) wait(ticks int) {
	for range ticks {
		if err := p.w.Step(); err != nil {
			p.Fatal(err)
		}
	}
}

// record writes what was played as a fixture, which replays with no loop.
func (p *player) record(file string) {
	text := fmt.Appendf(nil, `{"format": "molen/replay@1", "engine": "molen-go/0.1.0", "scene": "scene.json", "ticks": %d, "commands": [%s]}`,
		p.w.Tick(), strings.Join(p.commands, ",\n"))
	if err := os.WriteFile(file, text, 0o600); err != nil {
		p.Fatal(err)
	}
	molen(p.T, "replay", file, "--record")
}
