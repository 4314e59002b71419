package rigid

import "github.com/molen-sim/molen/kernel"

// ForgetRoster makes the next step or query list everything again.
func ForgetRoster(w *kernel.World) {
	e, _ := kernel.Lookup[*engine](w)
	e.unread.roster.Lost = true
}
