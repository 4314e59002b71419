package shape

import (
	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/state/valuehook"
	"github.com/molen-sim/molen/value"
)

// Values has value.Value's AppendCanonical and AppendExact, with a sink for the bytes of a large value.
var Values = valuehook.Internals.(interface {
	StreamCanonical(b []byte, v value.Value, sink *canon.Sink) []byte
	StreamExact(b []byte, v value.Value, sink *canon.Sink) []byte
})
