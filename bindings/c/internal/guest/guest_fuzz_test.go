package guest

import (
	"os"
	"strings"
	"testing"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/value"
)

// FuzzCalls gives any options to opening, and any text and numbers to the calls that take them.
// A call may fail, but not by a panic.
func FuzzCalls(f *testing.F) {
	scene := must.Get(os.ReadFile("../../../testdata/scene.json"))
	f.Add(`{"seed": 7, "players": 2, "events": ["said"], "game": {"a": 1}}`, "dial.value", `"hello"`, 1, uint64(1))
	f.Add(`{"seats": ["a"], "interpret": true, "events": true}`, "part.text", `["x"]`, 0, uint64(2))
	f.Fuzz(func(t *testing.T, optionsText, name, payloadText string, index int, entity uint64) {
		options, _ := value.Parse(optionsText)
		for _, key := range []string{"relay", "with", "save"} { // these would dial or read a file
			if options.Get(key).Defined() {
				return
			}
		}
		var s Games
		h, err := s.OpenMemory(scene, options)
		if err != nil {
			return
		}
		payload, _ := value.Parse(payloadText)
		err = s.Use(h, func(g *Game) error {
			g.AddHUD()
			_, _ = g.AddField(name)
			for _, command := range []string{name, "say", "spawn", "click"} {
				_, _ = g.Command(index, command, payload)
			}
			_ = g.Load([]byte(payloadText))
			stepped := g.Step(2)
			g.ReadFrame()
			_, _ = g.Field(index)
			_, _ = g.Event(index)
			_, _ = g.HUDText(name, index)
			_, _ = g.EntityID(feed.Handle(entity))
			_, _ = g.Part(feed.Handle(entity), name)
			_, _ = g.JointName(feed.Handle(entity), index)
			return stepped
		})
		if err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Fatal(err)
		}
		_ = s.Close(h)
	})
}
