package keyframe

import (
	"errors"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

var errPartial = errors.New("the keyframe holds only what one player sees, so it suits a mirror and cannot be loaded")

// Partial returns a keyframe, for a [Mirror], that holds a tick, a tick rate, these entities
// and nothing else. Its seed and random state are blank, and no world will load it.
func Partial(tick int64, tickRate int, entities []kernel.Entity) *Keyframe {
	s := &kernel.State{Tick: tick, Late: kernel.RejectLate, Providers: value.Object(value.M(partialKey, value.Bool(true)))}
	all, rng := entitiesOfList(entities), value.Object(value.M("algo", value.String("sfc32")))
	return &Keyframe{header: headerOf(s, all, tickRate, value.String(""), rng, s.Providers), state: s, entities: all}
}
