package kernel_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A game needs no scene and no script: a plugin is all of it.
func Example() {
	type Fall struct {
		Speed float64 `json:"speed" molen:"positive"`
	}
	falls := kernel.Define[Fall]("fall")

	game := kernel.Plugin{
		Name:       "rain",
		Components: []kernel.Component{falls},
		Setup: func(w *kernel.World) error {
			falling := kernel.Query2(w, kernel.Transforms.Write(), falls.Read())
			return w.AddSystem("fall", func(t *kernel.Tick) error {
				for row := range falling.All() { // in creation order
					row.A.Pos[1] -= float64(row.B.Speed * t.Dt) // the conversion forbids a fused multiply-add
					if row.A.Pos[1] <= 0 {
						fmt.Println(w.Name(row.ID), "lands in tick", t.Number)
						w.Destroy(row.ID)
					}
				}
				return nil
			})
		},
	}

	w, err := kernel.New(kernel.Config{TickRate: 16}, game)
	if err != nil {
		log.Fatal(err)
	}
	for _, speed := range []float64{1, 8, 16} {
		cloud := kernel.Transform{Pos: dmath.Vec3{0, 4, 0}}
		if _, err := w.Spawn(kernel.Transforms.With(cloud), falls.With(Fall{speed})); err != nil {
			log.Fatal(err)
		}
	}
	for range 16 {
		if err := w.Step(); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(w.Components(w.ID("e0")))
	// Output:
	// e2 lands in tick 3
	// e1 lands in tick 7
	// {"fall":{"speed":1},"transform":{"pos":[0,3,0],"rot":[0,0,0,1]}}
}

func ExampleDefineCommand() {
	type Jump struct {
		Height float64 `json:"height" molen:"max=3"`
	}
	jump := kernel.DefineCommand[Jump]("jump")

	w, err := kernel.New(kernel.Config{}, kernel.Plugin{
		Name:     "jumper",
		Commands: []kernel.CommandType{jump},
		Setup: func(w *kernel.World) error {
			_, err := jump.On(w, func(t *kernel.Tick, c kernel.Command, j *Jump) error {
				fmt.Println(c.Source, "jumps", j.Height, "in tick", t.Number)
				return nil
			})
			return err
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	for seq, height := range []float64{2, 50} {
		c := kernel.Command{Source: "player", Seq: int64(seq), Tick: 2, Type: jump.Name(), Payload: jump.Payload(w, Jump{height})}
		if err := w.Submit(c); err != nil {
			fmt.Println(err)
		}
	}
	for range 3 {
		if err := w.Step(); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// command rejected: payload.height: invalid value; expected a number of at most 3; received 50
	// player jumps 2 in tick 2
}

func ExampleDefineEvent() {
	type Damage struct {
		Amount float64 `json:"amount"`
	}
	damage := kernel.DefineEvent[Damage]("damage")

	w, err := kernel.New(kernel.Config{})
	if err != nil {
		log.Fatal(err)
	}
	damage.On(w, func(d *Damage) error {
		d.Amount -= 3 // armour: later listeners see what is left
		return nil
	})
	w.On("*", func(e *kernel.Event) error {
		payload, err := e.JSON()
		fmt.Println(e.Type, payload)
		return err
	})
	if err := damage.Emit(w, Damage{10}); err != nil {
		log.Fatal(err)
	}
	// Output: damage {"amount":7}
}

func ExampleWorld_Snapshot() {
	w, err := kernel.New(kernel.Config{Seed: value.String("dice")})
	if err != nil {
		log.Fatal(err)
	}
	var confirmed kernel.Snapshot // keep it: the next snapshot reuses its buffers
	if err := w.Snapshot(&confirmed); err != nil {
		log.Fatal(err)
	}
	before := w.Checksum()

	guess, err := w.Spawn() // a prediction that turns out wrong
	if err != nil {
		log.Fatal(err)
	}
	roll := w.Rand().Next()

	if err := w.Restore(&confirmed); err != nil {
		log.Fatal(err)
	}
	fmt.Println("the guess exists:", w.Exists(guess))
	fmt.Println("same checksum:", w.Checksum() == before)
	fmt.Println("same roll:", w.Rand().Next() == roll)
	// Output:
	// the guess exists: false
	// same checksum: true
	// same roll: true
}
