package wire

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/molen-sim/molen/value"
)

// A reader takes fields from a packet. It keeps its first error, after which
// the packet is used up and every field is harmless.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(format string, arguments ...any) {
	r.rest = nil
	if r.err == nil {
		r.err = fmt.Errorf(format, arguments...)
	}
}

func (r *reader) limit(what string, n, most int) {
	if n > most {
		r.fail("%d %s; the limit is %d", n, what, most)
	}
}

// take returns n bytes; past the end, up to eight zeros.
func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail("it is cut short")
		return make([]byte, min(n, 8))
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byteUpTo(what string, most byte) byte {
	b := r.take(1)[0]
	if b > most {
		r.fail("found %d for %s; expected at most %d", b, what, most)
		return 0
	}
	return b
}

func (r *reader) flag() bool { return r.byteUpTo("a flag", 1) == 1 }

func (r *reader) uvarint() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.fail("a number is cut short, or has over 64 bits")
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) count(what string, most int) int {
	n := r.uvarint()
	if n > uint64(most) {
		r.fail("%d %s; the limit is %d", n, what, most)
		return 0
	}
	return int(n)
}

func (r *reader) varint() int64 {
	n := r.uvarint()
	return int64(n>>1) ^ -int64(n&1)
}

func (r *reader) integer() int64 { return r.exact(r.varint()) }

func (r *reader) natural() int64 { return r.notNegative(r.varint()) }

// exact refuses what JSON cannot hold, so that sums of a few cannot overflow.
func (r *reader) exact(n int64) int64 {
	if n < -value.MaxInteger || n > value.MaxInteger {
		r.fail("found %d; expected a number within ±(2^53-1)", n)
		return 0
	}
	return n
}

func (r *reader) notNegative(n int64) int64 {
	if n < 0 {
		r.fail("found %d; expected 0 or more", n)
		return 0
	}
	return r.exact(n)
}

func (r *reader) text(most int) string {
	text := r.take(r.count("bytes of text", most))
	if !utf8.Valid(text) {
		r.fail("text that is not UTF-8")
	}
	return string(text)
}

func (r *reader) document() value.Value {
	text := r.take(r.count("bytes of JSON", MaxDocument))
	if len(text) == 0 {
		return value.Value{}
	}
	v := r.parse(text)
	r.limit("bytes of JSON", len(v.AppendJSON(nil)), MaxDocument)
	return v
}

func (r *reader) parse(text []byte) value.Value {
	// value.Parse alone would let comments and trailing commas into the protocol.
	if r.err != nil || !utf8.Valid(text) || !json.Valid(text) {
		r.fail("text that is not JSON")
		return value.Value{}
	}
	v, err := value.Parse(string(text))
	if err == nil {
		err = checkJSON(v)
	}
	if err != nil {
		r.fail("%w", err)
	}
	return v
}
