package compiled

import (
	"math/bits"
	"slices"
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
	var flat []byte
	for todo := []Value{r.right, r.left}; len(todo) > 0; {
		s := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if nodesIn(s) > 0 {
			todo = append(todo, (*rope)(s.ptr).right, (*rope)(s.ptr).left)
		} else if flat == nil {
			flat = r.m.longStrings.startingWith(s.text(), r.bytes)
		} else {
			flat = append(flat, s.text()...)
		}
	}
	r.m.longStrings.joined = flat
	joined := unsafe.String(unsafe.SliceData(flat), len(flat))
	if r.units == r.bytes {
		r.m.remember(joined, nil)
	} else {
		joined = wellFormed(joined)
	}
	r.left, r.right, r.nodes = text(joined), undefined, 0
	r.m.noteUnpaidBytes(r.bytes)
	return r.left.text()
}

// startingWith returns a buffer that has s, and room for a string of n bytes. If s is the string
// that was last made flat, the rest goes after it in the same memory, so that a loop which both
// lengthens and reads a string takes linear time.
func (c *longStrings) startingWith(s string, n int) []byte {
	if unsafe.StringData(s) != unsafe.SliceData(c.joined) || len(s) != len(c.joined) {
		return append(make([]byte, 0, n), s...)
	} else if n > cap(c.joined) {
		return append(make([]byte, 0, n+n/4), s...)
	}
	return c.joined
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
	joined    []byte // the latest rope to be made flat; strings share it, so it may only grow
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
	switch {
	case known != nil:
		c.last, c.ofLast = key, known
		return known
	case isASCII(s):
		return m.remember(s, nil)
	}
	return m.remember(s, wtf8.UTF16(s))
}

// remember puts a long string in the cache, with its units unless it is ASCII.
func (m *machine) remember(s string, units []uint16) *longString {
	c := &m.longStrings
	if c.byAddress == nil || len(c.byAddress) == maxLongStrings || c.bytes > 2*m.Limits.StringLength {
		*c = longStrings{byAddress: map[Value]*longString{}, joined: c.joined}
	}
	c.last, c.ofLast = text(s), &longString{units: units}
	c.byAddress[c.last], c.bytes = c.ofLast, c.bytes+len(s)
	return c.ofLast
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
	units := m.units(s)
	if units == nil {
		return m.partOf(s, s[from:to], nil)
	}
	splitsPair := func(at int) bool { return at > 0 && at < len(units) && utf16.IsSurrogate(rune(units[at])) }
	if 2*(to-from) < len(units) || splitsPair(from) || splitsPair(to) {
		m.noteUnpaidBytes(to - from)
		return text(wtf8.FromUTF16(units[from:to]))
	}
	// Most of it stays, so measure what goes.
	part := s[len(wtf8.FromUTF16(units[:from])) : len(s)-len(wtf8.FromUTF16(units[to:]))]
	if len(part) == to-from {
		return m.partOf(s, part, nil)
	}
	return m.partOf(s, part, units[from:to])
}

// partOf returns a part of s, given its units unless it is ASCII. It shares the memory of s only if
// both lengths are between the same powers of two. So however often a part is taken of a part, it
// keeps at most twice as much alive as is counted.
func (m *machine) partOf(s, part string, units []uint16) Value {
	if len(part) == 1 {
		return text(asciiCharacters[part[0] : part[0]+1])
	}
	if len(s) > shortString && bits.Len(uint(len(part))) < bits.Len(uint(len(s))) {
		part, units = strings.Clone(part), slices.Clone(units)
		m.noteUnpaidBytes(len(part))
	}
	if len(part) >= shortestRope {
		m.remember(part, units)
	}
	return text(part)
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
