//go:build !js

package client_test

import (
	"context"
	"errors"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/replay"
)

// docs/guides/multiplayer.md quotes this.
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

func TestTheGuidesCodeReachesARoom(t *testing.T) {
	t.Parallel()
	s, _ := serveRelay(t)
	offered := errors.New("the room has made its offer")
	build := func(kernel.Match) (*kernel.World, error) { return nil, offered }
	wantError(t, playAsTheGuideSays(t.Context(), build, s.options().Relay, "secret"), offered, "")
}
