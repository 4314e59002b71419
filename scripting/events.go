package scripting

import (
	"fmt"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// An objectPayload is a payload that a script has been given, and may change.
type objectPayload[V any] struct {
	verbs  *verbs[V]
	holder *script // the latest to be given it
	object V

	crossing *crossing // nil until scripts of both engines have had it
}

// A scriptPayload is an objectPayload of either engine.
type scriptPayload interface {
	held() (holder *script, object variables.Value, c *crossing)
}

func (p *objectPayload[V]) held() (*script, variables.Value, *crossing) {
	return p.holder, p.verbs.js.Held(p.object), p.crossing
}

// JSON copies the object as it is now. Scripts do not pay for that, since peers
// differ in who asks: a recorder does, for one.
func (p *objectPayload[V]) JSON() (data value.Value, err error) {
	var failed error
	p.verbs.Unpaid(func() {
		failed = p.verbs.enter(p.holder, func() { data, err = p.verbs.js.Data(p.object, engine.CopyRules{}) })
	})
	if failed != nil {
		return value.Value{}, failed
	}
	if err != nil {
		return value.Value{}, fmt.Errorf("script %q: %w", p.holder.ID, value.Within(err, "payload"))
	}
	return data, nil
}

// share returns a payload for the running script. It leaves the object in the
// payload's place, so that later listeners see what the script changes.
func (v *verbs[V]) share(verb string, shared *kernel.Payload) V {
	if *shared == nil {
		return v.js.View(value.Value{})
	}
	if p, ok := (*shared).(*objectPayload[V]); ok && p.verbs == v {
		p.holder = v.running
		if p.crossing != nil {
			v.crossings = append(v.crossings, p.crossing)
		}
		return p.object
	}
	if p, ok := (*shared).(scriptPayload); ok {
		return v.shareTwin(verb, p, shared)
	}
	data, err := (*shared).JSON()
	v.js.Check(verb, err)
	copied := v.js.BareCopy(data)
	if data.Kind() >= value.KindArray {
		*shared = &objectPayload[V]{verbs: v, holder: v.running, object: copied}
	}
	return copied
}

// shareTwin is share for a payload that a script of the other engine had last.
func (v *verbs[V]) shareTwin(verb string, p scriptPayload, shared *kernel.Payload) V {
	holder, object, c := p.held()
	if c == nil {
		c = &crossing{what: "a payload"}
	}
	held, err := v.cross(c, holder, object)
	v.js.Check(verb, err)
	twin := v.js.FromHeld(held)
	*shared = &objectPayload[V]{v, v.running, twin, c}
	return twin
}

func (v *verbs[V]) emit(args engine.Args[V]) V {
	eventType := v.stringArgument("emit", args.At(0), "an event type")
	v.emitPaid("emit", eventType, v.data("emit", args.At(1)))
	return v.undefined
}

// emitPaid pays for the whole payload, of which a listener gets a copy even if the
// script passed a view.
func (v *verbs[V]) emitPaid(verb, eventType string, payload value.Value) {
	v.Charge(stepsPerWrite + work.Size(payload))
	v.js.Check(verb, v.world.Emit(eventType, payload))
}

func (v *verbs[V]) play(args engine.Args[V]) V {
	sound, _ := v.js.Text(args.At(0))
	if sound == "" {
		v.refuseArgument("audio.play", "a non-empty string as the sound", args.At(0))
	}
	handle := v.nextSoundHandle(sound)
	v.emitAudio("audio.play", playPayload(handle, sound, v.data("audio.play", args.At(1))))
	return v.js.String(handle)
}

func (h *host) nextSoundHandle(sound string) string {
	h.plays++
	return fmt.Sprintf("%s@%d#%d", sound, h.world.Tick(), h.plays-1)
}

func playPayload(handle, sound string, options value.Value) value.Value {
	members := []value.Member{value.M("handle", value.String(handle)), value.M("sound", value.String(sound))}
	for _, key := range [...]string{"entity", "position", "gain", "pitch", "bus", "loop"} {
		members = append(members, value.M(key, options.Get(key)))
	}
	return value.Object(members...)
}

func (v *verbs[V]) stop(args engine.Args[V]) V {
	target := v.data("audio.stop", args.At(0))
	if target.Kind() == value.KindString {
		target = value.Object(value.M("handle", target))
	}
	v.emitAudio("audio.stop", value.Merge(target.With(), value.Object(value.M("fadeS", v.data("audio.stop", args.At(1))))))
	return v.undefined
}

func (v *verbs[V]) music(args engine.Args[V]) V {
	playlist := v.data("audio.music", args.At(0))
	if playlist.Kind() == value.KindString {
		playlist = value.Array(playlist)
	}
	crossfade := v.data("audio.music", args.At(1)).Get("crossfadeS")
	v.emitAudio("audio.music", value.Object(value.M("playlist", playlist), value.M("crossfadeS", crossfade)))
	return v.undefined
}

// emitAudio emits the event that has the verb's name.
func (v *verbs[V]) emitAudio(verb string, payload value.Value) { v.emitPaid(verb, verb, payload) }
