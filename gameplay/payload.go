package gameplay

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An eventPayload is the payload of an event whose name is data, as a timer's is. Each
// system reuses one, and it becomes JSON only if a listener asks.
type eventPayload struct {
	world   *kernel.World
	entity  kernel.ID
	timerID kernel.Opt[string]
	payload value.Value
}

func (n *eventPayload) JSON() (value.Value, error) {
	var timerID value.Value
	if id, ok := n.timerID.Get(); ok {
		timerID = value.String(id)
	}
	return value.Object(
		value.M("entity", value.String(n.world.Name(n.entity))),
		value.M("timerId", timerID),
		value.M("payload", n.payload),
	), nil
}

// entityOf is [kernel.Event.Entity], without converting an eventPayload.
func entityOf(e *kernel.Event) (id kernel.ID, named bool, err error) {
	if n, ok := e.Payload.(*eventPayload); ok {
		return n.entity, true, nil
	}
	return e.Entity()
}
