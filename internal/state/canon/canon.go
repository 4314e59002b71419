// Package canon writes the pieces of Molen's canonical byte encoding, for the
// encoders that go straight from their own storage to the hash.
package canon

import (
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// The tag that starts each value. Undefined occurs only in exact bytes.
const (
	Null byte = iota
	False
	True
	Number
	String
	Array
	Object
	Undefined
)

// AppendBool appends a whole boolean.
func AppendBool(b []byte, v bool) []byte {
	if v {
		return append(b, True)
	}
	return append(b, False)
}

// NumberBits returns the bits of f, with −0 as +0.
func NumberBits(f float64) uint64 {
	if bits := math.Float64bits(f); bits != 1<<63 {
		return bits
	}
	return 0
}

// AppendNumber appends a whole number value.
func AppendNumber(b []byte, f float64) []byte {
	return binary.LittleEndian.AppendUint64(append(b, Number), NumberBits(f))
}

// AppendCount appends the head of an array or object of n entries.
func AppendCount(b []byte, tag byte, n int) []byte {
	return binary.LittleEndian.AppendUint32(append(b, tag), uint32(n))
}

// AppendRaw appends the length of s and its bytes.
func AppendRaw(b []byte, s string) []byte {
	return append(binary.LittleEndian.AppendUint32(b, uint32(len(s))), s...)
}

// shortText is the length up to which a loop is quicker than a call to copy.
const shortText = 16

// AppendText appends s without a tag, unpaired surrogates as U+FFFD.
func AppendText(b []byte, s string) []byte {
	if start := len(b) + 4; len(s) <= shortText && start+len(s) <= cap(b) {
		text, union := b[start:start+len(s)], byte(0)
		for i := range text {
			text[i], union = s[i], union|s[i]
		}
		if union < utf8.RuneSelf {
			binary.LittleEndian.PutUint32(b[len(b):start], uint32(len(s)))
			return b[:start+len(s)]
		}
	}
	b = AppendRaw(b, s)
	text := b[len(b)-len(s):]
	for i := 0; i+2 < len(s); i++ {
		if s[i] == 0xED && s[i+1] >= 0xA0 {
			copy(text[i:], "\uFFFD")
		}
	}
	return b
}
