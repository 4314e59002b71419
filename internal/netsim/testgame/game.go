// Package testgame is a small game for the tests of lockstep, and makes up whole matches
// of it from a seed. The command does not link it.
package testgame

import (
	"errors"
	"math"

	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Body is a player, whose id is its seat, or a shot.
type Body struct {
	X     float64 `json:"x"`
	Speed float64 `json:"speed"`
	Fuse  int32   `json:"fuse"` // ticks until a shot bursts; 0 for a player
}

type move struct {
	Speed float64 `json:"speed"`
}

// Bodies is the game's one component.
var Bodies = kernel.Define[Body]("body")

var (
	moves = kernel.DefineCommand[move]("move")
	fires = kernel.DefineCommandJSON("fire", nil)
	trips = kernel.DefineCommandJSON("trip", nil)
)

// Build makes a world of a game in which the order and the tick of every
// command leave a mark. Its commands are:
//
//	move {"speed": 1}  sets the player's speed
//	fire               spawns a shot, and emits "fired"; later comes "burst"
//	trip               draws a number, and then faults
func Build(match kernel.Match) (*kernel.World, error) {
	return kernel.New(kernel.Config{Match: match}, Game)
}

// Game is the plugin of [Build].
var Game = kernel.Plugin{
	Name:       "shots",
	Components: []kernel.Component{Bodies},
	Commands:   []kernel.CommandType{moves, fires, trips},
	Setup: func(w *kernel.World) error {
		on := func(commandType string, handle func(*kernel.World, kernel.ID, kernel.Command) error) error {
			_, err := w.OnCommand(commandType, func(_ *kernel.Tick, d *kernel.Delivery) error {
				return handle(w, w.ID(d.Command.Source), d.Command)
			})
			return err
		}
		return errors.Join(on(kernel.Join, join), on(kernel.Leave, leave), on("move", steer), on("fire", fire),
			on("trip", trip), w.AddSystem("fly", fly))
	},
}

func join(w *kernel.World, player kernel.ID, c kernel.Command) error {
	if !w.Taken(player) {
		if _, err := w.SpawnAs(player, Bodies.With(Body{X: w.Rand().Range(-9, 9)})); err != nil {
			return err
		}
	}
	return w.Emit("joined", value.String(c.Source))
}

func leave(w *kernel.World, player kernel.ID, c kernel.Command) error {
	w.Destroy(player)
	return w.Emit("left", value.String(c.Source))
}

func steer(w *kernel.World, player kernel.ID, c kernel.Command) error {
	if body := Bodies.Edit(w, player); body != nil {
		body.Speed = c.Payload.Get("speed").Float()
	}
	return nil
}

func fire(w *kernel.World, player kernel.ID, c kernel.Command) error {
	from, _ := Bodies.Get(w, player)
	shot, err := w.Spawn(Bodies.With(Body{X: from.X, Speed: w.Rand().Range(-2, 2), Fuse: int32(1 + w.Rand().Int(12))}))
	if err != nil {
		return err
	}
	return w.Emit("fired", value.Object(value.M("by", value.String(c.Source)), value.M("shot", value.String(w.Name(shot)))))
}

func trip(w *kernel.World, _ kernel.ID, _ kernel.Command) error {
	w.Rand().Next()
	return errors.New("tripped")
}

func fly(t *kernel.Tick) error {
	for _, id := range t.World.Select([]string{"body"}, nil) {
		body := Bodies.Edit(t.World, id)
		body.X += body.Speed
		if body.Fuse > 1 {
			body.Fuse--
		} else if body.Fuse == 1 {
			t.World.Destroy(id)
			if err := t.World.Emit("burst", value.Number(body.X)); err != nil {
				return err
			}
		}
	}
	return nil
}

// PlayAtRandom gives a command with a chance, and perhaps more, drawn from the
// network's seed. Some are invalid. It suits [lockstep.Options].OnInput.
func PlayAtRandom(p *netsim.Peer, percent int) {
	n := p.Net
	for i := 0; i < 3 && n.Chance(percent); i++ {
		commandType, payload := "move", value.Object(value.M("speed", value.Number(float64(n.Rand.Float64())-0.5)))
		switch n.Rand.IntN(12) {
		case 0, 1, 2, 3:
			commandType, payload = "fire", value.Null()
		case 4:
			payload = value.Object(value.M("speed", value.Number(math.Copysign(0, -1))))
		case 5:
			payload = value.Object(value.M("speed", value.String("fast")))
		case 6:
			commandType = "dance"
		case 7:
			if p.Session.Terms().Match.RejectFaults {
				commandType = "trip"
			}
		}
		seat := p.Session.Seat()
		if seats := p.Session.Seats(); len(seats) > 1 {
			seat = pick(n, seats...)
		}
		if err := p.SubmitAs(seat, commandType, payload); err != nil && p.Err == nil {
			p.Err = err
		}
	}
}
