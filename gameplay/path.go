package gameplay

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/value"
)

// A path leads to a value inside a component.
type path []step

// A step is a name or an index. An object takes an index as a key.
type step struct {
	key   string
	index int // noIndex for a name
}

const noIndex = -1

// parse replaces the path with text such as "rows[2][0].x", if it is well formed.
func (p *path) parse(text string) bool {
	*p = (*p)[:0]
	for piece := range strings.SplitSeq(text, ".") {
		if n := nameLength(piece); n > 0 {
			*p, piece = append(*p, step{piece[:n], noIndex}), piece[n:]
		}
		for piece != "" {
			inside, rest, closed := strings.Cut(piece[1:], "]")
			index, ok := parseIndex(inside)
			if piece[0] != '[' || !closed || !ok {
				return false
			}
			*p, piece = append(*p, index), rest
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func nameLength(text string) int {
	for i := range len(text) {
		c := text[i]
		starts := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$'
		if !starts && (i == 0 || !isDigit(c)) {
			return i
		}
	}
	return len(text)
}

func parseIndex(digits string) (step, bool) {
	for len(digits) > 1 && digits[0] == '0' {
		digits = digits[1:]
	}
	var n int64
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			return step{}, false
		}
		n = min(10*n+int64(digits[i]-'0'), math.MaxInt32) // past any array, on every platform
	}
	return step{digits, int(n)}, digits != ""
}

func (s step) in(container value.Value) value.Value {
	if container.Kind() == value.KindArray {
		return container.At(s.index)
	}
	return container.Get(s.key)
}

// get returns the value at the path, or undefined.
func (p path) get(v value.Value) value.Value {
	for _, s := range p {
		v = s.in(v)
	}
	return v
}

// with returns a copy of container that has leaf at the path. Only the last
// step may be new.
func (p path) with(container, leaf value.Value) (_ value.Value, err error) {
	if len(p) == 0 {
		return container, errors.New("the path names no member")
	}
	s, kind := p[0], container.Kind()
	switch {
	case kind != value.KindObject && kind != value.KindArray:
		return container, value.Mismatch("an object or an array", container)
	case kind == value.KindArray && s.index == noIndex:
		return container, value.Mismatch("an object to hold "+strconv.Quote(s.key), container)
	case kind == value.KindArray && s.index > container.Len():
		return container, fmt.Errorf("index %s would leave a gap in an array of %d", s.key, container.Len())
	case len(p) > 1:
		if leaf, err = p[1:].with(s.in(container), leaf); err != nil {
			return container, value.Within(err, s.key)
		}
	}
	if kind == value.KindObject {
		return container.With(value.M(s.key, leaf)), nil
	}
	return value.ArrayOf(max(container.Len(), s.index+1), func(i int) value.Value {
		if i == s.index {
			return leaf
		}
		return container.At(i)
	}), nil
}
