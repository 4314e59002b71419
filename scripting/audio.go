package scripting

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/value"
)

func (e *engine) play(c goja.FunctionCall) goja.Value {
	sound, _ := name(c.Argument(0))
	if sound == "" {
		e.refuseArgument("audio.play", "a non-empty string as the sound", c.Argument(0))
	}
	handle := fmt.Sprintf("%s@%d#%d", sound, e.world.Tick(), e.plays)
	e.plays++
	members := []value.Member{value.M("handle", value.String(handle)), value.M("sound", value.String(sound))}
	options := e.data("audio.play", c.Argument(1))
	for _, key := range [...]string{"entity", "position", "gain", "pitch", "bus", "loop"} {
		members = append(members, value.M(key, options.Get(key)))
	}
	e.emitAudio("audio.play", value.Object(members...))
	return e.text(handle)
}

func (e *engine) stop(c goja.FunctionCall) goja.Value {
	target := e.data("audio.stop", c.Argument(0))
	if target.Kind() == value.KindString {
		target = value.Object(value.M("handle", target))
	}
	e.emitAudio("audio.stop", value.Merge(target.With(), value.Object(value.M("fadeS", e.data("audio.stop", c.Argument(1))))))
	return nil
}

func (e *engine) music(c goja.FunctionCall) goja.Value {
	playlist := e.data("audio.music", c.Argument(0))
	if playlist.Kind() == value.KindString {
		playlist = value.Array(playlist)
	}
	crossfade := e.data("audio.music", c.Argument(1)).Get("crossfadeS")
	e.emitAudio("audio.music", value.Object(value.M("playlist", playlist), value.M("crossfadeS", crossfade)))
	return nil
}

// emitAudio emits the event that has the verb's name.
func (e *engine) emitAudio(verb string, payload value.Value) {
	e.emitPaid(verb, verb, payload)
}
