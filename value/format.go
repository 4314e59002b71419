package value

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/text/wtf8"
)

// String returns v as compact JSON, or "undefined".
func (v Value) String() string {
	if !v.Defined() {
		return "undefined"
	}
	return string(v.AppendJSON(nil))
}

// AppendJSON appends what ECMAScript's JSON.stringify gives, except that −0
// keeps its sign. NaN, infinities and undefined are written as null.
func (v Value) AppendJSON(b []byte) []byte { return v.appendJSON(b, compact, nil) }

// AppendIndented is AppendJSON with two spaces of indent a level, for files.
// Arrays of numbers stay on one line.
func (v Value) AppendIndented(b []byte) []byte { return v.appendJSON(b, 0, nil) }

// MarshalJSON lets a Value stand in a struct that encoding/json writes.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// UnmarshalJSON lets a Value stand in a struct that encoding/json reads.
func (v *Value) UnmarshalJSON(text []byte) (err error) {
	*v, err = Parse(string(text))
	return err
}

// compact is the indent level that stands for no white space at all.
const compact = -1

func (v Value) appendJSON(b []byte, level int, sink *canon.Sink) []byte {
	switch v.Kind() {
	case KindBool:
		return strconv.AppendBool(b, v.Bool())
	case KindString:
		return appendQuoted(b, v.Text())
	case KindArray:
		return append(v.appendChildren(append(b, '['), level, sink), ']')
	case KindObject:
		return append(v.appendChildren(append(b, '{'), level, sink), '}')
	case KindNumber:
		if v.Finite() {
			return appendNumber(b, v.Float())
		}
	}
	return append(b, "null"...)
}

func (v Value) appendChildren(b []byte, level int, sink *canon.Sink) []byte {
	inner, broken := level, level != compact && !v.isNumberList()
	if broken {
		inner++
	}
	for i, child := range v.children() {
		if i > 0 {
			b = append(b, ',')
		}
		if broken {
			b = appendLineBreak(b, inner)
		} else if i > 0 && level != compact {
			b = append(b, ' ')
		}
		if v.Kind() == KindObject {
			b = appendKey(b, v.Key(i), level)
		}
		b = sink.Spill(child.appendJSON(b, inner, sink))
	}
	if broken && v.Len() > 0 {
		b = appendLineBreak(b, level)
	}
	return b
}

func appendKey(b []byte, key string, level int) []byte {
	switch {
	case level == compact:
		return append(appendQuoted(b, key), ':')
	case key == protoKey:
		return append(b, savedProtoKey+": "...)
	}
	return append(appendQuoted(b, key), ':', ' ')
}

func (v Value) isNumberList() bool {
	for _, child := range v.children() {
		if !child.isNumber() {
			return false
		}
	}
	return v.Kind() == KindArray
}

func appendLineBreak(b []byte, level int) []byte {
	const indented = "\n                "
	if n := 1 + 2*level; n <= len(indented) {
		return append(b, indented[:n]...)
	}
	b = append(b, '\n')
	for range level {
		b = append(b, ' ', ' ')
	}
	return b
}

// appendNumber writes the shortest digits that read back as f, with an
// exponent from 1e21 up and below 1e-6.
func appendNumber(b []byte, f float64) []byte {
	if math.Float64bits(f) <= math.Float64bits(9) && f == math.Trunc(f) { // of 0 to 9, and not −0
		return append(b, '0'+byte(f)) //dmath:allow f is whole and in range
	}
	if n, whole := Number(f).Int(); whole && n != 0 { // the same digits, sooner
		return strconv.AppendInt(b, n, 10)
	}
	if size := math.Abs(f); size == 0 || (size >= 1e-6 && size < 1e21) {
		return strconv.AppendFloat(b, f, 'f', -1, 64)
	}
	b = strconv.AppendFloat(b, f, 'e', -1, 64)
	if n := len(b); b[n-4] == 'e' && b[n-2] == '0' { // Go pads the exponent: 1e-07
		b = append(b[:n-2], b[n-1])
	}
	return b
}

func appendQuoted(b []byte, s string) []byte {
	plain := plainLength(s)
	b, s = append(append(b, '"'), s[:plain]...), s[plain:]
	for s != "" {
		r, size := rune(s[0]), 1
		if r >= utf8.RuneSelf {
			r, size = wtf8.DecodeRune(s)
		}
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', s[0])
		case r >= '\b' && r <= '\r' && r != '\v':
			b = append(b, '\\', "btn-fr"[r-'\b'])
		case r < ' ' || utf16.IsSurrogate(r):
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return append(b, '"')
}
