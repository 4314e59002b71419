package keyframe

import (
	"io"

	"github.com/molen-sim/molen/internal/state/packed"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// Bytes returns the keyframe's file: indented JSON with a final newline.
func (k *Keyframe) Bytes() []byte { return k.appendFile(k.room(packed.Indented), nil) }

// WriteTo writes what [Keyframe.Bytes] returns, a piece at a time.
func (k *Keyframe) WriteTo(w io.Writer) (written int64, err error) {
	const pieceBytes = 1 << 18
	write := func(b []byte) {
		if err == nil {
			var n int
			n, err = w.Write(b)
			written += int64(n)
		}
	}
	write(k.appendFile(nil, func(b []byte) []byte {
		if len(b) < pieceBytes {
			return b
		}
		write(b)
		return b[:0]
	}))
	return written, err
}

// Compact returns the keyframe's document as compact JSON, with some members of its header replaced.
func (k *Keyframe) Compact(members ...value.Member) []byte {
	return k.entities.members.AppendDocument(k.room(packed.Compact), k.header.With(members...), entitiesKey, packed.Compact, nil)
}

func (k *Keyframe) appendFile(b []byte, drain func([]byte) []byte) []byte {
	return append(k.entities.members.AppendDocument(b, k.header, entitiesKey, packed.Indented, drain), '\n')
}

func (k *Keyframe) room(level int) []byte {
	return make([]byte, 0, min(k.entities.members.Room(level), textfile.MaxBytes))
}
