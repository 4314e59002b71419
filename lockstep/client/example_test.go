//go:build !js

package client_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/lockstep/relay"
)

// newSession returns a peer of a game for two, in which each player who joins
// gets an entity.
func newSession(end int64) *lockstep.Session {
	game := kernel.Plugin{Name: "lobby", Setup: func(w *kernel.World) error {
		_, err := w.OnCommand(kernel.Join, func(_ *kernel.Tick, d *kernel.Delivery) (err error) {
			if id := w.ID(d.Command.Source); !w.Exists(id) { // a player may come back
				_, err = w.SpawnAs(id, kernel.Transforms.With(kernel.Transform{}))
			}
			return err
		})
		return err
	}}
	session, err := lockstep.NewSession(lockstep.Options{
		Build: func(m kernel.Match) (*kernel.World, error) {
			return kernel.New(kernel.Config{Match: m, TickRate: 240}, game)
		},
		Terms: lockstep.Terms{Match: kernel.Match{Seats: lockstep.Seats(2)}, Delay: 2, Window: 8},
		End:   end,
	})
	if err != nil {
		log.Fatal(err)
	}
	return session
}

// One player has a frame loop, and the other lets the client run.
func Example() {
	rooms, err := relay.New(relay.Options{Token: "secret"})
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(rooms)
	defer server.Close()

	ctx := context.Background()
	dial := func(session *lockstep.Session) *client.Client {
		opts := client.Options{Relay: "ws://" + server.Listener.Addr().String(), Room: "first", Credential: "secret"}
		c, err := client.Dial(ctx, opts, session)
		if err != nil {
			log.Fatal(err)
		}
		return c
	}
	rival := make(chan error)
	go func() {
		c := dial(newSession(30))
		defer c.Close()
		rival <- c.Run(ctx)
	}()

	session := newSession(30)
	c := dial(session)
	defer c.Close()
	for !session.Finished() {
		if err := c.Advance(); err != nil {
			log.Fatal(err)
		}
		time.Sleep(4 * time.Millisecond) // draw session.World() here, unless it is nil
	}
	for id := range session.World().Entities() {
		fmt.Println(session.World().Name(id), "is here")
	}
	fmt.Println(session.Confirmed(), "ticks; the rival's error:", <-rival)
	// Output:
	// p1 is here
	// p2 is here
	// 30 ticks; the rival's error: <nil>
}
