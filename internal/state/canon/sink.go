package canon

import "io"

// spillBytes is how many bytes of one value may gather before a Sink takes them.
const spillBytes = 128 << 10

// A Sink takes the bytes of a large value as they are encoded, so that no buffer holds
// all of them. A nil Sink takes none.
type Sink struct {
	To     io.Writer // its errors are ignored
	Spills int       // counts the writes
}

// Spill returns b, or if that is long, writes it and returns it empty.
func (s *Sink) Spill(b []byte) []byte {
	if len(b) < spillBytes {
		return b
	}
	return s.write(b)
}

//go:noinline
func (s *Sink) write(b []byte) []byte {
	if s == nil {
		return b
	}
	s.Spills++
	_, _ = s.To.Write(b)
	return b[:0]
}
