package main

import (
	"context"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/value"
)

type stick struct {
	X float64 `json:"x"`
	Z float64 `json:"z"`
}

var moveCommand = kernel.DefineCommand[stick]("move")

func moverGame(entities int) func(kernel.Match) (*kernel.World, error) {
	return func(m kernel.Match) (*kernel.World, error) {
		return kernel.New(kernel.Config{Match: m, TickRate: relayTickRate}, kernel.Plugin{
			Name: "mover", Commands: []kernel.CommandType{moveCommand},
			Setup: func(w *kernel.World) error {
				var last kernel.ID
				for range entities {
					last = must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{})))
				}
				_, err := moveCommand.On(w, func(_ *kernel.Tick, _ kernel.Command, s *stick) error {
					kernel.Transforms.Edit(w, last).Pos[0] += s.X + s.Z
					return nil
				})
				return err
			},
		})
	}
}

// playMover plays a short match with a real session, giving a command once in so
// many ticks.
func playMover(relay, room string, entities, every int) lockstep.Stats {
	var session *lockstep.Session
	session = must.Get(lockstep.NewSession(lockstep.Options{
		Build: moverGame(entities), End: trafficSeconds * relayTickRate,
		Terms: lockstep.Terms{Match: kernel.Match{Seats: lockstep.Seats(relaySeats)}, Delay: 2, Window: 8},
		OnInput: func(tick int64) {
			if n := int(tick) + int(session.Seat()[1]); n%every == 0 {
				must.Get(session.Submit("move", value.Object(value.M("x", value.Int(n*37%255-127)), value.M("z", value.Int(n*91%255-127)))))
			}
		},
	}))
	c := must.Get(client.Dial(context.Background(), client.Options{Relay: relay, Room: room}, session))
	defer c.Close()
	must.Do(c.Run(context.Background()))
	return session.Stats()
}
