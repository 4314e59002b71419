package lockstep_test

import (
	"fmt"
	"log"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// buildCamp makes a game in which each "light" command spawns a torch.
func buildCamp(match kernel.Match) (*kernel.World, error) {
	type Lit struct {
		Torch string `json:"torch"`
	}
	light, lit := kernel.DefineCommand[struct{}]("light"), kernel.DefineEvent[Lit]("lit")
	return kernel.New(kernel.Config{Match: match}, kernel.Plugin{
		Name:     "camp",
		Commands: []kernel.CommandType{light},
		Setup: func(w *kernel.World) error {
			_, err := light.On(w, func(_ *kernel.Tick, c kernel.Command, _ *struct{}) error {
				name := fmt.Sprintf("torch:%s:%d", c.Source, c.Seq) // no rollback changes it; $join had seq 0
				if _, err := w.SpawnAs(w.ID(name), kernel.Transforms.With(kernel.Transform{})); err != nil {
					return err
				}
				return lit.Emit(w, Lit{name})
			})
			return err
		},
	})
}

// A whole match in one process, with slices for a network and a loop for a clock.
func Example() {
	var (
		now      time.Duration
		inFlight []func()
		sessions []*lockstep.Session
	)
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	room := lockstep.NewRoom(lockstep.RoomOptions{Nonce: "make this random"})
	for _, seat := range lockstep.Seats(2) {
		session, err := lockstep.NewSession(lockstep.Options{
			Build: buildCamp, Seat: seat, End: 60,
			Terms: lockstep.Terms{Match: kernel.Match{Seats: lockstep.Seats(2)}, Window: 8},
			OnEvent: func(e lockstep.Event) {
				if e.Type == "lit" {
					fmt.Println(seat, "hears", e.Payload, e.Status, "first:", e.First)
				}
			},
		})
		check(err)
		member := room.Connect(now, lockstep.Grant{}, func(packet []byte) {
			inFlight = append(inFlight, func() { check(session.Receive(now, packet)) })
		}, func() {})
		session.Connect(func(packet []byte) {
			inFlight = append(inFlight, func() { member.Receive(now, packet) })
		})
		sessions = append(sessions, session)
	}

	p1, p2 := sessions[0], sessions[1]
	for ; now < 5*time.Second; now += 20 * time.Millisecond {
		arriving := inFlight
		inFlight = nil
		for _, deliver := range arriving {
			deliver()
		}
		if now == time.Second {
			_, err := p1.Submit("light", value.Object())
			check(err)
		}
		room.Advance(now)
		check(p1.Advance(now))
		check(p2.Advance(now))
	}
	fmt.Println("finished:", p1.Finished(), "alike:", p1.World().Hash() == p2.World().Hash())
	// Output:
	// p1 hears {"torch":"torch:p1:1"} predicted first: true
	// p1 hears {"torch":"torch:p1:1"} confirmed first: false
	// p2 hears {"torch":"torch:p1:1"} confirmed first: true
	// finished: true alike: true
}
