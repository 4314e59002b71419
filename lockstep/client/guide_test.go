//go:build !js

package client_test

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/replay"
)

func playAsTheGuideSays(ctx context.Context, build replay.Build, relayURL, ticket string) error {
	session, err := lockstep.NewSession(lockstep.Options{
		Build: build, // a scene's Build, or any func(kernel.Match) (*kernel.World, error)
		Terms: lockstep.Terms{Match: kernel.Match{Seats: lockstep.Seats(2)}, Delay: 2, Window: 8},
	})
	if err != nil {
		return err
	}
	c, err := client.Dial(ctx, client.Options{Relay: relayURL, Room: "first", Credential: ticket}, session)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.Run(ctx)
}

func TestTheGuidesCodeIsThisFiles(t *testing.T) {
	t.Parallel()
	words := func(file string) string {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(text)), " ")
	}
	blocks := regexp.MustCompile("```go (.*?) ```").FindAllStringSubmatch(words("../../docs/guides/multiplayer.md"), -1)
	if len(blocks) == 0 {
		t.Error("the guide has no Go")
	}
	for _, block := range blocks {
		if !strings.Contains(words("guide_test.go"), block[1]) {
			t.Errorf("nothing compiles this part of the guide: %s", block[1])
		}
	}

	s, _ := serveRelay(t)
	offered := errors.New("the room has made its offer")
	build := func(kernel.Match) (*kernel.World, error) { return nil, offered }
	wantError(t, playAsTheGuideSays(t.Context(), build, s.options().Relay, "secret"), offered, "")
}
