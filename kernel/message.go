package kernel

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/value"
)

// A Message changes a world between steps, in a way that a recording can repeat:
// new source for a script, say.
type Message struct {
	Plugin string // whose Receive takes it; "" for the rejection of a command
	Data   value.Value
}

// Send delivers a message, and returns the plugin's error. If a listener fails
// on hearing of a rejection, the world faults.
func (w *World) Send(m Message) error {
	if w.stepping {
		return errStepping
	}
	receive := func(w *World, rejection value.Value) error { return w.Emit("command-rejected", rejection) }
	if m.Plugin != "" {
		i := slices.IndexFunc(w.plugins, func(p Plugin) bool { return p.Name == m.Plugin && p.Receive != nil })
		if i < 0 {
			return fmt.Errorf("this world has no plugin %q that takes messages", m.Plugin)
		}
		receive = w.plugins[i].Receive
	}
	if m.Plugin == "" && w.match.RejectFaults && w.events.depth == 0 {
		w.resetTickCounts() // a rehearsal does, and playing a recording skips those that failed
	}
	err := w.guard(func() error {
		for _, o := range w.observers {
			if o.Message != nil {
				o.Message(m)
			}
		}
		scope := Scope{ScopeMessage, m.Plugin}
		w.enter(scope)
		defer w.leave(scope)
		return receive(w, m.Data)
	})
	if err != nil && m.Plugin == "" {
		return w.fail("", err)
	}
	return err
}
