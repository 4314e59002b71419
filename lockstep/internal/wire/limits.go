package wire

import (
	"fmt"
	"sync"

	"github.com/molen-sim/molen/value"
)

// The limits that a [Decoder] enforces. Sizes are in bytes.
const (
	MaxPacket     = 64 << 10       // a packet, and the sum of its commands' sizes
	MaxPiece      = 32 << 10       // the data of one [State]
	MaxDocument   = 48 << 10       // terms, an identity or a seed, as JSON
	MaxText       = 2 << 10        // a name, a key or a reason; an [Encoder] cuts longer ones
	MaxCommand    = 4 << 10        // see [Command.Size]
	MaxCommands   = 64             // of one seat in one tick
	MaxInputBytes = 3 * MaxCommand // of one seat in one tick
	MaxChecks     = 1024           // in one message
	MaxDepth      = 64             // of any JSON
	MaxSeats      = 16
)

// Size is the length of the type plus that of the payload as JSON.
func (c Command) Size() int {
	scratch := scratches.Get().(*[256]byte)
	defer scratches.Put(scratch)
	return len(c.Type) + len(c.Payload.AppendJSON(scratch[:0]))
}

// scratches are pooled, since a local array would escape to the heap.
var scratches = sync.Pool{New: func() any { return new([256]byte) }}

func checkJSON(v value.Value) error {
	if v.Depth() > MaxDepth {
		return fmt.Errorf("JSON nested %d deep; the limit is %d", v.Depth(), MaxDepth)
	}
	return v.CheckFinite()
}
