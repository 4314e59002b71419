package compiled

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/text/wtf8"
)

// A string is WTF-8, as in package value, while the language counts UTF-16 units. The two
// agree for ASCII. A short string is scanned whenever that matters, and what was learnt of
// a long one is kept in a cache.

const (
	shortString    = 64   // bytes
	shortestRope   = 256  // bytes; anything shorter is copied when it is joined
	maxLongStrings = 1024 // in the cache
)

// A rope is two strings that have been joined but not yet copied, so that building a long
// string with += takes linear time.
type rope struct {
	m           *machine
	left, right Value // once it is flat, left is the result and right is undefined
	bytes       int
	units       int
	nodes       int // ropes in it that are not flat
}

func byteLength(s Value) int {
	if s.bits == ropeBits {
		return (*rope)(s.ptr).bytes
	}
	return int(uint32(s.bits))
}

func nodesIn(s Value) int {
	if s.bits == ropeBits {
		return (*rope)(s.ptr).nodes
	}
	return 0
}

// concat joins two strings.
func (m *machine) concat(a, b Value) Value {
	bytes := byteLength(a) + byteLength(b)
	switch {
	case bytes == byteLength(a):
		return a
	case bytes == byteLength(b):
		return b
	case bytes < shortestRope && bytes <= m.Limits.StringLength:
		return text(wellFormed(a.text() + b.text()))
	}
	r := &rope{m, a, b, bytes, m.length(a) + m.length(b), nodesIn(a) + nodesIn(b) + 1}
	m.CheckString(int64(r.units))
	if r.nodes > bytes/shortString { // or the nodes would take more memory than the text
		r.flatten()
	}
	return Value{unsafe.Pointer(r), ropeBits}
}

// wellFormed makes one character of two halves of a surrogate pair that have met.
func wellFormed(s string) string {
	if mayHoldSurrogate(s) {
		return wtf8.Clean(s)
	}
	return s
}

func (r *rope) flatten() string {
	if r.nodes == 0 {
		return r.left.text()
	}
	var flat strings.Builder
	flat.Grow(r.bytes)
	for todo := []Value{r.right, r.left}; len(todo) > 0; {
		s := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if nodesIn(s) > 0 {
			todo = append(todo, (*rope)(s.ptr).right, (*rope)(s.ptr).left)
		} else {
			flat.WriteString(s.text())
		}
	}
	r.left, r.right, r.nodes = text(wellFormed(flat.String())), undefined, 0
	r.m.noteUnpaidBytes(r.bytes)
	return r.left.text()
}

// A longString is what is known of a long string.
type longString struct {
	units []uint16   // nil if it is ASCII
	twin  goja.Value // nil until goja has needed it
}

type longStrings struct {
	byAddress map[Value]*longString
	bytes     int
	last      Value
	ofLast    *longString
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func (m *machine) long(s string) *longString {
	c, key := &m.longStrings, text(s)
	if key == c.last {
		return c.ofLast
	}
	known := c.byAddress[key]
	if known == nil {
		if c.byAddress == nil || len(c.byAddress) == maxLongStrings || c.bytes > 2*m.Limits.StringLength {
			*c = longStrings{byAddress: map[Value]*longString{}}
		}
		known = &longString{}
		if !isASCII(s) {
			known.units = wtf8.UTF16(s)
		}
		c.byAddress[key], c.bytes = known, c.bytes+len(s)
	}
	c.last, c.ofLast = key, known
	return known
}

// units returns the UTF-16 units of a string, or nil if its bytes are those.
func (m *machine) units(s string) []uint16 {
	switch {
	case len(s) > shortString:
		return m.long(s).units
	case isASCII(s):
		return nil
	}
	return wtf8.UTF16(s)
}

// ascii returns v if it is a string of ASCII.
func (m *machine) ascii(v Value) (s string, ok bool) {
	if !v.isString() {
		return "", false
	}
	s = v.text()
	return s, m.units(s) == nil
}

// length returns the length of a string, in UTF-16 units.
func (m *machine) length(s Value) int {
	if s.bits == ropeBits {
		return (*rope)(s.ptr).units
	}
	if units := m.units(s.text()); units != nil {
		return len(units)
	}
	return byteLength(s)
}

// substring returns the units [from, to) of a string.
func (m *machine) substring(v Value, from, to int) Value {
	s := v.text()
	if units := m.units(s); units != nil {
		m.noteUnpaidBytes(to - from)
		return text(wtf8.FromUTF16(units[from:to]))
	}
	switch part := s[from:to]; {
	case len(part) == 1:
		return text(asciiCharacters[part[0] : part[0]+1])
	case len(s) > shortString && 4*len(part) < len(s): // or it would keep much more alive than is counted
		m.noteUnpaidBytes(len(part))
		return text(strings.Clone(part))
	default:
		return text(part)
	}
}

var asciiCharacters = func() string {
	var all [utf8.RuneSelf]byte
	for c := range all {
		all[c] = byte(c)
	}
	return string(all[:])
}()

// madeString returns a string that a built-in or a template has made, which must be within the limit.
func (m *machine) madeString(s string) Value {
	v := text(wellFormed(s))
	if len(s) > m.Limits.StringLength {
		m.CheckString(int64(m.length(v)))
	}
	return v
}

// shown returns a string as goja puts it in a message, without unpaired surrogates.
func shown(s string) string {
	if mayHoldSurrogate(s) {
		return string(utf16.Decode(wtf8.UTF16(s)))
	}
	return s
}

// mayHoldSurrogate looks for the byte that starts an unpaired surrogate.
func mayHoldSurrogate(s string) bool { return strings.IndexByte(s, 0xED) >= 0 }
