package gameplay

import "github.com/molen-sim/molen/kernel"

// A Lifetime destroys its entity at the end of the tick that uses it up.
type Lifetime struct {
	TicksLeft float64 `json:"ticksLeft"`
}

// An Expiry names an entity whose lifetime is over. Listeners can still read it.
type Expiry struct {
	Entity kernel.ID `json:"entity"`
}

// Lifetimes is the component "lifetime".
var Lifetimes = kernel.Define[Lifetime]("lifetime")

// Expiries is the event "lifetime-expired".
var Expiries = kernel.DefineEvent[Expiry]("lifetime-expired")

func newLifetimeSystem(w *kernel.World) func(*kernel.Tick) error {
	lifetimes := kernel.Query1(w, Lifetimes.Write())
	return func(*kernel.Tick) error {
		for row := range lifetimes.All() {
			if left := row.A.TicksLeft - 1; left > 0 {
				row.A.TicksLeft = left
				Lifetimes.Keep(w, row.ID)
				continue
			}
			if err := Expiries.Emit(w, Expiry{row.ID}); err != nil {
				return err
			}
			w.Destroy(row.ID)
		}
		return nil
	}
}
