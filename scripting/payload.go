package scripting

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An objectPayload is a payload that a script has been given, and may change.
type objectPayload struct {
	realm  *realm
	holder *script // the latest to be given it
	object *goja.Object
}

// JSON copies the object as it is now. Scripts do not pay for that, since peers
// differ in who asks: a recorder does, for one.
func (p *objectPayload) JSON() (v value.Value, err error) {
	var failed error
	p.realm.unpaid(func() {
		failed = p.realm.enter(p.holder, func() { v, err = p.realm.fromJS(p.object, false) })
	})
	if failed != nil {
		return value.Value{}, failed
	}
	if err != nil {
		return value.Value{}, fmt.Errorf("script %q: %w", p.holder.ID, value.Within(err, "payload"))
	}
	return v, nil
}

// share returns a payload for the running script. It leaves the object in the
// payload's place, so that later listeners see what the script changes.
func (r *realm) share(verb string, shared *kernel.Payload) goja.Value {
	if *shared == nil {
		return goja.Undefined()
	}
	if p, ok := (*shared).(*objectPayload); ok && p.realm == r {
		p.holder = r.running
		return p.object
	}
	data, err := (*shared).JSON()
	r.check(verb, err)
	v := r.mutable(data)
	if o, ok := v.(*goja.Object); ok {
		*shared = &objectPayload{r, r.running, o}
	}
	return v
}

func (e *engine) emit(c goja.FunctionCall) goja.Value {
	eventType := e.stringArgument("emit", c, 0, "an event type")
	e.emitPaid("emit", eventType, e.data("emit", c.Argument(1)))
	return nil
}

// emitPaid pays for the whole payload, of which a listener gets a copy even if the
// script passed a view.
func (e *engine) emitPaid(verb, eventType string, payload value.Value) {
	e.charge(stepsPerWrite + work.Size(payload))
	e.check(verb, e.world.Emit(eventType, payload))
}
