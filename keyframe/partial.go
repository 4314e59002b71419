package keyframe

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

var errPartial = errors.New("the keyframe holds only what one player sees, so it suits a mirror and cannot be loaded")

// Partial returns a keyframe, for a [Mirror], that holds a tick, a tick rate, these entities
// and nothing else. Its seed and random state are blank, and no world will load it.
func Partial(tick int64, tickRate int, entities []kernel.Entity) *Keyframe {
	s := &kernel.State{Tick: tick, Entities: slices.Clone(entities), Late: kernel.RejectLate, Providers: value.Object(value.M(partialKey, value.Bool(true)))}
	return &Keyframe{state: s, doc: documentOf(s, tickRate, value.String(""), value.Object(value.M("algo", value.String("sfc32"))), s.Providers)}
}
